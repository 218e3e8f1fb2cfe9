"""Ties a note to code, and finds that code again in the working tree as it is now."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tokendiet.core.graph.graph import Graph
from tokendiet.core.graph.snapshot import Symbol
from tokendiet.core.index import facts as f
from tokendiet.core.index.parsing import mention_term
from tokendiet.core.memory import store
from tokendiet.core.memory.store import Anchor, Note, Place
from tokendiet.core.plugins.errors import UserError

MAX_MENTIONS = 8
MAX_FILES = 30  # searched for code that has moved
MAX_HISTORY = 8  # of places, and of fingerprints


class Located(NamedTuple):
    note: Note
    state: Literal["fresh", "stale", "orphaned"]
    symbol: Symbol | None = None  # None for the repository, a path that holds no source, and an orphan

    @property
    def place(self) -> Place:
        return _place(self.symbol) if self.symbol else next(iter(self.note.anchor.places), (".", ""))


def anchor_to(graph: Graph, symbol: Symbol, earlier: Anchor | None = None) -> Anchor:
    """`earlier` is the note's anchor so far, if its text still holds for the versions that it had."""
    earlier = earlier or Anchor()
    anchor = Anchor(
        places=(_place(symbol),),
        kind=_kind(symbol),
        signature=symbol.definition.signature if symbol.index else _longest_name(symbol),
        prints=(_fingerprint(graph, symbol),),
        digest=symbol.unit.file.digest.hex(),
        mentions=_mentions(symbol),
    )
    lookalikes = [*_namesakes(graph, anchor), *_copies(graph, anchor)]
    return replace(
        anchor,
        places=tuple(dict.fromkeys(anchor.places + earlier.places))[:MAX_HISTORY],
        prints=tuple(dict.fromkeys(anchor.prints + earlier.prints))[:MAX_HISTORY],
        others=tuple(sorted({_place(each) for each in lookalikes} - {_place(symbol)})),
    )


def locate(graph: Graph, note: Note) -> Located:
    anchor = note.anchor
    if not anchor.places:
        return Located(note, "fresh")
    if anchor.kind == "path":
        return Located(note, "fresh" if os.path.lexists(graph.repository.root / anchor.places[0][0]) else "orphaned")
    if present := _present(graph, anchor):
        if same := next((each for each in present if _holds(graph, anchor, each, len(present))), None):
            return Located(note, "fresh", same)
        return Located(note, "stale", min(present, key=lambda each: each.definition.signature != anchor.signature))
    if moved := _moved(graph, anchor):
        # Remembered, so that the note is still found after the code is edited in its new place.
        with suppress(UserError, OSError):
            places = (_place(moved), *anchor.places)[:MAX_HISTORY]
            store.move(graph.repository, note, replace(anchor, places=places, digest=""))
        return Located(note, "fresh" if _fingerprint(graph, moved) in anchor.prints else "stale", moved)
    return Located(note, "orphaned")


def may_concern(graph: Graph, note: Note, path: str) -> bool:
    """A quick test that spares most notes the search of `locate`."""
    anchor = note.anchor
    if any(place[0] == path for place in anchor.places):
        return True
    if not anchor.prints or not (unit := graph.snapshot.unit(path)):
        return False
    has_namesake = any(each.name == _last_name(anchor) for each in unit.facts.definitions)
    has_mentions = unit.facts.references.keys() >= set(anchor.mentions)
    return (has_namesake or has_mentions) and not _present(graph, anchor)


def _present(graph: Graph, anchor: Anchor) -> list[Symbol]:
    found = []
    for path, name in anchor.places:
        if file := graph.file(path):
            names = file.unit.qualified_names
            same = [file.unit.symbol(index) for index, each in enumerate(names) if each == name] if name else [file]
            found += [each for each in same if not each.index or not each.definition.flags & f.HIDDEN]
    return found


def _holds(graph: Graph, anchor: Anchor, symbol: Symbol, namesakes: int) -> bool:
    untouched = namesakes == 1 and symbol.unit.file.digest.hex() == anchor.digest
    return untouched or _fingerprint(graph, symbol) in anchor.prints


def _moved(graph: Graph, anchor: Anchor) -> Symbol | None:
    """The one new definition with the same code, else the one new definition with the same qualified name."""
    namesakes = [each for each in _namesakes(graph, anchor) if _place(each) not in anchor.others]
    same_name = [each for each in namesakes if _fingerprint(graph, each) in anchor.prints]
    copies = same_name or [each for each in _copies(graph, anchor) if _place(each) not in anchor.others]
    found = copies or [each for each in namesakes if each.qualified == anchor.places[0][1]]
    return found[0] if len(found) == 1 else None


def _namesakes(graph: Graph, anchor: Anchor) -> list[Symbol]:
    if anchor.kind == "file":
        paths = graph.snapshot.named(anchor.places[0][0].rpartition("/")[2])
        return [file for path in paths if (file := graph.file(path))] if len(paths) <= MAX_FILES else []
    rows = [row for row in graph.snapshot.rows(_last_name(anchor)) if row[2] == anchor.kind]
    if len(rows) > MAX_FILES:  # a common method name: its class must agree too
        query = "SELECT file, position FROM symbols WHERE name = ? COLLATE NOCASE AND qualified = ?"
        same = set(graph.db.execute(query, (_last_name(anchor), anchor.places[0][1])))
        rows = [row for row in rows if (row[0].id, row[1]) in same]
    return graph.snapshot.symbols(rows) if len(rows) <= MAX_FILES else []


def _copies(graph: Graph, anchor: Anchor) -> Iterator[Symbol]:
    """Definitions with the same code under any name: in the files that it was in, or that mention all it did."""
    paths = [path for path, _ in anchor.places]
    if anchor.mentions:
        terms = " AND ".join(f'"{mention_term(name)}"' for name in anchor.mentions)
        rows = graph.db.execute("SELECT rowid FROM mentions WHERE mentions MATCH ?", (terms,)).fetchall()
        paths += sorted(graph.snapshot.by_id[file].path for (file,) in rows) if len(rows) <= MAX_FILES else []
    if anchor.kind == "file":
        paths += [row[0].path for row in graph.snapshot.rows(anchor.signature)[:MAX_FILES]]
    for path in dict.fromkeys(paths):
        if file := graph.file(path):
            lines = [_lines_with(file, name) for name in anchor.mentions]
            for each in [file] if anchor.kind == "file" else graph.symbols(path):
                first, last = each.definition.start, each.definition.end
                alike = _kind(each) == anchor.kind and all(any(first <= n <= last for n in found) for found in lines)
                if alike and _fingerprint(graph, each) in anchor.prints:
                    yield each


def _mentions(symbol: Symbol) -> tuple[str, ...]:
    first, last = symbol.definition.start, symbol.definition.end
    names = symbol.unit.facts.references.keys() - {symbol.name}
    inside = [name for name in names if any(first <= line <= last for line in _lines_with(symbol, name))]
    return tuple(sorted(inside, key=lambda name: (-len(name), name))[:MAX_MENTIONS])


def _longest_name(file: Symbol) -> str:
    return max((each.name for each in file.children), key=len, default="")


def _lines_with(symbol: Symbol, name: str) -> list[int]:
    return memoryview(symbol.unit.facts.references.get(name, b"")).cast("I")[2 :: f.SITE_FIELDS].tolist()


def _fingerprint(graph: Graph, symbol: Symbol) -> str:
    from tokendiet.core.memory.fingerprint import fingerprint

    return fingerprint(graph, symbol)


def _place(symbol: Symbol) -> Place:
    return symbol.path, symbol.qualified


def _kind(symbol: Symbol) -> str:
    return symbol.kind if symbol.index else "file"


def _last_name(anchor: Anchor) -> str:
    return anchor.places[0][1].rpartition(".")[2]
