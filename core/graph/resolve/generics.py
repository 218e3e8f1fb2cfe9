"""Type parameters, and replacing them by type arguments."""

from typing import Final, TypeAlias

from tokendiet.core.graph.resolve.values import External, Function, Instance, Named, Self, Tuple, Union, Value, union
from tokendiet.core.graph.symbols import Symbol

MAX_TYPE_DEPTH = 6  # anything nested deeper becomes unknown, so that recursive types stop growing

Substitution: TypeAlias = dict[Symbol | None, Value]  # by type parameter, or by SELF_TYPE
SELF_TYPE: Final = None  # the key of what replaces `Self`


def type_parameters(symbol: Symbol) -> list[Symbol]:
    return list(map(symbol.unit.symbol, symbol.definition.type_parameters))


def with_arity(symbols: tuple[Symbol, ...], count: int) -> tuple[Symbol, ...]:
    """Those with that many type parameters, where `Box` and `Box<T>` are two classes."""
    if len(symbols) == 1 or not symbols[0].unit.semantics.generic_arity:
        return symbols
    matching = tuple(symbol for symbol in symbols if len(symbol.definition.type_parameters) == count)
    return matching or symbols


def generic_instance(symbol: Symbol) -> Instance:
    """`Box<T>`: a class as its own body sees it."""
    if not symbol.definition.type_parameters:
        return Instance(symbol)
    return Instance(symbol, tuple(map(Instance, type_parameters(symbol))))


def substitution_of(instance: Instance) -> Substitution:
    """`Box<Cart>` replaces `T` by `Cart`."""
    if not instance.arguments:
        return {}
    return dict(zip(type_parameters(instance.symbol), instance.arguments, strict=False))


def member_substitution(member: Named, position: int = 0) -> Substitution:
    """What `T` and `Self` mean in the declaration of `box.get`."""
    if not member.owners:
        return {}
    substitution = substitution_of(member.owners[position])
    substitution[SELF_TYPE] = member.receiver
    return substitution


def written_substitution(callee: Named, position: int) -> Substitution:
    """`load<Cart>(path)` replaces the `T` of `load` by `Cart`."""
    return substitution_of(Instance(callee.symbols[position], callee.type_arguments))


def substitute(value: Value, substitution: Substitution, depth: int = 0) -> Value:
    if not substitution or value is None:
        return value
    if depth > MAX_TYPE_DEPTH:
        return None
    if type(value) is Instance:
        if value.arguments:
            return Instance(value.symbol, substitute_all(value.arguments, substitution, depth + 1))
        return substitution.get(value.symbol) or value
    if type(value) is Self:
        return substitution.get(SELF_TYPE) or value
    return _substitute_inside(value, substitution, depth + 1)


def substitute_all(values: tuple[Value, ...], substitution: Substitution, depth: int = 0) -> tuple[Value, ...]:
    return tuple([substitute(value, substitution, depth) for value in values])


def _substitute_inside(value: Value, substitution: Substitution, depth: int) -> Value:
    if type(value) is External and value.arguments:
        return External(value.name, substitute_all(value.arguments, substitution, depth))
    if type(value) is Union:
        return union(substitute_all(value.options, substitution, depth), exhaustive=value.exhaustive)
    if type(value) is Tuple:
        return Tuple(substitute_all(value.items, substitution, depth))
    if type(value) is Function:
        return Function(
            substitute_all(value.parameters, substitution, depth),
            substitute(value.result, substitution, depth),
            substitute(value.receiver, substitution, depth),
            value.is_lambda,
        )
    return value
