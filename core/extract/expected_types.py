"""The type that the place of a value asks for. A lambda's parameters get their types from it."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import msgspec
from tree_sitter import Node

from tokendiet.core.extract.captures import QueryMatch, arguments_of, one
from tokendiet.core.extract.nodes import NodeId
from tokendiet.core.extract.scopes import Scope
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import ExpressionId

if TYPE_CHECKING:
    from tokendiet.core.extract.lowering import Lowering

MAX_WRAPPERS = 6  # nodes between a value and the place that asks for a type, such as an argument list


class ArgumentPlace(msgspec.Struct):
    call: QueryMatch
    position: int


class ExpectedTypes:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering = lowering
        self._draft = lowering.draft
        self._bodiless_calls: dict[NodeId, ExpressionId] = {}

    def of_parameter(self, function: Scope, position: int) -> ExpressionId:
        """`cart` in `carts.map(cart => ...)`."""
        if expected := self.at(function.node):
            return self._draft.add(e.Parameter(expected, position))
        return e.UNKNOWN

    def at(self, value: Node) -> ExpressionId:
        lowering = self._lowering
        # Loader load = path -> ...
        if declared := self._draft.declared_type_of.get(value.id):
            return lowering.lower(declared, "type")
        if not lowering.keeps_arguments:
            return e.UNKNOWN
        function = self._draft.scopes.function_around(value)
        node = value
        for _ in range(MAX_WRAPPERS):
            # return path -> ...
            if function and function.result_type and node.id in function.returns:
                return lowering.lower(function.result_type, "type")
            if (asked := self._asked_of(node)) is not None:
                return asked
            parent = node.parent
            # Cart { items: Default::default() }
            if parent and self._initialises(parent, node):
                return lowering.lower(parent)
            if parent is None or not self._is_wrapper(parent, value):
                break
            node = parent
        return e.UNKNOWN

    def _asked_of(self, node: Node) -> ExpressionId | None:
        # page.OnLoad = path => ...
        if match := self._other_places.get(node.id):
            return self._asked_by(match)
        # carts.map(cart -> ...)
        if place := self._argument_places.get(node.id):
            return self._draft.add(e.Expected(self._without_bodies(place.call), place.position))
        return None

    def _asked_by(self, match: QueryMatch) -> ExpressionId:
        lowering = self._lowering
        captures = match.captures
        settings = match.pattern.settings
        if "type" in captures:
            asked = lowering.lower(captures["type"][0], "type")
        elif "value" in captures:
            asked = self._draft.add(e.FirstKnown(lowering.lower(captures["value"][0]), e.UNKNOWN))  # not the variable
        else:
            asked = self.at(captures["of"][0])
        # Cart[] carts = [new()]
        if step := settings.get("via"):
            return self._draft.add(e.Step(asked, step))
        # new Rules { cart => ... }, which calls `Add`
        if method := settings.get("callee"):
            adding = e.Call(self._draft.add(e.Member(asked, method, "callee")), (self._without_body(match.node),))
            return self._draft.add(e.Expected(self._draft.add(adding), 0))
        return asked

    @cached_property
    def _other_places(self) -> dict[NodeId, QueryMatch]:
        return {match.node.id: match for match in reversed(self._draft.matches["expects"])}

    def _initialises(self, field: Node, value: Node) -> bool:
        form = self._lowering.value_forms.get(field.id)
        return form is not None and form.pattern.role == "member" and one(form.captures, "value") == value

    def _is_wrapper(self, node: Node, value: Node) -> bool:
        """Whether the node stands for the value, as `each: value` and `(value)` do."""
        if node.end_byte == value.end_byte:
            return True
        form = self._lowering.value_forms.get(node.id)
        return form is not None and form.pattern.role in ("same", "either")

    @cached_property
    def _argument_places(self) -> dict[NodeId, ArgumentPlace]:
        """In reverse, so that the first match of a call wins."""
        return {
            argument.id: ArgumentPlace(call, position)
            for role in ("call", "new")
            for call in reversed(self._draft.matches[role])
            for position, argument in enumerate(arguments_of(call.captures))
        }

    def _without_bodies(self, call: QueryMatch) -> ExpressionId:
        """Kept, since each lambda among a call's arguments asks for it."""
        key = call.node.id
        if key not in self._bodiless_calls:
            arguments = tuple(map(self._without_body, arguments_of(call.captures)))
            self._bodiless_calls[key] = self._lowering.invocation(call, arguments)
        return self._bodiless_calls[key]

    def _without_body(self, argument: Node) -> ExpressionId:
        """An argument, less all that depends on the type of its parameter and so cannot help to find it."""
        form = self._lowering.value_forms.get(argument.id)
        # each: { cart in ... }
        if form and form.pattern.role == "labelled":
            return self._lowering.labelled(form.captures, self._without_body(form.captures["value"][0]))
        # cart => cart.total()
        if function := self._lambda_at_end(argument):
            parameters = (e.UNKNOWN,) * len(function.parameter_types)
            return self._draft.add(e.Function(parameters, e.UNKNOWN, is_lambda=True))
        name = self._inferred_member(form)
        if name is None:
            return self._lowering.lower(argument)
        # .red
        if name:
            return self._draft.add(e.ImplicitMember(name))
        # new()
        return e.UNKNOWN

    def _lambda_at_end(self, argument: Node) -> Scope | None:
        """The outermost one that is inside the argument."""
        outermost = None
        for scope in self._draft.scopes.at(argument.end_byte - 1).outwards():
            if scope.start < argument.start_byte:
                break
            if scope.is_function:
                outermost = scope
        return outermost

    def _inferred_member(self, form: QueryMatch | None) -> str | None:
        """`red` in `.red.darker()`. Empty if the chain starts at an inferred type with no member, None if at none."""
        name = ""
        while form and form.pattern.role in ("same", "call", "member", "new"):
            if form.pattern.role == "member":
                name = self._draft.text(form.captures["name"][0])
            form = self._earlier_in_chain(form)
        if form and form.pattern.role == "inferred":
            return name
        return None

    def _earlier_in_chain(self, form: QueryMatch) -> QueryMatch | None:
        for part in ("object", "callee", "value", "type"):
            if inner := one(form.captures, part):
                return self._lowering.value_forms.get(inner.id)
        return None
