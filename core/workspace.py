"""Keeps a working tree's index equal to the disk, and lets questions be asked of it.

    answer = Workspace(repository).ask(lambda graph: graph.named("total"))

A workspace is for one thread at a time. Any number of processes may each have one on the same tree.
"""

import errno
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple, TypeVar

import msgspec

from tokendiet.core.base.errors import ChangedError, UserError
from tokendiet.core.base.repository import Repository
from tokendiet.core.base.userdata import DAMAGED
from tokendiet.core.graph.graph import Graph
from tokendiet.core.graph.snapshot import FactsCache, Snapshot
from tokendiet.core.graph.texts import Texts
from tokendiet.core.host import catalog
from tokendiet.core.index.build.freshness import Freshness, PendingChanges
from tokendiet.core.index.build.limits import MOST_SECONDS
from tokendiet.core.index.build.update import Progress, apply
from tokendiet.core.index.files.packs import Packs
from tokendiet.core.index.store import location, machine
from tokendiet.core.index.store.database import READ_ONLY, Store
from tokendiet.core.index.store.file_table import FileTable
from tokendiet.core.index.store.rows import File, Parsed
from tokendiet.core.settings import load_settings

__all__ = ["BuildingError", "Patience", "Progress", "Workspace"]

T = TypeVar("T")

ATTEMPTS = 100
POLL_SECONDS = 0.005


class Patience(NamedTuple):
    """How much a caller will wait for. Past it, BuildingError is raised."""

    files: float = float("inf")  # to parse itself
    seconds: float = -1  # for another process that is updating the index; -1 is for ever
    parsing: float = float("inf")  # seconds. A file that needs more by itself is left to a caller that can wait.

    @property
    def can_wait(self) -> bool:
        """A hook cannot."""
        return self.parsing >= MOST_SECONDS


ENDLESS = Patience()


class BuildingError(UserError):
    def __init__(self, done: int, total: int) -> None:
        super().__init__(f"The index is being built: {done} of {total} files so far.")
        self.done = done
        self.total = total


class Workspace:
    def __init__(self, repository: Repository, *, watch: bool = False) -> None:
        """`watch` is for a process that will ask many questions."""
        self.repository = repository
        self.settings = load_settings(repository)
        self._freshness = Freshness(repository, watch=watch)
        self._texts = Texts(repository, self._freshness.texts, is_lasting=watch)
        self._packs = self._installed_packs()
        self._facts = FactsCache()
        self._store: Store | None = None
        self._is_in_memory = False  # once it has turned out that the index cannot be written
        self._inode = 0
        self._version: object = None  # of the store, when `_files` was equal to it
        self._files = FileTable({})
        self._graph: Graph | None = None

    def ask(self, question: Callable[[Graph], T], patience: Patience = ENDLESS, progress: Progress | None = None) -> T:
        """Brings the index up to date and calls `question`, again if a file that it quotes changes meanwhile."""
        first_seen: dict[str, File] = {}  # the files at the first attempt, if that failed
        for _ in range(ATTEMPTS):
            with suppress(ChangedError), self._healing():
                store = self._open(patience)
                self._refresh(store, patience, progress)
                with store.transaction():
                    if self._is_level_with(store) and not store.unfinished_build():
                        graph = self._current(store)
                        if first_seen:  # files that are being edited would spoil every attempt at a slow question
                            graph.hold(path for path, file in graph.files.items() if file != first_seen.get(path))
                        return self._answer(question, graph, patience)
            if not first_seen:
                first_seen = dict(self._files.by_path)
        raise UserError("Files kept changing while the answer was prepared. Ask again.")

    def refresh(self, progress: Progress | None = None, *, rebuild: bool = False) -> None:
        if rebuild:
            with suppress(ChangedError), self._healing():
                store = self._open(ENDLESS)
                with self._lock(store, ENDLESS):
                    store.reset(location.owner_of(store.file))
            self._facts = FactsCache()
            self._texts.drop_index()
        self.ask(lambda _: None, progress=progress)

    def as_indexed(self, paths: Iterable[str]) -> list[Parsed]:
        """Those source files as the index last saw them. It is not brought up to date."""
        with closing(Store(location.index_file(self.repository))) as store:
            if not store.is_for(location.owner_of(store.file)):
                return []
            with store.transaction():
                files = map(store.files().get, paths)
                return [store.as_parsed(file) for file in files if file and file.is_source]

    def is_stored_with_at_least(self, files: int) -> bool:
        """Whether the last question left an index on disk that has so many."""
        return not self._is_in_memory and len(self._files.by_path) >= files

    def close(self) -> None:
        self._close_store()
        self._texts.close()
        self._freshness.close()

    def _current(self, store: Store) -> Graph:
        repositories = self._freshness.repositories
        if self._facts.trim() or self._graph is None or self._graph.repositories is not repositories:
            self._graph = Graph(Snapshot(repositories, store, self._files, self._packs, self._facts), self._texts)
        return self._graph

    def _answer(self, question: Callable[[Graph], T], graph: Graph, patience: Patience) -> T:
        version_before = self._texts.version
        self._texts.start_question(self._files.by_path, can_wait=patience.can_wait)
        if self._texts.version != version_before:
            graph.cache.clear()
        return question(graph)

    def _is_level_with(self, store: Store) -> bool:
        """Not if another process has changed the store since its files were read."""
        return store.version() == self._version

    def _refresh(self, store: Store, patience: Patience, progress: Progress | None) -> None:
        self.settings = load_settings(self.repository)
        if self.settings["index.suffixes"] != self._packs.mapped_suffixes:
            self._reload_packs()
            self._freshness.suspect(None)
            self._graph = None
        changes = self._changes(store, patience)
        if len(changes.jobs) > patience.files and self._take_stamps(store):
            changes = self._changes(store, patience)
        if changes or store.unfinished_build():
            if len(changes.jobs) > patience.files:
                total = len(self._freshness.listed)
                raise BuildingError(max(total - len(changes.jobs), 0), total)
            with self._lock(store, patience):
                if not self._is_level_with(store):
                    changes = self._changes(store, patience)
                self._apply(store, changes, patience, progress)
        self._freshness.settled(self._files.by_path)

    def _apply(self, store: Store, changes: PendingChanges, patience: Patience, progress: Progress | None) -> None:
        version_before = self._version
        self._version = None  # in case this fails half way
        root = os.path.join(self.repository.root, "")
        done = apply(store, root, self._files, self._packs, changes, progress, patience.parsing)
        if done < len(changes.jobs):
            raise BuildingError(done, len(changes.jobs))
        self._version = store.version()
        if self._version != version_before:
            self._graph = None

    def _changes(self, store: Store, patience: Patience) -> PendingChanges:
        with store.transaction():
            version = store.version()
            if version != self._version:
                self._catch_up(store.files())
                self._version = version
        can_wait = patience.can_wait
        return self._freshness.changes(store, self._files.by_path, self._packs, self.settings, can_wait=can_wait)

    def _take_stamps(self, store: Store) -> bool:
        """Says whether any is new. A process that finds files touched but unchanged leaves the version as it is."""
        with store.transaction():
            stamps = store.stamps() if self._is_level_with(store) else {}
        outdated = [file for file in self._files.by_path.values() if stamps.get(file.id, file.stamp) != file.stamp]
        for file in outdated:
            file.stamp = stamps[file.id]
        return bool(outdated)

    def _catch_up(self, files: dict[str, File]) -> None:
        """Takes what other processes stored. They may have seen an older disk than we have, or newer packs."""
        before = self._files.by_path
        self._files = FileTable(files)
        self._graph = None
        if not before or self._reload_packs():
            self._freshness.suspect(None)
        else:
            self._freshness.suspect(path for path in before.keys() | files if before.get(path) != files.get(path))

    def _reload_packs(self) -> bool:
        """Says whether they have changed."""
        before = self._packs
        catalog.forget()
        self._packs = self._installed_packs()
        return self._packs.by_language != before.by_language

    def _installed_packs(self) -> Packs:
        may_be_group = self.repository.git_dir is None
        return Packs(self.repository.root, self.settings["index.suffixes"], with_dependency_files=may_be_group)

    def _open(self, patience: Patience) -> Store:
        if self._is_in_memory:
            self._store = self._store or _store_in_memory(self.repository)
            return self._store
        if self._store and location.inode_of(self._store.file) == self._inode:
            return self._store
        self._close_store()  # `git clean` may have deleted it
        file = location.index_file(self.repository)
        store = Store(file)
        inode = location.inode_of(file)
        owner = location.owner_of(file)
        if not store.is_for(owner):
            with self._lock(store, patience, until=lambda: store.is_for(owner)):
                if not store.is_for(owner):
                    self._initialise(store, owner)
        self._store = store
        self._inode = inode
        return store

    def _initialise(self, store: Store, owner: str) -> None:
        """A new worktree starts from what the main one has parsed."""
        if seed := _main_store(self.repository):
            with closing(seed):
                store.reset(owner, seed)
        else:
            store.reset(owner)
        location.remove_unused(store.file)
        machine.remember(self.repository)

    def _close_store(self) -> None:
        if self._store:
            self._store.close()
        self._store = None
        self._version = None
        self._graph = None
        self._files = FileTable({})

    @contextmanager
    def _lock(self, store: Store, patience: Patience, until: Callable[[], bool] = lambda: False) -> Iterator[None]:
        """One writer at a time, unless `until` comes true first. The lock dies with its process."""
        if self._is_in_memory:
            yield
            return
        import filelock

        lock = filelock.FileLock(store.file.with_suffix(".lock"))
        try:
            lock.acquire(patience.seconds, POLL_SECONDS, cancel_check=until)
        except filelock.Timeout:
            if not until():
                raise self._building_error() from None
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise
            self._move_to_memory()
            raise ChangedError from error
        try:
            yield
        finally:
            lock.release()

    def _move_to_memory(self) -> None:
        self._close_store()
        self._is_in_memory = True

    def _building_error(self) -> BuildingError:
        """Says how far the process that holds the lock has got."""
        if self._store and (build := self._store.unfinished_build()):
            return BuildingError(build.done, build.total)
        return BuildingError(0, len(self._freshness.listed))

    @contextmanager
    def _healing(self) -> Iterator[None]:
        """A damaged index is deleted, and ChangedError tells the caller to start over."""
        try:
            yield
        except ChangedError:
            self._freshness.suspect(None)
            raise
        except (sqlite3.DatabaseError, zlib.error, msgspec.DecodeError) as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if isinstance(error, sqlite3.ProgrammingError) or code == sqlite3.SQLITE_ERROR:
                raise
            if not self._is_in_memory and code in READ_ONLY:
                self._move_to_memory()
                raise ChangedError from error
            self._close_store()
            file = location.index_file(self.repository)
            if code not in DAMAGED:
                raise UserError(f"cannot use the index {file}: {error}.") from error
            location.remove_database(file)
            raise ChangedError from error


def _store_in_memory(repository: Repository) -> Store:
    """It starts from the index on disk, if there is one that can be read."""
    store = Store(location.index_file(repository), access="memory")
    for file in location.existing_index_files(repository):
        with suppress(sqlite3.DatabaseError), closing(Store(file, access="read")) as seed:
            if seed.is_for(location.owner_of(file)):
                store.reset("", seed)
                return store
    store.reset("")
    return store


def _main_store(repository: Repository) -> Store | None:
    """The main working tree's, for a linked worktree, if it can be believed."""
    file = location.main_index_file(repository)
    if file is None:
        return None
    with suppress(sqlite3.DatabaseError):
        store = Store(file)
        if store.is_for(location.owner_of(file)):
            return store
        store.close()
    return None
