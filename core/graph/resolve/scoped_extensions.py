"""Extension methods as C#, Kotlin and Scala have them: found by what a file imports, then checked against the receiver.

In other languages an extension is simply one of a class's parts.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from tokendiet.core import facts as f
from tokendiet.core.facts.expressions import Want
from tokendiet.core.graph.resolve.extension_methods import extension_of
from tokendiet.core.graph.resolve.extension_scopes import INHERITED_PERHAPS, remoteness
from tokendiet.core.graph.resolve.receiver_distance import UNPROVED, distance
from tokendiet.core.graph.resolve.values import (
    EXTERNAL_RESULT,
    UNNAMED_EXTERNAL,
    Instance,
    Named,
    Union,
    Value,
    unwrap_self,
)
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


class OwnedMember(Struct):
    symbol: Symbol
    owner: Instance


class Applicable(Struct, order=True):
    """An extension method that may apply. The least is the nearest."""

    is_unproved: bool
    remoteness: int  # of the scope that brings it
    type_distance: int  # from the receiver's type to the one that it extends
    file_distance: int
    method: Symbol


class ScopedExtensions:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._snapshot = resolver.snapshot
        self._methods: dict[object, list[Symbol]] = {}
        self._extension: dict[Symbol, Symbol] = {}  # of each of those methods

    def add_to(self, found: Value, place: Symbol, receiver: Value, name: str, want: Want) -> Value:
        """The members that were `found` on the receiver, then the extensions that can be used on it at that place."""
        unit = place.unit
        extensions = self._methods_named(unit, name)
        if not extensions or not _may_be_extended(found, want):
            return found
        members = []
        if type(found) is Named:
            members = list(map(OwnedMember, found.symbols, found.owners))
        nearest_first = sorted(self._applicable(place, receiver, extensions, want))
        proved = [each for each in nearest_first if not each.is_unproved]
        if any(each.remoteness < INHERITED_PERHAPS for each in proved):
            proved = [each for each in proved if each.remoteness < INHERITED_PERHAPS]
        if proved:  # C#: `progress.Clear(true)` means the extension, though `Clear` is also a property
            members = [each for each in members if _is_method(each.symbol)]
        members += [OwnedMember(each.method, Instance(self._extension[each.method])) for each in proved]
        if members:
            return Named(tuple(each.symbol for each in members), tuple(each.owner for each in members), receiver)
        if nearest_first and self._name_is_evidence(unit, receiver, name):
            return self._guess([each.method for each in nearest_first], receiver)
        if found is None and type(unwrap_self(receiver)) is Instance:  # so that those extensions are not guessed
            return UNNAMED_EXTERNAL
        return found

    def _methods_named(self, unit: Unit, name: str) -> list[Symbol]:
        language = unit.language.name
        key = (language, name, unit.member)
        if key not in self._methods:
            rows = self._snapshot.in_sight(unit, self._snapshot.definitions.named(name))
            methods = self._snapshot.symbols(
                row for row in rows if row.kind == "method" and row.file.language == language
            )
            found = {method: extension for method in methods if (extension := extension_of(method))}
            self._extension |= found
            self._methods[key] = list(found)
        return self._methods[key]

    def _applicable(self, place: Symbol, receiver: Value, methods: list[Symbol], want: Want) -> Iterator[Applicable]:
        unit = place.unit
        modules = self._snapshot.modules(unit.language)
        for method in methods:
            between_files = modules.distance(unit.path, method.path)
            if between_files is None or not _is_wanted(method, want):
                continue
            extension = self._extension[method]
            between_scopes = remoteness(self._resolver, place, method, extension.container)
            if between_scopes is None:
                continue
            between_types = distance(self._resolver, receiver, self._resolver.declared_type(extension))
            if between_types is not None:
                yield Applicable(between_types >= UNPROVED, between_scopes, between_types, between_files, method)

    def _name_is_evidence(self, unit: Unit, receiver: Value, name: str) -> bool:
        """Whether the name makes an extension likely, though the receiver's type does not prove it."""
        has_several_words = not name[1:].islower()
        is_bound_in_file = name in (unit.facts.definitions[0].names or ())
        if not (has_several_words or is_bound_in_file):
            return False
        return receiver not in (None, EXTERNAL_RESULT) or not self._names_ordinary_method(unit, name)

    def _names_ordinary_method(self, unit: Unit, name: str) -> bool:
        """In the library, or in the repository."""
        prelude = self._snapshot.prelude(unit)
        if prelude and any(definition.name == name for definition in prelude.facts.definitions):
            return True
        method_count = sum(row.kind == "method" for row in self._snapshot.definitions.named(name))
        return method_count > len(self._methods_named(unit, name))

    def _guess(self, methods: list[Symbol], receiver: Value) -> Value:
        """They are likely if they all extend the same type."""
        extended_types = {self._resolver.declared_type(self._extension[method]) for method in methods}
        if len(extended_types) == 1:
            owners = tuple(Instance(self._extension[method]) for method in methods)
            return Union((Named(tuple(methods), owners, receiver),), exhaustive=False)
        return None


def _may_be_extended(found: Value, want: Want) -> bool:
    """Whether an extension may be meant in place of what was found on the receiver."""
    if want == "type":
        return False
    if type(found) is Union:
        return not any(type(option) is Named for option in found.options)
    if type(found) is Named:
        return bool(found.owners) and (want == "callee" or _is_method(found.symbols[0]))
    return True


def _is_method(symbol: Symbol) -> bool:
    return symbol.kind == "method" and not symbol.definition.flags & f.PROPERTY


def _is_wanted(method: Symbol, want: Want) -> bool:
    """Where variables and functions do not hide each other, nor do `val Cart.total` and `fun Cart.total()`."""
    if not method.unit.semantics.separate_calls:
        return True
    is_function = not method.definition.flags & f.PROPERTY
    return is_function == (want == "callee")
