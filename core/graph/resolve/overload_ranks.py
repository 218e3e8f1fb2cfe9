"""How well one overload suits a call: the scores of its arguments (`argument_scores.py`), and what breaks a tie."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from tokendiet.core import facts as f
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import Expressions
from tokendiet.core.graph.resolve.argument_scores import DOUBTFUL, EXACT, Scorer, is_library_array
from tokendiet.core.graph.resolve.callables import as_function
from tokendiet.core.graph.resolve.extension_methods import extension_of, is_static_form, own_arguments, receiver_given
from tokendiet.core.graph.resolve.generics import (
    Substitution,
    member_substitution,
    substitute,
    substitute_all,
    written_substitution,
)
from tokendiet.core.graph.resolve.type_arguments import receiver_substitution, types_within
from tokendiet.core.graph.resolve.values import Function, Instance, Named, Value, class_of
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


class Overload(Struct):
    position: int  # among the callee's symbols
    symbol: Symbol
    taking: Sequence[int]  # the position of the parameter that takes each argument


class Rank(Struct, order=True):
    """The greater is the better. Each field breaks the ties of those before it."""

    fits: bool
    is_accessible: bool
    is_fitting_member: bool  # which an extension method never replaces
    score: int
    is_own: bool  # and not the library's or another platform's
    generality: int  # the number of its type parameters, negated
    wrapping: int  # how deep its type parameters lie: `Func<Task<T>>` says more than `Func<T>`
    is_spelled_out: bool  # it needs no defaults, and gathers no arguments into an array
    is_fixed: bool  # not variadic
    function_types: int  # how many of its parameters have one, and not an interface that a lambda could stand for
    length: int  # the number of its parameters, negated


def rank(resolver: Resolver, unit: Unit, callee: Named, overload: Overload, arguments: Expressions) -> Rank:
    function = overload.symbol
    definition = function.definition
    position = overload.position
    written = written_substitution(callee, position)
    known = member_substitution(callee, position) | written
    parameters = substitute_all(resolver.infer_all(function.unit, definition.parameters), known)
    scorer = Scorer(resolver, unit, function)

    extension = extension_of(function) if function.unit.semantics.scoped_extensions else None
    receiver_score = EXACT
    if extension:
        receiver = receiver_given(resolver, unit, callee, position, arguments)
        receiver_score = scorer.score(receiver, substitute(resolver.declared_type(extension), known))
        if not is_static_form(callee, position):  # it was chosen for this receiver, so it may well fit
            receiver_score = max(receiver_score, DOUBTFUL)
        scorer.solved = receiver_substitution(resolver, unit, callee, position, arguments)
    # The library's extension methods are written as members, so they too have a receiver that fits more or less.
    elif function.unit.is_library and _competes_with_extensions(callee):
        receiver_score = max(scorer.score(callee.receiver, Instance(function.container)), DOUBTFUL)

    given = own_arguments(callee, position, arguments)
    taking = _parameter_types(resolver, unit, overload, parameters, given)
    scores = [scorer.argument(argument, parameter) for argument, parameter in zip(given, taking, strict=False)]
    is_variadic = bool(definition.flags & f.VARIADIC)
    is_spelled_out = len(given) == len(parameters) and not is_variadic
    # Java: addAll(items), where `items` is already the array that `Item... items` would make
    if is_variadic and len(given) == len(parameters):
        whole = _score_as_array(scorer, resolver.infer(unit, given[-1]), taking[-1])
        if whole > scores[-1]:
            scores[-1] = whole
            is_spelled_out = True

    worst = min([receiver_score, *scores])
    score = sum(scores) + receiver_score
    if not is_static_form(callee, position):  # only there is the receiver one of the arguments
        score -= EXACT
    return Rank(
        fits=worst >= 0 and _within_bounds(scorer, written),
        is_accessible=_is_accessible(unit, function),
        is_fitting_member=extension is None
        and _competes_with_extensions(callee)
        and _is_fitting_member(function, worst),
        score=score,
        is_own=not function.unit.is_library and not definition.flags & f.CONDITIONAL,
        generality=-len(definition.type_parameters),
        wrapping=sum(_depth_of(scorer.type_parameters, each) for each in taking),
        is_spelled_out=is_spelled_out,
        is_fixed=not is_variadic,
        function_types=sum(type(each) is Function for each in taking),
        length=-len(parameters),
    )


def _depth_of(parameters: list[Symbol], declared: Value) -> int:
    """1 for `T` and 2 for `List<T>`. 0 if the type has none of those parameters."""
    if class_of(declared) in parameters:
        return 1
    deepest = max((_depth_of(parameters, inner) for inner in types_within(declared)), default=0)
    return deepest + 1 if deepest else 0


def _within_bounds(scorer: Scorer, written: Substitution) -> bool:
    return all(scorer.score(value, Instance(parameter)) >= 0 for parameter, value in written.items() if parameter)


def _is_accessible(unit: Unit, function: Symbol) -> bool:
    """A private method is for its own file, and for those with other parts of its class."""
    if not function.is_private or function.unit is unit:
        return True
    return bool(unit.with_qualified_name(function.container.qualified))


def _is_fitting_member(function: Symbol, worst_score: int) -> bool:
    """The library's signatures are loose, and those in its interfaces and its root class may be extension methods."""
    if not function.unit.is_library:
        return worst_score > DOUBTFUL
    return worst_score == EXACT and function.container.kind == "class" and not function.container.is_root_class


def _competes_with_extensions(callee: Named) -> bool:
    has_extension = any(owner.symbol.kind == "extension" for owner in callee.owners)
    return has_extension and callee.symbols[-1].unit.semantics.scoped_extensions


def _parameter_types(
    resolver: Resolver, unit: Unit, overload: Overload, parameters: tuple[Value, ...], arguments: Expressions
) -> list[Value]:
    """The type that each argument is asked to have."""
    taking = [parameters[position] for position in overload.taking]
    # Scala: retry() { ... }, which skips the parameters with defaults and goes to the last
    if 0 < len(arguments) < len(parameters) and not overload.symbol.definition.labels:
        ends_in_lambda = type(unit.facts.expressions[arguments[-1]]) is e.Function
        if ends_in_lambda and type(parameters[-1]) is Function and as_function(resolver, taking[-1]) is None:
            taking[-1] = parameters[-1]
    return taking


def _score_as_array(scorer: Scorer, argument: Value, element: Value) -> int:
    if type(argument) is Instance and is_library_array(argument):
        return scorer.score(argument, Instance(argument.symbol, (element,)))
    return -1
