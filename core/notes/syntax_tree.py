"""One version of a source file, parsed, with what its language pack says about its tokens."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

from tokendiet.core import facts as f
from tokendiet.core.base.errors import UserError
from tokendiet.core.base.text import decode
from tokendiet.core.extract.captures import Captures, SkippedError, compiled
from tokendiet.core.extract.frameworks import ParsedSource
from tokendiet.core.graph.graph import Graph
from tokendiet.core.graph.symbols import Unit
from tokendiet.core.host import catalog, kinds

MAX_SOURCES = 8


class CannotReadError(UserError):
    """The code is there, but nothing can be said about it now."""


class Declaration(NamedTuple):
    """Where the pack's queries found a definition."""

    node: Node
    name: Node | None
    captures: Captures

    @property
    def name_lines(self) -> range:
        """Without a name, the line on which it starts."""
        if self.name:
            first_row, _ = self.name.start_point
            last_row, _ = self.name.end_point
        else:
            first_row, _ = self.node.start_point
            last_row = first_row
        return range(first_row + 1, last_row + 2)


class OwnedName(NamedTuple):
    """A name within a definition."""

    owner: int  # the definition's index
    name: bytes


class SyntaxTree:
    def __init__(self, text: str, facts: f.Facts) -> None:
        self.facts = facts
        self.language = catalog.require(kinds.LANGUAGES, facts.language)
        self.data = text.encode()
        try:
            parsed = ParsedSource(compiled(self.language.name), self.data)
        except SkippedError as error:
            raise CannotReadError(f"its file {error}") from error
        # A pack may hide text from the parser. Tokens are always read from `data`, so that it still counts.
        self.prepared = parsed.prepared
        self.tree = parsed.tree
        self.root = parsed.tree.root_node
        self._matches = parsed.matches
        self._children: dict[int, list[Node]] = {}

    def text(self, node: Node) -> bytes:
        return self.data[node.start_byte : node.end_byte]

    def children(self, node: Node) -> list[Node]:
        """Kept, since a long list is searched once for each of its items."""
        if node.id not in self._children:
            self._children[node.id] = node.children
        return self._children[node.id]

    def is_marked(self, node: Node, mark: str) -> bool:
        """Whether the pack's fingerprint queries capture the node under that name."""
        return node.id in self._marks[mark]

    def is_ignored(self, node: Node) -> bool:
        if self.language.syntax.fingerprint:
            return self.is_marked(node, "ignored")
        starts = tuple(start.encode() for start in self.language.syntax.comments)
        return node.is_extra and not node.is_error and self.text(node).startswith(starts)

    @cached_property
    def lines(self) -> list[bytes]:
        return self.data.split(b"\n")

    @cached_property
    def definition_lines(self) -> list[int]:
        """The lines on which a definition is named or ends, in order."""
        return sorted(line for each in self.facts.definitions[1:] for line in (each.line, each.end))

    @cached_property
    def parts(self) -> dict[str, list[f.Definition]]:
        """The definitions of each qualified name, such as overloads and accessors. The file's own name is empty."""
        found = {"": self.facts.definitions[:1]}
        for name, definition in zip(f.qualified_names(self.facts), self.facts.definitions, strict=True):
            if definition.name and not definition.flags & f.HIDDEN:
                found.setdefault(name, []).append(definition)
        return found

    @cached_property
    def declarations(self) -> dict[int, list[Declaration]]:
        """By each line that the name is on. A name may be a whole pattern, or a declarator."""
        found: dict[int, list[Declaration]] = {}
        for role, matches in self._matches.items():
            if not role.startswith("definition."):
                continue
            for _, captures in matches:
                node = captures[role][0]
                names: Sequence[Node | None] = captures.get("name") or [None]
                for name in names:
                    declaration = Declaration(node, name, captures)
                    for line in declaration.name_lines:
                        found.setdefault(line, []).append(declaration)
        return found

    @cached_property
    def bindings(self) -> dict[OwnedName, list[Declaration]]:
        """All that declare each name. The index keeps only the first of several assignments."""
        definitions = self.facts.definitions
        owners = self._owners_by_line()
        found: dict[OwnedName, list[Declaration]] = {}
        for line, declarations in self.declarations.items():
            for declaration in declarations:
                owner = owners[line]
                while "receiver" in declaration.captures and definitions[owner].kind in f.CALLABLE_KINDS:
                    owner = definitions[owner].parent  # `self.x = 1` binds a name of the class
                if declaration.name:
                    found.setdefault(OwnedName(owner, self.text(declaration.name)), []).append(declaration)
        return found

    def _owners_by_line(self) -> list[int]:
        """The index of the innermost definition, other than a variable, around each line."""
        definitions = self.facts.definitions
        owners = [0] * (len(self.lines) + 2)
        longest_first = sorted(
            range(len(definitions)), key=lambda index: definitions[index].start - definitions[index].end
        )
        for index in longest_first:
            each = definitions[index]
            if each.kind not in f.VALUE_KINDS:
                owners[each.start : each.end + 1] = [index] * (each.end + 1 - each.start)
        return owners

    @cached_property
    def _marks(self) -> defaultdict[str, set[int]]:
        marks: defaultdict[str, set[int]] = defaultdict(set)
        if not self.language.syntax.fingerprint:
            return marks
        query = _query(self.language.name, self.language.syntax.fingerprint)
        for _, captures in QueryCursor(query).matches(self.root):
            for mark, nodes in captures.items():
                marks[mark].update(node.id for node in nodes)
        return marks


def source_of(graph: Graph, unit: Unit) -> SyntaxTree:
    sources: dict[Unit, SyntaxTree] = graph.cache.setdefault("sources of notes", {})
    if unit not in sources:
        if len(sources) >= MAX_SOURCES:
            sources.clear()
        sources[unit] = SyntaxTree(graph.text(unit.path), unit.facts)
    return sources[unit]


@cache
def _query(language: str, files: tuple[Path, ...]) -> Query:
    try:
        return Query(compiled(language).grammar, "\n".join(decode(file.read_bytes()) for file in files))
    except (OSError, ValueError) as error:
        raise CannotReadError(f"the fingerprint queries of the {language} pack failed: {error}") from error
