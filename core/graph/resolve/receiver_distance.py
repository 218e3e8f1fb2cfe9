"""How far a receiver's type is from the type that an extension extends. The nearest extension wins."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tokendiet.core.graph.resolve.callables import companion_of
from tokendiet.core.graph.resolve.values import (
    EXTERNAL_RESULT,
    External,
    Function,
    Instance,
    Named,
    Tuple,
    Union,
    Value,
    class_of,
    unwrap_self,
)

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver

MAX_DEPTH = 3  # of type arguments that are compared

# An ancestor's distance is its position in the MRO. These two come after all such distances.
ANY_TYPE = 1000  # the extension applies to everything
UNPROVED = 2000  # too little is known to say whether it applies


def distance(resolver: Resolver, given: Value, extended: Value, depth: int = 0) -> int | None:
    """None if the given type cannot be the extended one."""
    given = unwrap_self(given)
    if type(given) is Union:
        distances = [distance(resolver, option, extended, depth) for option in given.options]
        return min((each for each in distances if each is not None), default=None)
    target = class_of(extended)
    # Kotlin: fun <T : Item> T.price()
    if target and target.kind == "type-parameter":
        if depth == 0 and (bounds := resolver.inheritance.supertypes(target)):
            return distance(resolver, given, bounds[0], depth + 1)
        return ANY_TYPE
    # Kotlin: fun Any.describe()
    if target and target.is_root_class:
        return ANY_TYPE
    return _to_specific_type(resolver, given, extended, depth)


def _to_specific_type(resolver: Resolver, given: Value, extended: Value, depth: int) -> int | None:
    if type(given) is Instance:
        return _from_instance(resolver, given, extended, depth)
    if type(given) is Named:
        return _from_class(resolver, given, extended, depth)
    if type(given) is Function and type(extended) is Function:
        return 0
    if type(given) is Tuple:
        return _from_tuple(resolver, given, extended, depth)
    if type(given) is External and given is not EXTERNAL_RESULT:
        return _from_external(given, extended)
    return UNPROVED


def _from_instance(resolver: Resolver, given: Instance, extended: Value, depth: int) -> int | None:
    mro = resolver.inheritance.mro(given.symbol)
    if type(extended) is Instance and (seen := resolver.inheritance.upcast(given, extended.symbol)):
        if depth < MAX_DEPTH and _type_arguments_conflict(resolver, seen, extended, depth):
            return None
        return [ancestor.symbol for ancestor in mro.types].index(extended.symbol)
    if type(extended) is External and any(base.name == extended.name for base in mro.external_bases):
        return len(mro.types)
    if extended is None or (mro.external_bases and _may_be_base_of_external(extended)):
        return UNPROVED
    return None


def _type_arguments_conflict(resolver: Resolver, given: Instance, extended: Instance, depth: int) -> bool:
    """`fun List<Item>.price()` does not apply to a `List<Cart>`."""
    for argument, required in zip(given.arguments, extended.arguments, strict=False):
        is_concrete = type(argument) is Instance and argument.symbol.kind != "type-parameter"
        if is_concrete and distance(resolver, argument, required, depth + 1) is None:
            return True
    return False


def _from_class(resolver: Resolver, given: Named, extended: Value, depth: int) -> int | None:
    """`Cart.empty()` may mean `fun Cart.Companion.empty()`."""
    if companion := companion_of(resolver, given):
        return _from_instance(resolver, companion, extended, depth)
    return None


def _from_tuple(resolver: Resolver, given: Tuple, extended: Value, depth: int) -> int | None:
    """That of its farthest item."""
    if type(extended) is not Tuple or len(extended.items) != len(given.items):
        return None
    pairs = zip(given.items, extended.items, strict=True)
    distances = [distance(resolver, item, required, depth + 1) for item, required in pairs]
    if None in distances:
        return None
    return max(filter(None, distances), default=0)


def _from_external(given: External, extended: Value) -> int | None:
    if type(extended) is External and extended.name == given.name:
        return 0
    if extended is None or _may_be_base_of_external(extended):
        return UNPROVED
    return None


def _may_be_base_of_external(value: Value) -> bool:
    if type(value) is Instance:
        return value.symbol.unit.is_library and value.symbol.kind in ("interface", "trait")
    return type(value) is External
