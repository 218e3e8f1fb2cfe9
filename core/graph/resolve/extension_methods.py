"""An extension method is called on a receiver, or in C# also as a static method with the receiver for an argument."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tokendiet.core.facts.expressions import Arguments, Expressions
from tokendiet.core.graph.resolve.values import Named, Value, unwrap_self
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


def extension_of(method: Symbol) -> Symbol | None:
    """The extension that adds a method to a type."""
    if method.container.kind == "extension":
        return method.container
    # C#'s `static int Total(this Cart cart)` stands in an ordinary class, so extraction makes a hidden extension for
    # it, as the very next definition.
    facts = method.unit.facts
    following = method.index + 1
    is_extension = following < len(facts.definitions) and facts.definitions[following].kind == "extension"
    if is_extension and method.index in facts.bound_definitions(following, method.name):
        return method.unit.symbol(following)
    return None


def is_static_form(callee: Named, position: int) -> bool:
    """`Prices.Total(cart)` for `cart.Total()`."""
    method = callee.symbols[position]
    if not callee.owners or callee.owners[position].symbol.kind == "extension":
        return False
    return method.is_static and extension_of(method) not in (None, method.container)


def own_arguments(callee: Named, position: int, arguments: Expressions) -> Expressions:
    """Without the one that is the receiver."""
    if is_static_form(callee, position):
        return arguments[1:]
    return arguments


def receiver_given(resolver: Resolver, unit: Unit, callee: Named, position: int, arguments: Arguments) -> Value:
    if arguments and is_static_form(callee, position):
        return unwrap_self(resolver.infer(unit, arguments[0]))
    return unwrap_self(callee.receiver)
