"""Overload resolution: chooses among functions of one name by the number and types of the arguments.

It keeps those that can take the arguments, drops the overridden ones, and scores the rest (`argument_scores.py`).
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from tokendiet.core import facts as f
from tokendiet.core.facts.expressions import Arguments, Expressions
from tokendiet.core.graph.resolve.argument_scores import EXACT, is_library_array, score_argument
from tokendiet.core.graph.resolve.arguments import match_arguments, match_or_take_in_order
from tokendiet.core.graph.resolve.callables import as_function
from tokendiet.core.graph.resolve.generics import member_substitution, substitute_all
from tokendiet.core.graph.resolve.impls import for_arguments
from tokendiet.core.graph.resolve.values import NULL, External, Function, Instance, Named, Value, unwrap_self
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


class Choice(Struct):
    position: int  # among the callee's symbols
    is_sure: bool = True
    fits: bool = True  # False if even the best overload cannot take the arguments


class Overload(Struct):
    position: int  # among the callee's symbols
    symbol: Symbol
    parameters: tuple[Value, ...]  # with the receiver's type arguments put in


class ErasedSignature(Struct, frozen=True):
    """What tells overloads apart. Two functions that agree in it are taken for one."""

    parameters: tuple[object, ...]
    is_variadic: bool
    labels: tuple[f.Label, ...]


def overload_position(resolver: Resolver, unit: Unit, callee: Named, arguments: Arguments) -> int:
    """The best overload, however well it fits."""
    if len(callee.symbols) == 1:
        return 0
    return resolve_overload(resolver, unit, callee, arguments).position


def resolve_overload(resolver: Resolver, unit: Unit, callee: Named, arguments: Arguments) -> Choice:
    functions = {position: symbol for position, symbol in enumerate(callee.symbols) if symbol.kind in f.CALLABLE_KINDS}
    if not functions:
        return Choice(0)
    if unit.semantics.trait_impls and callee.owners:
        return Choice(min(for_arguments(resolver, unit, callee, arguments), default=0))
    viable = _viable(resolver, unit, functions, arguments)
    if not viable:
        return Choice(min(functions), is_sure=len(functions) == 1, fits=False)
    if len(viable) == 1 or not unit.semantics.overloads:
        return Choice(viable[0])
    overloads = _without_overridden(resolver, callee, viable)
    if len(overloads) == 1 or arguments is None:
        first = overloads[0]
        return Choice(first.position, is_sure=len(overloads) == 1 and not _has_twin(resolver, first.symbol, callee))
    return _best_scoring(resolver, unit, callee, overloads, arguments)


def _viable(resolver: Resolver, unit: Unit, functions: dict[int, Symbol], arguments: Arguments) -> list[int]:
    """The positions of the functions that can take so many arguments, with those labels."""
    if arguments is None:
        return list(functions)
    matching = [position for position, each in functions.items() if match_arguments(unit, each, arguments) is not None]
    # C++: void add(int count = 1); has the default, which its body does not repeat
    prototypes = {
        _declared_signature(resolver, functions[each]) for each in matching if _may_hold_defaults(functions[each])
    }
    if not prototypes:
        return matching
    return [
        position
        for position, function in functions.items()
        if position in matching or _declared_signature(resolver, function) in prototypes
    ]


def _may_hold_defaults(function: Symbol) -> bool:
    return bool(function.definition.flags & f.DECLARATION) and not function.definition.labels


def _without_overridden(resolver: Resolver, callee: Named, positions: list[int]) -> list[Overload]:
    """One for each signature: the nearest override, and a body rather than its prototype."""
    by_signature: dict[ErasedSignature, Overload] = {}
    for position in positions:
        symbol = callee.symbols[position]
        declared = resolver.infer_all(symbol.unit, symbol.definition.parameters)
        overload = Overload(position, symbol, substitute_all(declared, member_substitution(callee, position)))
        signature = _erased_signature(symbol, overload.parameters)
        if signature not in by_signature or _supersedes(symbol, by_signature[signature].symbol):
            by_signature[signature] = overload
    return list(by_signature.values())


def _supersedes(later: Symbol, earlier: Symbol) -> bool:
    """Whether `later` is the same function as `earlier`, which is only its prototype or is for another platform."""
    if later.container.name not in (earlier.container.name, "") or earlier.container.kind == "interface":
        return False
    if earlier.definition.flags & f.DECLARATION:
        return True
    is_ordinary_body = not later.definition.flags & (f.CONDITIONAL | f.DECLARATION)
    return is_ordinary_body and bool(earlier.definition.flags & f.CONDITIONAL)


def _best_scoring(
    resolver: Resolver, unit: Unit, callee: Named, overloads: list[Overload], arguments: Expressions
) -> Choice:
    given = resolver.infer_all(unit, arguments)
    scores = {each.position: _score(resolver, unit, each, arguments, given) for each in overloads}
    best, second, *_ = sorted(overloads, key=lambda each: (-scores[each.position], len(each.parameters)))
    is_sure = _wins_clearly(scores[best.position], scores[second.position], given)
    return Choice(
        best.position, is_sure and not _has_twin(resolver, best.symbol, callee), fits=scores[best.position] >= 0
    )


def _score(resolver: Resolver, unit: Unit, overload: Overload, arguments: Expressions, given: tuple[Value, ...]) -> int:
    parameters = overload.parameters
    taking = [parameters[position] for position in match_or_take_in_order(unit, overload.symbol, arguments)]
    uses_defaults = len(given) < len(parameters)
    # Kotlin: retry { ... }, which skips the parameters with defaults and goes to the last
    may_skip = uses_defaults and _ends_in_function(given) and _ends_in_function(parameters)
    if may_skip and as_function(resolver, taking[-1]) is None:
        taking[-1] = parameters[-1]
    score = 0
    for argument, parameter in zip(arguments, taking, strict=False):
        score += score_argument(resolver, unit, argument, parameter)
    if uses_defaults or overload.symbol.definition.flags & f.VARIADIC:
        score -= 1  # so that it loses a tie
    return score


def _ends_in_function(values: tuple[Value, ...]) -> bool:
    return bool(values) and type(values[-1]) is Function


def _wins_clearly(best: int, second: int, given: tuple[Value, ...]) -> bool:
    alone_fits = second < 0 <= best
    alone_is_exact = second < EXACT * len(given) <= best
    all_types_known = all(type(unwrap_self(value)) is Instance or value is NULL for value in given)
    return alone_fits or alone_is_exact or (all_types_known and best > second)


def _has_twin(resolver: Resolver, function: Symbol, callee: Named) -> bool:
    """Whether another overload differs only in what is erased, as C++'s `at(int)` does from `at(int) const`."""
    for other in callee.symbols:
        is_beside = other is not function and other.path == function.path and other.qualified == function.qualified
        if not is_beside or other.definition.flags != function.definition.flags:
            continue
        if _declared_signature(resolver, other) == _declared_signature(resolver, function):
            return True
    return False


def _declared_signature(resolver: Resolver, function: Symbol) -> ErasedSignature:
    return _erased_signature(function, resolver.infer_all(function.unit, function.definition.parameters))


def _erased_signature(function: Symbol, parameters: tuple[Value, ...]) -> ErasedSignature:
    definition = function.definition
    return ErasedSignature(tuple(map(_erase, parameters)), bool(definition.flags & f.VARIADIC), definition.labels)


def _erase(value: Value) -> object:
    """A key for a type without its type arguments. Only an array keeps its own."""
    if type(value) is Instance:
        if value.symbol.kind == "type-parameter":
            return "T"
        if is_library_array(value):
            return (value.symbol, _erase(value.arguments[0]))
        return value.symbol
    if type(value) is Function:
        return (Function, len(value.parameters))
    if type(value) is External:
        return value.name
    return type(value)
