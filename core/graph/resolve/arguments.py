"""Matches a call's arguments to a function's parameters, by their number and labels. Types play no part."""

from __future__ import annotations

from collections.abc import Sequence

from tokendiet.core import facts as f
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import Arguments, Expressions
from tokendiet.core.graph.symbols import Symbol, Unit


def match_arguments(unit: Unit, function: Symbol, arguments: Expressions) -> list[int] | None:
    """The position of the parameter that takes each argument. None if the function cannot be called so."""
    definition = function.definition
    count = len(definition.parameters)
    is_variadic = bool(definition.flags & f.VARIADIC)
    if len(arguments) < definition.required or (len(arguments) > count and not is_variadic):
        return None
    if not count:
        return []
    if len(definition.labels) == count:
        if function.unit.semantics.named_arguments:
            return _match_names(unit, definition.labels, arguments)
        return _match_labels(unit, definition.labels, arguments, is_variadic)
    return [min(position, count - 1) for position in range(len(arguments))]


def match_or_take_in_order(unit: Unit, function: Symbol, arguments: Expressions) -> Sequence[int]:
    """For a function that is called though the arguments do not match, as when only its prototype has defaults."""
    return match_arguments(unit, function, arguments) or range(len(function.definition.parameters))


def violates_labels(unit: Unit, function: Symbol, arguments: Arguments) -> bool:
    """Labels are part of a function's name: Swift's `send(to: user)` never means `send(from:)`."""
    if not arguments or not function.definition.labels or function.unit.semantics.named_arguments:
        return False
    return match_arguments(unit, function, arguments) is None


def _match_names(unit: Unit, labels: tuple[f.Label, ...], arguments: Expressions) -> list[int] | None:
    """Where an argument may name its parameter, or else takes the next one."""
    matched: list[int] = []
    following = 0
    for argument in arguments:
        position = _named_or_next(labels, following, unit.facts.expressions[argument])
        if position is None or (position in matched and not labels[position].is_variadic):
            return None
        matched.append(position)
        following = position if labels[position].is_variadic else position + 1
    return _if_complete(labels, matched)


def _named_or_next(labels: tuple[f.Label, ...], following: int, argument: e.Expression) -> int | None:
    written = argument.label if type(argument) is e.Labelled else ""
    # C#: Add(cart), or Add(ref cart)
    if following < len(labels) and labels[following].mode == written:
        return following
    # Kotlin: retry { ... }, which goes to the last parameter
    if written == "_":
        return len(labels) - 1
    return next((position for position, label in enumerate(labels) if label.name == written), None)


def _if_complete(labels: tuple[f.Label, ...], matched: list[int]) -> list[int] | None:
    if any(label.required and position not in matched for position, label in enumerate(labels)):
        return None
    return matched


def _match_labels(
    unit: Unit, labels: tuple[f.Label, ...], arguments: Expressions, is_variadic: bool
) -> list[int] | None:
    matched: list[int] = []
    for argument in arguments:
        position = _next_parameter(labels, matched, unit.facts.expressions[argument], is_variadic)
        if position is None:
            return None
        matched.append(position)
    return _if_complete(labels, matched)


def _next_parameter(
    labels: tuple[f.Label, ...], matched: list[int], argument: e.Expression, is_variadic: bool
) -> int | None:
    reachable = _reachable_parameters(labels, matched)
    # Swift: send(to: user) { ... }, whose closure has no label
    if type(argument) is not e.Labelled:
        return max(reachable, default=None)
    for position in reachable:
        if labels[position].name == argument.label:
            return position
    # Swift: add(items: first, second)
    if is_variadic and argument.label == "_" and matched:
        return matched[-1]
    return None


def _reachable_parameters(labels: tuple[f.Label, ...], matched: list[int]) -> range:
    """Those after the last match, up to the first required one. Only parameters with defaults can be passed over."""
    start = matched[-1] + 1 if matched else 0
    for position in range(start, len(labels)):
        if labels[position].required:
            return range(start, position + 1)
    return range(start, len(labels))
