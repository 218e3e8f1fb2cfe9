"""Single-file components, as TypeScript with every offset kept: their scripts, and the expressions in their markup."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from tokendiet.core.plugins.text import blank

if TYPE_CHECKING:
    from tree_sitter import Parser

MAX_EXPRESSION = 4000  # bytes

Piece = tuple[int, bytes]  # where it starts, and a statement

_not_markup = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(script|style)\b((?:"[^"]*"|'[^']*'|[^>])*+)>?(.*?)(?:</\1\s*>|\Z)""",
    re.DOTALL | re.IGNORECASE,
)
_vue_expression = re.compile(
    rb"""\s(@|v-on:|:|v-(?!slot))[\w:.-]*+(="[^"]*+"|='[^']*+')|\{\{((?:[^{}]|\{[^{}]*+\})*+)\}\}"""
)
_svelte_keyword = re.compile(rb"#(?:if|each|await|key)\b|:else if\b|@(?:html|render|attach)\b|@(?=const\b)|\.\.\.")
_svelte_names = re.compile(rb"\s(?:as|then)\s.*", re.DOTALL)


def vue(source: bytes) -> bytes:
    code, markup = _split(source)
    # Without `setup`, a name in the template means a member of the component, not of the script.
    if any(re.search(rb"\bsetup\b", block[2] or b"") for block in _not_markup.finditer(source)):
        _add(code, _vue_pieces(markup))
    return bytes(code)


def svelte(source: bytes) -> bytes:
    code, markup = _split(source)
    _add(code, _svelte_pieces(markup))
    return bytes(code)


def _split(source: bytes) -> tuple[bytearray, bytes]:
    """The scripts and the markup, each with the rest blanked."""
    code = bytearray(blank(source))
    for block in _not_markup.finditer(source):
        if block[3] and block[1].lower() == b"script":
            closed = b";" + block[3] + b";" * (block.end(3) < len(source))
            code[block.start(3) - 1 : block.start(3) - 1 + len(closed)] = closed
    return code, _not_markup.sub(lambda block: blank(block[0]), source)


def _vue_pieces(markup: bytes) -> Iterator[Piece]:
    for found in _vue_expression.finditer(markup):
        if found[2] is None:
            yield found.start(), b";(%b);" % found[3]
        else:
            is_handler = found[1] in (b"@", b"v-on:")  # it may hold statements
            yield found.start(2), (b";{%b}" if is_handler else b";(%b)") % found[2][2:-1]


def _svelte_pieces(markup: bytes) -> Iterator[Piece]:
    depth = start = 0
    for brace in re.finditer(rb"[{}]", markup):
        if brace[0] == b"{":
            start, depth = start if depth else brace.end(), depth + 1
        elif depth and not (depth := depth - 1):
            text = markup[start : brace.start()]
            if keyword := _svelte_keyword.match(text):
                text = blank(keyword[0]) + text[keyword.end() :]
                if keyword[0] in (b"#each", b"#await"):
                    text = _svelte_names.sub(lambda names: blank(names[0]), text)
            yield start - 1, b"{%b}" % text


def _add(code: bytearray, pieces: Iterator[Piece]) -> None:
    """A piece that is not valid on its own is left out, since it could spoil the script's tree."""
    for start, statement in pieces:
        if len(statement) <= MAX_EXPRESSION and not _parser().parse(statement).root_node.has_error:
            code[start : start + len(statement)] = statement


@cache
def _parser() -> "Parser":
    import tree_sitter
    import tree_sitter_typescript

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_typescript.language_typescript()))
