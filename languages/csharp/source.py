"""Takes out of the source what only gets in the way of reading it."""

import re
from typing import NamedTuple

from tokendiet.core.plugins.text import blank
from tokendiet.languages.csharp.conditions import holds_today

MAX_NESTING = 12
LEGACY_MARK = b"/*#*/"  # put before and after code for older frameworks, where csharp.scm looks for it

_null_conditional = re.compile(rb"\?(?=\.[A-Za-z_@])|(?<=[\w)\]])\?(?=\[)")
_directive = re.compile(rb"(?m)^[ \t]*#[ \t]*(if|elif|else|endif)\b([^\r\n]*)")
_line_comment = re.compile(rb"//.*")


def simplified(source: bytes) -> bytes:
    """`a?.b` names the same member as `a.b`."""
    return _null_conditional.sub(b" ", _without_directives(source))


class Branch(NamedTuple):
    """Of an `#if`."""

    directive: re.Match[bytes]  # the one that starts it
    is_legacy: bool  # a build for today's .NET leaves it out
    is_final: bool  # such a build takes it or an earlier one, and so no later one


def _without_directives(source: bytes) -> bytes:
    """Every branch of an `#if` is read. Those after the first stay only if they are whole statements or members."""
    result = bytearray(source)
    open_branches: list[Branch] = []
    for directive in _directive.finditer(source):
        result[directive.start() : directive.end()] = blank(directive[0])
        previous = None
        if directive[1] != b"if" and open_branches:
            previous = open_branches.pop()
            if len(open_branches) <= MAX_NESTING:
                _finish(result, previous, directive, open_branches)
        if directive[1] == b"if" or (previous and directive[1] != b"endif"):
            open_branches.append(_branch(directive, previous))
    return bytes(result)


def _branch(directive: re.Match[bytes], previous: Branch | None) -> Branch:
    if previous and previous.is_final:
        return Branch(directive, is_legacy=True, is_final=True)
    holds = holds_today(directive[2].decode(errors="replace"))
    return Branch(directive, is_legacy=holds is False, is_final=holds is True)


def _finish(result: bytearray, branch: Branch, end: re.Match[bytes], around: list[Branch]) -> None:
    start = branch.directive
    code = bytes(result[start.end() : end.start()])
    is_whole = _is_whole(code)
    if start[1] != b"if" and not is_whole:
        result[start.end() : end.start()] = blank(code)
    elif branch.is_legacy and is_whole and not any(each.is_legacy for each in around):
        # After one legacy branch, another has its mark in the same place. The two cancel out, which joins the branches.
        _toggle_mark(result, start)
        _toggle_mark(result, end)


def _toggle_mark(result: bytearray, directive: re.Match[bytes]) -> None:
    place = slice(directive.start(), directive.start() + len(LEGACY_MARK))
    result[place] = blank(LEGACY_MARK) if result[place] == LEGACY_MARK else LEGACY_MARK


def _is_whole(branch: bytes) -> bool:
    code = _line_comment.sub(b"", branch).strip()
    is_balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    return is_balanced and code.endswith((b";", b"}")) and not code.startswith((b";", b"{", b"=>", b".", b":", b"?"))
