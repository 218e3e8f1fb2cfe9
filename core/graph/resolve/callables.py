"""The methods and signatures behind what is called without being a function: classes, objects and interfaces."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from tokendiet.core import facts as f
from tokendiet.core.graph.resolve.generics import member_substitution, substitute
from tokendiet.core.graph.resolve.values import Function, Instance, Named, Union, Value, union, unwrap_self
from tokendiet.core.graph.symbols import Symbol

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


def constructors_of(resolver: Resolver, instance: Instance) -> Named | None:
    """`Cart.__init__`, or in Java `Cart.Cart`."""
    semantics = instance.symbol.unit.semantics
    names = semantics.constructors
    if semantics.class_named_constructors:
        names = (*names, instance.symbol.name)
    return _first_method(resolver, instance, names)


def all_constructors(resolver: Resolver, instance: Instance) -> Named | None:
    """With the class itself, if it takes parameters as Kotlin's `class Cart(val id: Int)` does."""
    written = constructors_of(resolver, instance)
    if not instance.symbol.definition.parameters:
        return written
    others = written or Named(())
    return Named((instance.symbol, *others.symbols), (instance, *others.owners), instance, instance.arguments)


def companion_of(resolver: Resolver, named: Named) -> Instance | None:
    """The object that the name of a class stands for as a value, if it has one."""
    symbol = named.symbols[0]
    for wildcard in symbol.definition.wildcards:
        embedded = resolver.infer(symbol.unit, wildcard)
        if type(embedded) is Instance and embedded.symbol.kind == "object":
            return embedded
    return None


def operator_method(resolver: Resolver, value: Value, step: str) -> Named | None:
    """The method that performs a step such as "call" on an instance: Python's `__call__`, Scala's `apply`."""
    instance = unwrap_self(value)
    if type(instance) is not Instance:
        return None
    return _first_method(resolver, value, instance.symbol.unit.semantics.protocols.get(step, ()))


def as_function(resolver: Resolver, value: Value) -> Function | None:
    """The signature of a function, a callable object, or an interface with one abstract method."""
    if type(value) is Function:
        return value
    if type(value) is Named:
        return _signature(resolver, value, 0)
    if type(value) is Instance:
        return _instance_as_function(resolver, value)
    if type(value) is Union:
        for option in value.options:
            if signature := as_function(resolver, option):
                return signature
    return None


def signature_of_bound(resolver: Resolver, declared: Value) -> Function | None:
    """`Fn(Cart) -> Money`, for a type parameter that has this bound."""
    if type(declared) is Instance and declared.symbol.kind == "type-parameter":
        return as_function(resolver, union(_bounds(resolver, declared.symbol)))
    return None


def _instance_as_function(resolver: Resolver, instance: Instance) -> Function | None:
    if instance.symbol.kind == "type-parameter":
        return signature_of_bound(resolver, instance)
    method = operator_method(resolver, instance, "call") or _abstract_method(resolver, instance)
    return as_function(resolver, method)


def _bounds(resolver: Resolver, parameter: Symbol) -> Iterator[Value]:
    """Through those that are type parameters themselves, which in broken code may form a circle."""
    parameters = [parameter]
    for each in parameters:
        for bound in resolver.inheritance.supertypes(each):
            if type(bound) is not Instance or bound.symbol.kind != "type-parameter":
                yield bound
            elif bound.symbol not in parameters:
                parameters.append(bound.symbol)


def signatures_of(resolver: Resolver, named: Named) -> list[Function]:
    """Those of all the overloads."""
    return [_signature(resolver, named, position) for position in range(len(named.symbols))]


def _signature(resolver: Resolver, named: Named, position: int) -> Function:
    symbol = named.symbols[position]
    if symbol.kind in f.CALLABLE_KINDS:
        result = resolver.declared_type(symbol)
    else:
        result = resolver.instances.of(named)
    declared = Function(resolver.infer_all(symbol.unit, symbol.definition.parameters), result)
    signature = substitute(declared, member_substitution(named, position))
    assert type(signature) is Function
    return signature


def _abstract_method(resolver: Resolver, instance: Instance) -> Named | None:
    """Java's `Runnable.run`: the method that a lambda implements when it stands for the type."""
    if not instance.symbol.unit.semantics.functional_interfaces:
        return None
    for owner in resolver.inheritance.mro(instance.symbol).types:
        for member in owner.symbol.children:
            if member.kind == "method" and member.definition.flags & f.DECLARATION:
                seen = resolver.inheritance.upcast(instance, owner.symbol)
                return Named((member,), (seen or owner,), instance)
    return None


def _first_method(resolver: Resolver, receiver: Value, names: Iterable[str]) -> Named | None:
    for name in names:
        found = resolver.members.lookup(receiver, name, "callee")
        if type(found) is Named and found.symbols[0].kind in f.CALLABLE_KINDS:
            return found
    return None
