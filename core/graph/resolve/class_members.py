"""Finds a member of a class: its own, one that an extension adds, or an inherited one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tokendiet.core import facts as f
from tokendiet.core.facts.expressions import Want
from tokendiet.core.graph.resolve.cycle_cache import Table
from tokendiet.core.graph.resolve.generics import Substitution, substitute_all, substitution_of
from tokendiet.core.graph.resolve.mro import Mro
from tokendiet.core.graph.resolve.values import External, Instance, Named, Value
from tokendiet.core.graph.resolve.wants import wanted_symbols
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


class ClassMembers:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._snapshot = resolver.snapshot
        self._found: Table = {}
        self._external_extensions: Table = {}

    def find(
        self, instance: Instance, name: str, want: Want, receiver: Value, *, inherited_only: bool = False
    ) -> Value:
        """The search is made once for each class. The instance's type arguments are put in afterwards."""
        key = (instance.symbol, name, want, inherited_only)
        found = self._resolver.cache.get(self._found, key, self._search, *key)
        if type(found) is not Named or not found.owners:
            return found
        owners = found.owners
        if instance.arguments:
            owners = _with_type_arguments(owners, substitution_of(instance))
        return Named(found.symbols, owners, receiver)

    def added_to_external(self, external: External, name: str, want: Want, origin: Unit | None) -> Value:
        """Swift's `url.isSecure`, after `extension URL { var isSecure: Bool { ... } }`."""
        if external.name not in self._snapshot.definitions.extended_names:
            return None
        asker = origin if self._snapshot.group else None  # only in a group does it matter who asks
        key = (external.name, name, want, asker)
        if extension := self._resolver.cache.get(self._external_extensions, key, self._external_extension, *key):
            return self.find(Instance(extension), name, want, external)
        return None

    def _external_extension(self, type_name: str, name: str, want: Want, origin: Unit | None) -> Symbol | None:
        """The first extension of an external type that has the member."""
        parts = self._resolver.class_parts
        extensions = parts.extensions_named(type_name)
        if origin:
            in_sight = [each for each in extensions if self._snapshot.sees(origin, each.path)]
            extensions = sorted(in_sight, key=lambda each: each.unit.member != origin.member)
        for extension in extensions:
            if extension.unit.semantics.scoped_extensions:
                continue
            if parts.extended_by(extension) is None and self.find(Instance(extension), name, want, None):
                return extension
        return None

    def _search(self, symbol: Symbol, name: str, want: Want, inherited_only: bool) -> Value:
        # A nested type is tried without the MRO, which may itself need it: class Cart : Base<Cart.Item>
        if want == "type" and not inherited_only:
            nested = self._resolver.names.bound_in(symbol, name, want)
            if type(nested) is Named:
                return nested
        mro = self._resolver.inheritance.mro(symbol)
        if found := self._along_mro(mro, name, want, inherited_only):
            return found
        for base in mro.external_bases:
            added = self.added_to_external(base, name, want, symbol.unit)
            if type(added) is Named:
                return added
        # An external base may have any member, and the library lists only some of a class's.
        if mro.external_bases or (symbol.unit.is_library and symbol.kind != "type-parameter"):
            return External(name)
        return None

    def _along_mro(self, mro: Mro, name: str, want: Want, inherited_only: bool) -> Value:
        symbols: list[Symbol] = []
        owners: dict[Symbol, Instance] = {}
        for position in mro.positions_to_search(name):
            is_inherited = position >= mro.part_count
            if inherited_only and not is_inherited:
                continue
            if is_inherited and symbols and _hides_inherited(symbols[0]):
                break
            owner = mro.types[position]
            found = self._resolver.names.bound_in(owner.symbol, name, want)
            if found is None and owner.symbol.definition.wildcards:
                found = self._in_embedded(owner.symbol, name, want)
            if type(found) is Named:
                symbols += found.symbols
                for symbol in found.symbols:
                    owners.setdefault(symbol, owner)
            elif found is not None and not symbols:
                return found
        if symbols and (wanted := wanted_symbols(symbols, want)):
            if want == "value" and len(wanted) > 1:  # C#: public Cart Item { get; } and object IBox.Item => Item;
                wanted.sort(key=lambda symbol: symbol.is_private and bool(symbol.definition.flags & f.PROPERTY))
            return Named(tuple(wanted), tuple([owners[symbol] for symbol in wanted]))
        return None

    def _in_embedded(self, symbol: Symbol, name: str, want: Want) -> Value:
        """The members of Kotlin's `companion object { ... }`, or of C's anonymous `union { ... }`, are the class's."""
        for wildcard in symbol.definition.wildcards:
            embedded = self._resolver.evaluate(symbol.unit, wildcard)
            if type(embedded) is not Named:
                continue
            receiver: Value = Instance(embedded.symbols[0])
            # Scala: export printer.*, where `printer` is a field
            if embedded.symbols[0].kind in f.VALUE_KINDS:
                receiver = self._resolver.read(embedded)
            found = self._resolver.members.lookup(receiver, name, want)
            if found and (type(found) is not External or type(receiver) is Instance):
                return found
        return None


def _with_type_arguments(owners: tuple[Instance, ...], substitution: Substitution) -> tuple[Instance, ...]:
    return tuple([Instance(owner.symbol, substitute_all(owner.arguments, substitution)) for owner in owners])


def _hides_inherited(member: Symbol) -> bool:
    """An inherited method of the same name may still be meant: as another overload, or as the static one."""
    if member.kind != "method":
        return True
    semantics = member.unit.semantics
    return not (semantics.overloads or semantics.separate_statics)
