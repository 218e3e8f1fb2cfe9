"""Keeps a working tree's index equal to the disk, and lets questions be asked of it.

    answer = Workspace(repository).ask(lambda graph: graph.named("total"))

A workspace is for one thread at a time. Any number of processes may each have one on the same tree.
"""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import NamedTuple, TypeVar

import msgspec

from tokendiet.core import catalog
from tokendiet.core.graph.graph import Graph
from tokendiet.core.graph.snapshot import ChangedError, FactsCache
from tokendiet.core.index import location, machine
from tokendiet.core.index.listing import MISSING, UNSETTLED, Lister, Listing, stamp_of
from tokendiet.core.index.packs import Packs, is_prelude, prelude_path
from tokendiet.core.index.parsing import Job, Parsed, parse_file
from tokendiet.core.index.store import File, Store
from tokendiet.core.index.watcher import Suspects, Watcher
from tokendiet.core.plugins.errors import UserError
from tokendiet.core.plugins.repository import Repository
from tokendiet.core.settings import load_settings
from tokendiet.core.userdata import DAMAGED

T = TypeVar("T")
Progress = Callable[[int, int], None]  # files done, files in all

IN_PROCESS_FILES = 24  # below this, starting workers costs more than it saves
FILES_PER_COMMIT = 500
ATTEMPTS = 8
POLL_SECONDS = 0.005


class Patience(NamedTuple):
    """How much a caller will wait for. Past it, BuildingError is raised."""

    files: float = float("inf")  # to parse itself
    seconds: float = -1  # for another process that is updating the index; -1 is for ever


ENDLESS = Patience()


class BuildingError(UserError):
    def __init__(self, done: int, total: int) -> None:
        super().__init__(f"The index is being built: {done} of {total} files so far.")
        self.done, self.total = done, total


class Changes(NamedTuple):
    jobs: list[Job]
    removed: list[str]


class Workspace:
    def __init__(self, repository: Repository, *, watch: bool = False) -> None:
        """`watch` is for a process that will ask many questions."""
        self.repository = repository
        self.settings = load_settings(repository)
        self._root = os.path.join(repository.root, "")
        self._watcher = Watcher(repository.root) if watch else None
        self._store: Store | None = None
        self._identity = 0
        self._version = -1
        self._packs = Packs()
        self._files: dict[str, File] = {}
        self._listing: Listing | None = None
        self._listed: set[str] = set()
        self._facts = FactsCache()
        self._graph: Graph | None = None

    def ask(self, question: Callable[[Graph], T], patience: Patience = ENDLESS, progress: Progress | None = None) -> T:
        """Brings the index up to date and calls `question`, again if a file that it quotes changes meanwhile."""
        for _ in range(ATTEMPTS):
            with suppress(ChangedError), self._healing() as store:
                self._refresh(store, patience, progress)
                with store.transaction():
                    self._load(store)  # a writer that came in between has left something newer still
                    if store.get("progress"):
                        raise ChangedError
                    if self._graph is None or self._facts.trim():
                        self._graph = Graph(self.repository, store, self._files, self._packs, self._facts)
                    return question(self._graph)
        raise UserError("Files kept changing while the answer was prepared. Ask again.")

    def refresh(self, progress: Progress | None = None, *, rebuild: bool = False) -> None:
        if rebuild:
            with self._healing() as store, self._lock(store, ENDLESS):
                store.reset(location.owner_of(store.file))
            self.close_store()
        self.ask(lambda _: None, progress=progress)

    def close_store(self) -> None:
        if self._store:
            self._store.db.close()
        self._store, self._version, self._listing, self._graph = None, -1, None, None

    def close(self) -> None:
        self.close_store()
        if self._watcher:
            self._watcher.close()

    @contextmanager
    def _healing(self) -> Iterator[Store]:
        """A damaged index is deleted, and ChangedError tells the caller to start over."""
        try:
            yield self._open()
        except (sqlite3.DatabaseError, zlib.error, msgspec.DecodeError) as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if isinstance(error, sqlite3.ProgrammingError) or code == sqlite3.SQLITE_ERROR:
                raise
            self._distrust()
            self.close_store()
            file = location.index_file(self.repository)
            if code not in DAMAGED:
                raise UserError(f"cannot use the index {file}: {error}.") from error
            for suffix in ("", "-wal", "-shm"):
                file.with_name(file.name + suffix).unlink(missing_ok=True)
            raise ChangedError from error
        except BaseException:
            self._distrust()
            raise

    def _distrust(self) -> None:
        if self._watcher:
            self._watcher.distrust()

    def _open(self) -> Store:
        if self._store and _inode(self._store.file) == self._identity:
            return self._store
        self.close_store()  # `git clean` may have deleted it
        file = location.index_file(self.repository)
        store = self._store = Store(file)
        self._identity = _inode(file)
        owner = location.owner_of(file)
        if not store.is_for(owner):
            with self._lock(store, ENDLESS, until=lambda: store.is_for(owner)) as needed:
                if needed:
                    store.reset(owner, self._seed())
                    location.remove_unused(file)
                    machine.remember(self.repository)
        return store

    def _seed(self) -> sqlite3.Connection | None:
        with suppress(sqlite3.DatabaseError):
            if (file := location.main_index_file(self.repository)) and (main := Store(file)).is_for(
                location.owner_of(file)
            ):
                return main.db
        return None

    @contextmanager
    def _lock(self, store: Store, patience: Patience, until: Callable[[], bool] = lambda: False) -> Iterator[bool]:
        """One writer at a time. The lock dies with its process. Yields False if `until` came true first."""
        import filelock

        lock = filelock.FileLock(store.file.with_suffix(".lock"))
        try:
            lock.acquire(patience.seconds, POLL_SECONDS, cancel_check=until)
        except filelock.Timeout:
            if not until():
                raise BuildingError(*map(int, str(store.get("progress") or "0 0").split())) from None
        try:
            yield not until()
        finally:
            lock.release()

    def _load(self, store: Store) -> None:
        """Catches up with what other processes stored."""
        if (version := store.version()) == self._version:
            return
        if self._version >= 0:
            catalog.installed.cache_clear()  # they may know of a pack that was installed since we started
            packs, self._packs = self._packs, Packs()
            if packs.details != self._packs.details:
                self._distrust()
        files = store.files()
        if _contents(files) != _contents(self._files):
            self._graph = None
            if len(files) < len(self._files):
                self._distrust()
        if self._graph is None:
            self._files = files
        else:
            self._files.update(files)
        self._version = version

    def _refresh(self, store: Store, patience: Patience, progress: Progress | None) -> None:
        self.settings = load_settings(self.repository)
        self._load(store)
        suspects = self._watcher.take() if self._watcher else None
        if self._listing is None:
            stored = store.get("listing")
            self._listing = msgspec.msgpack.decode(stored, type=Listing) if isinstance(stored, bytes) else Listing()
            self._listed, suspects = self._listing.paths(), None
        listing = self._listing
        watch = self._watcher.add if self._watcher else lambda _: None
        if suspects is None and self._watcher:
            for folder in listing.folders:
                watch(folder)
        moved = Lister(self.repository, self._packs, self.settings, watch).update(
            listing, suspects and suspects.folders
        )
        if moved:
            self._listed = listing.paths()
        if store.get("progress"):  # a build is under way, or was cut short
            suspects = None
        changes = self._changes(suspects, moved or set())
        if not (changes.jobs or changes.removed or store.get("progress") or (moved is not None and suspects is None)):
            return
        if len(changes.jobs) > patience.files:
            raise BuildingError(len(self._listed) - len(changes.jobs), len(self._listed))
        with self._lock(store, patience):
            if store.version() != self._version:
                self._load(store)
                changes = self._changes(None, set())
            self._apply(store, changes, progress)
            if moved is not None and suspects is None:
                store.put("listing", msgspec.msgpack.encode(listing))

    def _changes(self, suspects: Suspects | None, moved: set[str]) -> Changes:
        files, packs, listed = self._files, self._packs, self._listed
        if suspects is None:
            paths: Iterable[str] = listed.union(files)
        else:
            paths = moved.union(suspects.files, self._listing.tracked if self._listing else ())
        changes = Changes([], [])
        languages = set()
        for path in paths:
            known = files.get(path)
            stamp = stamp_of(self._root + path) if path in listed else MISSING
            if stamp == MISSING:
                if known and not is_prelude(path):
                    changes.removed.append(path)
                continue
            language = packs.language_of(path) or ""
            languages.add(language)
            if known is None or known.language != language or known.pack != packs.stamp(language):
                changes.jobs.append(Job(path, language))
            elif stamp != known.stamp or stamp == UNSETTLED or (suspects and path in suspects.files):
                changes.jobs.append(Job(path, language, known.digest))
        for language in languages - {""}:
            known = files.get(prelude_path(language))
            if packs.details[language]["prelude"] and (known is None or known.pack != packs.stamp(language)):
                changes.jobs.append(Job(prelude_path(language), language))
        changes.jobs.sort()
        return changes

    def _apply(self, store: Store, changes: Changes, progress: Progress | None) -> None:
        total, files = len(changes.jobs), self._files
        results = self._parse(changes.jobs)
        self._version = -1  # if this fails, what we hold no longer matches the store
        done, removed = 0, changes.removed
        while True:
            batch = []
            for parsed in islice(results, FILES_PER_COMMIT):
                batch.append(parsed)
                done += 1
                if progress:
                    progress(done, total)
            with store.transaction(write=True):
                changed = [parsed for parsed in batch if not parsed.unchanged]
                outdated = [*removed, *(parsed.job.path for parsed in changed)]
                if outdated:
                    self._graph = None
                store.remove([files.pop(path) for path in outdated if path in files])
                for parsed in batch:
                    if parsed.unchanged:
                        store.restamp(files[parsed.job.path], parsed.stamp)
                    else:
                        files[parsed.job.path] = store.add(parsed, self._packs.stamp(parsed.job.language))
                store.put("progress", f"{done} {total}" if done < total else None)
            removed = []
            if done == total:
                break
        next(results, None)
        self._version = store.version()

    def _parse(self, jobs: list[Job]) -> Iterator[Parsed]:
        if len(jobs) <= IN_PROCESS_FILES:
            return (parse_file(self._root, job) for job in jobs)
        from tokendiet.core.index.pool import parse_in_parallel

        return parse_in_parallel(self._root, jobs)


def _contents(files: dict[str, File]) -> set[tuple[int, str, str, bytes]]:
    return {(file.id, file.path, file.pack, file.digest) for file in files.values()}


def _inode(file: os.PathLike[str]) -> int:
    try:
        return os.stat(file).st_ino
    except OSError:
        return -1
