"""The type that a call asks of one of its arguments. A lambda gets the types of its parameters from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tokendiet.core import facts as f
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import ExpressionId, Expressions
from tokendiet.core.graph.resolve.arguments import match_arguments
from tokendiet.core.graph.resolve.callables import all_constructors, as_function, operator_method, signature_of_bound
from tokendiet.core.graph.resolve.callees import callee_of
from tokendiet.core.graph.resolve.extension_methods import own_arguments
from tokendiet.core.graph.resolve.generics import substitute
from tokendiet.core.graph.resolve.overloads import overload_position
from tokendiet.core.graph.resolve.type_arguments import call_substitution
from tokendiet.core.graph.resolve.values import (
    EXTERNAL_RESULT,
    External,
    Function,
    Instance,
    Named,
    Value,
    at_position,
    options_of,
)
from tokendiet.core.graph.symbols import Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver

CONSTRUCTED_KINDS = f.CLASS_KINDS - {"variant"}  # a variant takes its parameters itself, like a function


def expected_type(resolver: Resolver, unit: Unit, call: ExpressionId, position: int) -> Value:
    node = unit.facts.expressions[call]
    if not isinstance(node, (e.Call, e.New)) or node.arguments is None:
        return None
    callee = options_of(resolver.read(callee_of(resolver, unit, node), is_callee=True))[0]
    if type(callee) is Named:
        chosen = callee.symbols[overload_position(resolver, unit, callee, node.arguments)]
        # Kotlin: Rule { line -> line.price() }
        if chosen.kind == "interface":
            return Instance(chosen, callee.type_arguments)
        if chosen.kind in CONSTRUCTED_KINDS:
            return _of_constructor(resolver, unit, Instance(chosen), node.arguments, position)
    if type(callee) is Instance:
        if type(node) is e.New:
            return _of_constructor(resolver, unit, callee, node.arguments, position)
        callee = operator_method(resolver, callee, "call")
    return _of_function(resolver, unit, callee, node.arguments, position)


def _of_constructor(resolver: Resolver, unit: Unit, instance: Instance, arguments: Expressions, position: int) -> Value:
    argument = unit.facts.expressions[arguments[position]]
    constructors = all_constructors(resolver, instance)
    # Swift: Cart(onChange: { ... }), where a struct without an `init` takes its fields
    if constructors is None and type(argument) is e.Labelled:
        return resolver.read(resolver.members.lookup(instance, argument.label, "value"))
    return _of_function(resolver, unit, constructors, arguments, position)


def _of_function(resolver: Resolver, unit: Unit, callee: Value, arguments: Expressions, position: int) -> Value:
    if type(callee) is Named:
        return _of_definition(resolver, unit, callee, arguments, position)
    if type(callee) is Function:
        return at_position(callee.parameters, position)
    if type(callee) is External:
        return EXTERNAL_RESULT
    return None


def _of_definition(resolver: Resolver, unit: Unit, callee: Named, arguments: Expressions, position: int) -> Value:
    overload = overload_position(resolver, unit, callee, arguments)
    function = callee.symbols[overload]
    parameters = function.definition.parameters
    substitution = call_substitution(resolver, unit, callee, overload, arguments)
    given = own_arguments(callee, overload, arguments)
    position -= len(arguments) - len(given)
    if position < 0:
        return None
    if function.definition.labels and (matched := match_arguments(unit, function, given)):
        return substitute(resolver.infer(function.unit, parameters[matched[position]]), substitution)
    is_variadic = function.definition.flags & f.VARIADIC
    if not parameters or (position >= len(parameters) and not is_variadic):
        return None
    declared = resolver.infer(function.unit, parameters[min(position, len(parameters) - 1)])
    # Scala: retry() { ... }, which skips the parameters with defaults and goes to the last
    is_trailing_lambda = position == len(arguments) - 1 and type(unit.facts.expressions[arguments[-1]]) is e.Function
    if is_trailing_lambda and as_function(resolver, declared) is None:
        declared = resolver.infer(function.unit, parameters[-1])
    return substitute(signature_of_bound(resolver, declared) or declared, substitution)
