"""Which extension methods can be used at a place: those of the classes around it, and those that its file imports."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tokendiet.core import facts as f
from tokendiet.core.facts import expressions as e
from tokendiet.core.graph.resolve.values import Instance, Named, Namespace, Value, options_of, unwrap_self
from tokendiet.core.graph.symbols import Symbol

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver

# What a class around the place brings has the number of scopes up to that class for its remoteness. These come after.
IMPORTED = 1000
INHERITED_PERHAPS = 2000  # by a class around the place of which too little is known


def remoteness(resolver: Resolver, place: Symbol, method: Symbol, holder: Symbol) -> int | None:
    """None if the method cannot be used there. Its holder is the file, class or function that declares it."""
    unit = place.unit
    if method.unit is not unit and (method.is_private or (method.is_test and not unit.is_test)):
        return None
    is_member = holder.kind in f.CLASS_KINDS and not method.is_static
    if not is_member:
        is_visible = method.unit is unit or _sees_namespace(resolver, place, _namespace_around(method), method.name)
        return IMPORTED if is_visible or _is_imported(resolver, place, holder, method.name) else None
    # Scala: implicit class Priced(cart: Cart) { def total }
    if unit.semantics.implicit_extensions:
        return IMPORTED
    # Kotlin: class Till { fun Cart.total() }
    around = _in_classes_around(resolver, place, holder)
    if around in (None, INHERITED_PERHAPS) and _is_imported(resolver, place, holder, method.name):
        return IMPORTED
    return around


def _in_classes_around(resolver: Resolver, place: Symbol, holder: Symbol) -> int | None:
    """A lambda's receiver counts as such a class, and a companion's members as those of its own class."""
    holders = {holder}
    if holder.kind == "object" and holder.container.kind in f.CLASS_KINDS:
        holders.add(holder.container)
    otherwise = None
    for steps, scope in enumerate(_outwards(place)):
        if scope.kind not in f.CLASS_KINDS:
            continue
        for option in options_of(resolver.self_type(scope)):
            own = unwrap_self(option)
            if type(own) is not Instance:
                otherwise = INHERITED_PERHAPS
            elif not holders.isdisjoint(resolver.inheritance.mro(own.symbol).symbols()):
                return steps
    return otherwise


def _sees_namespace(resolver: Resolver, place: Symbol, namespace: str, name: str) -> bool:
    unit = place.unit
    own = _namespace_around(place)
    if namespace == own or namespace in resolver.snapshot.modules(unit.language).implicit(unit.path):
        return True
    if unit.semantics.namespaces == "nested" and (not namespace or own.startswith(f"{namespace}.")):
        return True
    return Namespace(unit.family, namespace) in _import_sources(resolver, place, name)


def _is_imported(resolver: Resolver, place: Symbol, holder: Symbol, name: str) -> bool:
    """`import shop.Cart.Companion.total`, or `using static Shop.Prices`."""
    sources = [source for source in _import_sources(resolver, place, name) if type(source) is Named]
    return any(_is_same(symbol, holder) for source in sources for symbol in source.symbols)


def _is_same(one: Symbol, other: Symbol) -> bool:
    """Or parts of one class."""
    return one.qualified == other.qualified and one.unit.facts.package == other.unit.facts.package


def _import_sources(resolver: Resolver, place: Symbol, name: str) -> list[Value]:
    """The `shop` of each `import shop.*` and `import shop.name`."""
    unit = place.unit
    sources: list[e.ExpressionId] = []
    for scope in _outwards(place):
        sources += scope.definition.wildcards
        for binding in (scope.definition.names or {}).get(name, ()):
            node = unit.facts.expressions[binding]
            if type(node) is e.Member and node.want == "import":
                sources.append(node.receiver)
    return [resolver.evaluate(unit, source) for source in sources]


def _namespace_around(symbol: Symbol) -> str:
    scope = next(each for each in _outwards(symbol) if each.kind in ("file", "namespace"))
    return f.namespace_of(scope.unit.facts, scope.index) or ""


def _outwards(symbol: Symbol) -> Iterator[Symbol]:
    while symbol.index:
        yield symbol
        symbol = symbol.container
    yield symbol
