"""Reads what the grammar leaves as tokens: the arguments of a macro among items, and the types of numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tokendiet.core.plugins.language import MacroArgument, WrittenType
from tokendiet.languages.nodes import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

NAMES = ("identifier", "primitive_type")
SEPARATORS = (",", ";", ":", "=", "=>", "->", "for", "as", "where")
ITEM_KEYWORDS = ("fn", "use", "mod", "impl", "static")

_suffix = re.compile(r"[iu](?:\d+|size)$")


def read_macro_arguments(tokens: Node) -> list[MacroArgument]:
    """There are none if the macro is given whole items, which are read as code."""
    inside = tokens.children[1:-1]
    if any(token.type in ITEM_KEYWORDS for token in inside):
        return []
    return [_argument(group) for group in _groups(inside) if group]


def read_number_type(number: Node) -> Iterator[WrittenType]:
    """`u8` for `3u8`. In `Buffer<8>`, the number is itself a type."""
    text = text_of(number)
    if suffix := _suffix.search(text):
        text = suffix[0]
    yield WrittenType((text,))


def _groups(tokens: list[Node]) -> Iterator[list[Node]]:
    """Split at separators and between two names, without type arguments, attributes and comments."""
    group: list[Node] = []
    depth = 0
    previous = ""
    for token in tokens:
        if token.is_extra:
            continue
        kind = token.type
        if kind in ("<", ">", ">>"):
            depth = max(0, depth + kind.count("<") - kind.count(">"))
        elif depth == 0 and (kind in SEPARATORS or (kind in NAMES and previous in NAMES)):
            yield group
            group = [token] if kind in NAMES else []
        elif depth == 0 and token.is_named and previous not in ("#", "pub", "'"):
            group.append(token)
        previous = kind
    yield group


def _argument(group: list[Node]) -> MacroArgument:
    names = [token for token in group if token.type in NAMES]
    if len(names) != 1:
        return MacroArgument()
    text = text_of(names[0])
    is_constant = text.isupper() and "_" in text
    is_type = names[0].type == "primitive_type" or (text[0].isupper() and not is_constant)
    return MacroArgument(names[0], is_type)
