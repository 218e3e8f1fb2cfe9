"""A class may be written in several places: it may be declared more than once, and extensions may add to it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from tokendiet.core import facts as f
from tokendiet.core.facts import expressions as e
from tokendiet.core.graph.resolve.cycle_cache import Table
from tokendiet.core.graph.resolve.generics import generic_instance, with_arity
from tokendiet.core.graph.resolve.macros import generated_parts
from tokendiet.core.graph.resolve.values import Instance, Named, Value, options_of
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


class ClassIdentity(Struct, frozen=True):
    """Where classes are open, declarations that agree in this are one class."""

    family: str
    full_name: str
    arity: int


class ClassParts:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._snapshot = resolver.snapshot
        self._parts: Table = {}
        self._extensions: dict[str, list[Symbol]] = {}
        self._declarations: dict[str, dict[ClassIdentity, list[Symbol]]] = {}

    def of(self, symbol: Symbol) -> list[Instance]:
        """The class, then its other parts, each in terms of the class's own type parameters."""
        if self._may_have_parts(symbol) and (
            parts := self._resolver.cache.get(self._parts, symbol, self._find, symbol)
        ):
            return parts
        return [generic_instance(symbol)]

    def whole_of(self, part: Symbol) -> Symbol:
        """The class that a part belongs to. An extension of an external type stands for itself."""
        if part.kind == "extension":
            return self.extended_by(part) or part
        return part

    def extended_by(self, extension: Symbol) -> Symbol | None:
        """The class, function or variable that an extension adds to. None if that is external or unknown."""
        unit = extension.unit
        node = unit.facts.expressions[extension.definition.type]
        if type(node) is not e.InstanceOf:
            return None
        extended = options_of(self._resolver.evaluate(unit, node.type))[0]
        if type(extended) is Named:
            return with_arity(extended.symbols, len(node.type_arguments))[0]
        return None

    def extensions_named(self, name: str) -> list[Symbol]:
        """The extensions of all types of that name."""
        if name not in self._snapshot.definitions.extended_names:
            return []
        if name not in self._extensions:
            rows = [row for row in self._snapshot.definitions.named(name) if row.kind == "extension"]
            self._extensions[name] = self._snapshot.symbols(rows)
        return self._extensions[name]

    def _may_have_parts(self, symbol: Symbol) -> bool:
        if symbol.kind == "extension":  # nothing can name one, so nothing adds to it
            return False
        is_extended = symbol.name in self._snapshot.definitions.extended_names
        return is_extended or symbol.unit.semantics.open_classes or symbol.unit.is_library

    def _find(self, symbol: Symbol) -> list[Instance]:
        own = generic_instance(symbol)
        parts = [own]
        if symbol.unit.semantics.open_classes and symbol.kind in f.CLASS_KINDS:
            parts += [Instance(other, own.arguments) for other in self._declarations_of(symbol) if other is not symbol]
        declarations = {part.symbol for part in parts}
        extensions = self.extensions_named(symbol.name)
        if symbol.unit.is_library:  # the table of definitions leaves the library out
            extensions = _extensions_in(symbol.unit) + extensions
        for extension in extensions:
            if extension.unit.semantics.scoped_extensions or self.extended_by(extension) not in declarations:
                continue
            # impl<T: Total> Total for &T: within it, a `T` is not the reference
            if extension.definition.flags & f.BORROWED and symbol.kind == "type-parameter":
                continue
            if extension.definition.flags & f.PLACEHOLDER:
                parts += generated_parts(self._resolver, extension, own)
            else:
                parts.append(self._in_terms_of(own, extension))
        return parts

    def _in_terms_of(self, own: Instance, extension: Symbol) -> Instance:
        """In `impl<U> Box<U>`, the extension's `U` is the `T` of `struct Box<T>`."""
        extended = self._resolver.declared_type(extension)
        renamed: dict[Value, Value] = {}
        if type(extended) is Instance:
            renamed = dict(zip(extended.arguments, own.arguments, strict=False))
        return Instance(extension, tuple(map(renamed.get, generic_instance(extension).arguments)))

    def _declarations_of(self, symbol: Symbol) -> list[Symbol]:
        """Each `partial class Cart` in C#, or each `class Cart` in Ruby."""
        if symbol.name not in self._declarations:
            by_identity = self._declarations[symbol.name] = {}
            rows = self._snapshot.definitions.named(symbol.name)
            classes = [row for row in rows if row.kind in f.CLASS_KINDS and row.kind != "extension"]
            for declaration in self._snapshot.symbols(classes):
                by_identity.setdefault(_identity(declaration), []).append(declaration)
        namesakes = self._declarations[symbol.name].get(_identity(symbol), [])
        return [each for each in namesakes if self._snapshot.sees(symbol.unit, each.path)]


def _extensions_in(unit: Unit) -> list[Symbol]:
    definitions = enumerate(unit.facts.definitions)
    return [unit.symbol(index) for index, definition in definitions if definition.kind == "extension"]


def _identity(symbol: Symbol) -> ClassIdentity:
    full_name = f"{symbol.unit.facts.package}.{symbol.qualified}".lstrip(".")
    return ClassIdentity(symbol.unit.family, full_name, len(symbol.definition.type_parameters))
