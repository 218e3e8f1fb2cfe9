"""Turns what a reference evaluates to into the definitions that it points at, each with a confidence."""

from __future__ import annotations

from msgspec import Struct

from tokendiet.core import facts as f
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import Arguments, ExpressionId, Expressions
from tokendiet.core.graph.edges import DIRECT, LIKELY, NAME_MATCH, Confidence
from tokendiet.core.graph.resolve.arguments import violates_labels
from tokendiet.core.graph.resolve.callables import constructors_of
from tokendiet.core.graph.resolve.callees import callee_of
from tokendiet.core.graph.resolve.calls import singleton_call_method
from tokendiet.core.graph.resolve.extension_methods import extension_of
from tokendiet.core.graph.resolve.generics import with_arity
from tokendiet.core.graph.resolve.guesses import Guesses
from tokendiet.core.graph.resolve.guesses_from_tags import guess_from_tags
from tokendiet.core.graph.resolve.impls import for_arguments, for_borrowing
from tokendiet.core.graph.resolve.overloads import resolve_overload
from tokendiet.core.graph.resolve.resolver import Resolver
from tokendiet.core.graph.resolve.values import (
    EXTERNAL_RESULT,
    External,
    FrameworkMember,
    Instance,
    ModuleValue,
    Named,
    Union,
    Value,
    options_of,
)
from tokendiet.core.graph.symbols import Symbol, Unit

MAX_ALIAS_DEPTH = 6
MAX_TIED = 12  # methods that a call is shown to perhaps mean

Targets = dict[Symbol, Confidence]


class Reference(Struct):
    unit: Unit
    subject: ExpressionId  # what is named: `Cart` in `new Cart<Item>(items)`
    is_call: bool
    arguments: Arguments = None
    type_arguments: Expressions | None = None  # None unless the subject stands as a type


class Selection(Struct):
    """Those definitions of one name that a reference means."""

    symbols: list[Symbol]
    is_sure: bool = True
    is_tied: bool = False  # it means just one of them, and nothing says which


class ReferenceResolver:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self.guesses = Guesses(resolver)

    def targets(self, unit: Unit, expression: ExpressionId) -> Targets | None:
        """None if the reference is to a member of something unknown, so that only its name says anything."""
        if unit.language.syntax.tags:
            return _as_likely(guess_from_tags(self._resolver.snapshot, self.guesses, unit, expression))
        reference = _reference_at(unit, expression)
        node = unit.facts.expressions[expression]
        if type(node) is e.Call and reference.subject == node.callee:
            value = callee_of(self._resolver, unit, node)
        else:
            value = self._resolver.evaluate(unit, reference.subject)
        if value is None or type(value) is External:
            return self._guess(reference, value)
        if reference.type_arguments is not None and type(value) is Named:
            value = Named(with_arity(value.symbols, len(reference.type_arguments)))
        found: Targets = {}
        self._collect(reference, value, DIRECT, found)
        return found

    def convention(self, unit: Unit, expression: ExpressionId, target: Symbol) -> str:
        """The label of the framework's rules by which a reference leads to a target, if it does by those."""
        if not unit.language.syntax.tags:
            for option in options_of(self._resolver.evaluate(unit, _reference_at(unit, expression).subject)):
                if type(option) is FrameworkMember and any(target in each.symbols for each in option.definitions):
                    return option.label
        return ""

    def leads_to(self, unit: Unit, expression: ExpressionId, symbol: Symbol) -> bool:
        """Whether calling what the expression names would reach the symbol."""
        value = self._resolver.evaluate(unit, expression)
        found: Targets = {}
        self._collect(Reference(unit, expression, is_call=True), value, DIRECT, found)
        return symbol in found or (type(value) is Named and symbol in value.symbols)

    def constructor_called(self, unit: Unit, expression: ExpressionId, created: Symbol) -> Symbol | None:
        """The constructor that a call of the class runs."""
        constructors = constructors_of(self._resolver, Instance(created))
        if constructors is None:
            return None
        reference = _reference_at(unit, expression)
        # Kotlin: class Cart(val id: Int), which takes these arguments itself
        own = created.definition
        if reference.arguments and own.required <= len(reference.arguments) <= len(own.parameters):
            return None
        return next(iter(self._select_callee(reference, constructors).symbols), None)

    def _guess(self, reference: Reference, value: External | None) -> Targets | None:
        """For a reference that the rules did not lead to a definition."""
        unit = reference.unit
        node = unit.facts.expressions[reference.subject]
        if type(node) is e.Member:
            may_be_extension = reference.is_call and unit.semantics.guess_extensions
            if may_be_extension and (method := self.guesses.extension_method(unit, node, reference.arguments)):
                return {method: LIKELY}
            has_unknown_receiver = value is None or value is EXTERNAL_RESULT
        elif type(node) is e.Name:
            has_unknown_receiver = value is not None and _is_left_to_includer(unit, node)
        else:
            return {}
        may_call = reference.is_call or unit.semantics.bare_calls
        if has_unknown_receiver and may_call:
            return _as_likely(self.guesses.method(unit, node, reference.arguments))
        return {}

    def _collect(
        self, reference: Reference, value: Value, confidence: Confidence, found: Targets, depth: int = 0
    ) -> None:
        """Adds the definitions that a value stands for to `found`."""
        if type(value) is Named:
            self._collect_definitions(reference, value, confidence, found, depth)
        elif type(value) is Union:
            if not value.exhaustive:
                confidence = LIKELY
            for option in value.options:
                self._collect(reference, option, confidence, found, depth)
        elif type(value) is FrameworkMember:
            self._collect(reference, value.found, confidence, found, depth)
            for definition in value.definitions:
                found.setdefault(definition.symbols[0], confidence if value.is_proof else LIKELY)
        # JavaScript: const load = require("./load"); load()
        elif type(value) is ModuleValue:
            exported = self._resolver.imports.default_export(value)
            if depth < MAX_ALIAS_DEPTH:
                self._collect(reference, exported, confidence, found, depth + 1)

    def _collect_definitions(
        self, reference: Reference, named: Named, confidence: Confidence, found: Targets, depth: int
    ) -> None:
        if reference.is_call:
            selection = self._select_callee(reference, self._without_singleton(reference, named))
        else:
            selection = Selection(_prefer_bodies(named.symbols))
        for symbol in selection.symbols:
            flags = symbol.definition.flags
            is_hidden = flags & f.HIDDEN
            if not is_hidden and not symbol.unit.is_library:
                found.setdefault(symbol, _confidence_in(symbol, selection, confidence))
            # Python: fetch = load; fetch()
            if (reference.is_call or is_hidden) and depth < MAX_ALIAS_DEPTH and _is_alias(symbol):
                aliased = self._resolver.evaluate(symbol.unit, symbol.definition.type)
                self._collect(reference, aliased, confidence, found, depth + 1)

    def _without_singleton(self, reference: Reference, callee: Named) -> Named:
        """Scala's `Cart(items)` means `apply` of `object Cart`, or else `class Cart`."""
        if callee.symbols[0].kind != "object":
            return callee
        method = singleton_call_method(self._resolver, reference.unit, callee.symbols[0], reference.arguments)
        return method or Named(callee.symbols[-1:])

    def _select_callee(self, reference: Reference, callee: Named) -> Selection:
        if reference.unit.semantics.overloads:
            return self._select_overload(reference, callee)
        if reference.unit.semantics.trait_impls and callee.owners:
            return self._select_impl(reference, callee)
        symbols = _prefer_bodies(callee.symbols)
        if len(symbols) == 1:
            return Selection(symbols)
        if not callee.owners:
            return Selection(symbols, is_sure=len({symbol.path for symbol in symbols}) == 1)
        # Two parts of one class may each have a method of the name.
        has_one_owner = len({symbol.container for symbol in symbols}) == 1
        return Selection(symbols[:1], is_sure=has_one_owner or symbols[0].kind in f.VALUE_KINDS)

    def _select_impl(self, reference: Reference, callee: Named) -> Selection:
        unit = reference.unit
        methods = [callee.symbols[each] for each in for_arguments(self._resolver, unit, callee, reference.arguments)]
        methods = list(dict.fromkeys(methods))  # a macro may have been invoked twice for one type
        if len(methods) <= 1:
            return Selection(methods)
        methods = for_borrowing(unit, reference.subject, reference.arguments, methods)
        return Selection(methods[:MAX_TIED], is_sure=False, is_tied=len(methods) > 1)

    def _select_overload(self, reference: Reference, callee: Named) -> Selection:
        """Nothing is selected if the call must mean an overload that the repository does not have."""
        unit = reference.unit
        choice = resolve_overload(self._resolver, unit, callee, reference.arguments)
        chosen = callee.symbols[choice.position]
        if not choice.fits and self._may_have_external_overloads(unit, callee, chosen):
            return Selection([])
        if violates_labels(unit, chosen, reference.arguments):
            return Selection([])
        return Selection([chosen], choice.is_sure)

    def _may_have_external_overloads(self, unit: Unit, callee: Named, chosen: Symbol) -> bool:
        """An external base may have some, and so may the type that a scoped extension adds to."""
        if callee.owners and self._resolver.inheritance.mro(callee.owners[0].symbol).external_bases:
            return True
        return unit.semantics.scoped_extensions and extension_of(chosen) is not None


def _reference_at(unit: Unit, expression: ExpressionId) -> Reference:
    node = unit.facts.expressions[expression]
    if type(node) is e.Call or type(node) is e.New:
        reference = Reference(unit, node.callee, True, node.arguments)
        node = unit.facts.expressions[node.callee]
    else:
        reference = Reference(unit, expression, False)
    if type(node) is e.InstanceOf:
        reference.subject = node.type
        reference.type_arguments = node.type_arguments
    return reference


def _as_likely(guess: Symbol | None) -> Targets | None:
    if guess is None:
        return None
    return {guess: LIKELY}


def _confidence_in(symbol: Symbol, selection: Selection, so_far: Confidence) -> Confidence:
    flags = symbol.definition.flags
    # C: #ifdef _WIN32, then #define open _open. On this platform the name means a library's function.
    is_absent = flags & f.CONDITIONAL and (flags & f.DECLARATION or symbol.kind != "function")
    if selection.is_tied or (is_absent and symbol.unit.semantics.external_fallbacks):
        return NAME_MATCH
    if selection.is_sure:
        return so_far
    return LIKELY


def _prefer_bodies(symbols: tuple[Symbol, ...]) -> list[Symbol]:
    """Leaves out prototypes, overload signatures and other platforms' versions, unless there is nothing else."""
    if len(symbols) == 1:
        return [symbols[0]]
    first = symbols[0]
    # A field that a subclass assigns too is the nearest class's alone.
    symbols_meant = [each for each in symbols if each.qualified == first.qualified or each.kind not in f.VALUE_KINDS]
    bodies = [symbol for symbol in symbols_meant if not symbol.definition.flags & f.DECLARATION]
    if not bodies:
        return [first]
    for_this_platform = [symbol for symbol in bodies if not symbol.definition.flags & f.CONDITIONAL]
    return for_this_platform or bodies


def _is_left_to_includer(unit: Unit, node: e.Name) -> bool:
    """A Ruby module may call a method that only the classes that include it define."""
    return unit.semantics.guess_includers and unit.symbol(node.scope).kind == "trait"


def _is_alias(symbol: Symbol) -> bool:
    """A variable that is another name for something."""
    if symbol.kind not in f.VALUE_KINDS:
        return False
    return type(symbol.unit.facts.expressions[symbol.definition.type]) in (e.Name, e.Member, e.Defined)
