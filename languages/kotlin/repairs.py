"""Rewrites, byte for byte, what the grammar misreads. Names are still read from the original text."""

import re

SOFT_KEYWORDS = (
    b"open|data|inner|value|final|actual|expect|operator|annotation|enum|sealed|inline|override|internal|where|by"
)

# Soft keywords used as names, and names that start like the operators `in` and `is`.
_misread_words = (
    rb"(?:%b)(?=[.(\[]|\?\.| [-+]?= | ->)" % SOFT_KEYWORDS,
    rb'[gs]et(?=[.\[]| [-+]?= |\(")',
    rb"get(?=\([^)])",
    rb"[gs]et(?<=\} [gs]et)(?= [\w(])",  # as infix functions
    rb"suspend(?= \{)",
    rb"i[ns](?=[\d_])",
)
_names = rb"\b(?=[a-z])(?<!\.)(?:%b)" % b"|".join(_misread_words)
_annotated_accessor = rb'@\w+(?:\("\w*"\))?(?=\s+(?:get\(\)|set\(\w+\)) [={])'
_empty_array = rb"\[\](?<= = \[\])"
_suppression = rb'@(?:Suppress|SuppressLint|OptIn)\([\w\s",.:-]{0,400}\)'
# Context parameters, and the prefix of `$$"text"`.
_newer_syntax = (
    rb'(?<![\w.])(?<!fun )context\((?:\w+: [\w<>?.,: ]{1,200}|[A-Z]\w*(?=\) [A-Z(]))\)|(?<=[\s(])\${2,4}(?=")'
)
# `Map<String, Int,>`, as formatters write it over several lines.
_comma_after_type_arguments = rb",(?=\s{0,200}>)"
# In a list of supertypes, the expression after `by` would run on into the class's body.
_delegation = rb"(?<=[\w>]) by [\w.]+(?=,| \{)"
_property = rb"^[\w@: \t]*\bva[lr] [^\n]*"
_constructor_below = (
    rb"(\bclass \w+(?:<[^\n]{0,200}>)?)"
    rb"(\r?\n\s*(?:(?://[^\n]*+|@[\w.]+(?:\([^\n]{0,200}\))?|private|protected|internal|public|actual)\s+){0,8}constructor)\("
)
_one_line_body = rb"(?m)^[\w \t]*\b(?:class|interface|object)\b[^\n{]{0,200}\{.{0,400}[^\s{;] \}(?=[ \t\r]*$)"
# `is Line if it.isFree ->` in a `when`. An ordinary `if` has no arrow after it, other than in braces or a string.
_condition = rb"""(?:^|(?<=[{;]))[ \t]*+(?!return\b|throw\b)(?=[\w!"'])(?:[\w.<>?*,!'() ]|"[^\n"]*+"){1,200}?"""
_until_arrow = rb"""(?:[^\n{}"/]|/(?!/)|"[^\n"]*+"|\{[^\n{}]*+\}){1,400}?->"""
_guarded_type_test = rb"(?m)(^[ \t]*+!?is [\w.<>?*, ]{1,200}?) if (?=\()"  # whose guard may go over several lines
_guard = rb"(?m)(%b) if (?=[^(\s]|%b)" % (_condition, _until_arrow)


def prepare(source: bytes) -> bytes:
    source = re.sub(_names, lambda found: b"x" + found[0][1:], source)
    source = re.sub(_empty_array, b"xx", source)
    unread = (_annotated_accessor, _suppression, _newer_syntax, _comma_after_type_arguments)
    source = re.sub(b"|".join(unread), _blank, source)
    source = re.sub(b"(?m)(%b)|%b" % (_property, _delegation), lambda found: found[1] or _blank(found), source)
    source = re.sub(_constructor_below, lambda found: found[1] + b"(" + _blank(found, 2), source)
    if b"when" in source:
        source = re.sub(_guard, _guard_as_condition, source)
        source = re.sub(_guarded_type_test, _guard_as_condition, source)
    # The last member needs a semicolon before a brace on the same line.
    return re.sub(_one_line_body, lambda found: found[0][:-2] + b";}", source)


def _guard_as_condition(found: re.Match[bytes]) -> bytes:
    """So that the calls in the guard are seen too."""
    if found[1].strip() == b"else":
        return _blank(found)
    return found[1] + b",   "


def _blank(found: re.Match[bytes], group: int = 0) -> bytes:
    return re.sub(rb"\S", b" ", found[group])
