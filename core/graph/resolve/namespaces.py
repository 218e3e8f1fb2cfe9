"""Top-level names that files share without an import: those of a declared namespace, or of a module of many files.

They are found in the index's table of definitions, so that only the files that define a name are loaded.
"""

from __future__ import annotations

from tokendiet.core import facts as f
from tokendiet.core.facts.expressions import Want
from tokendiet.core.graph.resolve.values import Named, Namespace, Value, union
from tokendiet.core.graph.resolve.wants import WANTED_KINDS, wanted_symbols
from tokendiet.core.graph.snapshot import Snapshot
from tokendiet.core.graph.symbols import Symbol, Unit
from tokendiet.core.index.store.rows import SymbolRow
from tokendiet.core.interfaces.modules import Candidate, Module

MAX_RIVALS = 4  # definitions of one name that are kept when several files have one


class Namespaces:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._top_level: dict[str, list[SymbolRow]] = {}
        self._in_namespace: dict[object, list[SymbolRow]] = {}
        self._siblings: dict[Unit, Module | None] = {}

    def lookup(self, family: str, namespace: str | None, name: str, want: Want, origin: Unit | None) -> Value:
        """Java's `shop.Cart` or `shop.billing`: a definition in a namespace, or else a namespace within it."""
        rows = self._rows_in_namespace(family, namespace, name)
        if rows and (found := self._choose(rows, name, want, origin)):
            return found
        inner = f"{namespace}.{name}" if namespace else name
        if (family, inner) in self._snapshot.namespaces and self._is_in_sight(inner, origin):
            return Namespace(family, inner)
        return None

    def in_siblings(self, unit: Unit, name: str, want: Want) -> Value:
        """In the files whose top-level names the unit sees as its own."""
        if unit.is_library:
            return None
        if unit not in self._siblings:
            self._siblings[unit] = self._snapshot.modules(unit.language).siblings(unit.path)
        if siblings := self._siblings[unit]:
            return self.in_files(siblings.files, name, want)
        return None

    def in_files(self, paths: tuple[str, ...], name: str, want: Want) -> Value:
        """Go's `cart.Load`, which any file of the package may define."""
        rows = [row for row in self._top_level_rows(name) if row.file.path in paths]
        if _spans_files(rows) and (unit := self._snapshot.unit(rows[0].file.path)):
            rows = self._visible_from(unit, name, rows)
        return _named(self._snapshot.symbols(rows), want)

    def _is_in_sight(self, namespace: str, origin: Unit | None) -> bool:
        group = self._snapshot.group
        return group is None or origin is None or group.sees_namespace(origin.language, origin.path, namespace)

    def _choose(self, rows: list[SymbolRow], name: str, want: Want, origin: Unit | None) -> Value:
        if want == "callee" and origin and not origin.semantics.callable_types:
            rows = [row for row in rows if row.kind not in f.TYPE_KINDS]
        wanted = [row for row in rows if row.kind in WANTED_KINDS[want] or row.kind == "object"]
        rows = wanted or rows
        if origin and rows:
            rows = self._visible_from(origin, name, rows)
        if (origin and origin.semantics.merged_namesakes) or not _spans_files(rows):
            return _named(self._snapshot.symbols(rows), want)
        # Several files define it. Unless they are parts of one class, there is no telling which is meant.
        rivals = self._snapshot.symbols(rows[:MAX_RIVALS])
        if rivals[0].unit.semantics.open_classes:
            return _named(rivals, want)
        return union([_named([symbol], want) for symbol in rivals], exhaustive=False)

    def _visible_from(self, origin: Unit, name: str, rows: list[SymbolRow]) -> list[SymbolRow]:
        """Those that the pack says the file can mean, in its order."""
        candidates = [
            Candidate(
                name,
                row.file.path,
                private=bool(row.flags & f.PRIVATE),
                declaration=bool(row.flags & f.DECLARATION),
                conditional=bool(row.flags & f.CONDITIONAL),
                function=row.kind == "function",
            )
            for row in rows
        ]
        chosen = self._snapshot.modules(origin.language).choose(origin.path, candidates)
        rows_of: dict[Candidate, list[SymbolRow]] = {}
        for row, candidate in zip(rows, candidates, strict=True):
            rows_of.setdefault(candidate, []).append(row)
        return [row for candidate in dict.fromkeys(chosen) for row in rows_of[candidate]]

    def _top_level_rows(self, name: str) -> list[SymbolRow]:
        if name not in self._top_level:
            self._top_level[name] = [
                row
                for row in self._snapshot.definitions.named(name)
                if row.namespace is not None and row.kind not in ("extension", "test")
            ]
        return self._top_level[name]

    def _rows_in_namespace(self, family: str, namespace: str | None, name: str) -> list[SymbolRow]:
        key = (family, namespace, name)
        if key not in self._in_namespace:
            family_of = self._snapshot.packs.family
            self._in_namespace[key] = [
                row
                for row in self._top_level_rows(name)
                if row.namespace == namespace and row.kind != "namespace" and family_of(row.file.language) == family
            ]
        return self._in_namespace[key]


def _spans_files(rows: list[SymbolRow]) -> bool:
    return len({row.file.path for row in rows}) > 1


def _named(symbols: list[Symbol], want: Want) -> Named | None:
    if wanted := wanted_symbols(symbols, want):
        return Named(tuple(wanted))
    return None
