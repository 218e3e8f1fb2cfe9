"""Finds the files that refer to a name. Marks and frameworks are found the same way, by names that no code has."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat

from tokendiet.core.index.store.reads import Reads
from tokendiet.core.index.store.rows import File


def mention_terms(names: Iterable[str]) -> Iterator[str]:
    """Each name as a token that the full-text index cannot split or fold."""
    return map(hex, map(zlib.crc32, map(str.encode, names, repeat("utf-8"), repeat("replace"))))


def mention_term(name: str) -> str:
    return next(mention_terms([name]))


def mark_name(kind: str, key: str = "") -> str:
    return f"{kind} {key}"


def framework_name(framework: str) -> str:
    return f" {framework}"


class MentionTable:
    def __init__(self, db: sqlite3.Connection, files: Mapping[int, File], reads: Reads) -> None:
        self._db = db
        self._files = files
        self._reads = reads

    def files_with(self, *names: str) -> list[File]:
        """The files that refer to all of these names."""
        self._reads.mentioned.add(names)
        terms = " AND ".join(f'"{mention_term(name)}"' for name in names)
        ids = self._db.execute("SELECT rowid FROM mentions WHERE mentions MATCH ?", (terms,))
        return [self._files[file] for (file,) in ids]

    def has(self, name: str) -> bool:
        """Quick however many files refer to it."""
        self._reads.present.add(name)
        query = "SELECT 1 FROM mentions WHERE mentions MATCH ? LIMIT 1"
        return self._db.execute(query, (f'"{mention_term(name)}"',)).fetchone() is not None

    def count(self, name: str) -> int:
        """How many files refer to it."""
        counts = self._db.execute("SELECT doc FROM mention_counts WHERE term = ?", (mention_term(name),))
        return sum(count for (count,) in counts)
