"""From references to the definitions that they mean."""

from collections.abc import Iterable

from tokendiet.core import facts as f
from tokendiet.core.facts.expressions import UNKNOWN, ExpressionId
from tokendiet.core.graph.edges import NAME_MATCH, Confidence, Edge, edge_from, in_order
from tokendiet.core.graph.resolve.references import ReferenceResolver, Targets
from tokendiet.core.graph.resolve.resolver import Resolver
from tokendiet.core.graph.symbols import Symbol, Unit
from tokendiet.core.graph.variants import Variants

MAX_NAME_MATCHES = 3  # a call that could mean more methods than this lists none of them


class Outgoing:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.references = ReferenceResolver(resolver)
        self._targets: dict[Unit, dict[ExpressionId, Targets | None]] = {}
        self._variants: dict[str, Variants] = {}  # by language

    def edges(self, symbol: Symbol) -> list[Edge]:
        """The references within a definition's lines, or a whole file's."""
        unit = symbol.unit
        if symbol.index:
            sites: Iterable[f.Site] = unit.sites_between(symbol.definition.start, symbol.definition.end)
        else:
            sites = unit.facts.all_sites()
        edges = []
        for site in sites:
            targets = self.targets_at(unit, site)
            if targets is None:
                targets = self._name_matches(unit, site.name)
            for target, confidence in targets.items():
                edges.append(self.edge(unit, site, target, confidence))
        return in_order(edges)

    def edge(self, unit: Unit, site: f.Site, target: Symbol, confidence: Confidence) -> Edge:
        edge = edge_from(unit, site, target, confidence)
        if self.resolver.frameworks.by_family:
            return edge._replace(convention=self.references.convention(unit, site.expression, target))
        return edge

    def targets_at(self, unit: Unit, site: f.Site) -> Targets | None:
        """As `targets`, for the build that has the site."""
        targets = self.targets(unit, site.expression)
        if targets is not None and unit.semantics.preprocessor and (variants := self.variants(unit)):
            return variants.correct(unit, site, targets)
        return targets

    def variants(self, unit: Unit) -> Variants | None:
        """None if its language has no preprocessor. That reads files, so it cannot answer for earlier versions."""
        snapshot = self.resolver.snapshot
        preprocessor = unit.semantics.preprocessor
        if preprocessor is None or not snapshot.is_current:
            return None
        name = unit.language.name
        if name not in self._variants:
            self._variants[name] = Variants(self.resolver, preprocessor(snapshot, snapshot.modules(unit.language)))
        return self._variants[name]

    def targets(self, unit: Unit, expression: ExpressionId) -> Targets | None:
        """None for a member of something unknown, so that only its name says anything."""
        known = self._targets.get(unit)
        if known is None:
            known = self._targets[unit] = {UNKNOWN: {}}
        if expression not in known:
            known[expression] = self.references.targets(unit, expression)
        return known[expression]

    def _name_matches(self, unit: Unit, name: str) -> Targets:
        rows = self.references.guesses.candidates(unit, name)
        if len(rows) > MAX_NAME_MATCHES:
            return {}
        return dict.fromkeys(self.resolver.snapshot.symbols(rows), NAME_MATCH)
