"""The index in SQLite. It is a cache: whatever is wrong with it is put right by building it again."""

import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import starmap
from pathlib import Path
from typing import Literal, NamedTuple

from tokendiet.core.index.store import words
from tokendiet.core.index.store.rows import File, Job, Parsed, Terms
from tokendiet.core.index.store.schema import NAME_INDEX, SCHEMA
from tokendiet.core.index.store.symbol_table import SymbolTable, starts_like

BUSY_SECONDS = 30
MAX_LOG_BYTES = 8 << 20

Access = Literal["write", "read", "memory"]  # the last leaves the file alone
READ_ONLY = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)

_WORD_COLUMNS = ", ".join(words.COLUMNS)
_WORD_SLOTS = ", ".join("?" * len(words.COLUMNS))


class BuildProgress(NamedTuple):
    done: int  # files
    total: int


class Database:
    """A file of SQLite that belongs to one folder, and has a version."""

    schema: str  # it has a table `meta`

    def __init__(self, file: Path, busy_seconds: float = BUSY_SECONDS, *, access: Access = "write") -> None:
        self.file = file
        address = _address(file, access)
        self.db = sqlite3.connect(
            address, timeout=busy_seconds, isolation_level=None, check_same_thread=False, uri=access != "write"
        )
        self.db.execute("PRAGMA trusted_schema = OFF")
        self.db.execute("PRAGMA synchronous = NORMAL")
        self.db.execute(f"PRAGMA journal_size_limit = {MAX_LOG_BYTES}")

    def close(self) -> None:
        self.db.close()

    def is_for(self, owner: str) -> bool:
        """False for an empty file, and for one that came from elsewhere, such as with a clone."""
        return bool(self.db.execute("PRAGMA user_version").fetchone()[0] == _mark(owner))

    def reset(self, owner: str, seed: "Database | None" = None) -> None:
        """Empties it, or makes it a copy of `seed`. This is done within the file, which others may have open."""
        if seed:
            seed.db.backup(self.db)
        else:
            with closing(sqlite3.connect(":memory:")) as empty:
                empty.executescript(self.schema)
                empty.backup(self.db)
        self.db.execute("PRAGMA journal_mode = WAL")
        with self.transaction(write=True):
            self.db.execute("DELETE FROM meta")
            self.renew_version()
            self.db.execute(f"PRAGMA user_version = {_mark(owner)}")

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        self.db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        with self.db:
            yield

    def version(self) -> object:
        """Differs whenever the files do."""
        return self._get("version")

    def renew_version(self) -> None:
        self._put("version", os.urandom(8))

    def _get(self, key: str) -> bytes | str | None:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def _put(self, key: str, value: bytes | str | None) -> None:
        self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))


class Store(Database):
    schema = SCHEMA

    def __init__(self, file: Path, *, access: Access = "write") -> None:
        super().__init__(file, access=access)
        self.db.create_function("starts_like", 2, starts_like)

    # What is known of the index as a whole

    def unfinished_build(self) -> BuildProgress | None:
        """How far the last update got, unless it got to its end."""
        stored = self._get("progress")
        if not stored:
            return None
        done, total = stored.split()
        return BuildProgress(int(done), int(total))

    def record_progress(self, done: int, total: int) -> None:
        if done < total:
            self._put("progress", f"{done} {total}")
        else:
            self._put("progress", None)
            self.db.execute(NAME_INDEX)

    def postpone_name_index(self) -> None:
        """Until the build is finished. Sorting millions of names once is much quicker than placing each."""
        self.db.execute("DROP INDEX IF EXISTS symbols_by_name")

    def listing(self) -> bytes | None:
        """The encoded list of the repository's files that was last offered."""
        stored = self._get("listing")
        return stored if isinstance(stored, bytes) else None

    def offer_listing(self, listing: bytes) -> None:
        """It only saves time, so it is not stored if that means waiting for another writer."""
        self.db.execute("PRAGMA busy_timeout = 0")
        with suppress(sqlite3.OperationalError):
            self._put("listing", listing)
        self.db.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    # Files

    def files(self) -> dict[str, File]:
        return {file.path: file for file in starmap(File, self.db.execute("SELECT * FROM files"))}

    def stamps(self) -> dict[int, int]:
        """By each file's id."""
        return dict(self.db.execute("SELECT id, stamp FROM files"))

    def facts(self, file: File) -> bytes:
        blob: bytes = self.db.execute("SELECT facts FROM facts WHERE file = ?", (file.id,)).fetchone()[0]
        return blob

    def as_parsed(self, file: File) -> Parsed:
        """A source file as it was when it was stored, without its words."""
        return Parsed(
            Job(file.path, file.language),
            file.stamp,
            file.digest,
            lines=file.lines,
            namespaces=file.namespaces,
            facts=self.facts(file),
            symbols=tuple(SymbolTable(self.db, {}).in_file(file)),
        )

    def restamp(self, file: File, stamp: int) -> None:
        file.stamp = stamp
        self.db.execute("UPDATE files SET stamp = ? WHERE id = ?", (stamp, file.id))

    def add(self, parsed: Parsed, pack: str) -> File:
        row = (
            parsed.job.path,
            parsed.job.language,
            pack,
            parsed.stamp,
            parsed.digest,
            parsed.lines,
            parsed.skipped,
            parsed.problem,
            parsed.namespaces,
        )
        inserted = self.db.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        file = File(inserted.lastrowid or 0, *row)
        if parsed.facts:
            self.db.execute("INSERT INTO facts VALUES (?, ?, ?)", (file.id, parsed.facts, parsed.packed_terms))
        if file.is_source:
            self.db.executemany(f"INSERT INTO symbols VALUES ({file.id}, ?, ?, ?, ?, ?, ?, ?, ?)", parsed.symbols)
            self._add_terms(file, parsed.terms)
        return file

    def remove(self, files: Iterable[File]) -> None:
        for file in files:
            if file.is_source:
                self._remove_terms(file)
                self.db.execute("DELETE FROM symbols WHERE file = ?", (file.id,))
            self.db.execute("DELETE FROM facts WHERE file = ?", (file.id,))
            self.db.execute("DELETE FROM files WHERE id = ?", (file.id,))

    def _add_terms(self, file: File, terms: Terms) -> None:
        self.db.execute("INSERT INTO mentions (rowid, names) VALUES (?, ?)", (file.id, terms.mentions))
        add_words = f"INSERT INTO words (rowid, {_WORD_COLUMNS}) VALUES (?, {_WORD_SLOTS})"
        self.db.execute(add_words, (file.id, *terms.word_columns))

    def _remove_terms(self, file: File) -> None:
        """A full-text table that keeps no content has to be told what it is to forget."""
        (packed,) = self.db.execute("SELECT terms FROM facts WHERE file = ?", (file.id,)).fetchone()
        terms = Terms.unpack(packed)
        forget_mentions = "INSERT INTO mentions (mentions, rowid, names) VALUES ('delete', ?, ?)"
        self.db.execute(forget_mentions, (file.id, terms.mentions))
        forget_words = f"INSERT INTO words (words, rowid, {_WORD_COLUMNS}) VALUES ('delete', ?, {_WORD_SLOTS})"
        self.db.execute(forget_words, (file.id, *terms.word_columns))


def _address(file: Path, access: Access) -> Path | str:
    if access == "write":
        return file
    if access == "memory":
        return ":memory:"
    # A file without a log is not in use, and SQLite would have to create a log to read it in the usual way.
    has_log = file.with_name(f"{file.name}-wal").exists()
    return f"{file.as_uri()}?mode=ro&immutable={int(not has_log)}"


def _mark(owner: str) -> int:
    """A positive 31-bit number, since `user_version` is signed and is 0 in a new file."""
    return max(zlib.crc32(os.fsencode(owner)) >> 1, 1)
