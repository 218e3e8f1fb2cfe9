"""What a name means at a place in a file, as far as the file's own scopes tell."""

from __future__ import annotations

from bisect import bisect_right
from typing import TYPE_CHECKING

from tokendiet.core.extract.nodes import Offset
from tokendiet.core.extract.projections import ByCast, ByKey, ByPosition, ByVariant, Projection
from tokendiet.core.extract.scopes import FILE, Binding, Scope, binding_start
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import ExpressionId

if TYPE_CHECKING:
    from tokendiet.core.extract.lowering import Lowering

MAX_REACHING = 4  # assignments that may each have been the last
MAX_SINCE_DECLARED = 16  # assignments through which a variable keeps its declared type


class Locals:
    def __init__(self, lowering: Lowering) -> None:
        semantics = lowering.draft.language.semantics
        self._lowering = lowering
        self._draft = lowering.draft
        self._body_sees_members = semantics.members_in_scope == "body"
        self._sees_members = semantics.members_in_scope == "always"
        # What a variable never stands for, and so does not hide.
        self._not_variables: set[e.Want] = {"type"}
        if semantics.separate_calls:
            self._not_variables.add("callee")

    def resolve(self, name: str, offset: Offset, want: e.Want) -> ExpressionId:
        scope = self._draft.scopes.at(offset)
        binding = self.find(name, offset, scope, want)
        if binding is None:
            return self.free_name(name, scope, want)
        if binding.previous is None:
            return self.value_of(binding)
        # if empty: cart = load()
        reaching = [self.value_of(binding)]
        while binding.previous and len(reaching) < MAX_REACHING and not _has_run(binding, offset):
            binding = binding.previous
            reaching.append(self.value_of(binding))
        return self._draft.either(reaching)

    def find(self, name: str, offset: Offset, start: Scope, want: e.Want) -> Binding | None:
        """The local binding that the name has there."""
        deferred = False  # inside a function, which may run after later bindings are made
        scope: Scope | None = start
        while scope:
            if name in scope.locals:
                bindings = scope.locals[name]
                if want in self._not_variables:
                    bindings = [binding for binding in bindings if not binding.is_variable]
                elif bindings[-1].since <= offset < bindings[-1].until:  # nearly always, and worth no search
                    return bindings[-1]
                if found := _in_force(bindings, offset, deferred=deferred):
                    return found
            if scope.is_function:
                deferred = True
            elif self._sees_members and scope.definition and self._draft.has_member(scope.definition, name):
                return None
            scope = scope.parent
        return None

    def free_name(self, name: str, scope: Scope, want: e.Want) -> ExpressionId:
        """A name that no local binds. Its lookup starts at the nearest container whose members can be named bare."""
        draft = self._draft
        container = scope.container
        if container != FILE and not self._sees_members:
            in_class_body = self._body_sees_members and scope.owner == container
            if not (in_class_body and draft.has_member(container, name)):
                container = draft.namespace_around(container)
        return draft.add(e.Name(name, container, want))

    def value_of(self, binding: Binding) -> ExpressionId:
        if binding.expression is not None:
            return binding.expression
        lowering = self._lowering
        binding.expression = e.UNKNOWN  # for a variable that is defined by itself
        # cart: Cart
        if binding.type:
            value = lowering.lower(binding.type, "type")
        # def total(cart=EMPTY): a caller may pass anything else
        elif binding.default:
            value = self._draft.either([lowering.lower(binding.default), e.UNKNOWN])
        # cart => ...
        elif binding.of_lambda:
            value = lowering.expected_types.of_parameter(binding.of_lambda.function, binding.of_lambda.position)
        # cart = load()
        else:
            value = lowering.lower(binding.value)
        for projection in binding.projections:
            value = self._project(value, projection)
        binding.expression = value
        # cart: Cart; cart = load()
        if binding.previous and not binding.type and (declaration := _typed_declaration(binding.previous)):
            binding.expression = self._draft.add(e.FirstKnown(value, self.value_of(declaration)))
        return binding.expression

    def _project(self, whole: ExpressionId, projection: Projection) -> ExpressionId:
        lowering = self._lowering
        if isinstance(projection, ByCast):
            return lowering.lower(projection.type, "type")
        if isinstance(projection, ByVariant):
            variant = lowering.class_of(lowering.lower(projection.variant, "type"))
            return lowering.add(e.Payload(variant, whole, projection.position))
        if whole == e.UNKNOWN:
            return e.UNKNOWN
        if isinstance(projection, ByPosition):
            return lowering.add(e.Item(whole, projection.position))
        if isinstance(projection, ByKey):
            return lowering.add(e.Member(whole, projection.key, "value"))
        return lowering.add(e.Step(whole, projection.step))


def _in_force(bindings: list[Binding], offset: Offset, *, deferred: bool) -> Binding | None:
    """Of one name's bindings in one scope, the latest that has started and not ended."""
    if not bindings:
        return None
    started = bisect_right(bindings, offset, key=binding_start)
    for index in reversed(range(started)):
        if offset < bindings[index].until:
            return bindings[index]
    # A local function or type may be named before it is declared, and so may anything from inside a function.
    first = bindings[0]
    if (deferred or not first.is_variable) and offset < first.until:
        return first
    return None


def _typed_declaration(latest: Binding) -> Binding | None:
    """This binding or an earlier one that gave the variable its type."""
    binding: Binding | None = latest
    for _ in range(MAX_SINCE_DECLARED):
        if binding is None or binding.type:
            return binding
        binding = binding.previous
    return None


def _has_run(binding: Binding, offset: Offset) -> bool:
    """Whether the place is in the same block as the assignment, so that no earlier value can reach it."""
    if binding.assignment is None:
        return True
    block = binding.assignment.parent
    if block and block.type.endswith("statement"):
        block = block.parent
    return block is None or offset < block.end_byte
