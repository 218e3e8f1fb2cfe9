"""The index at one moment: its files, and their definitions loaded as they are needed."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from tokendiet.core import facts as f
from tokendiet.core.base.errors import ChangedError
from tokendiet.core.base.repositories import Repositories
from tokendiet.core.graph import roles
from tokendiet.core.graph.framework_modules import modules_of
from tokendiet.core.graph.in_use import FrameworksInUse
from tokendiet.core.graph.links import LinkedTree
from tokendiet.core.graph.symbols import Symbol, Unit
from tokendiet.core.host import catalog, kinds
from tokendiet.core.index.build.file_reading import LINK, UnreadableError, digest_of, read_source, source_text
from tokendiet.core.index.files.packs import Packs, prelude_path
from tokendiet.core.index.store.database import Store
from tokendiet.core.index.store.file_table import FileTable
from tokendiet.core.index.store.mention_table import MentionTable
from tokendiet.core.index.store.reads import Reads
from tokendiet.core.index.store.rows import File, Parsed, SymbolRow
from tokendiet.core.index.store.symbol_table import EarlierSymbolTable, SymbolTable
from tokendiet.core.interfaces.language import Language
from tokendiet.core.interfaces.modules import Modules, SourceTree

if TYPE_CHECKING:
    from tokendiet.core.graph.group.view import GroupView

MAX_CACHED_BYTES = 10 << 20  # of packed facts, which take about ten times that in memory
MAX_HELD = 500  # files


class FactsCache:
    """Decoded facts. They outlive a snapshot, since they depend on the file's bytes alone."""

    def __init__(self) -> None:
        self._facts: dict[tuple[bytes, str], f.Facts] = {}
        self._size = 0

    def get(self, store: Store, file: File) -> f.Facts:
        key = (file.digest, file.pack + file.language)
        if key not in self._facts:
            blob = store.facts(file)
            self._facts[key] = f.unpack(blob)
            self._size += len(blob)
        return self._facts[key]

    def trim(self) -> bool:
        """Empties the cache if it has grown too large, and says so."""
        if self._size <= MAX_CACHED_BYTES:
            return False
        self._facts = {}
        self._size = 0
        return True


class Snapshot:
    """It is also the `SourceTree` that packs see."""

    def __init__(
        self, repositories: Repositories, store: Store, files: FileTable, packs: Packs, facts: FactsCache
    ) -> None:
        self.repositories = repositories
        self.repository = repositories.root
        self.store = store
        self.files = files
        self.all_files = files.by_path
        self.packs = packs
        self.facts = facts
        self.reads = Reads()
        self.definitions = SymbolTable(store.db, files.by_id, self.reads)
        self.mentions = MentionTable(store.db, files.by_id, self.reads)
        self._earlier: Mapping[str, Parsed] = {}
        self._units: dict[str, Unit | None] = {}
        self._held: dict[str, str] = {}
        self._modules: dict[str, Modules] = {}
        self._languages: dict[str, Language] = {}

    @cached_property
    def frameworks(self) -> FrameworksInUse:
        return FrameworksInUse(self.mentions, self)

    @cached_property
    def group(self) -> GroupView | None:
        """None unless the root is a folder of several repositories."""
        if not self.repositories.members:
            return None
        from tokendiet.core.graph.group.view import GroupView

        return GroupView(self.repositories, self, self.all_files, self.frameworks)

    def in_sight(self, origin: Unit, rows: list[SymbolRow]) -> list[SymbolRow]:
        """Those that a file can mean. In a group, the repositories that its own does not need are out of its sight."""
        if self.group is None:
            return rows
        return [row for row in rows if self.group.sees(origin.language, origin.path, row.file.path)]

    def sees(self, origin: Unit, path: str) -> bool:
        return self.group is None or self.group.sees(origin.language, origin.path, path)

    def path_for_role(self, path: str) -> str:
        if self.group is None:
            return path
        return roles.path_for_role(self.repositories, path)

    @property
    def is_current(self) -> bool:
        """Not if some of its files are earlier versions."""
        return not self._earlier

    def afresh(self) -> Snapshot:
        """The same moment, with nothing loaded."""
        fresh = Snapshot(self.repositories, self.store, self.files, self.packs, self.facts)
        fresh._held = self._held
        return fresh

    def with_earlier(self, versions: Sequence[Parsed]) -> Snapshot:
        """As it would be if those files were as they were. The index is not written."""
        files = dict(self.all_files)
        for count, version in enumerate(versions, 1):
            path = version.job.path
            number = files[path].id if path in files else -count  # a deleted file gets an id that no other has
            files[path] = File(
                number, path, version.job.language, "", 0, version.digest, version.lines, "", "", version.namespaces
            )
        earlier = Snapshot(self.repositories, self.store, FileTable(files), self.packs, self.facts)
        symbols = {files[version.job.path].id: version.symbols for version in versions}
        earlier.definitions = EarlierSymbolTable(self.store.db, earlier.files.by_id, symbols)
        earlier._earlier = {version.job.path: version for version in versions}
        return earlier

    def unit(self, path: str) -> Unit | None:
        if path not in self._units:
            self._units[path] = self._load(path)
        return self._units[path]

    def _load(self, path: str) -> Unit | None:
        self.reads.paths.add(path)
        file = self.all_files.get(path)
        if file is None or not file.language or file.skipped:
            return None
        if path in self._earlier:
            facts = f.unpack(self._earlier[path].facts)
        else:
            facts = self.facts.get(self.store, file)
        member = self.repositories.member_prefix(path)
        return Unit(file, facts, self.language(facts.language), self.path_for_role(path), member)

    def language(self, name: str) -> Language:
        if name not in self._languages:
            self._languages[name] = catalog.require(kinds.LANGUAGES, name)
        return self._languages[name]

    def is_test(self, path: str) -> bool:
        """Of a source file, without loading it."""
        return roles.is_test_file(self.language(self.all_files[path].language), self.path_for_role(path))

    def prelude(self, unit: Unit) -> Unit | None:
        return self.unit(prelude_path(unit.language.name))

    def modules(self, language: Language) -> Modules:
        if language.name not in self._modules:
            self._modules[language.name] = self._new_modules(language, self, self.group)
        return self._modules[language.name]

    def linked_modules(self, language: Language, linked: LinkedTree) -> Modules:
        return self._new_modules(language, linked, self.group and self.group.through(linked))

    def _new_modules(self, language: Language, tree: SourceTree, group: GroupView | None) -> Modules:
        if group:
            return group.modules(language)
        return modules_of(language, language.modules(tree), self.frameworks)

    def symbols(self, rows: Iterable[SymbolRow]) -> list[Symbol]:
        """Loads their files."""
        return [unit.symbol(row.position) for row in rows if (unit := self.unit(row.file.path))]

    def hold(self, paths: Iterable[str]) -> None:
        """Reads files now, so that they can be quoted even if they change again meanwhile."""
        self._held = {path: self.text(path) for path in islice(paths, MAX_HELD)}

    def text(self, path: str) -> str:
        """The text that was indexed."""
        self.reads.paths.add(path)
        if path in self._held:
            return self._held[path]
        file = self.all_files[path]
        try:
            data = read_source(os.path.join(self.repository.root, path), file.language)
        except UnreadableError as error:
            raise ChangedError from error
        if digest_of(data) != file.digest:
            raise ChangedError
        try:
            return source_text(data, file.language)
        except UnreadableError:  # so it was skipped, and nothing of it was indexed
            return ""

    @cached_property
    def linked_tree(self) -> LinkedTree | None:
        """None if the repository has no symbolic links."""
        links = sorted(path for path, file in self.all_files.items() if file.skipped == LINK)
        if not links:
            return None
        return LinkedTree(self, self.repository.root, links)

    @cached_property
    def namespaces(self) -> set[tuple[str, str]]:
        """Each family's namespaces, with those that only hold others."""
        return {(self.packs.family(language), name) for language, name in self.files.namespaces}

    @property
    def paths(self) -> Collection[str]:
        return self.all_files.keys()

    def files_in(self, folder: str) -> Sequence[str]:
        return self.files.by_folder.get(folder, ())

    def is_folder(self, path: str) -> bool:
        return path in self.files.by_folder

    def named(self, file_name: str) -> Sequence[str]:
        return self.files.by_name.get(file_name, ())

    def read(self, path: str) -> str:
        file = self.all_files.get(path)
        if file is None or not file.digest:
            return ""
        return self.text(path)

    def package(self, path: str) -> str:
        return self.all_files[path].namespaces.partition(" ")[0]

    def imports(self, path: str) -> Sequence[str]:
        unit = self.unit(path)
        if unit is None:
            return ()
        return unit.facts.imports
