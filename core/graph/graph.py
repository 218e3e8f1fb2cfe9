"""The code graph, as answers, notes and hooks see it. Edges are not stored, but resolved when a question needs them.

A graph is valid only inside the `Workspace.ask` call that gave it. The same object is given again for as long as no
file changes, so whatever is kept in `cache` is never stale. The order of every list depends on the code alone.
"""

from __future__ import annotations

import gc
import math
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from tokendiet.core.graph import dependencies, roles
from tokendiet.core.graph.edges import Edge, in_order
from tokendiet.core.graph.frameworks.conventions import with_conventions
from tokendiet.core.graph.incoming import Incoming
from tokendiet.core.graph.lasting import lasting
from tokendiet.core.graph.outgoing import Outgoing
from tokendiet.core.graph.resolve.resolver import Resolver
from tokendiet.core.graph.snapshot import Snapshot
from tokendiet.core.graph.symbols import Symbol, Unit
from tokendiet.core.graph.texts import Texts
from tokendiet.core.graph.uses import UseSearch
from tokendiet.core.index.store import derived
from tokendiet.core.index.store.rows import File, Job, Parsed, SymbolRow
from tokendiet.core.index.store.word_table import WordTable
from tokendiet.core.interfaces.language import Language
from tokendiet.core.interfaces.modules import SourceTree

T = TypeVar("T")

MAX_CACHED_FILES = 64  # whose lines are kept


class Graph:
    def __init__(self, snapshot: Snapshot, texts: Texts) -> None:
        self._snapshot = snapshot
        self._resolver = Resolver(snapshot)
        self._outgoing = Outgoing(self._resolver)
        self._incoming = Incoming(self._outgoing)
        self._conventions = self._incoming.conventions
        self._resolver.frameworks.code_for = self._conventions.code.for_unit
        self._lines: dict[str, list[str]] = {}

        self.repository = snapshot.repository
        self.repositories = snapshot.repositories
        self.tree: SourceTree = snapshot
        self.all_files = snapshot.files.by_path  # with manifests and skipped files
        self.files_by_id = snapshot.files.by_id
        self.hierarchy = self._incoming.hierarchy
        self.routes = self._conventions.routes
        self.routes.routes_in = lambda other: Graph(other, texts).routes
        self.cache: dict[object, Any] = {}
        # These find things without loading any file.
        self.definitions = snapshot.definitions
        self.mentions = snapshot.mentions
        self.words = WordTable(snapshot.store.db, snapshot.files.by_id)
        self.texts = texts

    # Files

    @property
    def files(self) -> dict[str, File]:
        """The source files, by path."""
        return self._snapshot.files.sources

    def text(self, path: str) -> str:
        """A file's text, checked against what was indexed."""
        return self._snapshot.text(path)

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            if len(self._lines) >= MAX_CACHED_FILES:
                self._lines.clear()
            self._lines[path] = self.text(path).split("\n")
        return self._lines[path]

    def language_of(self, path: str) -> str | None:
        """The name of the pack that reads such a file, whether or not it exists. A manifest's is empty."""
        return self._snapshot.packs.language_of(path)

    def is_code(self, path: str) -> bool:
        """A source file that is no template."""
        file = self.files.get(path)
        return file is not None and not self._snapshot.packs.by_language[file.language].is_template

    def language(self, name: str) -> Language:
        return self._snapshot.language(name)

    def family_of(self, file: File) -> str:
        return self._snapshot.packs.family(file.language)

    def role_of(self, file: File) -> roles.Role:
        return roles.role_of(self.language(file.language), self._snapshot.path_for_role(file.path))

    def project_tree(self, prefix: str) -> SourceTree:
        """The files of the member with that prefix, as seen from inside it. Without one, all files."""
        group = self._snapshot.group
        if group and prefix:
            return group.member_trees[prefix]
        return self.tree

    def sees(self, file: File, path: str) -> bool:
        """Whether a source file could use a path. In a group, its repository must be the same or need the other."""
        group = self._snapshot.group
        return group is None or group.sees(self.language(file.language), file.path, path)

    # Definitions

    def unit(self, path: str) -> Unit | None:
        """A source file with its facts."""
        return self._snapshot.unit(path)

    def file(self, path: str) -> Symbol | None:
        """A source file as a symbol. Its `children` are its top-level definitions."""
        unit = self.unit(path)
        if unit is None or unit.is_library:
            return None
        return unit.symbol(0)

    def symbols(self, path: str) -> list[Symbol]:
        """All of a file's definitions."""
        unit = self.unit(path)
        if unit is None:
            return []
        return sorted(unit.symbol(index) for inside in unit.children.values() for index in inside)

    def load(self, rows: Iterable[SymbolRow]) -> list[Symbol]:
        return self._snapshot.symbols(rows)

    def named(self, name: str) -> list[Symbol]:
        return self.load(row for row in self.definitions.named(name) if row.kind != "extension")

    def at(self, path: str, line: int) -> Symbol | None:
        """The innermost definition around a line, else the file."""
        around = [each for each in self.symbols(path) if each.definition.start <= line <= each.definition.end]
        return min(around, key=lambda each: each.definition.end - each.definition.start, default=self.file(path))

    def is_test_case(self, row: SymbolRow) -> bool:
        path = self._snapshot.path_for_role(row.file.path)
        return roles.is_test_case(self.language(row.file.language), path, row.name, row.kind, row.flags)

    # Edges

    def outgoing(self, symbol: Symbol) -> list[Edge]:
        """The references within a definition's lines, or a whole file's."""
        edges = self._outgoing.edges(symbol)
        if not symbol.unit.facts.marks and not symbol.unit.facts.frameworks:
            return edges
        return in_order(with_conventions(edges, self._conventions.outgoing(symbol)))

    def incoming(self, symbol: Symbol) -> list[Edge]:
        """The references to a definition, under any alias, with the unresolved calls of its name as name matches.

        Creating an instance counts as a call of both the class and the constructor that runs.
        """
        return self._incoming.edges(symbol)

    def limited(self, work: float) -> UseSearch:
        """A search for uses that reads about that many files at most, and says what it left out."""
        return UseSearch(self._outgoing, self._conventions, work)

    def imports(self, unit: Unit) -> list[str]:
        """The repository's files that a file imports."""
        return dependencies.imported_files(self._resolver, unit)

    def unresolved_imports(self, file: File) -> list[str]:
        """The modules that a source file imports, that look like the repository's own, and that lead to no file."""
        return dependencies.unresolved_imports(self._resolver, file)

    def used_by(self, unit: Unit, names: Container[str] | None = None) -> Iterator[Symbol]:
        """The top-level definitions of other files that a file names, or only those that it calls by one of `names`."""
        return dependencies.used_definitions(self._resolver, unit, names)

    def all_edges(self) -> Iterator[tuple[str, list[Edge]]]:
        """File by file. In a large repository it starts afresh now and then, which bounds its memory."""
        graph = self
        for path in self.files:
            if self._snapshot.facts.trim():
                graph = Graph(self._snapshot.afresh(), self.texts)
                gc.collect()
            file = graph.file(path)
            yield path, graph.outgoing(file) if file else []

    # Frameworks

    def landmarks(self) -> dict[str, list[str]]:
        """The files of the routes, the models and the settings, outside tests."""
        frameworks = self._snapshot.frameworks
        found = {"routes": {route.path for route in self.routes.rows}}
        for framework in frameworks.having("landmarks"):
            with frameworks.guarding(framework.name):
                for title, paths in (
                    framework.landmarks(self._conventions.code) if framework.landmarks else {}
                ).items():
                    found.setdefault(title, set()).update(paths)
        return {title: sorted(filter(self._is_outside_tests, paths)) for title, paths in found.items()}

    def framework_members(self, owner: Symbol, name: str) -> list[Symbol]:
        """What a member that a framework gives to a class stands for, such as a table's column."""
        return self._resolver.frameworks.definitions_of(owner, name)

    def plugin_failures(self) -> list[str]:
        return self._snapshot.frameworks.failure_lines()

    def _is_outside_tests(self, path: str) -> bool:
        return path not in self.files or self.role_of(self.files[path]) == "product"

    # Other versions of the code

    def parse(self, job: Job, text: str, digest: bytes = b"", seconds: float = math.inf) -> Parsed:
        """A text that is not on disk, such as a file's earlier version. Nothing is stored."""
        from tokendiet.core.index.build.file_reading import Unparsed
        from tokendiet.core.index.build.pool import standby

        return standby.parse(Unparsed(Parsed(job, 0, digest), text), self._snapshot.packs, seconds)

    def pack_stamp(self, language: str) -> str:
        """Changes whenever `parse` would give other facts for the same text."""
        return self._snapshot.packs.stamp(language)

    def with_earlier(self, versions: Sequence[Parsed]) -> Graph:
        """The graph as it would be if those files were as they were."""
        return Graph(self._snapshot.with_earlier(versions), self.texts)

    # What outlives this object

    @property
    def version(self) -> object:
        """Differs whenever the index's files do. For other text there is `texts.version`."""
        return self._snapshot.store.version()

    def kept(self, name: str, shape: type[T]) -> T | None:
        """What `keep` stored, for whichever version. Like the index, it may be lost at any time."""
        return derived.load(self._snapshot.store.file, name, shape)

    def keep(self, name: str, value: object) -> None:
        derived.save(self._snapshot.store.file, name, value)

    def lasting(self, name: str, shape: type[T], inputs: object, work: Callable[[Graph], T]) -> T:
        """The result of `work`, kept until `inputs` change or something that it resolved. It must not search."""
        return lasting(self._snapshot, name, shape, inputs, lambda fresh: work(Graph(fresh, self.texts)))

    def hold(self, paths: Iterable[str]) -> None:
        """Reads files now, so that they can be quoted even if they change again meanwhile."""
        self._snapshot.hold(paths)
