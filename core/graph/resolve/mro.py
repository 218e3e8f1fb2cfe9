"""A class's method resolution order (MRO): its parts, then all that it inherits from, in the order of lookup."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from tokendiet.core.graph.resolve.cycle_cache import Table
from tokendiet.core.graph.resolve.generics import generic_instance, substitute, substitute_all, substitution_of
from tokendiet.core.graph.resolve.values import (
    EXTERNAL_RESULT,
    External,
    Instance,
    Named,
    Value,
    options_of,
    unwrap_self,
)
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver

MAX_ANCESTORS = 80
MANY_PARTS = 32  # past this, they are not all searched for each name


class Mro(Struct, dict=True):
    types: tuple[Instance, ...] = ()  # in terms of the class's own type parameters
    part_count: int = 0  # so many of them, at the start, are the class's own parts
    external_bases: tuple[External, ...] = ()
    is_complete: bool = True  # False if some ancestor is unknown

    def symbols(self) -> set[Symbol]:
        return {each.symbol for each in self.types}

    def positions_to_search(self, name: str) -> Sequence[int]:
        """The types that may have a member. In Go each method is an extension, so there can be thousands."""
        if self.part_count <= MANY_PARTS:
            return range(len(self.types))
        return sorted({*self._positions_by_name.get(name, ()), *self._positions_with_wildcards})

    @cached_property
    def _positions_by_name(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, owner in enumerate(self.types):
            for name in owner.symbol.definition.names or ():
                positions.setdefault(name, []).append(position)
        return positions

    @cached_property
    def _positions_with_wildcards(self) -> list[int]:
        return [position for position, owner in enumerate(self.types) if owner.symbol.definition.wildcards]

    @cached_property
    def delegate(self) -> Instance | None:
        """The `T` of a smart pointer `Box<T>`. It counts as a base, since the pointer has its members."""
        return next((base for base in self.types[1:] if base.symbol.kind == "type-parameter"), None)


UNKNOWN_MRO = Mro(is_complete=False)


class Inheritance:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._mros: Table = {}

    def mro(self, symbol: Symbol) -> Mro:
        return self._resolver.cache.get(self._mros, symbol, self._linearize, symbol) or UNKNOWN_MRO

    def supertypes(self, part: Symbol) -> list[Value]:
        """The bases that one part of a class names, or the bounds of a type parameter."""
        written = self._resolver.infer_all(part.unit, part.definition.supertypes)
        bases = [unwrap_self(option) for value in written for option in options_of(value)]
        if part.kind == "variant":
            bases.append(generic_instance(part.container))
        # In Python a base is written as a value, so it gives the class and not yet an instance.
        return [self._resolver.instances.of(base) if type(base) is Named else base for base in bases]

    def upcast(self, value: Value, ancestor: Symbol) -> Instance | None:
        """A `List<Cart>` seen as an `Iterable` is an `Iterable<Cart>`. None if that is not one of its ancestors."""
        value = unwrap_self(value)
        if type(value) is not Instance:
            return None
        if value.symbol is ancestor:
            return value
        for base in self.mro(value.symbol).types:
            if base.symbol is ancestor:
                seen = substitute(base, substitution_of(value))
                return seen if type(seen) is Instance else None
        return None

    def _linearize(self, symbol: Symbol) -> Mro:
        parts = self._resolver.class_parts.of(symbol)
        ancestors: list[Instance] = []
        external_bases: list[External] = []
        is_complete = True
        for part in parts:
            for supertype in self.supertypes(part.symbol):
                inherited = self._inherited_from(substitute(supertype, substitution_of(part)), symbol)
                ancestors += inherited.types
                external_bases += inherited.external_bases
                is_complete &= inherited.is_complete
        root = self._root_class(symbol.unit)
        if root and root is not symbol and symbol.kind != "macro":
            ancestors.append(Instance(root))
        types = (*parts, *_without_repeats(ancestors)[:MAX_ANCESTORS])
        return Mro(types, len(parts), tuple(dict.fromkeys(external_bases)), is_complete)

    def _inherited_from(self, base: Value, heir: Symbol) -> Mro:
        """What one base adds to a class's MRO."""
        if type(base) is External and base is not EXTERNAL_RESULT:
            return Mro(external_bases=(base,))
        if type(base) is not Instance:
            return UNKNOWN_MRO
        if base.symbol.kind == "type-parameter":
            return Mro((base,))
        if base.symbol is heir:
            return UNKNOWN_MRO
        mro = self.mro(base.symbol)
        if not base.arguments:
            return mro
        types = substitute_all(mro.types, substitution_of(base))
        instances = tuple([each for each in types if type(each) is Instance])
        return Mro(instances, mro.part_count, mro.external_bases, mro.is_complete)

    def _root_class(self, unit: Unit) -> Symbol | None:
        """Java's `Object`."""
        name = unit.semantics.root_class
        prelude = self._resolver.snapshot.prelude(unit)
        if name and prelude:
            root = self._resolver.names.bound_in(prelude.symbol(0), name, "type")
            if type(root) is Named:
                return root.symbols[0]
        return None


def _without_repeats(ancestors: list[Instance]) -> list[Instance]:
    """A shared ancestor takes its last place, after all that inherits from it, and keeps its first type arguments."""
    distinct: dict[Symbol, Instance] = {}
    for ancestor in ancestors:
        first = distinct.pop(ancestor.symbol, ancestor)
        distinct[ancestor.symbol] = first
    return list(distinct.values())
