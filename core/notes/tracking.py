"""Finds code that was renamed or moved. Looking alike is not enough: there must be evidence that it is the same."""

import os
from bisect import bisect_left
from collections.abc import Iterable

from tokendiet.core import facts as f
from tokendiet.core.graph.edges import DIRECT
from tokendiet.core.graph.graph import Graph
from tokendiet.core.graph.symbols import Symbol, Unit
from tokendiet.core.notes.group_store import prefix_of
from tokendiet.core.notes.store import Anchor, Note, Place
from tokendiet.core.notes.validity import holds, is_substantial, is_untouched, owner_print

MAX_MENTIONS = 8
MAX_FILES = 30  # searched for code that has moved
MAX_DECLARED_TOGETHER = 50  # names of one statement, among which a renamed one is looked for


def moved(graph: Graph, note: Note) -> Symbol | None:
    """The one new definition with the same code, else the one with the same qualified name and much of the code."""
    anchor = note.anchor
    candidates = [each for each in lookalikes(graph, note) if each.path.startswith(prefix_of(note))]
    copies = [each for each in candidates if holds(graph, note, each)]
    had_copies_under_other_names = any(_last_name(place) != _last_name(anchor.latest) for place in anchor.others)
    is_common = len(copies) > 1 or had_copies_under_other_names
    new = [each for each in copies if place_of(each) not in anchor.others]
    found = [each for each in new if _is_same_code(graph, anchor, each, is_common=is_common)]
    if not found:
        found = [each for each in candidates if each not in copies and _is_reworked(anchor, each)]
    return found[0] if len(found) == 1 else None


def lookalikes(graph: Graph, note: Note) -> list[Symbol]:
    """One definition from each place that has the same name or the same code."""
    copies = (each for each in _possible_copies(graph, note.anchor) if holds(graph, note, each))
    return _one_a_place([*_namesakes(graph, note.anchor), *copies])


def mentions_of(graph: Graph, symbol: Symbol) -> tuple[str, ...]:
    """Its own name counts where it means something else: a `save` that calls `db.save` is no `load`."""
    names = set(symbol.unit.facts.references)
    if _mentions(symbol, symbol.name) and _refers_to_itself(graph, symbol):
        names.remove(symbol.name)
    inside = [name for name in names if _mentions(symbol, name)]
    return tuple(sorted(inside, key=lambda name: (name != symbol.name, -len(name), name))[:MAX_MENTIONS])


def place_of(symbol: Symbol) -> Place:
    return Place(symbol.path, symbol.qualified)


def kind_of(symbol: Symbol) -> str:
    return symbol.kind if symbol.index else "file"


def _is_same_code(graph: Graph, anchor: Anchor, copy: Symbol, *, is_common: bool) -> bool:
    defines_the_same_names = not copy.index and bool(copy.children)
    if not is_common and (defines_the_same_names or is_substantial(graph, copy)):
        return True
    old = anchor.latest
    if _last_name(place_of(copy)) != _last_name(old):
        return False
    if copy.qualified != old.qualified:  # its class was renamed
        return bool(anchor.owner) and owner_print(graph, copy) == anchor.owner
    went_with_its_file = bool(copy.index) and not os.path.lexists(graph.repository.root / old.path)
    return _had_a_unique_name(anchor) or (went_with_its_file and _is_same_file(anchor, copy))


def _is_same_file(anchor: Anchor, copy: Symbol) -> bool:
    return is_untouched(anchor, copy) or os.path.basename(copy.path) == os.path.basename(anchor.latest.path)


def _is_reworked(anchor: Anchor, symbol: Symbol) -> bool:
    if symbol.qualified != anchor.latest.qualified or place_of(symbol) in anchor.others:
        return False
    kept = sum(_mentions(symbol, name) for name in anchor.mentions)
    return kept > 0 and kept * 2 >= len(anchor.mentions)


def _had_a_unique_name(anchor: Anchor) -> bool:
    old = anchor.latest
    return not any(place.qualified == old.qualified and _last_name(place) == _last_name(old) for place in anchor.others)


def _namesakes(graph: Graph, anchor: Anchor) -> list[Symbol]:
    """There are none if they are too many to load."""
    name = _last_name(anchor.latest)
    if anchor.kind == "file":
        paths = graph.tree.named(name)
        if len(paths) > MAX_FILES:
            return []
        return [file for path in paths if (file := graph.file(path))]
    rows = [row for row in graph.definitions.named(name) if row.kind == anchor.kind]
    if len(rows) > MAX_FILES:  # a common method name: its class must agree too
        rows = [row for row in rows if row.qualified == anchor.latest.qualified]
    if len(rows) > MAX_FILES:
        return []
    return [each for each in graph.load(rows) if not each.definition.flags & f.HIDDEN]


def _possible_copies(graph: Graph, anchor: Anchor) -> Iterable[Symbol]:
    """Definitions of its kind that mention all it did."""
    for path in _paths_to_search(graph, anchor):
        file = graph.file(path)
        if file is None:
            continue
        lines_by_name = [_lines_with(file.unit, name) for name in anchor.mentions]
        symbols = [file] if anchor.kind == "file" else graph.symbols(path)
        of_its_kind = (each for each in symbols if kind_of(each) == anchor.kind)
        found = [each for each in of_its_kind if all(_has_one_of(each, lines) for lines in lines_by_name)]
        if len(found) > MAX_DECLARED_TOGETHER:
            from tokendiet.core.notes.fingerprint import outside_long_declarations

            found = outside_long_declarations(graph, found, MAX_DECLARED_TOGETHER)
        yield from found


def _paths_to_search(graph: Graph, anchor: Anchor) -> list[str]:
    """The files that it was in, and others that could hold it if there are few."""
    paths = [place.path for place in anchor.places]
    if anchor.mentions:
        files = graph.mentions.files_with(*anchor.mentions)
        if len(files) <= MAX_FILES:
            paths += sorted(file.path for file in files)
    if anchor.kind == "file":
        paths += [row.file.path for row in graph.definitions.named(anchor.signature)[:MAX_FILES]]
    return list(dict.fromkeys(paths))


def _one_a_place(symbols: list[Symbol]) -> list[Symbol]:
    first: dict[Place, Symbol] = {}
    for symbol in symbols:
        first.setdefault(place_of(symbol), symbol)
    return list(first.values())


def _refers_to_itself(graph: Graph, symbol: Symbol) -> bool:
    edges = (edge for edge in graph.outgoing(symbol) if edge.confidence == DIRECT)
    return any(place_of(edge.target) == place_of(symbol) for edge in edges)


def _mentions(symbol: Symbol, name: str) -> bool:
    return _has_one_of(symbol, _lines_with(symbol.unit, name))


def _has_one_of(symbol: Symbol, sorted_lines: list[int]) -> bool:
    position = bisect_left(sorted_lines, symbol.definition.start)
    return position < len(sorted_lines) and sorted_lines[position] <= symbol.definition.end


def _lines_with(unit: Unit, name: str) -> list[int]:
    return sorted(site.line for site in unit.facts.sites(name))


def _last_name(place: Place) -> str:
    """A file's is its name without the folder."""
    return place.name or place.file_name
