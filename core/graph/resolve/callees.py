"""What a call's callee refers to, where that depends on the rest of the call."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from tokendiet.core import facts as f
from tokendiet.core.facts import expressions as e
from tokendiet.core.graph.resolve.impls import through_trait
from tokendiet.core.graph.resolve.overloads import accepts
from tokendiet.core.graph.resolve.values import External, Named, Value
from tokendiet.core.graph.symbols import Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


def callee_of(resolver: Resolver, unit: Unit, call: e.Call | e.New) -> Value:
    if type(call) is not e.Call:
        return resolver.evaluate(unit, call.callee)
    found: Value = None
    if call.arguments and unit.semantics.trait_impls:
        found = through_trait(resolver, unit, call.callee, call.arguments)
    found = _with_type_arguments(resolver, unit, call, found or resolver.evaluate(unit, call.callee))
    if unit.semantics.unfit_functions_hide or _may_take(resolver, unit, call, found):
        return found
    # Kotlin: require(size > 0) { "empty" }, in a class that has a `require(count: Long)`
    name = unit.facts.expressions[call.callee]
    if type(name) is not e.Name:
        return found
    for meaning in resolver.names.all_meanings(unit, name):
        further = _with_type_arguments(resolver, unit, call, meaning)
        if type(further) is not External and _may_take(resolver, unit, call, further):
            return further
    return found


def _with_type_arguments(resolver: Resolver, unit: Unit, call: e.Call, callee: Value) -> Value:
    if call.type_arguments and type(callee) is Named:
        return replace(callee, type_arguments=resolver.infer_all(unit, call.type_arguments))
    return callee


def _may_take(resolver: Resolver, unit: Unit, call: e.Call, callee: Value) -> bool:
    if type(callee) is not Named or call.arguments is None:
        return True
    are_functions = all(each.kind in f.CALLABLE_KINDS for each in callee.symbols)
    if not are_functions or callee.symbols[0].definition.flags & f.PROPERTY:
        return True
    return accepts(resolver, unit, callee, call.arguments)
