"""Parses a file, runs its pack's queries, and sorts the matches by the role that each pattern plays."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import repeat
from typing import NamedTuple, TypeAlias

from tree_sitter import Node, Parser, Query, QueryCursor, Range, Tree

from tokendiet.core.extract.nodes import is_deeper_than, is_nested_deeper_than, items
from tokendiet.core.extract.queries import CompiledPack, Pattern, compile_pack
from tokendiet.core.host import catalog, kinds

MAX_DEPTH = 1000  # queries slow down sharply on very deep trees
MAX_CHAIN = 20_000
MAX_REPARSE_DEPTH = 8

Captures: TypeAlias = dict[str, list[Node]]
CapturesByPattern: TypeAlias = list[list[Captures]]  # in the order of a query's patterns


class SkippedError(Exception):
    """The file is left out, for the reason given."""


class QueryMatch(NamedTuple):
    pattern: Pattern
    captures: Captures

    @property
    def node(self) -> Node:
        """The node that has the pattern's role."""
        return self.captures[self.pattern.role][0]


MatchesByRole: TypeAlias = defaultdict[str, list[QueryMatch]]


class MatchedTree(NamedTuple):
    tree: Tree
    matches: MatchesByRole


# `QueryMatch._make` without a call to Python code, since there is a match for nearly every token.
_make_match = partial(tuple.__new__, QueryMatch)


def one(captures: Captures, name: str) -> Node | None:
    if name in captures:
        return captures[name][0]
    return None


def arguments_of(captures: Captures) -> list[Node]:
    """The items of each `@arguments` list, then each single `@argument`."""
    arguments: list[Node] = []
    for listed in captures.get("arguments", ()):
        arguments += items(listed)
    arguments += captures.get("argument", ())
    return arguments


@cache
def compiled(name: str) -> CompiledPack:
    language = catalog.load(kinds.LANGUAGES, name)
    if language is None:
        raise SkippedError("its language pack failed to load")
    return compile_pack(language)


def capture(pack: CompiledPack, source: bytes) -> MatchedTree:
    tree = parse(pack, source)
    found = run_query(pack.query_for(source), [tree.root_node])
    return MatchedTree(tree, matches_by_role(pack, source, tree.root_node, found))


def parse(pack: CompiledPack, source: bytes) -> Tree:
    tree = Parser(pack.grammar).parse(source)
    if is_deeper_than(tree.root_node, MAX_DEPTH):
        _refuse_too_deep(tree.root_node)
    return tree


def run_query(query: Query, roots: Iterable[Node]) -> CapturesByPattern:
    by_pattern: CapturesByPattern = [[] for _ in range(query.pattern_count)]
    for root in roots:
        for order, captures in QueryCursor(query).matches(root):
            by_pattern[order].append(captures)
    return by_pattern


def matches_by_role(pack: CompiledPack, source: bytes, root: Node, by_pattern: CapturesByPattern) -> MatchesByRole:
    """`by_pattern` is what the pack's query found in the file's tree."""
    _add_reparsed(pack, source, root, by_pattern)
    by_role: MatchesByRole = defaultdict(list)
    for pattern, found in zip(pack.patterns, by_pattern, strict=True):
        if found:
            by_role[pattern.role] += map(_make_match, zip(repeat(pattern), found))
    return by_role


def _refuse_too_deep(root: Node) -> None:
    if is_nested_deeper_than(root, MAX_DEPTH):
        raise SkippedError(f"nested over {MAX_DEPTH} levels deep")
    if is_deeper_than(root, MAX_CHAIN):
        raise SkippedError(f"has a chain of over {MAX_CHAIN} links")


def _add_reparsed(pack: CompiledPack, source: bytes, file_root: Node, by_pattern: CapturesByPattern) -> None:
    """Replaces the matches of `@reparse` by those in their regions, as in `assert!(cart.total() > 0)`."""
    to_reparse = [found for pattern, found in zip(pack.patterns, by_pattern, strict=True) if pattern.role == "reparse"]
    for depth in range(1, MAX_REPARSE_DEPTH + 1):
        regions = []
        for found in to_reparse:
            while found:
                regions.append(found.pop()["reparse"][0])
        if not regions or depth == MAX_REPARSE_DEPTH:
            break
        inside = run_query(pack.query_for(source), _reparse(pack, source, regions, file_root))
        for found, more in zip(by_pattern, inside, strict=True):
            found += more


def _reparse(pack: CompiledPack, source: bytes, regions: list[Node], file_root: Node) -> Iterator[Node]:
    """Each region as a statement of its own, with its offsets kept. A semicolon after the file ends the statement."""
    if prepare := pack.language.syntax.prepare_reparsed:
        source = prepare(source)
    closed = source + b";"
    after_file = (file_root.end_point[0] + 1, 0)
    semicolon = Range(after_file, after_file, len(source), len(closed))
    for region in regions:
        yield Parser(pack.grammar, included_ranges=[region.range, semicolon]).parse(closed).root_node
