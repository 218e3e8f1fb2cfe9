"""What tells overloads apart, and so whether one function overrides or declares another."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from tokendiet.core import facts as f
from tokendiet.core.graph.resolve.extension_methods import extension_of
from tokendiet.core.graph.resolve.generics import Substitution, substitute_all
from tokendiet.core.graph.resolve.values import External, Function, Instance, Value
from tokendiet.core.graph.symbols import Symbol

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


class Signature(Struct, frozen=True):
    """Two functions that agree in it are taken for one."""

    extended: object
    parameters: tuple[object, ...]
    is_variadic: bool
    labels: tuple[object, ...]
    type_parameter_count: int


def signature_of(resolver: Resolver, function: Symbol, of_class: Substitution) -> Signature:
    definition = function.definition
    semantics = function.unit.semantics
    parameters = substitute_all(resolver.infer_all(function.unit, definition.parameters), of_class)
    extended = None
    if semantics.scoped_extensions and (extension := extension_of(function)):
        extended = _key(resolver.declared_type(extension))
    labels: tuple[object, ...] = definition.labels
    if semantics.named_arguments:  # an override may rename its parameters
        labels = tuple(label.mode for label in definition.labels if label.mode)
    count = len(definition.type_parameters) if semantics.generic_arity else 0
    return Signature(extended, tuple(map(_key, parameters)), bool(definition.flags & f.VARIADIC), labels, count)


def _key(value: Value) -> object:
    """The same for one type wherever it is written, whatever its type parameters are called."""
    if type(value) is Instance:
        if value.symbol.kind == "type-parameter":
            return "T"
        return (value.symbol.unit.facts.package, value.symbol.qualified, *map(_key, value.arguments))
    if type(value) is Function:
        return (Function, _key(value.receiver), _key(value.result), *map(_key, value.parameters))
    if type(value) is External:
        return (value.name, *map(_key, value.arguments))
    return type(value)
