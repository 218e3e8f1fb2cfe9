"""A hash of every token of a definition and of how they nest, less what its language pack knows to mean nothing.

Tokens come from the parser, where the search for similar code makes do with a regular expression: one token that is
misread here would keep a wrong note fresh, and only the few files whose noted code may have changed are parsed.
"""

import hashlib
import re
from collections import Counter
from typing import NamedTuple

import msgspec

from tokendiet.core import facts as f
from tokendiet.core.graph.graph import Graph
from tokendiet.core.graph.symbols import Symbol
from tokendiet.core.notes.extent import declarations_of, pieces_of, statement_of
from tokendiet.core.notes.store import PRINT_PREFIX, Place
from tokendiet.core.notes.syntax_tree import SyntaxTree, source_of
from tokendiet.core.notes.token_reader import TokenReader


class Fingerprint(NamedTuple):
    hash: str
    has_body: bool
    words: int  # names and literals in its body, or in all of it if it has none
    distinct_words: int


def fingerprint(graph: Graph, symbol: Symbol) -> Fingerprint:
    """The same for all the definitions of one qualified name in a file."""
    known: dict[Place, Fingerprint] = graph.cache.setdefault("fingerprints", {})
    place = Place(symbol.path, symbol.qualified)
    if place not in known:
        if symbol.unit.language.syntax.scan:
            known[place] = _fingerprint_of_text(graph, symbol)
        else:
            known[place] = fingerprint_in(source_of(graph, symbol.unit), symbol.qualified)
    return known[place]


def outside_long_declarations(graph: Graph, symbols: list[Symbol], most_names: int) -> list[Symbol]:
    """Of one file's symbols. Each name's fingerprint reads its whole statement, so trying them all costs the square."""
    unit = symbols[0].unit
    if unit.language.syntax.scan:
        return symbols
    statements = {each: statement_of(source_of(graph, unit), each.definition) for each in symbols}
    names_in = Counter(filter(None, statements.values()))
    return [each for each, statement in statements.items() if statement is None or names_in[statement] <= most_names]


def _fingerprint_of_text(graph: Graph, symbol: Symbol) -> Fingerprint:
    """Without a grammar, only indentation and empty lines are taken to mean nothing."""
    parts = symbol.unit.with_qualified_name(symbol.qualified)
    lines = graph.lines(symbol.path)
    stripped = (line.strip() for part in parts for line in lines[part.definition.start - 1 : part.definition.end])
    stream = [line.encode() for line in stripped if line]
    words = re.findall(rb"\w+", b" ".join(stream))
    return Fingerprint(_hash_of(stream), False, len(words), len(set(words)))


def fingerprint_in(source: SyntaxTree, qualified: str) -> Fingerprint:
    stream: list[bytes] = []
    words: list[bytes] = []
    has_body = False
    for definition in sorted(source.parts[qualified], key=lambda each: each.line):
        reader = TokenReader(source, definition.name)
        stream.append(definition.kind.encode())
        for piece in pieces_of(source, definition):
            stream += reader.tokens(piece)
        body = _start_of_body(source, definition)
        has_body |= body > 0
        words += [source.text(word) for word in reader.words if word.start_byte >= body]
    return Fingerprint(_hash_of(stream), has_body, len(words), len(set(words)))


def _hash_of(stream: list[bytes]) -> str:
    return PRINT_PREFIX + hashlib.sha256(msgspec.msgpack.encode(stream)).hexdigest()[:16]


def _start_of_body(source: SyntaxTree, definition: f.Definition) -> int:
    """0 if it has none."""
    if not definition.name:
        return 0
    declarations = declarations_of(source, definition)
    return min((body.start_byte for each in declarations for body in each.captures.get("body", ())), default=0)
