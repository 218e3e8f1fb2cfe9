"""A file or a long class as a list of what it defines."""

from collections.abc import Iterator

from tokendiet.core.answers.budget import Item, Section
from tokendiet.core.answers.source import clip, span, title
from tokendiet.core.graph.graph import Graph
from tokendiet.core.graph.snapshot import Symbol
from tokendiet.core.index import facts as f
from tokendiet.core.tokens import estimate

SHARE_OF_BUDGET = 0.75
VALUE_CHARACTERS = 70


def outline(graph: Graph, symbol: Symbol, budget: float, share: float) -> tuple[Section, list[Symbol]]:
    """With signatures if they fit, else names alone, so that as much as possible is named."""
    members = list(_members(graph, symbol))
    heading = [f"{title(symbol)}, outline", symbol.definition.signature if symbol.index else "", symbol.definition.doc]
    items = [Item(f"{'  ' * level}{_where(each, symbol)} {_signature(each)}") for each, level in members]
    if sum(estimate(item.text + "\n") for item in items) > budget * SHARE_OF_BUDGET:
        items = [Item(f"{'  ' * level}{_where(each, symbol)} {each.name}") for each, level in members]
    section = Section("\n".join(filter(None, heading)), items, "cut: {} more definitions; raise budget".format, share)
    return section, [each for each, _ in members]


def _members(graph: Graph, symbol: Symbol, level: int = 0) -> Iterator[tuple[Symbol, int]]:
    inside = graph.hierarchy.members(symbol) if level == 0 and symbol.kind in f.CLASS_KINDS else symbol.children
    for each in inside:
        yield each, level
        if each.kind in f.TYPE_KINDS:
            # Fields are left to the outline of the class itself.
            yield from (inner for inner in _members(graph, each, level + 1) if inner[0].kind != "field")


def _where(member: Symbol, owner: Symbol) -> str:
    return span(member) if member.path == owner.path else f"{member.path}:{span(member)}"


def _signature(symbol: Symbol) -> str:
    text = symbol.definition.signature
    if symbol.name not in text:
        text = f"{symbol.name} {text}".rstrip()
    return clip(text, VALUE_CHARACTERS) if symbol.kind in f.VALUE_KINDS else text
