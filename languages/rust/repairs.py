"""Rewrites Rust so that the queries can read what is inside macros, and see what `cfg` turns off. Offsets are kept."""

import re
from typing import NamedTuple

from tokendiet.languages.rust.conditions import holds

# What rust.scm knows an item by that the assumed build leaves out. Each is as long as the word that it replaces.
FAILED_CFG = b"off"
FAILED_ELSE = b"#[o]"

_cfg = re.compile(rb"#\[(cfg)\(([^\[\]#]*)\)\]")
_lazy_static = re.compile(rb"static ref\b")
_fragment = re.compile(rb"\$(\w+)\s*:\s*(\w+)")
_variable = re.compile(rb"\$(\w+)")
_repeats = re.compile(rb"[ ]?[^\s*+?(){}\[\]]{0,2}[ ]?[*+?]")  # a separator, then how often
_keyword = re.compile(rb"\b(?:else|if)\b")
_COMMENT_OR_TEXT = rb"""
      //[^\n]* | /\*.*?(?:\*/|\Z)
    | \bb?r(?P<hashes>\#*)".*?(?:"(?P=hashes)|\Z) | "(?:[^"\\]|\\.)*"? | '(?:[^'\\]|\\.)'
"""
_bracket = re.compile(_COMMENT_OR_TEXT + rb"| (?P<opens>[(\[{]) | (?P<closes>[)\]}])", re.VERBOSE | re.DOTALL)
_macro = re.compile(
    _COMMENT_OR_TEXT + rb"| (?P<rules>macro_rules!\s*\w+\s*(?=[({\[])) | (?P<branches>cfg_if!\s*(?=\{))",
    re.VERBOSE | re.DOTALL,
)


class Group(NamedTuple):
    """The offsets of two brackets that match."""

    start: int
    end: int
    depth: int


def prepare(source: bytes) -> bytes:
    prepared = bytearray(_lazy_static.sub(b"static mut", source))
    for attribute in _cfg.finditer(source):
        if b"$" not in attribute[2] and not holds(attribute[2]):
            prepared[attribute.start(1) : attribute.end(1)] = FAILED_CFG
    if b"macro_rules!" in source or b"cfg_if!" in source:
        _repair_macros(source, prepared)
    return bytes(prepared)


def _repair_macros(source: bytes, prepared: bytearray) -> None:
    repaired_until = {"rules": 0, "branches": 0}  # one that is inside another of its kind is left as it is
    for found in _macro.finditer(source):
        kind = found.lastgroup
        if kind is None or kind not in repaired_until or found.start() < repaired_until[kind]:
            continue
        groups = _groups_from(source, found.end())
        if not groups:
            return
        repaired_until[kind] = groups[0].end
        if kind == "rules":
            _repair_rules(source, prepared, groups)
        else:
            _flatten_branches(source, prepared, groups)


def _groups_from(source: bytes, start: int) -> list[Group]:
    """The group that opens there and those inside it, in order. There are none if it never closes."""
    groups: list[Group] = []
    opened: list[int] = []
    for token in _bracket.finditer(source, start):
        if token["opens"]:
            opened.append(token.start())
        elif token["closes"]:
            groups.append(Group(opened.pop(), token.start(), len(opened)))
            if not opened:
                return sorted(groups)
    return []


def _flatten_branches(source: bytes, prepared: bytearray, groups: list[Group]) -> None:
    """`if #[cfg(unix)] {...} else {...}` becomes blocks with attributes."""
    has_held = False
    start = groups[0].start
    for branch in groups:
        if branch.depth != 1 or not source.startswith(b"{", branch.start):
            continue
        for keyword in _keyword.finditer(source, start, branch.start):
            if keyword[0] == b"else" and has_held:
                prepared[keyword.start() : keyword.end()] = FAILED_ELSE
            else:
                _blank(prepared, keyword.start(), keyword.end())
        if attribute := _cfg.search(source, start, branch.start):
            has_held |= holds(attribute[2])
        start = branch.end


def _repair_rules(source: bytes, prepared: bytearray, groups: list[Group]) -> None:
    """Makes ordinary code of the right side of each rule."""
    sides = [group for group in groups if group.depth == 1]
    for pattern, body in zip(sides[::2], sides[1::2], strict=False):
        fragments = dict(_fragment.findall(source, pattern.start, pattern.end))
        _rename_variables(source, prepared, body, fragments)
        prepared[body.start] = ord("{")
        prepared[body.end] = ord("}")
    bodies = set(sides[1::2])
    is_in_body = False
    for group in groups:
        if group.depth == 1:
            is_in_body = group in bodies
        elif is_in_body and source.startswith(b"$(", group.start - 1):
            _unwrap_repetition(source, prepared, group)


def _rename_variables(source: bytes, prepared: bytearray, body: Group, fragments: dict[bytes, bytes]) -> None:
    """The grammar takes `$name` in only a few of the places where it takes `_name`."""
    for variable in _variable.finditer(source, body.start, body.end):
        fragment = fragments.get(variable[1])
        if variable[1] == b"crate":
            prepared[variable.start()] = ord(" ")
        elif fragment in (b"vis", b"item") or (fragment == b"tt" and source.endswith(b"$(", 0, variable.start())):
            _blank(prepared, variable.start(), variable.end())
        elif fragment == b"lifetime":
            prepared[variable.start()] = ord("'")
        else:
            prepared[variable.start()] = ord("_")


def _unwrap_repetition(source: bytes, prepared: bytearray, group: Group) -> None:
    """`$(item),*` becomes one `item`."""
    if repeats := _repeats.match(source, group.end + 1):
        _blank(prepared, group.start - 1, group.start + 1)
        _blank(prepared, group.end, repeats.end())


def _blank(prepared: bytearray, start: int, end: int) -> None:
    prepared[start:end] = re.sub(rb"\S", b" ", prepared[start:end])
