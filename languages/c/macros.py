"""Hides from the parser the macros that stand where the grammar allows none."""

import re

from tokendiet.core.plugins.text import blank
from tokendiet.languages.c.branches import without_partial_branches

_TYPE_WORDS = (
    rb"(?:void|int|char|long|short|unsigned|signed|float|double|const|struct|enum|union|bool|static|extern|inline)\b"
)
_MACRO = rb"[A-Z][A-Z0-9]*+_[A-Z0-9_]++"
_GAP = rb"[ \t]*+(?:/\*[^\n]{0,200}+(?<=\*/)|//[^\n]{0,200}+)?+"

# In each pattern, the groups are what is hidden.
_around_functions = re.compile(
    # `API int f(void);` and `API thing_t *f(void);`
    rb"\n(?:([A-Z][A-Z0-9_]{2,}+)(?=[ \t]++(?:" + _TYPE_WORDS + rb"|\w++[\s*]++\w++ ?\())"
    # `UNUSED(static int f(void)) {`
    rb"|([A-Z]\w++\()(?:\w++[ \t*]++)++\w++\([^(){};]*+\)(\))"
    # `API(int) f(void);`
    rb"|([A-Z]\w++\()[\w \t*]++(\))(?=[ \t]++\w++\(|\n[a-z]\w++\())"
)
# A macro alone on its line, where a declaration should start
_lone = re.compile(rb"[{;]((?:" + _GAP + rb"(?:\n" + _GAP + rb")++" + _MACRO + rb"(?=" + _GAP + rb"\n))++)")
# `container_of(p, struct thing, member)`
_type_argument = re.compile(rb",\s++(struct) \w++,")
# `SYSCALL_DEFINE2(name, int, a) {` and `TEST(suite, name) {` are left with the name alone.
_opens_function = re.compile(
    rb"\n(?:[A-Z_]*T(?:EST|est)[A-Z_]*+\((\w++,)\s*+\w++|[A-Z][A-Z0-9_]++\(\w++(,[^(){};]*+))\)\s*+\{"
)
# `list_for_each(item, list) use(item);` would be read as a declaration of `use`.
_loop = re.compile(
    rb"(?:_each|[Ee]ach|EACH)\w{0,40}+ ?\((?:[^();]|\((?:[^();]|\([^();]*+\))*+\))*+\)\n?[ \t](?=\s*+[\w{])"
)
_statement_start = re.compile(rb"[ \t]+\w*(?:for_?|FOR_?)\w*")
# `int __init f(void)` and `char __user *p`
_annotation = re.compile(
    rb"__(?:(?:printf|scanf|(?:re)?alloc_size|aligned|section|acquires|releases|must_hold|counted_by)\([^()\n]*+\)"
    rb"|(?:malloc|pure|noreturn|ref|nonstring|randomize_layout|latent_entropy|assume_\w+|attribute_const__|meminit)\b"
    rb"|(?:init|exit|user|iomem|rcu|percpu|force|cold|weak|packed|sched|must_check|maybe_unused|always_unused"
    rb"|always_inline|read_mostly|initdata|initconst|net_init|net_exit|ro_after_init|cdecl|stdcall)\b)"
)

# The grammar ends a macro's body at its first comment.
_long_definition = re.compile(rb"\n[ \t]*+#[ \t]*+define(?:[^\n]*+(?<=\\)\n)++[^\n]*+")
_comment = re.compile(rb"(?s)/\*.*?(\*/|\Z)")

# `class API Thing {`
_in_class_head = re.compile(
    rb"(?:class|struct)[ \t]++([A-Z][A-Z0-9_]++(?:\([^()]*+\))?)\s++(?!final\b)\w++\s*+(?:[{:]|final)"
)
# `CONSTEXPR Thing make();` and `static CONSTEXPR Thing make();`
_among_specifiers = re.compile(
    rb"(?:\n|> |inline |static |constexpr )[ \t]*+((?:" + _MACRO + rb"[ \t]++)+)(?!const \w++ ?[=;[])"
    rb"(?=(?:explicit|virtual|friend|inline|static|constexpr)\b"
    rb"|[\w:]++(?:<[^;\n]{0,100}>)?[\s*&]++[\w:]++[ \t]*+[(=\w])"
)
# `BEGIN_NAMESPACE` and Qt's `signals:`
_before_members = re.compile(
    rb"\n[ \t]*+(?:([A-Z_]*NAMESPACE[A-Z_]*+)[ \t]*+(?=\n)|((?:Q_SIGNALS|signals):)"
    rb"|(?:public|protected|private) (slots|Q_SLOTS):|(emit|Q_EMIT) (?=\w))"
)
# `int count GUARDED_BY(mutex);` and `void f() const NOEXCEPT;`
_after_members = re.compile(
    rb"\s(?<!define\s)(?<!def\s)(?=[A-Z])([A-Z_]*(?:(?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED|LOCK_FUNCTION)\([^()]*+\)"
    rb"|_NOEXCEPT|_NOTHROW|_OVERRIDE|THREAD_SAFETY_ANALYSIS))(?=\s*+[;{=:]|\s++[A-Z])"
)
# CUDA's `__global__ void add(int *a)`, and the sizes in `add<<<blocks, threads>>>(a)`
_cuda_qualifier = re.compile(
    rb"(__(?:(?:global|device|host|shared|constant|managed|forceinline|noinline)__\b|launch_bounds__\([^()]*+\)))"
)
_cuda_launch = re.compile(rb"(<<<(?<!<<<<)(?!<)[^;{}]{1,400}?>>>)(?=\s*+\()")


def prepare_c(source: bytes) -> bytes:
    return _hide(_prepare(source), _opens_function, _type_argument)[1:]


def prepare_cpp(source: bytes) -> bytes:
    source = _hide(source, _cuda_qualifier, _cuda_launch)
    return _hide(_prepare(source), _in_class_head, _among_specifiers, _before_members, _after_members)[1:]


def _prepare(source: bytes) -> bytes:
    """With a newline in front, so that the first line starts like any other."""
    source = without_partial_branches(_long_definition.sub(_without_comments, b"\n" + source))
    source = _hide(_loop.sub(_as_statement, source), _around_functions, _lone)
    return _annotation.sub(_without_annotation, source)


def _as_statement(loop: re.Match[bytes]) -> bytes:
    start = loop.start()
    before = loop.string[max(start - 100, 0) : start].rpartition(b"\n")[2]
    if _statement_start.fullmatch(before):
        return loop[0][:-1] + b";"
    return loop[0]


def _without_comments(definition: re.Match[bytes]) -> bytes:
    return _comment.sub(_blank_comment, definition[0])


def _blank_comment(comment: re.Match[bytes]) -> bytes:
    """The backslashes that continue the macro stay, and so does a comment that is never closed."""
    if not comment[1]:
        return comment[0]
    return re.sub(rb"[^\\\n]", b" ", comment[0])


def _hide(source: bytes, *patterns: re.Pattern[bytes]) -> bytes:
    result = bytearray(source)
    for pattern in patterns:
        for found in pattern.finditer(source):
            for group, text in enumerate(found.groups(), 1):
                if text:
                    result[found.start(group) : found.end(group)] = blank(text)
    return bytes(result)


def _without_annotation(macro: re.Match[bytes]) -> bytes:
    """It stays where it is being defined, or is the end of a longer name."""
    before = macro.string[max(macro.start() - 12, 0) : macro.start()]
    if before[-1:].isalnum() or before.rstrip().endswith((b"define", b"def", b"_")):
        return macro[0]
    return b" " * len(macro[0])
