"""Finds what a bare name means: in the scopes around it, then in what all files see, and last in the library."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tokendiet.core import facts as f
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import DefinitionId, ExpressionId, Want
from tokendiet.core.graph.resolve.values import External, ModuleValue, Named, Namespace, Value, union
from tokendiet.core.graph.resolve.wants import wanted_symbols
from tokendiet.core.graph.resolve.wildcards import Wildcards
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


class Names:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._snapshot = resolver.snapshot

    def lookup(self, unit: Unit, name: str, innermost: DefinitionId, want: Want) -> Value:
        scope = unit.symbol(innermost)
        while True:
            if scope.kind not in f.CLASS_KINDS:
                found = self._in_scope(scope, name, want)
            # Java: class Cart { int tax() { return total(); } }
            elif unit.semantics.members_in_scope == "always" and want != "import":
                found = self._resolver.members.without_receiver(scope, name, want, unit.symbol(innermost))
            # Python: class Cart: limit = 3; most = limit
            elif scope.index == innermost:
                found = self.bound_in(scope, name, want)
            else:
                found = None
            if found is not None:
                return found
            if scope.index == 0:
                return self._beyond_file(unit, name, want)
            scope = scope.container

    def all_meanings(self, unit: Unit, node: e.Name) -> Iterator[Value]:
        """From the innermost scope outwards, with those that are hidden."""
        return filter(None, self._in_each_place(unit, node.name, unit.symbol(node.scope), node.want))

    def _in_each_place(self, unit: Unit, name: str, scope: Symbol, want: Want) -> Iterator[Value]:
        place = scope
        while scope.index:
            if scope.kind in f.CLASS_KINDS:
                yield self._resolver.members.without_receiver(scope, name, want, place)
            else:
                yield self._in_scope(scope, name, want)
            scope = scope.container
        yield self.bound_in(scope, name, want)
        yield self._in_enclosing_namespaces(scope, name, want)
        for wildcard in scope.definition.wildcards:
            yield self._resolver.wildcards.through(Wildcards(unit, (wildcard,)), name, want, scope)
        yield self.in_library(unit, name, want)

    def bound_in(self, scope: Symbol, name: str, want: Want) -> Value:
        """What a file, namespace or class itself binds to a name, by a definition or an import."""
        names = scope.definition.names
        if names and (bindings := names.get(name)):
            return self.merge(scope.unit, bindings, want)
        return None

    def merge(self, unit: Unit, bindings: list[ExpressionId], want: Want) -> Value:
        """One value for all that a scope binds to one name."""
        if len(bindings) > 1:
            return _merge(unit, [self._resolver.evaluate(unit, binding) for binding in bindings], want)
        value = self._resolver.evaluate(unit, bindings[0])
        if type(value) is not Named:
            return value
        if len(value.symbols) > 1:
            return _merge_definitions(unit, [value], want)
        if wanted_symbols(value.symbols, want):
            return value
        return None

    def in_library(self, origin: Unit | None, name: str, want: Want) -> Value:
        """What the library does not define either is external."""
        if origin and (prelude := self._snapshot.prelude(origin)):
            return self.bound_in(prelude.symbol(0), name, want) or External(name)
        return External(name)

    def _in_scope(self, scope: Symbol, name: str, want: Want) -> Value:
        """In any scope but a class."""
        unit = scope.unit
        own = self.bound_in(scope, name, want)
        if own is not None:
            if unit.shares_namespaces and _may_continue_elsewhere(unit, own):
                return self._in_own_namespace(scope, name, want) or own
            return own
        # Java: a class in another file of the package
        if unit.shares_namespaces and (found := self._in_enclosing_namespaces(scope, name, want)):
            return found
        # Go: a function in another file of the folder
        if scope.index == 0 and (found := self._resolver.namespaces.in_siblings(unit, name, want)):
            return found
        # Wildcards are imports too. If they served imports, each would need all the others.
        if want == "import" or not scope.definition.wildcards:
            return None
        # Python: from shop import *
        return self._resolver.wildcards.through(Wildcards(unit, scope.definition.wildcards), name, want, scope)

    def _in_own_namespace(self, scope: Symbol, name: str, want: Want) -> Value:
        unit = scope.unit
        namespace = f.namespace_of(unit.facts, scope.index)
        if namespace is None:
            return None
        return self._resolver.namespaces.lookup(unit.family, namespace, name, want, unit)

    def _in_enclosing_namespaces(self, scope: Symbol, name: str, want: Want) -> Value:
        """`Shop.Billing`, then `Shop` if namespaces nest. The root is left until after the wildcard imports."""
        unit = scope.unit
        namespace = f.namespace_of(unit.facts, scope.index)
        while namespace:
            found = self._resolver.namespaces.lookup(unit.family, namespace, name, want, unit)
            if want == "callee" and type(found) is Namespace:  # Kotlin: module { ... }, beside a package `module`
                found = None
            if found or unit.semantics.namespaces != "nested":
                return found
            namespace, _, _ = namespace.rpartition(".")
        return None

    def _beyond_file(self, unit: Unit, name: str, want: Want) -> Value:
        # C: a function that any file defines
        has_namespaces = unit.semantics.namespaces != "none"
        if has_namespaces and (found := self._resolver.namespaces.lookup(unit.family, "", name, want, unit)):
            return found
        if not unit.is_library:
            # C#: global using Shop;
            if found := self._resolver.imports.implicitly_imported(unit, name, want):
                return found
            # Rust: shop::Cart, where `shop` is a crate of the workspace
            if module := self._snapshot.modules(unit.language).root(name, unit.path):
                return self._resolver.imports.open(unit, module)
        # Ruby: @cart, which nothing assigns
        if name.startswith(unit.language.syntax.sigils):
            return None
        if unit.is_library:
            return External(name)
        return self.in_library(unit, name, want)


def _may_continue_elsewhere(unit: Unit, own: Value) -> bool:
    """Whether other files of the namespace may have more to say about a name that this file defines."""
    if type(own) is not Named or own.symbols[0].kind == "namespace":
        return False
    first = own.symbols[0]
    if first.unit is not unit and unit.semantics.namespaces == "flat":  # an import hides what the package has
        return False
    # C#: class Box {} here, and class Box<T> {} there
    if first.kind in f.CLASS_KINDS and first.unit.semantics.generic_arity:
        return True
    # C++: void add(int) {} here, and void add(Item) {} there
    if first.kind == "function" and first.unit.semantics.overloads:
        return True
    # C: int total(void); here, and its body there
    return all(symbol.definition.flags & (f.DECLARATION | f.CONDITIONAL) for symbol in own.symbols)


def _merge(unit: Unit, values: list[Value], want: Want) -> Value:
    named = [value for value in values if type(value) is Named]
    if not named:
        return union(values)
    definitions = _merge_definitions(unit, named, want)
    others = [value for value in values if type(value) is not Named]
    # Rust: #[cfg(windows)] fn open() {}, beside #[cfg(unix)] use libc::open;
    if others and definitions and not unit.semantics.external_fallbacks and _is_for_other_platforms(definitions):
        return union(others)
    module = next((value for value in others if type(value) is ModuleValue), None)
    if module is None:
        return definitions or union(others)
    # Rust: mod parse; fn parse() {}
    if want == "type" or definitions is None:
        return module
    if want == "import":
        return union([definitions, module])
    return definitions


def _is_for_other_platforms(definitions: Named) -> bool:
    return all(symbol.definition.flags & f.CONDITIONAL for symbol in definitions.symbols)


def _merge_definitions(unit: Unit, named: list[Named], want: Want) -> Named | None:
    distinct = dict.fromkeys(symbol for value in named for symbol in value.symbols)
    wanted = wanted_symbols(list(distinct), want)
    defined_here = [symbol for symbol in wanted if symbol.unit is unit]
    symbols = tuple(defined_here or wanted)  # a definition hides an import
    if len(named) == 1 and symbols == named[0].symbols:
        return named[0]  # with its owners and its receiver
    if symbols:
        return Named(symbols)
    return None
