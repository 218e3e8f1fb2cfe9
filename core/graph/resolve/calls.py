"""What a call returns, for each kind of callee. `unit` is always the file that makes the call."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tokendiet.core import facts as f
from tokendiet.core.facts.expressions import Arguments
from tokendiet.core.graph.resolve.callables import all_constructors, operator_method, signature_of_bound
from tokendiet.core.graph.resolve.generics import substitute, type_parameters
from tokendiet.core.graph.resolve.overloads import overload_position, resolve_overload
from tokendiet.core.graph.resolve.type_arguments import call_substitution, infer_type_arguments
from tokendiet.core.graph.resolve.values import (
    EXTERNAL_RESULT,
    External,
    Function,
    Instance,
    ModuleValue,
    Named,
    Union,
    Value,
    map_union,
)
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


def call_result(resolver: Resolver, unit: Unit, callee: Value, arguments: Arguments) -> Value:
    if type(callee) is Named:
        return _of_definition(resolver, unit, callee, arguments)
    if type(callee) is External:
        return _of_external(unit, callee)
    if type(callee) is Function:
        return callee.result
    if type(callee) is Union:
        return _of_union(resolver, unit, callee, arguments)
    if actual_callee := _called_instead(resolver, callee):
        return call_result(resolver, unit, actual_callee, arguments)
    return None


def new_instance(resolver: Resolver, unit: Unit, instance: Value, arguments: Arguments) -> Value:
    """`new Box(cart)` is a `Box<Cart>`: the constructor's arguments imply the type arguments that are not written."""
    if type(instance) is not Instance or instance.arguments or not arguments:
        return instance
    parameters = type_parameters(instance.symbol)
    if not parameters:
        return instance
    constructors = all_constructors(resolver, instance)
    if constructors is None:
        return instance
    constructor = constructors.symbols[overload_position(resolver, unit, constructors, arguments)]
    inferred = infer_type_arguments(resolver, unit, constructor, parameters, arguments)
    return Instance(instance.symbol, tuple(map(inferred.get, parameters)))


def singleton_call_method(resolver: Resolver, unit: Unit, singleton: Symbol, arguments: Arguments) -> Named | None:
    """Scala's `Cart(items)` runs `apply` of `object Cart`, if the arguments fit that."""
    method = operator_method(resolver, Instance(singleton), "call")
    if method and resolve_overload(resolver, unit, method, arguments).fits:
        return method
    return None


def _of_definition(resolver: Resolver, unit: Unit, callee: Named, arguments: Arguments) -> Value:
    if callee.symbols[0].kind == "object":
        callee = singleton_call_method(resolver, unit, callee.symbols[0], arguments) or callee
    position = overload_position(resolver, unit, callee, arguments)
    symbol = callee.symbols[position]
    if symbol.kind == "object":
        symbol = callee.symbols[-1]  # the class whose companion it is
    # Rust: Some(cart)
    if symbol.kind == "variant":
        parameters = type_parameters(symbol.container)
        inferred = infer_type_arguments(resolver, unit, symbol, parameters, arguments)
        return Instance(symbol.container, tuple(map(inferred.get, parameters)))
    # Python: Cart(items), or cls(items)
    if symbol.kind in f.TYPE_KINDS or (symbol.kind == "constructor" and not symbol.definition.type):
        if instance := callee.instance_of_class:
            return instance
        return new_instance(resolver, unit, resolver.instances.of(Named((symbol,)), callee.type_arguments), arguments)
    if symbol.kind not in f.CALLABLE_KINDS:
        return None
    # Python: load(path)
    result = resolver.declared_type(symbol)
    if result is None:
        return EXTERNAL_RESULT if symbol.unit.is_library else None
    return substitute(result, call_substitution(resolver, unit, callee, position, arguments))


def _of_external(unit: Unit, callee: External) -> Value:
    """`Path(name)` is taken to make a `Path`, going by its capital."""
    if callee.name[:1].isupper() and unit.semantics.guess_external_constructors:
        return callee
    return EXTERNAL_RESULT


def _of_union(resolver: Resolver, unit: Unit, callee: Union, arguments: Arguments) -> Value:
    return map_union(callee, lambda option: call_result(resolver, unit, option, arguments))


def _called_instead(resolver: Resolver, callee: Value) -> Value:
    """What runs when a module or an object is called."""
    # JavaScript: require("./load")(path)
    if type(callee) is ModuleValue:
        exported = resolver.read(resolver.imports.default_export(callee))
        if type(exported) is ModuleValue:  # modules may export each other in a circle
            return None
        return exported
    # Rust: make(), where `make` has the type `F: Fn() -> Cart`
    if signature := signature_of_bound(resolver, callee):
        return signature
    # Python: handler(request), where its class has __call__
    return operator_method(resolver, callee, "call")
