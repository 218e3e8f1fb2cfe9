"""From a definition to its references: the files that mention its name are found, and just those sites resolved."""

from collections.abc import Iterator
from typing import NamedTuple

from tokendiet.core import facts as f
from tokendiet.core.facts import expressions as e
from tokendiet.core.graph.edges import NAME_MATCH, Edge, edge_from, in_order
from tokendiet.core.graph.frameworks.conventions import Conventions, FileChoice, with_conventions
from tokendiet.core.graph.hierarchy import Hierarchy
from tokendiet.core.graph.outgoing import Outgoing
from tokendiet.core.graph.resolve.values import EXTERNAL_RESULT
from tokendiet.core.graph.symbols import Symbol, Unit

MAX_ALIASES = 50


class Referrer(NamedTuple):
    """A file that may refer to a symbol, and a name that the symbol may go by there."""

    unit: Unit
    name: str


class Incoming:
    def __init__(
        self, outgoing: Outgoing, conventions: Conventions | None = None, choose_files: FileChoice | None = None
    ) -> None:
        """A search with a limit shares the `conventions` of the one without."""
        self._outgoing = outgoing
        self._snapshot = outgoing.resolver.snapshot
        self._choose_files = choose_files
        self._edges: dict[Symbol, list[Edge]] = {}
        self.hierarchy = Hierarchy(outgoing.resolver, self._inheriting)
        self.conventions = conventions or Conventions(outgoing.resolver, self.hierarchy)

    def edges(self, symbol: Symbol) -> list[Edge]:
        if symbol not in self._edges:
            edges = [] if symbol.is_template else list(self._references_to(symbol))
            if symbol.is_constructor:
                edges += self._constructions(symbol)
            added = self.conventions.incoming(symbol, self._choose_files)
            self._edges[symbol] = in_order(with_conventions(edges, added))
        return self._edges[symbol]

    def untyped_accesses(self, field: Symbol) -> Iterator[Edge]:
        """`order.gift`, where nothing says what `order` is. They are too many and too doubtful to be among `edges`."""
        for unit in self._units_mentioning(field, field.name):
            if not self._snapshot.sees(unit, field.path):
                continue
            for site in unit.facts.sites(field.name):
                if not self._outgoing.targets(unit, site.expression) and self._has_unknown_receiver(unit, site):
                    yield edge_from(unit, site, field, NAME_MATCH)

    def _has_unknown_receiver(self, unit: Unit, site: f.Site) -> bool:
        accessed = site.expression
        node = unit.facts.expressions[accessed]
        if type(node) is e.Call:
            accessed = node.callee
        if site.kind == "import" or type(unit.facts.expressions[accessed]) is not e.Member:
            return False
        value = self._outgoing.resolver.evaluate(unit, accessed)
        return value is None or value is EXTERNAL_RESULT

    def _references_to(self, symbol: Symbol) -> Iterator[Edge]:
        referrers = self._referrers(symbol)
        other_names = list(self._outgoing.resolver.frameworks.other_names(symbol))
        if variants := self._outgoing.variants(symbol.unit):
            other_names += variants.spellings(symbol)
        for name in other_names:
            referrers += [Referrer(unit, name) for unit in self._units_mentioning(symbol, name)]
        # object Parser { def apply() }; Parser()
        if symbol.container.kind == "object" and symbol.name in symbol.unit.semantics.protocols.get("call", ()):
            referrers += self._referrers(symbol.container)
        for unit, name in referrers:
            can_match_by_name = name == symbol.name and (symbol.kind == "method" or unit.language.syntax.tags)
            for site in unit.facts.sites(name):
                targets = self._outgoing.targets_at(unit, site)
                if targets is None:
                    if can_match_by_name and self._snapshot.sees(unit, symbol.path):
                        yield edge_from(unit, site, symbol, NAME_MATCH)
                elif symbol in targets:
                    yield self._outgoing.edge(unit, site, symbol, targets[symbol])

    def _constructions(self, constructor: Symbol) -> Iterator[Edge]:
        """`Cart()` runs `Cart.__init__`, and so may `BigCart()`."""
        owner = self.hierarchy.owner(constructor)
        references = self._outgoing.references
        for created in (owner, *self.hierarchy.descendants(owner)):
            for unit, name in self._referrers(created):
                for site in unit.facts.sites(name):
                    if site.kind != "call":
                        continue
                    targets = self._outgoing.targets(unit, site.expression)
                    if not targets or created not in targets:
                        continue
                    if references.constructor_called(unit, site.expression, created) is constructor:
                        yield edge_from(unit, site, constructor, targets[created])

    def _inheriting(self, symbol: Symbol) -> Iterator[Symbol]:
        for unit, name in self._referrers(symbol):
            for site in unit.facts.sites(name):
                if site.kind == "inherit" and symbol in (self._outgoing.targets(unit, site.expression) or ()):
                    yield unit.symbol(site.owner)

    def _referrers(self, symbol: Symbol) -> list[Referrer]:
        """An exported alias sends the search to more files. Any other holds only in its own."""
        exported_names = [symbol.name]
        found: dict[Referrer, None] = {}
        for exported in exported_names:
            for unit in self._units_mentioning(symbol, exported):
                local_names = [exported]
                for name in local_names:
                    found[Referrer(unit, name)] = None
                    for alias in unit.facts.aliases:
                        if alias.original != name:
                            continue
                        names = local_names if alias.local else exported_names
                        is_new = alias.name not in names and len(names) < MAX_ALIASES
                        if is_new and self._outgoing.references.leads_to(unit, alias.expression, symbol):
                            names.append(alias.name)
        return list(found)

    def _units_mentioning(self, symbol: Symbol, name: str) -> list[Unit]:
        family_of = self._snapshot.packs.family
        files = self._snapshot.mentions.files_with(name)
        files = [file for file in files if family_of(file.language) == symbol.unit.family]
        if self._choose_files:
            files = self._choose_files(symbol, name, files)
        return list(filter(None, map(self._snapshot.unit, sorted(file.path for file in files))))
