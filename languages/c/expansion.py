"""Expands macros, as far as conditions and pasted names need."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

MAX_STEPS = 300  # expansions in one text
MAX_TOKENS = 2000
MAX_DEPTH = 20

Tokens = list[str]

_token = re.compile(r"""\w+|##|&&|\|\||[<>=!]=|<<|>>|"[^"]*"|'[^']*'|\S""")
_head = re.compile(r"(\w*)(?:\(([^()]*)\))?")


class Macro(NamedTuple):
    """What is known of a name. Its body is None if it is not defined."""

    body: str | None
    parameters: tuple[str, ...] | None = None
    is_sure: bool = True


Macros = Callable[[str], Macro]


class Call(NamedTuple):
    arguments: list[Tokens]
    end: int  # the position after its closing bracket


def tokens_of(text: str) -> Tokens:
    return _token.findall(text)[:MAX_TOKENS]


def defined_name(definition: str) -> str:
    """Of the text after `#define` or `#undef`."""
    head = _head.match(definition)
    return head[1] if head else ""


def read_macro(definition: str, *, is_sure: bool) -> Macro:
    head = _head.match(definition)
    if head is None:
        return Macro(None)
    body = definition[head.end() :]
    if head[2] is None:
        return Macro(body, None, is_sure)
    return Macro(body, tuple(filter(None, map(str.strip, head[2].split(",")))), is_sure)


def call_at(tokens: Tokens, start: int) -> Call | None:
    """The arguments in the brackets that open there."""
    if tokens[start : start + 1] != ["("]:
        return None
    arguments: list[Tokens] = [[]]
    depth = 0
    for position in range(start + 1, len(tokens)):
        token = tokens[position]
        if depth == 0 and token == ")":
            return Call(arguments, position + 1)
        if depth == 0 and token == ",":
            arguments.append([])
            continue
        depth += (token == "(") - (token == ")")
        arguments[-1].append(token)
    return None


class Expander:
    def __init__(self, macros: Macros) -> None:
        self._macros = macros
        self._steps = 0

    def expand(self, tokens: Tokens, within: tuple[str, ...] = ()) -> Tokens:
        """A macro is not expanded `within` its own body."""
        expanded: Tokens = []
        position = 0
        while position < len(tokens):
            name = tokens[position]
            position += 1
            if not self._may_expand(name, within):
                expanded.append(name)
                continue
            macro = self._macros(name)
            call = call_at(tokens, position)
            if macro.body is None or (macro.parameters is not None and call is None):
                expanded.append(name)
                continue
            arguments = {}
            if call and macro.parameters is not None:
                arguments = dict(zip(macro.parameters, call.arguments, strict=False))
                position = call.end
            self._steps += 1
            body = list(self._substitute(tokens_of(macro.body), arguments, within))
            expanded += self.expand(_paste(body[:MAX_TOKENS]), (*within, name))
        return expanded[:MAX_TOKENS]

    def _may_expand(self, name: str, within: tuple[str, ...]) -> bool:
        has_room = self._steps < MAX_STEPS and len(within) < MAX_DEPTH
        return has_room and name.isidentifier() and name not in within

    def _substitute(self, body: Tokens, arguments: dict[str, Tokens], within: tuple[str, ...]) -> Iterator[str]:
        """An argument is expanded first, unless it is pasted."""
        for position, token in enumerate(body):
            if token not in arguments:
                yield token
            elif "##" in body[max(position - 1, 0) : position + 2]:
                yield from arguments[token] or [""]
            else:
                yield from self.expand(arguments[token], (*within, ""))


def _paste(tokens: Tokens) -> Tokens:
    pasted: Tokens = []
    joins = False
    for token in tokens:
        if token == "##":
            joins = bool(pasted)
        elif joins:
            pasted[-1] = (pasted[-1] + token)[:MAX_TOKENS]
            joins = False
        else:
            pasted.append(token)
    return [token for token in pasted if token]
