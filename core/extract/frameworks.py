"""Parses a file with the frameworks whose markers it has. One that fails costs the file no more than its own part."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

import msgspec
from tree_sitter import Node, Tree

from tokendiet.core.extract.annotations import add_annotations
from tokendiet.core.extract.captures import MatchesByRole, QueryMatch, compiled, matches_by_role, one, parse
from tokendiet.core.extract.joint_query import joint_query_for
from tokendiet.core.extract.lowering import Lowering
from tokendiet.core.extract.queries import CompiledPack, compile_additions
from tokendiet.core.extract.query_vocabulary import MARK
from tokendiet.core.extract.word_scan import words_in
from tokendiet.core.host import catalog, kinds
from tokendiet.core.interfaces.framework import Framework
from tokendiet.core.interfaces.marks import Mark, Reference

MAX_PROBLEM = 200  # characters

_marks_decoder = msgspec.msgpack.Decoder(list[Mark])


class Gate(NamedTuple):
    """Says whether a framework applies to a file, without importing it."""

    framework: str
    markers: frozenset[bytes]
    pattern: re.Pattern[bytes]


class ParsedSource:
    tree: Tree
    matches: MatchesByRole  # the frameworks' come before the pack's

    def __init__(self, pack: CompiledPack, source: bytes, without: str = "") -> None:
        """`without` names a framework to leave out."""
        self.problem = ""
        self.by_framework: dict[str, MatchesByRole] = {}  # of those that matched
        self.prepared = source
        names = _frameworks_for(pack.language.name, source)
        if without:
            names.remove(without)
        for name in names:
            with self._guarding(name):
                self._prepare(name)
        if prepare := pack.language.syntax.prepare:
            self.prepared = prepare(self.prepared)
        self.tree = parse(pack, self.prepared)
        additions = {}
        for name in names:
            with self._guarding(name):
                additions[name] = _additions(pack.language.name, name)
        root = self.tree.root_node
        own, *added = joint_query_for(pack).run([pack, *additions.values()], self.prepared, root)
        self.matches = matches_by_role(pack, self.prepared, root, own)
        add_annotations(pack, source, root, self.matches)
        for name, found in zip(additions, added, strict=True):
            with self._guarding(name):
                self._add_matches(name, matches_by_role(additions[name], self.prepared, root, found))

    def read_marks(self, lowering: Lowering) -> None:
        draft = lowering.draft
        for name, matches in self.by_framework.items():
            for reader_name, read in catalog.require(kinds.FRAMEWORKS, name).readers.items():
                for match in matches.get(MARK + reader_name, ()):
                    try:  # there may be a match for every call, and `_guarding` would take as long as reading it
                        if marks := list(read(_Match(lowering, match))):
                            draft.marks += _storable(marks)
                    except Exception as error:
                        self.problem = failure_of(name, error)

    def _prepare(self, name: str) -> None:
        if prepare := catalog.require(kinds.FRAMEWORKS, name).prepare:
            prepared = prepare(self.prepared)
            if len(prepared) != len(self.prepared):
                raise ValueError("prepare changed the length of the source")
            self.prepared = prepared

    def _add_matches(self, name: str, matches: MatchesByRole) -> None:
        if matches:
            self.by_framework[name] = matches
        for role, found in matches.items():
            self.matches[role][:0] = found

    @contextmanager
    def _guarding(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.problem = failure_of(name, error)


def compile_mistakes(framework: Framework) -> Iterator[str]:
    """Why its queries for some language can never run."""
    from tokendiet.core.extract.query_check import unknown_language

    languages = frozenset(catalog.described(kinds.LANGUAGES))
    for language in framework.queries:
        if language not in languages:
            yield unknown_language(language, languages)
            continue
        try:
            _additions(language, framework.name)
        except Exception as error:
            yield f"its queries for {language} do not compile: {error}"


def failure_of(framework: str, error: Exception) -> str:
    return f"a failure of the {framework} plugin ({type(error).__name__}: {error})"[:MAX_PROBLEM]


def _storable(marks: list[Mark]) -> list[Mark]:
    """As they will be read back. One of a wrong type would make all the file's facts unreadable."""
    return _marks_decoder.decode(msgspec.msgpack.encode(marks))


class _Match:
    """The `Match` that a reader gets."""

    def __init__(self, lowering: Lowering, match: QueryMatch) -> None:
        self._lowering = lowering
        self._captures = match.captures
        self.node = match.node
        self.language = lowering.draft.language.name

    @property
    def source(self) -> str:
        return self._lowering.draft.source.decode(errors="replace")

    def one(self, capture: str) -> Node | None:
        return one(self._captures, capture)

    def all(self, capture: str) -> Sequence[Node]:
        return self._captures.get(capture, ())

    def text(self, node: Node) -> str:
        return self._lowering.draft.text(node)

    def reference(self, node: Node) -> Reference:
        return self._lowering.lower(node)

    def type_reference(self, node: Node) -> Reference:
        return self._lowering.lower(node, "type")


def _frameworks_for(language: str, source: bytes) -> list[str]:
    present = words_in(source, _markers(language))
    if not present:
        return []
    marked = (gate for gate in _gates(language) if not gate.markers.isdisjoint(present))
    return [gate.framework for gate in marked if gate.pattern.search(source)]


@cache
def _markers(language: str) -> set[bytes]:
    return {marker for gate in _gates(language) for marker in gate.markers}


@cache
def _gates(language: str) -> list[Gate]:
    gates = []
    for name, item in catalog.described(kinds.FRAMEWORKS).items():
        if language in item.details["languages"]:
            markers = frozenset(marker.encode() for marker in item.details["markers"])
            gates.append(Gate(name, markers, re.compile(item.details["marker_pattern"].encode())))
    return gates


@cache
def _additions(language: str, framework: str) -> CompiledPack:
    return compile_additions(compiled(language), catalog.require(kinds.FRAMEWORKS, framework).queries[language])
