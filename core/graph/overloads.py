"""Chooses among functions of one name by the number and types of the arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from tokendiet.core.graph import values as v
from tokendiet.core.graph.snapshot import Symbol, Unit
from tokendiet.core.graph.values import Either, External, Function, Instance, Named, Value
from tokendiet.core.index import facts as f

if TYPE_CHECKING:
    from tokendiet.core.graph.resolver import Resolver

# How well an argument fits a parameter. An ancestor scores between ANYTHING and EXACT, by its distance.
EXACT, ANYTHING, UNKNOWN, DOUBTFUL, WRONG = 100, 40, 30, 10, -1000


class Choice(NamedTuple):
    position: int
    sure: bool
    fits: bool = True


def choose(resolver: Resolver, unit: Unit, callee: Named, arguments: Sequence[int] | None) -> Choice:
    symbols = callee.symbols
    positions = [index for index, symbol in enumerate(symbols) if symbol.kind in f.CALLABLE_KINDS]
    if not positions:
        return Choice(0, True)
    if arguments is not None:
        fitting = [index for index in positions if _takes(symbols[index], len(arguments))]
        if not fitting:
            return Choice(positions[0], len(positions) == 1, fits=False)
        positions = fitting
    if len(positions) == 1 or not unit.language.overloads:
        return Choice(positions[0], True)
    distinct = _without_overridden(resolver, callee, positions)
    if len(distinct) == 1 or arguments is None:
        return Choice(next(iter(distinct)), len(distinct) == 1)
    given = resolver.values(unit, list(arguments))
    scores = {}
    for position, parameters in distinct.items():
        variadic = symbols[position].definition.flags & f.VARIADIC
        padded = parameters + parameters[-1:] * (len(given) - len(parameters))
        fits = [_fit(resolver, argument, parameter) for argument, parameter in zip(given, padded, strict=False)]
        scores[position] = sum(fits) - (1 if variadic else 0)
    best, second = sorted(scores, key=lambda position: -scores[position])[:2]
    proved = scores[second] < 0 <= scores[best] or scores[best] >= EXACT * len(given) > scores[second]
    return Choice(best, proved or (scores[best] > scores[second] and all(map(_is_known, given))), scores[best] >= 0)


def _takes(symbol: Symbol, count: int) -> bool:
    definition = symbol.definition
    return definition.required <= count and (count <= len(definition.parameters) or bool(definition.flags & f.VARIADIC))


def _without_overridden(resolver: Resolver, callee: Named, positions: list[int]) -> dict[int, tuple[Value, ...]]:
    """Each distinct parameter list once: the nearest override, and a body rather than its prototype."""
    found: dict[object, int] = {}
    parameters = {}
    for position in positions:
        symbol = callee.symbols[position]
        bindings = resolver.bindings(callee, position)
        declared = resolver.values(symbol.unit, symbol.definition.parameters)
        parameters[position] = tuple(v.substitute(each, bindings) for each in declared)
        key = (tuple(map(_erased, parameters[position])), symbol.definition.flags & f.VARIADIC)
        earlier = callee.symbols[found.setdefault(key, position)]
        if earlier.definition.flags & f.DECLARATION and earlier.qualified.endswith(symbol.qualified):
            found[key] = position
    return {position: parameters[position] for position in found.values()}


def _erased(value: Value) -> object:
    if type(value) is Instance:
        if value.symbol.kind == "type-parameter":
            return "T"
        return (value.symbol, _erased(value.arguments[0])) if _is_array(value) else value.symbol
    return value.name if type(value) is External else type(value)


def _is_array(value: Instance) -> bool:
    return value.symbol.unit.is_library and value.symbol.name == "Array" and bool(value.arguments)


def _is_known(value: Value) -> bool:
    return type(v.plain(value)) is Instance or value is v.NULL


def _fit(resolver: Resolver, argument: Value, parameter: Value) -> int:
    argument = v.plain(argument)
    if type(argument) is Either:
        return max(_fit(resolver, option, parameter) for option in argument.options)
    if type(parameter) is Either:
        return max(_fit(resolver, argument, option) for option in parameter.options)
    if parameter is None:
        return UNKNOWN
    wanted = parameter.symbol if type(parameter) is Instance else None
    if wanted and (wanted.kind == "type-parameter" or wanted.name == wanted.unit.language.root_class):
        return ANYTHING if type(argument) is not Function else DOUBTFUL
    if argument is None or argument is v.OPAQUE:
        return UNKNOWN
    if argument is v.NULL:
        return WRONG if wanted and wanted.unit.is_library and wanted.name.islower() else UNKNOWN
    if type(argument) in (Function, Named):
        signature = resolver.calls.as_function(parameter)
        if signature is None:
            return UNKNOWN if type(parameter) is External else WRONG
        agrees = type(argument) is not Function or len(signature.parameters) == len(argument.parameters)
        return EXACT if agrees else DOUBTFUL
    if type(argument) is External:
        if type(parameter) is External:
            return EXACT if argument.name == parameter.name else UNKNOWN
        return DOUBTFUL if wanted and wanted.unit.is_library and wanted.kind == "interface" else WRONG
    if type(argument) is not Instance:
        return UNKNOWN
    lineage = resolver.members.lineage(argument.symbol)
    if type(parameter) is External:
        if any(each.name == parameter.name for each in lineage.outside):
            return EXACT - 1
        is_closed = argument.symbol.unit.is_library and argument.symbol.kind != "interface"
        return (
            DOUBTFUL
            if lineage.outside or not lineage.complete or (not is_closed and argument.symbol.unit.is_library)
            else WRONG
        )
    for distance, ancestor in enumerate(lineage.types):
        if ancestor.symbol is wanted:
            if type(parameter) is Instance and _is_array(parameter) and argument.arguments:
                return _fit(resolver, argument.arguments[0], parameter.arguments[0])
            return max(EXACT - distance, ANYTHING + 1)
    if argument.symbol.kind == "type-parameter" or not lineage.complete:
        return DOUBTFUL
    return DOUBTFUL if lineage.outside and wanted and wanted.unit.is_library and wanted.kind == "interface" else WRONG
