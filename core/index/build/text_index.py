"""Rules out files that cannot hold a text.

It only saves time. A file that is not stored as it is now is never ruled out, so a search finds the same whether the
store is whole, half built, locked, damaged or impossible to write.
"""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from tokendiet.core.base.userdata import DAMAGED
from tokendiet.core.index.build.text_digests import digested_batches
from tokendiet.core.index.build.text_worker import TextWorker
from tokendiet.core.index.files.stamps import UNSETTLED
from tokendiet.core.index.store import location
from tokendiet.core.index.store.trigrams import StoredText, TrigramStore, trigrams_by_word

BUSY_SECONDS = 0.05  # a search would rather read the files than wait for another writer


class TextIndex:
    def __init__(self, file: Path, root: str, stamps: Mapping[str, int]) -> None:
        """`stamps` are those of all the files. Whoever changes them calls `note_changes`."""
        self._file = file
        self._root = root
        self._stamps = stamps
        self._store: TrigramStore | None = None
        self._inode = 0
        self._version: object = None  # of the store, when `_stored` was equal to it
        self._stored: dict[str, StoredText] = {}
        self._current: dict[int, str] = {}  # by id, the paths that are stored as they are now
        self._background: TextWorker | None = None
        self.backlog = set(stamps)  # all the other paths
        self._unsearchable: set[str] = set()

    def note_changes(self, paths: Iterable[str]) -> None:
        for path in paths:
            stamp = self._stamps.get(path)
            stored = self._stored.get(path)
            if stored and stored.stamp == stamp:
                self._current[stored.id] = path
                self.backlog.discard(path)
                if stored.unsearchable:
                    self._unsearchable.add(path)
                continue
            if stored:
                self._current.pop(stored.id, None)
            self._unsearchable.discard(path)
            if stamp is None:
                self.backlog.discard(path)
            else:
                self.backlog.add(path)

    def candidates(self, text: str) -> set[str]:
        """With the files that could not be read, so that a search meets them and can say so."""
        if words := trigrams_by_word(text):
            with self._falling_back(), self._transaction() as store:
                paths = filter(None, map(self._current.get, store.ids_with(words)))
                return self.backlog.union(paths, self._unsearchable)
        return set(self._stamps)

    def load(self) -> None:
        """Takes what is stored, so that `backlog` is right."""
        with self._falling_back(), self._transaction():
            pass

    def catch_up(self, seconds: float) -> None:
        """Stores as much of the backlog as takes about that long. Call `load` first."""
        if self._store is None or self._is_busy():
            return
        end = time.monotonic() + seconds / 3  # the rest is for storing what was read
        with self._falling_back():
            for batch in digested_batches(self._root, self._settled_backlog(), end):
                with self._transaction(write=True) as store:
                    added = [store.add(text) for text in batch]
                    store.renew_version()
                    version = store.version()
                self._version = version
                self._stored.update((text.path, text) for text in added)
                self.note_changes(text.path for text in added)

    def catch_up_in_background(self) -> None:
        """Searches take that work as they take any other process's."""
        if self._store and not self._is_busy():
            with suppress(OSError):
                self._background = TextWorker(self._file, self._root, self._settled_backlog())

    def close(self) -> None:
        if self._background:
            self._background.stop()
        self._close_store()

    def _is_busy(self) -> bool:
        return self._background is not None and self._background.is_running()

    def _settled_backlog(self) -> dict[str, int]:
        return {path: self._stamps[path] for path in sorted(self.backlog) if self._stamps[path] != UNSETTLED}

    @contextmanager
    def _transaction(self, *, write: bool = False) -> Iterator[TrigramStore]:
        store = self._open()
        with store.transaction(write=write):
            version = store.version()
            if version is None:
                raise sqlite3.OperationalError("another process is emptying the store")
            if version != self._version:
                self._take(store.texts(), version)
            yield store

    def _take(self, stored: dict[str, StoredText], version: object) -> None:
        self._stored = stored
        self._version = version
        self._current = {}
        self.note_changes(self._stamps)

    def _open(self) -> TrigramStore:
        if self._store and location.inode_of(self._file) == self._inode:
            return self._store
        self._close_store()
        self._store = TrigramStore(self._file, BUSY_SECONDS)
        owner = location.owner_of(self._file)
        if not self._store.is_for(owner) or self._store.is_mostly_outdated(len(self._stamps)):
            self._store.reset(owner)
        self._inode = location.inode_of(self._file)
        return self._store

    def _close_store(self) -> None:
        if self._store:
            self._store.close()
        self._store = None

    @contextmanager
    def _falling_back(self) -> Iterator[None]:
        """A failure of the store ends the block, and no more. A damaged store is deleted."""
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            self._close_store()
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in DAMAGED:
                with suppress(OSError):
                    location.remove_database(self._file)
