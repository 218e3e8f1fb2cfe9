"""Iterating, indexing, awaiting and their like, by the methods that the language uses for them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tokendiet.core import facts as f
from tokendiet.core.facts.expressions import Arguments
from tokendiet.core.graph.resolve.calls import call_result
from tokendiet.core.graph.resolve.values import (
    EXTERNAL_RESULT,
    External,
    Named,
    Tuple,
    Union,
    Value,
    class_of,
    map_union,
    union,
    unwrap_self,
)
from tokendiet.core.graph.symbols import Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


def take_step(resolver: Resolver, unit: Unit, value: Value, step: str, arguments: Arguments = None) -> Value:
    """What a step such as "element", "index" or "await" gives."""
    if value is None:
        return None
    if type(value) is Union:
        return map_union(value, lambda option: take_step(resolver, unit, option, step, arguments))
    if type(value) is Tuple:
        return _of_tuple(value, step)
    if type(value) is External:
        return _of_external(value, step)
    if step in unit.semantics.protocols:
        return _by_methods(resolver, unit, value, step, arguments)
    return _without_methods(resolver, unit, value, step)


def _of_tuple(value: Tuple, step: str) -> Value:
    """`for each in (cart, order)` gives any of the items."""
    if step in ("element", "index"):
        return union(value.items)
    return value


def _of_external(value: External, step: str) -> Value:
    """A `Table<Key, Cart>` is taken to give its last type argument when it is indexed, and else its first."""
    if not value.arguments:
        return EXTERNAL_RESULT
    if step == "index":
        return value.arguments[-1]
    return value.arguments[0]


def _by_methods(resolver: Resolver, unit: Unit, value: Value, step: str, arguments: Arguments) -> Value:
    """`for cart in carts` gives `carts.__iter__().__next__()`."""
    result = value
    for name in unit.semantics.protocols[step]:
        member = resolver.members.lookup(result, name.removeprefix("?"), "callee")
        if unit.semantics.scoped_extensions:
            member = resolver.scoped_extensions.add_to(member, unit.symbol(0), result, name, "callee")
        if type(member) is not Named:
            if name.startswith("?"):  # the method is optional
                continue
            if step == "await":
                return value
            return None if member is None else EXTERNAL_RESULT
        if member.symbols[0].kind in f.VALUE_KINDS:
            result = resolver.read(member)
        else:
            result = call_result(resolver, unit, member, arguments)
        if result is None or type(result) is External:
            break
    return result


def _without_methods(resolver: Resolver, unit: Unit, value: Value, step: str) -> Value:
    """After Go's `type Carts []Cart`, the step is that of the underlying type, which counts as an external base."""
    external_bases: tuple[External, ...] = ()
    if symbol := class_of(unwrap_self(value)):
        external_bases = resolver.inheritance.mro(symbol).external_bases
    if step == "await":
        return value
    if external_bases:
        return take_step(resolver, unit, external_bases[0], step)
    return None
