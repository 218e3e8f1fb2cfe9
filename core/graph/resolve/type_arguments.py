"""Infers a call's type arguments, by unifying the types of the parameters with those of the arguments."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tokendiet.core import facts as f
from tokendiet.core.facts.expressions import Arguments
from tokendiet.core.graph.resolve.arguments import match_or_take_in_order
from tokendiet.core.graph.resolve.callables import as_function, signature_of_bound
from tokendiet.core.graph.resolve.extension_methods import extension_of, own_arguments, receiver_given
from tokendiet.core.graph.resolve.generics import (
    SELF_TYPE,
    Substitution,
    member_substitution,
    type_parameters,
    written_substitution,
)
from tokendiet.core.graph.resolve.impls import created_type
from tokendiet.core.graph.resolve.values import (
    NULL,
    External,
    Function,
    Instance,
    Named,
    Tuple,
    Union,
    Value,
)
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver

MAX_DEPTH = 4  # of types within types


def call_substitution(
    resolver: Resolver, unit: Unit, callee: Named, position: int, arguments: Arguments
) -> Substitution:
    """What each type parameter means in a call of one overload: those of its class, and its own."""
    function = callee.symbols[position]
    of_class = member_substitution(callee, position)
    own_parameters = type_parameters(function)
    unsolved = own_parameters
    # Rust: Box::new(cart), where the arguments must also decide the class's type parameters
    if callee.owners and function.definition.flags & f.STATIC:
        class_parameters = type_parameters(function.container)
        unsolved = own_parameters + [each for each in class_parameters if _is_open(each, of_class, callee)]
    if not unsolved:
        return of_class
    from_receiver = receiver_substitution(resolver, unit, callee, position, arguments)
    given = own_arguments(callee, position, arguments or ())
    from_arguments = infer_type_arguments(resolver, unit, function, unsolved, given)
    solved = of_class | from_arguments | from_receiver | written_substitution(callee, position)
    if callee.owners and unit.semantics.trait_impls:
        solved[SELF_TYPE] = created_type(resolver, callee, position, solved)
    return solved


def _is_open(parameter: Symbol, of_class: Substitution, callee: Named) -> bool:
    """Whether the receiver says nothing of a type parameter of the class, or of its extension."""
    if type(callee.receiver) is Instance and not callee.receiver.arguments and parameter.container.kind == "extension":
        return True
    return of_class.get(parameter) in (None, Instance(parameter))


def receiver_substitution(
    resolver: Resolver, unit: Unit, callee: Named, position: int, arguments: Arguments
) -> Substitution:
    """For `fun <T> List<T>.second(): T`, the call `carts.second()` makes `T` a `Cart`."""
    function = callee.symbols[position]
    extension = extension_of(function)
    if extension is None:
        return {}
    unifier = Unifier(resolver, type_parameters(function))
    unifier.unify(resolver.declared_type(extension), receiver_given(resolver, unit, callee, position, arguments))
    return unifier.solved


def can_infer(resolver: Resolver, function: Symbol) -> bool:
    """Whether its parameters could decide all its type parameters, as those of `T Load<T>(string path)` cannot."""
    declared = list(resolver.infer_all(function.unit, function.definition.parameters))
    if extension := extension_of(function):
        declared.append(resolver.declared_type(extension))
    return all(any(_mentions(each, [parameter]) for each in declared) for parameter in type_parameters(function))


def infer_type_arguments(
    resolver: Resolver, unit: Unit, function: Symbol, unsolved: list[Symbol], arguments: Arguments
) -> Substitution:
    """For `first<T>(items: T[])`, the call `first(carts)` makes `T` a `Cart`."""
    if not unsolved or not arguments:
        return {}
    unifier = Unifier(resolver, unsolved)
    for position, argument in zip(match_or_take_in_order(unit, function, arguments), arguments, strict=False):
        declared = resolver.infer(function.unit, function.definition.parameters[position])
        if _mentions(declared, unsolved):  # else the argument need not be inferred at all
            unifier.unify(declared, resolver.infer(unit, argument))
            # Rust: fn with<T, F: Fn() -> T>(make: F)
            if signature := signature_of_bound(resolver, declared):
                unifier.unify(signature, resolver.infer(unit, argument))
    return unifier.solved


class Unifier:
    """Solves some type parameters. The first type that is found for one stands."""

    def __init__(self, resolver: Resolver, parameters: list[Symbol]) -> None:
        self._resolver = resolver
        self._parameters = parameters
        self.solved: Substitution = {}

    def unify(self, declared: Value, actual: Value, depth: int = 0) -> None:
        if actual is None or actual is NULL or depth > MAX_DEPTH:
            return
        # T, given a Cart
        if type(declared) is Instance and declared.symbol in self._parameters:
            self.solved.setdefault(declared.symbol, actual)
        # T | null, given a Cart
        elif type(declared) is Union:
            for option in declared.options:
                self.unify(option, actual, depth + 1)
        # [T, U], given a [Cart, Money]
        elif type(declared) is Tuple and type(actual) is Tuple:
            self._unify_each(declared.items, actual.items, depth + 1)
        # () => T, given a lambda or the name of a function
        elif type(declared) is Function or type(actual) in (Function, Named):
            self._unify_functions(declared, actual, depth + 1)
        # Iterable<T>, given a List<Cart>
        elif type(declared) is Instance and (seen := self._resolver.inheritance.upcast(actual, declared.symbol)):
            self._unify_each(declared.arguments, seen.arguments, depth + 1)
        # Future<T>, given a Future<Cart>, where Future is external
        elif type(declared) is External and type(actual) is External:
            self._unify_each(declared.arguments, actual.arguments, depth + 1)

    def _unify_each(self, declared: tuple[Value, ...], actual: tuple[Value, ...], depth: int) -> None:
        for one_declared, one_actual in zip(declared, actual, strict=False):
            self.unify(one_declared, one_actual, depth)

    def _unify_functions(self, declared: Value, actual: Value, depth: int) -> None:
        declared_function = as_function(self._resolver, declared)
        actual_function = as_function(self._resolver, actual)
        if declared_function and actual_function:
            self.unify(declared_function.result, actual_function.result, depth)
            self._unify_each(declared_function.parameters, actual_function.parameters, depth)


def _mentions(value: Value, parameters: list[Symbol]) -> bool:
    """Whether unifying the type could solve one of the type parameters."""
    if type(value) is Instance and value.symbol in parameters:
        return True
    return any(_mentions(inner, parameters) for inner in types_within(value))


def types_within(value: Value) -> tuple[Value, ...]:
    if type(value) is Instance or type(value) is External:
        return value.arguments
    if type(value) is Function:
        return (value.result, *value.parameters)
    if type(value) is Union:
        return value.options
    if type(value) is Tuple:
        return value.items
    return ()
