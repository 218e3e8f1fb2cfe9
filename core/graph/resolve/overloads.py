"""Overload resolution: chooses among functions of one name by the number and types of the arguments.

It keeps those that can take the arguments, drops the overridden ones, and ranks the rest (`overload_ranks.py`).
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from tokendiet.core import facts as f
from tokendiet.core.facts.expressions import Arguments, Expressions
from tokendiet.core.graph.resolve.argument_scores import EXACT
from tokendiet.core.graph.resolve.arguments import match_arguments
from tokendiet.core.graph.resolve.extension_methods import is_static_form, own_arguments
from tokendiet.core.graph.resolve.generics import member_substitution, type_parameters
from tokendiet.core.graph.resolve.impls import for_arguments
from tokendiet.core.graph.resolve.overload_ranks import Overload, Rank, rank
from tokendiet.core.graph.resolve.signatures import Signature, signature_of
from tokendiet.core.graph.resolve.type_arguments import can_infer
from tokendiet.core.graph.resolve.values import NULL, Instance, Named, Value, unwrap_self
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


class Choice(Struct):
    position: int  # among the callee's symbols
    is_sure: bool = True
    fits: bool = True  # False if even the best overload cannot take the arguments


def overload_position(resolver: Resolver, unit: Unit, callee: Named, arguments: Arguments) -> int:
    """The best overload, however well it fits."""
    if len(callee.symbols) == 1:
        return 0
    return resolve_overload(resolver, unit, callee, arguments).position


def resolve_overload(resolver: Resolver, unit: Unit, callee: Named, arguments: Arguments) -> Choice:
    functions = _functions(callee)
    if not functions:
        return Choice(0)
    if unit.semantics.trait_impls and callee.owners:
        return Choice(min(for_arguments(resolver, unit, callee, arguments), default=0))
    viable = _viable(resolver, unit, callee, functions, arguments)
    if not viable:
        return Choice(functions[0], is_sure=len(functions) == 1, fits=False)
    if len(viable) == 1 or not unit.semantics.overloads:
        return Choice(viable[0].position)
    overloads = _without_overridden(resolver, callee, viable)
    if len(overloads) == 1 or arguments is None:
        first = overloads[0]
        return Choice(first.position, is_sure=len(overloads) == 1 and not _has_twin(resolver, first.symbol, callee))
    return _best(resolver, unit, callee, overloads, arguments)


def accepts(resolver: Resolver, unit: Unit, callee: Named, arguments: Expressions) -> bool:
    """Whether the types allow some overload. `resolve_overload` does not look at those where there is no choice."""
    functions = [each for each in _functions(callee) if _takes_type_arguments(resolver, callee, each)]
    viable = _viable(resolver, unit, callee, functions, arguments)
    return any(rank(resolver, unit, callee, overload, arguments).fits for overload in viable)


def _functions(callee: Named) -> list[int]:
    """Their positions. Among functions, a class that takes parameters itself is one more."""
    symbols = callee.symbols
    if not any(symbol.kind in f.CALLABLE_KINDS for symbol in symbols):
        return []
    return [at for at, each in enumerate(symbols) if each.kind in f.CALLABLE_KINDS or each.definition.parameters]


def _viable(
    resolver: Resolver, unit: Unit, callee: Named, functions: list[int], arguments: Arguments
) -> list[Overload]:
    """The functions that can take so many arguments and type arguments, with those labels."""
    if arguments is None:
        return [Overload(position, callee.symbols[position], ()) for position in functions]
    if len(functions) > 1 and unit.semantics.overloads:
        functions = [each for each in functions if _is_built_with(resolver, unit, callee.symbols[each])] or functions
        functions = [each for each in functions if _takes_type_arguments(resolver, callee, each)] or functions
    matched = {position: _match(unit, callee, position, arguments) for position in functions}
    if None in matched.values():
        _share_defaults(resolver, callee, matched)
    return [Overload(at, callee.symbols[at], taking) for at, taking in matched.items() if taking is not None]


def _is_built_with(resolver: Resolver, unit: Unit, function: Symbol) -> bool:
    """Kotlin's common code cannot call what only one platform's `actual` class has."""
    if function.unit.is_library:
        return True
    return resolver.snapshot.modules(unit.language).distance(unit.path, function.path) is not None


def _match(unit: Unit, callee: Named, position: int, arguments: Expressions) -> Sequence[int] | None:
    if not arguments and is_static_form(callee, position):
        return None
    return match_arguments(unit, callee.symbols[position], own_arguments(callee, position, arguments))


def _takes_type_arguments(resolver: Resolver, callee: Named, position: int) -> bool:
    function = callee.symbols[position]
    if callee.type_arguments:
        return function.is_constructor or len(type_parameters(function)) == len(callee.type_arguments)
    return not function.unit.semantics.exact_type_arguments or can_infer(resolver, function)


def _share_defaults(resolver: Resolver, callee: Named, matched: dict[int, Sequence[int] | None]) -> None:
    """C++'s body does not repeat the default of `void add(int count = 1);`, nor does Kotlin's override."""
    with_defaults = {
        _signature(resolver, callee, position): taking
        for position, taking in matched.items()
        if taking is not None and _may_hold_defaults(callee.symbols[position])
    }
    if with_defaults:
        for position in [position for position, taking in matched.items() if taking is None]:
            matched[position] = with_defaults.get(_signature(resolver, callee, position))


def _may_hold_defaults(function: Symbol) -> bool:
    definition = function.definition
    if function.unit.semantics.named_arguments:
        return definition.required < len(definition.parameters)
    return bool(definition.flags & f.DECLARATION) and not definition.labels


def _signature(resolver: Resolver, callee: Named, position: int) -> Signature:
    return signature_of(resolver, callee.symbols[position], member_substitution(callee, position))


def _without_overridden(resolver: Resolver, callee: Named, overloads: list[Overload]) -> list[Overload]:
    """One for each signature: the nearest override, and a body rather than its prototype."""
    by_signature: dict[Signature, Overload] = {}
    for overload in overloads:
        signature = _signature(resolver, callee, overload.position)
        if signature not in by_signature or _supersedes(overload.symbol, by_signature[signature].symbol):
            by_signature[signature] = overload
    return list(by_signature.values())


def _supersedes(later: Symbol, earlier: Symbol) -> bool:
    """Whether `later` is the same function as `earlier`, which is only its prototype or is for another platform."""
    if later.container.name not in (earlier.container.name, "") or earlier.container.kind == "interface":
        return False
    arities = {len(type_parameters(each.container)) for each in (earlier, later)}
    if earlier.unit.semantics.generic_arity and len(arities) > 1:  # C#: class Task<T> : Task
        return False
    if earlier.definition.flags & f.DECLARATION:
        return True
    is_ordinary_body = not later.definition.flags & (f.CONDITIONAL | f.DECLARATION)
    return is_ordinary_body and bool(earlier.definition.flags & f.CONDITIONAL)


def _best(resolver: Resolver, unit: Unit, callee: Named, overloads: list[Overload], arguments: Expressions) -> Choice:
    ranks = {each.position: rank(resolver, unit, callee, each, arguments) for each in overloads}
    best, second, *_ = sorted(ranks, key=ranks.__getitem__, reverse=True)
    is_sure = _wins_clearly(ranks[best], ranks[second], resolver.infer_all(unit, arguments))
    return Choice(best, is_sure and not _has_twin(resolver, callee.symbols[best], callee), ranks[best].fits)


def _wins_clearly(best: Rank, second: Rank, given: tuple[Value, ...]) -> bool:
    alone_fits = best.fits and not second.fits
    alone_is_exact = second.score < EXACT * len(given) <= best.score
    all_types_known = all(type(unwrap_self(value)) is Instance or value is NULL for value in given)
    return alone_fits or alone_is_exact or (all_types_known and best > second)


def _has_twin(resolver: Resolver, function: Symbol, callee: Named) -> bool:
    """Whether another overload differs only in what is not kept, as C++'s `at(int)` does from `at(int) const`."""
    for other in callee.symbols:
        is_beside = other is not function and other.path == function.path and other.qualified == function.qualified
        if not is_beside or other.definition.flags != function.definition.flags:
            continue
        if signature_of(resolver, other, {}) == signature_of(resolver, function, {}):
            return True
    return False
