"""A ranked list of places, cut by rank and then shown file by file."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tokendiet.core.answers.budget import MAX_BYTES, Item, Section, fit
from tokendiet.core.answers.source import clip
from tokendiet.core.graph.snapshot import Symbol

TOKENS_PER_PLACE = 6  # at the least, which bounds how many are worth preparing


class Place(NamedTuple):
    path: str
    line: int
    text: str


class Listed(NamedTuple):
    text: str
    shown: int  # the first places, in rank order
    sections: list[int]  # how many items of each other section


def signature_of(symbol: Symbol, limit: int) -> str:
    signature = symbol.definition.signature
    return clip(signature if symbol.name in signature else f"{symbol.kind} {symbol.name} {signature}".strip(), limit)


def fit_places(
    before: Sequence[Section],
    places: Sequence[Place],
    total: int,
    cut: Callable[[int], str],
    budget: int,
    max_bytes: int = MAX_BYTES,
    after: Sequence[Section] = (),
) -> Listed:
    """`total` counts the places that were not even prepared too. `cut` is told how many are left out."""
    order = {path: rank for rank, path in enumerate(dict.fromkeys(place.path for place in places))}
    seen: set[str] = set()
    items = []
    for place in places:
        items.append(Item(f"  {place.text}" if place.path in seen else f"{place.path}\n  {place.text}"))
        seen.add(place.path)
    last = [Item(cut(total - len(places)))] if total > len(places) else []

    def within(listed: list[Item]) -> tuple[str, list[int]]:
        section = Section("", listed + last, lambda left: cut(total - len(places) + left - len(last)))
        return fit([*before, section, *after], budget, max_bytes)

    count = min(within(items)[1][len(before)], len(places))
    while True:
        chosen = sorted(places[:count], key=lambda place: (order[place.path], place.line))
        # What did not fit stays in the list, so that it is counted, but may not slip in now.
        rest = [Item(" " * (max_bytes + 1))] * (len(places) - count)
        text, shown = within([Item(f"  {place.text}", place.path) for place in chosen] + rest)
        if (fitted := min(shown.pop(len(before)), len(places))) == count:
            return Listed(text, count, shown)
        count = fitted
