"""The uses of a field or a property that match by name only: `order.gift`, where nothing says what `order` is."""

import re
from collections.abc import Iterator

from tokendiet.core import facts as f
from tokendiet.core.graph.edges import NAME_MATCH, Edge
from tokendiet.core.graph.graph import Graph
from tokendiet.core.graph.symbols import Symbol, Unit
from tokendiet.core.graph.uses import Use, UseSearch
from tokendiet.core.search.grep import LineHit, TextPattern, grep


def untyped_uses(graph: Graph, search: UseSearch, symbol: Symbol) -> list[Use]:
    """Nothing for other kinds: `search.uses` has such calls of a method."""
    if symbol.kind != "field" and not symbol.definition.flags & f.PROPERTY:
        return []
    return [*search.untyped_accesses(symbol), *_accesses_without_sites(graph, search, symbol)]


def _accesses_without_sites(graph: Graph, search: UseSearch, field: Symbol) -> Iterator[Use]:
    """The index has no site for a member of a plain parameter, which could never be resolved, so the text is read."""
    name = re.escape(field.name)
    regex = re.compile(rf"{name}(?![\w(])(?:(?<=[\w)\]?!]\.{name})|(?<=[\w)\]?!]->{name}))")
    access = TextPattern(regex, field.name, finder=regex)

    def may_access(path: str) -> bool:
        file = graph.files.get(path)
        return file is not None and graph.family_of(file) == field.unit.family

    for path, hits in grep(graph, [access], may_access):
        if search.allowance.is_spent:
            return
        search.allowance.spend_on(len(hits))
        unit = graph.unit(path)
        if unit is None:
            continue
        known = {site.line for site in unit.facts.sites(field.name)}
        known.update(each.line for each in unit.facts.definitions if each.name == field.name)
        for hit in hits:
            if hit.line not in known and _is_code(unit, hit) and (source := graph.at(path, hit.line)):
                yield Use(Edge("reference", source, hit.line, field.name, field, NAME_MATCH))


def _is_code(unit: Unit, hit: LineHit) -> bool:
    """As far as its own line tells, it is in no comment or string."""
    before = hit.text[: hit.start]
    is_in_comment = before.lstrip().startswith("*") or any(mark in before for mark in unit.language.syntax.comments)
    is_in_string = any(before.count(quote) % 2 for quote in "\"'`")
    return not is_in_comment and not is_in_string
