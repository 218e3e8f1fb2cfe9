"""Corrects the targets of a reference by what a language's preprocessor says.

The resolver finds a name's definitions whatever `#if` they are under. Which of them a call means depends on the line
that it is on, so that is settled here, for each site.
"""

from collections.abc import Iterable, Sequence

from tokendiet.core import facts as f
from tokendiet.core.graph.edges import DIRECT, LIKELY, NAME_MATCH
from tokendiet.core.graph.resolve.references import Targets
from tokendiet.core.graph.resolve.resolver import Resolver
from tokendiet.core.graph.symbols import Symbol, Unit
from tokendiet.core.interfaces.modules import Candidate
from tokendiet.core.interfaces.preprocessor import Occurrence, Preprocessor, Presence

MAX_VARIANTS = 16
MAX_LINKED = 4  # files that may each hold the body of a prototype

MACRO_KINDS = ("macro", "constant")
FUNCTION_KINDS = ("function", "method", "constructor")

Presences = dict[Symbol, Presence]


class Variants:
    """For the files of one language."""

    def __init__(self, resolver: Resolver, preprocessor: Preprocessor) -> None:
        self._resolver = resolver
        self._snapshot = resolver.snapshot
        self._preprocessor = preprocessor
        self._by_spelling: dict[Unit, dict[str, list[Symbol]]] = {}
        self._templates: dict[Unit, list[Unit]] = {}

    def correct(self, unit: Unit, site: f.Site, targets: Targets) -> Targets:
        is_call = site.kind == "call"
        if is_call and all(target.is_prototype and target.kind == "function" for target in targets):
            targets = self._named_by_macros(unit, site) or targets
        kinds = FUNCTION_KINDS + MACRO_KINDS if is_call else FUNCTION_KINDS
        named = {target: sure for target, sure in targets.items() if target.name == site.name and target.kind in kinds}
        if not named:
            return targets
        chosen = self._choose(unit, Occurrence(site.name, unit.path, site.line), named)
        if chosen.keys() == named.keys() or len(named) == len(targets):
            return {target: sure for target, sure in targets.items() if target not in named} | chosen
        return chosen  # the others were reached through a macro that the build lacks

    def spellings(self, symbol: Symbol) -> Sequence[str]:
        """The names that macros make of a definition's."""
        if symbol.kind != "function":
            return ()
        written = _occurrence(symbol)
        return self._preprocessor.spellings([written]).get(written, ())

    def _named_by_macros(self, unit: Unit, site: f.Site) -> Targets:
        """`add_int(1)`, where a header that is included once for each type defines `NAME(add)`."""
        if unit not in self._templates:
            self._templates[unit] = list(
                filter(None, map(self._snapshot.unit, self._preprocessor.templates(unit.path)))
            )
        found = [each for template in self._templates[unit] for each in self._spelled(template).get(site.name, ())]
        return dict.fromkeys(found, DIRECT if len(found) == 1 else LIKELY)

    def _spelled(self, template: Unit) -> dict[str, list[Symbol]]:
        if template not in self._by_spelling:
            functions = (each for each in template.declared_in(0) if each.kind == "function" and not each.is_prototype)
            written = {_occurrence(function): function for function in functions}
            by_spelling: dict[str, list[Symbol]] = {}
            for occurrence, names in self._preprocessor.spellings(list(written)).items():
                for name in names:
                    by_spelling.setdefault(name, []).append(written[occurrence])
            self._by_spelling[template] = by_spelling
        return self._by_spelling[template]

    def _choose(self, unit: Unit, use: Occurrence, targets: Targets) -> Targets:
        variants = self._variants_of(targets)
        bodies = [each for each in variants if not each.is_prototype]
        if not bodies:
            return targets
        is_lacking = all(self._is_stand_in(each, use) for each in bodies)
        if len(variants) == 1 and not is_lacking:
            return targets

        presences = {each: self._preprocessor.presence(_occurrence(each), use) for each in bodies}
        if is_lacking or max(presences.values()) < Presence.LIKELY:
            prototypes = [each for each in variants if each.is_prototype and self._is_built(each, use)]
            if (is_lacking or prototypes) and (linked := self._elsewhere(unit, use, variants)):
                return _possible(presences) | linked
            # #ifdef CONFIG_CARTS, a prototype, #else, an empty macro
            if prototypes and all(each.kind in MACRO_KINDS for each in bodies):
                return _possible(presences) | {prototypes[0]: LIKELY}
            if is_lacking:
                return dict.fromkeys(targets, NAME_MATCH)
            if prototypes:
                presences = {each: presence for each, presence in presences.items() if each.kind not in MACRO_KINDS}
        return _best_of_each_file(presences, targets)

    def _is_built(self, symbol: Symbol, use: Occurrence) -> bool:
        return self._preprocessor.presence(_occurrence(symbol), use) >= Presence.LIKELY

    def _variants_of(self, targets: Iterable[Symbol]) -> list[Symbol]:
        """With the definitions of the same thing in their files."""
        found = dict.fromkeys(targets)
        for target in targets:
            for namesake in target.unit.with_qualified_name(target.qualified, MAX_VARIANTS):
                if namesake not in found and self._is_variant(namesake, target):
                    found[namesake] = None
        return list(found)

    def _is_variant(self, namesake: Symbol, target: Symbol) -> bool:
        if namesake.kind not in FUNCTION_KINDS + MACRO_KINDS:
            return False
        if not target.unit.semantics.overloads or namesake.kind in MACRO_KINDS or target.kind in MACRO_KINDS:
            return True
        ours, theirs = (self._resolver.infer_all(each.unit, each.definition.parameters) for each in (target, namesake))
        return ours == theirs

    def _is_stand_in(self, symbol: Symbol, use: Occurrence) -> bool:
        return self._preprocessor.is_stand_in(_occurrence(symbol), use, symbol.kind in MACRO_KINDS)

    def _elsewhere(self, unit: Unit, use: Occurrence, ruled_out: list[Symbol]) -> Targets:
        """The bodies in other files that the use may mean."""
        paths = {each.path for each in ruled_out}
        rows = {
            Candidate(use.name, row.file.path, bool(row.flags & f.PRIVATE), False, bool(row.flags & f.CONDITIONAL)): row
            for row in self._snapshot.in_sight(unit, list(self._snapshot.definitions.named(use.name)))
            if row.kind in ("function", "macro")
            and not row.flags & f.DECLARATION
            and row.file.path not in paths
            and self._snapshot.packs.family(row.file.language) == unit.family
        }
        chosen = self._snapshot.modules(unit.language).choose(unit.path, list(rows)) if rows else ()
        symbols = self._snapshot.symbols(rows[candidate] for candidate in chosen[:MAX_LINKED])
        bodies = [each for each in symbols if each.qualified == ruled_out[0].qualified]
        return {each: LIKELY for each in bodies if not self._is_stand_in(each, use)}


def _occurrence(symbol: Symbol) -> Occurrence:
    return Occurrence(symbol.name, symbol.path, symbol.line)


def _possible(presences: Presences) -> Targets:
    """Another configuration may mean them."""
    return {symbol: NAME_MATCH for symbol, presence in presences.items() if presence != Presence.NEVER}


def _best_of_each_file(presences: Presences, resolved: Targets) -> Targets:
    """Nothing says which files a build compiles, so a guess does not rank one file's body above another's."""
    by_file: dict[str, Presences] = {}
    for symbol in _possible(presences) or presences:
        by_file.setdefault(symbol.path, {})[symbol] = presences[symbol]
    return {symbol: sure for in_file in by_file.values() for symbol, sure in _best(in_file, resolved).items()}


def _best(presences: Presences, resolved: Targets) -> Targets:
    best = max(presences.values())
    tied = [symbol for symbol, presence in presences.items() if presence == best]
    winners = [symbol for symbol in tied if symbol in resolved] or tied
    rivals = _possible({symbol: presence for symbol, presence in presences.items() if presence != best})
    is_settled = best == Presence.CERTAIN or (len(tied) == 1 and not rivals)
    if is_settled and LIKELY not in resolved.values():
        return dict.fromkeys(winners, DIRECT)
    return rivals | dict.fromkeys(winners, LIKELY)
