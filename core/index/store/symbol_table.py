"""Finds definitions without loading their files."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from tokendiet.core import facts as f
from tokendiet.core.index.store.reads import Reads
from tokendiet.core.index.store.rows import File, ParsedSymbol, SymbolRow

_COLUMNS = "file, position, name, kind, flags, line, qualified, namespace, signature"
_CALLABLE_KINDS = tuple(sorted(f.CALLABLE_KINDS))  # it prints as a list in SQL
_IN_LIST = "IN (SELECT value FROM json_each(?))"


@lru_cache(maxsize=1 << 14)
def starts_like(pattern: str, name: str) -> bool:
    """A function for SQL, which has no regular expressions of its own."""
    return re.match(pattern, name) is not None


class SymbolTable:
    """It is for one state of the index, so it remembers what it has read."""

    def __init__(self, db: sqlite3.Connection, files: Mapping[int, File], reads: Reads | None = None) -> None:
        self._reads = reads or Reads()
        self._db = db
        self._files = files
        self._named: dict[str, list[SymbolRow]] = {}

    def named(self, name: str) -> list[SymbolRow]:
        """By path and position."""
        if name not in self._named:
            self._reads.defined.add(name)
            self._named[name] = sorted(self._read_named(name), key=lambda row: (row.file.path, row.position))
        return self._named[name]

    def named_in_any_case(self, names: Iterable[str]) -> list[SymbolRow]:
        return list(self._select(f"symbols WHERE name COLLATE NOCASE {_IN_LIST}", [json.dumps(list(names))]))

    def spellings(self, names: Iterable[str]) -> list[str]:
        """The names that differ from one of these in letter case at most, in order."""
        query = f"SELECT DISTINCT name FROM symbols WHERE name COLLATE NOCASE {_IN_LIST}"
        return sorted(name for (name,) in self._db.execute(query, [json.dumps(list(names))]))

    def names_around(self, name: str, count: int) -> set[str]:
        """The names of that many definitions on each side of a name, in alphabetical order."""
        queries = (
            "SELECT name FROM symbols WHERE name > ? COLLATE NOCASE ORDER BY name COLLATE NOCASE ASC, name LIMIT ?",
            "SELECT name FROM symbols WHERE name < ? COLLATE NOCASE ORDER BY name COLLATE NOCASE DESC, name LIMIT ?",
        )
        return {found for query in queries for (found,) in self._db.execute(query, (name, count))}

    def scan(
        self,
        files: Sequence[File],
        *,
        name_has: Sequence[str] = (),
        letters_have: Sequence[str] = (),
        signature_has: Sequence[str] = (),
        kinds: Collection[f.Kind] = (),
        or_flags: f.Flags = 0,
        or_names: Collection[str] = (),
    ) -> Iterator[SymbolRow]:
        """A coarse filter of those files' definitions, read lazily and in the files' order.

        A definition's letters are its name without underscores. Case is ignored, and `%` and `_` match anything.
        Besides those of `kinds`, it gives what has any of `or_flags`, and functions whose names start like `or_names`.
        """
        conditions = ["file = value"]
        values = [json.dumps([file.id for file in files])]
        columns = {"name": name_has, "replace(name, '_', '')": letters_have, "signature": signature_has}
        for column, parts in columns.items():
            for part in parts:
                conditions.append(f"{column} LIKE ?")
                values.append(f"%{part}%")
        if kinds:
            options = [f"kind IN ({', '.join('?' * len(kinds))})", f"flags & {or_flags}"]
            options += [f"(kind IN {_CALLABLE_KINDS} AND starts_like(?, name))"] * len(or_names)
            conditions.append(f"({' OR '.join(options)})")
            values += [*kinds, *or_names]
        return self._select(f"json_each(?) CROSS JOIN symbols ON {' AND '.join(conditions)}", values)

    def in_file(self, file: File) -> list[ParsedSymbol]:
        query = f"SELECT {', '.join(ParsedSymbol._fields)} FROM symbols WHERE file = ?"
        return list(map(ParsedSymbol._make, self._db.execute(query, (file.id,))))

    def kinds_in(self, file: File) -> Counter[f.Kind]:
        query = "SELECT kind, count(*) FROM symbols WHERE file = ? AND kind != 'extension' GROUP BY kind"
        return Counter(dict(self._db.execute(query, (file.id,))))

    @cached_property
    def extended_names(self) -> frozenset[str]:
        """The names of the types that some block adds to from outside."""
        return frozenset(row.name for row in self._read_extensions())

    def _read_named(self, name: str) -> Iterable[SymbolRow]:
        return self._select("symbols WHERE name = ?1 COLLATE NOCASE AND name = ?1", [name])

    def _read_extensions(self) -> Iterable[SymbolRow]:
        return self._select("symbols WHERE kind = 'extension'", [])

    def _select(self, source: str, values: Sequence[str]) -> Iterator[SymbolRow]:
        cursor = self._db.execute(f"SELECT {_COLUMNS} FROM {source}", values)
        files = self._files
        return (  # spelt out, since unpacking with a star is slower and this runs for every row
            SymbolRow(files[file], position, name, kind, flags, line, qualified, namespace, signature)
            for file, position, name, kind, flags, line, qualified, namespace, signature in cursor
        )


class EarlierSymbolTable(SymbolTable):
    """Resolves names as if some files still had the definitions of an earlier version. Searches see today's."""

    def __init__(
        self, db: sqlite3.Connection, files: Mapping[int, File], earlier: Mapping[int, Sequence[ParsedSymbol]]
    ) -> None:
        super().__init__(db, files)
        self._replaced = earlier.keys()
        self._earlier: dict[str, list[SymbolRow]] = {}
        for file, symbols in earlier.items():
            for symbol in symbols:
                self._earlier.setdefault(symbol.name, []).append(SymbolRow(files[file], *symbol))

    def _read_named(self, name: str) -> Iterable[SymbolRow]:
        return self._kept(super()._read_named(name)) + self._earlier.get(name, [])

    def _read_extensions(self) -> Iterable[SymbolRow]:
        earlier = [row for rows in self._earlier.values() for row in rows if row.kind == "extension"]
        return self._kept(super()._read_extensions()) + earlier

    def _kept(self, rows: Iterable[SymbolRow]) -> list[SymbolRow]:
        return [row for row in rows if row.file.id not in self._replaced]
