"""The lexical scopes of one file, and the names that they bind."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter

import msgspec
from tree_sitter import Node

from tokendiet.core.extract.nodes import NodeId, Offset
from tokendiet.core.extract.projections import Projections
from tokendiet.core.facts.expressions import DefinitionId, ExpressionId

END_OF_FILE: Offset = 1 << 31
FILE: DefinitionId = 0  # the first definition is the file itself

binding_start = attrgetter("since")


class LambdaParameter(msgspec.Struct):
    function: Scope
    position: int


class Binding(msgspec.Struct, eq=False):
    """A name's meaning from one place onwards."""

    since: Offset
    expression: ExpressionId | None = None  # worked out from the fields below when first needed
    type: Node | None = None
    value: Node | None = None
    projections: Projections = ()
    default: Node | None = None  # a parameter's, which is one of the values that it may have
    of_lambda: LambdaParameter | None = None
    until: Offset = END_OF_FILE
    is_variable: bool = True  # and not a local function, a type or an import
    assignment: Node | None = None  # the one that made it, which may not have run
    previous: Binding | None = None  # what the name means if the assignment has not run


class Scope:
    """A block, lambda or definition."""

    __slots__ = (
        "container",
        "definition",
        "end",
        "has_own_self",
        "has_receiver",
        "is_function",
        "locals",
        "node",
        "owner",
        "parameter_types",
        "parent",
        "result_type",
        "result_wrapper",
        "returns",
        "self_type",
        "start",
    )

    def __init__(self, node: Node, *, is_function: bool = False) -> None:
        self.node = node
        self.start, self.end = node.byte_range
        self.parent: Scope | None = None
        self.locals: dict[str, list[Binding]] = {}

        self.definition: DefinitionId | None = None  # the one that it is
        self.owner = FILE  # the nearest definition
        self.container = FILE  # the nearest definition that has members

        self.is_function = is_function
        self.has_own_self = False  # `this` inside is not the enclosing class's
        self.has_receiver = False  # `self` and bare names go first to a lambda's receiver, or a static method's class
        self.parameter_types: list[Node | None] = []
        self.result_type: Node | None = None
        self.result_wrapper = ""  # the generic type that a lambda's result comes in: `Task` for an `async` one
        self.self_type: Node | None = None
        self.returns: dict[NodeId, Node] = {}

    @property
    def holds_members(self) -> bool:
        """Whether a name declared directly in it is a definition, not a local."""
        return self.definition is not None and not self.is_function

    def bind(self, name: str, binding: Binding) -> None:
        self.locals.setdefault(name, []).append(binding)

    def has(self, name: str, binding: Binding) -> bool:
        """The name's bindings must be in order by now."""
        bindings = self.locals.get(name, [])
        first = bisect_left(bindings, binding.since, key=binding_start)
        end = bisect_right(bindings, binding.since, key=binding_start)
        return binding in bindings[first:end]

    def outwards(self) -> Iterator[Scope]:
        """This scope, then each one around it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


class ScopeTree:
    """Nests scopes by position and finds the innermost one at an offset."""

    def __init__(self, top: Scope, scopes: list[Scope]) -> None:
        top.start = 0
        top.end = END_OF_FILE
        self.ordered = sorted(scopes, key=lambda scope: (scope.start, -scope.end))  # each before those inside it
        # From each of these offsets up to the next, the scope at the same position is the innermost.
        self._offsets = [0]
        self._scopes = [top]
        open_scope = top
        for scope in self.ordered:
            open_scope = self._close(open_scope, scope.start)
            scope.parent = open_scope
            scope.end = min(scope.end, open_scope.end)
            self._offsets.append(scope.start)
            self._scopes.append(scope)
            open_scope = scope
        self._close(open_scope, END_OF_FILE - 1)

    def at(self, offset: Offset) -> Scope:
        return self._scopes[bisect_right(self._offsets, offset) - 1]

    def function_around(self, node: Node) -> Scope | None:
        """A lambda is not around itself."""
        scope: Scope | None = self.at(node.start_byte)
        while scope and (not scope.is_function or scope.node == node):
            scope = scope.parent
        return scope

    def _close(self, scope: Scope, offset: Offset) -> Scope:
        """Leaves the scopes that end by the offset, and gives the one that is still open."""
        while scope.parent and scope.end <= offset:
            self._offsets.append(scope.end)
            scope = scope.parent
            self._scopes.append(scope)
        return scope
