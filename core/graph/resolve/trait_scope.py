"""The methods that a trait brings to a file that imports it.

On a foreign type, only these can be the repository's own. After `impl<T: Iterator> Summary for T`, which is a *blanket
impl*, any type may have them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from tokendiet.core import facts as f
from tokendiet.core.graph.resolve.cycle_cache import Table
from tokendiet.core.graph.resolve.impls import trait_of
from tokendiet.core.graph.resolve.values import External, Instance, Named, Value, class_of, union, unwrap_self
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver

MAX_NAMESAKES = 12  # with more methods of one name, no blanket impl is looked for


class TraitScope:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._snapshot = resolver.snapshot
        self._blanket_impls: Table = {}

    def adjust(self, found: Value, origin: Unit, receiver: Value, name: str) -> Value:
        """What a call of `receiver.name` means in one file, given what the receiver's type has."""
        if found is None or type(found) is External:
            return self._from_blanket_impl(origin, receiver, name) or found
        if type(found) is Named and found.owners and _is_foreign(receiver):
            positions = [each for each, owner in enumerate(found.owners) if self._is_in_scope(owner.symbol, origin)]
            return found.among(positions) if positions else External(name)
        return found

    def _from_blanket_impl(self, origin: Unit, receiver: Value, name: str) -> Value:
        """Not every bound can be checked, so it is only likely."""
        blocks = self._resolver.cache.get(self._blanket_impls, name, self._blanket_impls_with, name) or []
        in_scope = [block for block in blocks if self._is_in_scope(block, origin)]
        if len(in_scope) != 1:
            return None
        # Not all methods of a foreign or unknown type are known, and a plain word may well be one of them.
        is_own = receiver is not None and not _is_foreign(receiver)
        if not (is_own or "_" in name or self._meets_bound(in_scope[0], receiver)):
            return None
        found = self._resolver.class_members.find(Instance(in_scope[0]), name, "callee", receiver)
        if type(found) is not Named:
            return None
        owner = found.owners[0].symbol
        extended = self._resolver.class_parts.extended_by(in_scope[0])
        parameters = map(owner.unit.symbol, owner.definition.type_parameters)
        arguments = tuple(receiver if each is extended else None for each in parameters)
        return union([Named(found.symbols[:1], (Instance(owner, arguments),), receiver)], exhaustive=False)

    def _meets_bound(self, block: Symbol, receiver: Value) -> bool:
        inheritance = self._resolver.inheritance
        parameter = self._resolver.class_parts.extended_by(block)
        if parameter is None:
            return False
        bounds = filter(None, map(class_of, inheritance.supertypes(parameter)))
        return any(inheritance.upcast(receiver, bound) for bound in bounds)

    def _blanket_impls_with(self, name: str) -> list[Symbol]:
        rows = [row for row in self._snapshot.definitions.named(name) if row.kind == "method"]
        if len(rows) > MAX_NAMESAKES:
            return []
        containers = {method.container for method in self._snapshot.symbols(rows)}
        traits = sorted(each for each in containers if each.kind == "trait" and each.unit.semantics.trait_impls)
        return [block for trait in traits for block in self._blanket_impls_of(trait)]

    def _blanket_impls_of(self, trait: Symbol) -> list[Symbol]:
        """Those in the trait's own file."""
        blocks = []
        for index, definition in enumerate(trait.unit.facts.definitions):
            if definition.kind != "extension" or definition.flags & f.BORROWED or not definition.type_parameters:
                continue
            block = trait.unit.symbol(index)
            extended = self._resolver.class_parts.extended_by(block)
            if extended and extended.container is block and class_of(trait_of(self._resolver, block)) is trait:
                blocks.append(block)
        return blocks

    def _is_in_scope(self, owner: Symbol, origin: Unit) -> bool:
        """False only for a trait of the repository, or an impl of one, that the file does not import."""
        trait = owner if owner.kind == "trait" else class_of(trait_of(self._resolver, owner))
        if trait is None or trait.unit.is_library:
            return True
        if trait.unit is origin or trait.name in origin.facts.references:
            return True
        imported = self._resolver.names.lookup(origin, trait.name, 0, "type")
        return type(imported) is Named and trait in imported.symbols


def _is_foreign(receiver: Value) -> bool:
    """A pointer is not, since the method may be of what it points to."""
    receiver = unwrap_self(receiver)
    if type(receiver) is Instance:
        return receiver.symbol.unit.is_library and not receiver.symbol.definition.supertypes
    return type(receiver) is External
