"""Methods that every type may have, after `impl<T: Iterator> Summary for T`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tokendiet.core import facts as f
from tokendiet.core.graph.resolve.cycle_cache import Table
from tokendiet.core.graph.resolve.values import Instance, Named, Value, class_of, union
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver

MAX_NAMESAKES = 12  # with more methods of one name, none is looked into


class BlanketImpls:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._snapshot = resolver.snapshot
        self._by_method: Table = {}

    def method(self, origin: Unit, receiver: Value, name: str) -> Value:
        """For a receiver that lacks the method otherwise. Bounds are not checked, so it is only likely."""
        blocks = self._resolver.cache.get(self._by_method, name, self._blocks_with, name) or []
        in_scope = [block for block in blocks if self._is_in_scope(block, origin)]
        if len(in_scope) != 1:
            return None
        found = self._resolver.class_members.find(Instance(in_scope[0]), name, "callee", receiver)
        if type(found) is not Named:
            return None
        owner = Instance(found.owners[0].symbol)
        if owner.symbol.kind == "extension":
            owner = Instance(owner.symbol, self._type_arguments(owner.symbol, receiver))
        return union([Named(found.symbols[:1], (owner,), receiver)], exhaustive=False)

    def _blocks_with(self, name: str) -> list[Symbol]:
        """A trait's blanket impl is looked for in the trait's own file."""
        rows = [row for row in self._snapshot.definitions.named(name) if row.kind == "method"]
        if len(rows) > MAX_NAMESAKES:
            return []
        containers = {method.container for method in self._snapshot.symbols(rows)}
        traits = sorted(each for each in containers if each.kind == "trait" and each.unit.semantics.trait_impls)
        return [block for trait in traits for block in self._blanket_impls_of(trait)]

    def _blanket_impls_of(self, trait: Symbol) -> list[Symbol]:
        blocks = []
        for index, definition in enumerate(trait.unit.facts.definitions):
            if definition.kind != "extension" or definition.flags & f.BORROWED or not definition.type_parameters:
                continue
            block = trait.unit.symbol(index)
            extended = self._resolver.class_parts.extended_by(block)
            if extended and extended.container is block and self._trait_of(block) is trait:
                blocks.append(block)
        return blocks

    def _trait_of(self, block: Symbol) -> Symbol | None:
        return class_of(next(iter(self._resolver.inheritance.supertypes(block)), None))

    def _is_in_scope(self, block: Symbol, origin: Unit) -> bool:
        trait = self._trait_of(block)
        if trait is None:
            return False
        if trait.unit is origin or trait.name in origin.facts.references:
            return True
        imported = self._resolver.names.lookup(origin, trait.name, 0, "type")
        return type(imported) is Named and trait in imported.symbols

    def _type_arguments(self, block: Symbol, receiver: Value) -> tuple[Value, ...]:
        extended = self._resolver.class_parts.extended_by(block)
        indexes = block.definition.type_parameters
        return tuple(receiver if extended and index == extended.index else None for index in indexes)
