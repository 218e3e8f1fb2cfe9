"""Hides from the parser the macros that stand where the grammar allows none."""

import re

from tokendiet.core.plugins.text import blank

_TYPE_WORDS = (
    rb"(?:void|int|char|long|short|unsigned|signed|float|double|const|struct|enum|union|bool|static|extern|inline)\b"
)
# `API int f(void);` and `API thing_t *f(void);`
_export_macro = re.compile(rb"\n[A-Z][A-Z0-9_]{2,}(?=[ \t]+(?:" + _TYPE_WORDS + rb"|\w+[ \t*]+\w+\())")
# A macro alone on its line, where a declaration should start
_lone_macros = re.compile(rb"(?<=[{;])(?:\s*\n[ \t]*[A-Z][A-Z0-9]*_[A-Z0-9_]+[ \t]*(?=\n))+")
# `int __init f(void)` and `char __user *p`
_annotation = re.compile(
    rb"__(?:init|exit|user|iomem|rcu|percpu|force|cold|weak|packed|sched|must_check|maybe_unused|always_unused"
    rb"|always_inline|read_mostly|initdata|initconst|net_init|net_exit|ro_after_init|cdecl|stdcall)\b"
)


def without_attribute_macros(source: bytes) -> bytes:
    source = _export_macro.sub(lambda macro: b"\n".ljust(len(macro[0])), source)
    source = _lone_macros.sub(lambda macros: blank(macros[0]), source)
    return _annotation.sub(lambda macro: macro[0] if _is_being_defined(source, macro) else b" " * len(macro[0]), source)


def _is_being_defined(source: bytes, macro: re.Match[bytes]) -> bool:
    start = macro.start()
    return source[start - 1 : start].isalnum() or source[max(start - 12, 0) : start].rstrip().endswith(
        (b"define", b"def", b"_")
    )
