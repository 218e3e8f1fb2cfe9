"""Evaluates `#[cfg(...)]` for the build that answers assume: tests on 64-bit Linux, with every feature."""

import re
from collections.abc import Iterator

MAX_TOKENS = 200  # so that nesting cannot exhaust the stack

SET_OPTIONS = {b"unix", b"test", b"debug_assertions"}
TARGET = {
    b"target_os": b"linux",
    b"target_family": b"unix",
    b"target_env": b"gnu",
    b"target_vendor": b"unknown",
    b"target_arch": b"x86_64",
    b"target_endian": b"little",
    b"target_pointer_width": b"64",
    b"panic": b"unwind",
}

_token = re.compile(rb'(?P<key>\w+)\s*(?:=\s*"(?P<value>[^"]*)"|(?P<opens>\())?|\)')


def holds(condition: bytes) -> bool:
    """For `all(unix, feature = "std")`. An option that a build script would set is taken to be unset."""
    tokens = list(_token.finditer(condition))
    return len(tokens) > MAX_TOKENS or all(_operands(iter(tokens)))


def _operands(tokens: Iterator[re.Match[bytes]]) -> list[bool]:
    """Up to the parenthesis that closes them."""
    operands = []
    for token in tokens:
        if token["key"] is None:
            break
        if token["opens"]:
            operands.append(_combine(token["key"], _operands(tokens)))
        else:
            operands.append(_is_set(token["key"], token["value"]))
    return operands


def _combine(operator: bytes, operands: list[bool]) -> bool:
    if operator == b"not":
        return not all(operands)
    if operator == b"any":
        return any(operands)
    return all(operands)


def _is_set(key: bytes, value: bytes | None) -> bool:
    if value is None:
        return key in SET_OPTIONS
    return TARGET.get(key, value) == value
