"""A class, a function and a variable may share a name. The place where the name stands says which it wants."""

from __future__ import annotations

from collections.abc import Sequence

from tokendiet.core import facts as f
from tokendiet.core.facts.expressions import Want
from tokendiet.core.graph.symbols import Symbol

WANTED_KINDS: dict[Want, frozenset[f.Kind]] = {
    "type": f.TYPE_KINDS,
    "callee": f.CALLABLE_KINDS | {"class", "struct", "variant"},
    "value": f.VALUE_KINDS | {"class", "struct", "enum", "object", "variant", "namespace"},
    "import": frozenset(f.KINDS.values()),
}


def wanted_symbols(symbols: Sequence[Symbol], want: Want) -> list[Symbol]:
    """Those of a wanted kind. If there are none, all of them, since a variable may hold a function or a class."""
    if want == "import":
        return list(symbols)
    if want == "callee":
        symbols = [each for each in symbols if each.kind not in f.TYPE_KINDS or _is_callable_type(each)]
    kinds = WANTED_KINDS[want]
    wanted = [symbol for symbol in symbols if _kind_in_use(symbol) in kinds]
    if len(symbols) > 1 and (companions := [symbol for symbol in symbols if symbol.kind == "object"]):
        return _with_companions(wanted, companions, want)
    if wanted or not symbols or _is_kept_apart(symbols[0], want):
        return wanted
    return list(symbols)


def _is_callable_type(symbol: Symbol) -> bool:
    semantics = symbol.unit.semantics
    if semantics.positional_types:
        is_generated = symbol.definition.flags & f.HIDDEN  # so its fields are unknown
        return bool(symbol.definition.parameters or is_generated)
    return semantics.callable_types


def _kind_in_use(symbol: Symbol) -> f.Kind:
    """Swift's `var total: Int { ... }` is defined as a method, but competes for its name as a field."""
    is_computed_property = symbol.definition.flags & f.PROPERTY and symbol.kind in f.CALLABLE_KINDS
    if is_computed_property and symbol.unit.semantics.separate_properties:
        return "field"
    return symbol.kind


def _with_companions(wanted: list[Symbol], companions: list[Symbol], want: Want) -> list[Symbol]:
    """After Scala's `class Cart; object Cart`, the type is the class, the value the object, and the callee either."""
    others = [symbol for symbol in wanted if symbol.kind != "object"]
    if want == "type":
        return others or companions
    if want == "callee":
        return companions + others
    return companions


def _is_kept_apart(unwanted: Symbol, want: Want) -> bool:
    """Whether a definition of the wrong kind is passed over, so that the lookup goes on."""
    semantics = unwanted.unit.semantics
    # C#: Color Color { get; }
    if want == "type" and semantics.separate_types:
        return True
    # Kotlin: Rule { line -> line.price() }
    if want == "callee" and unwanted.kind == "interface" and semantics.functional_interfaces:
        return False
    # Java: int total = total();, where the variable does not hide the method, nor the method the variable
    if semantics.separate_calls and not unwanted.definition.flags & f.PROPERTY:
        return want == "callee" or unwanted.kind not in f.TYPE_KINDS
    return False
