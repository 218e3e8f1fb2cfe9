"""A file's preprocessor lines, and the conditions that hold at each of its lines."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

OPENING = ("if", "ifdef", "ifndef")
MAX_NESTING = 64

_COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)|//[^\n]*+"
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'

# Comments and strings are matched by themselves too, so that a `#` in one is passed over.
_directive = re.compile(
    rf"""\n[ \t]*+#[ \t]*+(\w++)((?:[^\n\\/"]++|\\\r?\n|{_COMMENT}|{_STRING}|[^\n])*+)|{_COMMENT}|{_STRING}"""
)
_not_tokens = re.compile(rf"\\\r?\n|{_COMMENT}")
_single_test = re.compile(r"(!?)\s*defined\s*(?:\(\s*(\w+)\s*\)|(\w+))")


class Directive(NamedTuple):
    line: int
    keyword: str
    text: str  # what follows the keyword, on one line and without comments


class Condition(NamedTuple):
    """An expression that must be true, or false, for some code to be built."""

    expression: str
    holds: bool
    line: int  # of its directive

    def negated(self) -> "Condition":
        return self._replace(holds=not self.holds)


class Directives:
    def __init__(self, text: str) -> None:
        self.all = list(_read(text))
        self.lines = [directive.line for directive in self.all]
        self.guard = _include_guard(self.all)
        self.is_read_once = bool(self.guard) or any(each.text == "once" for each in self.all)
        self._conditions_after: list[tuple[Condition, ...]] = []

    def conditions_at(self, line: int) -> tuple[Condition, ...]:
        """From the outermost. The include guard is none."""
        if not self._conditions_after:
            self._conditions_after = [(), *self._follow_branches()]
        return self._conditions_after[bisect_right(self.lines, line)]

    def _follow_branches(self) -> Iterator[tuple[Condition, ...]]:
        current: tuple[Condition, ...] = ()
        outer: list[tuple[Condition, ...]] = []
        for directive in self.all:
            if directive.keyword in OPENING:
                outer.append(current)
                if directive is not self.guard and len(current) < MAX_NESTING:
                    current += (condition_of(directive),)
            elif outer and directive.keyword == "endif":
                current = outer.pop()
            elif outer and directive.keyword.startswith("el") and len(current) > len(outer[-1]):
                current = (*current[:-1], current[-1].negated())[-MAX_NESTING:]
                if directive.keyword != "else":
                    current += (condition_of(directive),)
            yield current


def condition_of(directive: Directive) -> Condition:
    """`#ifndef A`, `#if !defined(A)` and `#if ! defined A` give the same expression."""
    if directive.keyword.endswith("def"):
        return Condition(f"defined {directive.text}", not directive.keyword.endswith("ndef"), directive.line)
    if test := _single_test.fullmatch(directive.text):
        return Condition(f"defined {test[2] or test[3]}", not test[1], directive.line)
    return Condition(directive.text, True, directive.line)


def _read(text: str) -> Iterator[Directive]:
    text = "\n" + text
    line = 0
    counted_to = 0
    for found in _directive.finditer(text):
        if found[1]:
            line += text.count("\n", counted_to, found.start() + 1)
            counted_to = found.start() + 1
            yield Directive(line, found[1], _not_tokens.sub(" ", found[2]).strip())


def _include_guard(directives: list[Directive]) -> Directive | None:
    """The `#ifndef A` around all that follows it, if `#define A` is next."""
    opened = next((at for at, directive in enumerate(directives) if directive.keyword in OPENING), len(directives))
    if opened + 2 >= len(directives):
        return None
    first, following, *rest = directives[opened:]
    condition = condition_of(first)
    guards = not condition.holds and condition.expression == f"defined {following.text.removesuffix(' 1')}"
    if guards and following.keyword == "define" and not _ends_group(rest[:-1]):
        return first
    return None


def _ends_group(directives: list[Directive]) -> bool:
    """Whether one of them ends the branch that they start in."""
    depth = 0
    for directive in directives:
        if depth == 0 and directive.keyword.startswith(("el", "endif")):
            return True
        depth += (directive.keyword in OPENING) - (directive.keyword == "endif")
    return False
