"""Turns syntax nodes into expressions that stand alone: each local name is replaced by what it was bound to.

A node's *form* is the match that says what shape it has, such as a call or a generic type. The form's role picks the
rule that lowers it, from `value_rules` or `type_rules`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice, repeat
from typing import TypeAlias

from tree_sitter import Node

from tokendiet.core.extract.captures import Captures, MatchesByRole, QueryMatch, one
from tokendiet.core.extract.draft import Draft
from tokendiet.core.extract.expected_types import ExpectedTypes
from tokendiet.core.extract.locals import Locals
from tokendiet.core.extract.nodes import NodeId, items
from tokendiet.core.extract.scopes import FILE, Scope
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import ExpressionId

MAX_OPTIONS = 6
MAX_NESTING = 150  # each level takes several of Python's stack frames

LoweringRules: TypeAlias = dict[str, Callable[["Lowering", QueryMatch, e.Want], ExpressionId]]  # by role


class Lowering:
    def __init__(self, draft: Draft, value_rules: LoweringRules, type_rules: LoweringRules) -> None:
        semantics = draft.language.semantics
        self.draft = draft
        self.add = draft.add
        self.keeps_arguments = semantics.overloads or semantics.typed_arguments
        self.value_forms = _forms(draft.matches, value_rules)
        self.type_forms = _forms(draft.matches, type_rules)
        self.ignored: set[NodeId] = {match.node.id for match in draft.matches["ignored"]}
        self._reparsed = {match.node.byte_range: match.node for match in draft.matches["reparsed"]}
        self.locals = Locals(self)
        self.expected_types = ExpectedTypes(self)
        self._has_scoped_extensions = semantics.scoped_extensions
        self._rules = value_rules | type_rules
        self._identifiers = draft.language.syntax.identifiers
        self._lowered: dict[e.Want, dict[NodeId, ExpressionId]] = {"value": {}, "type": {}, "callee": {}}
        self._nesting = 0

    def close(self) -> None:
        """These refer back to it, and freeing a file's nodes is slow for the cycle collector."""
        del self.locals, self.expected_types

    def lower(self, node: Node | None, want: e.Want = "value") -> ExpressionId:
        """Where a type is wanted, the expression gives an instance of the type that the node names."""
        if node is None:
            return e.UNKNOWN
        lowered = self._lowered[want]
        key = node.id
        if key in lowered:
            return lowered[key]
        if self._nesting > MAX_NESTING:
            return e.UNKNOWN
        lowered[key] = e.UNKNOWN  # for a name that is defined by itself
        self._nesting += 1
        form = self.value_forms.get(key)
        if want == "type":
            form = self.type_forms.get(key, form)
        if form:
            expression = self._rules[form.pattern.role](self, form, want)
        elif node.type in self._identifiers:
            expression = self.locals.resolve(self.draft.text(node), node.start_byte, want)
            if want == "type":
                expression = self.instance_of(expression)
        elif key in self.draft.scope_of:
            expression = self._lower_scope(self.draft.scope_of[key], want)
        else:
            expression = self._lower_token(node, want)
        lowered[key] = expression
        self._nesting -= 1
        return expression

    def lower_all(self, nodes: Iterable[Node | None], want: e.Want = "value") -> e.Expressions:
        return tuple(map(self.lower, nodes, repeat(want)))

    def reparsed(self, tokens: Node) -> Node | None:
        """The code that a macro's tokens were parsed as."""
        return self._reparsed.get(tokens.byte_range)

    def result_of(self, function: Scope) -> ExpressionId:
        if function.result_type:
            return self.lower(function.result_type, "type")
        return self.draft.either(list(map(self.lower, islice(function.returns.values(), MAX_OPTIONS))))

    def invocation(self, match: QueryMatch, arguments: e.Arguments) -> ExpressionId:
        """A call or a `new`, with these for its arguments."""
        captures = match.captures
        # new Cart()
        if match.pattern.role == "new":
            return self.add(e.New(self._created(captures), arguments))
        # load<Cart>()
        type_arguments: e.Expressions = ()
        if listed := one(captures, "type-arguments"):
            written = items(listed) or [listed]
            type_arguments = self.lower_all([each for each in written if each.id not in self.ignored], "type")
        return self.add(e.Call(self.callee(captures), arguments, type_arguments))

    def callee(self, captures: Captures) -> ExpressionId:
        # load()
        if "callee" in captures:
            return self.lower(captures["callee"][0], "callee")
        # cart.total(), where the grammar has no node for `cart.total`
        name = captures["name"][0]
        if receiver := one(captures, "object"):
            return self.member(self.lower(receiver), self.draft.text(name), "callee", name)
        return self.locals.resolve(self.draft.text(name), name.start_byte, "callee")

    def member(self, receiver: ExpressionId, name: str, want: e.Want, at: Node) -> ExpressionId:
        if self._has_scoped_extensions and want != "type":
            return self.add(e.Member(receiver, name, want, self.draft.scopes.at(at.start_byte).container))
        return self.add(e.Member(receiver, name, want))

    def labelled(self, captures: Captures, value: ExpressionId) -> ExpressionId:
        if label := one(captures, "label"):
            return self.add(e.Labelled(value, self.draft.text(label)))
        return self.add(e.Labelled(value, "_"))

    def built_in(self, name: str, type_arguments: e.Expressions = ()) -> ExpressionId:
        """An instance of a type that the pack names. The empty name is the type of null."""
        if not name:
            return self.add(e.Null())
        return self.add(e.InstanceOf(self.add(e.Name(name, FILE, "type")), type_arguments))

    def instance_of(self, named: ExpressionId) -> ExpressionId:
        if named == e.UNKNOWN:
            return e.UNKNOWN
        return self.add(e.InstanceOf(named, ()))

    def class_of(self, instance: ExpressionId) -> ExpressionId:
        """The name inside a lowered type."""
        found = self.draft.expressions[instance]
        if type(found) is e.InstanceOf:
            return found.type
        return instance

    def with_type_arguments(self, instance: ExpressionId, arguments: list[Node]) -> ExpressionId:
        if not arguments:
            return instance
        return self.add(e.InstanceOf(self.class_of(instance), self.lower_all(arguments, "type")))

    def name_of(self, node: Node | None) -> Node | None:
        """The token that names a callee or a type: `c` in `a.b.c<T>`."""
        while node is not None:
            type_form = self.type_forms.get(node.id)
            form = self.value_forms.get(node.id, type_form)
            if form is None:
                return node if node.type in self._identifiers else None
            if form.pattern.role == "member":
                return form.captures["name"][0]
            if type_form and type_form.pattern.role == "type.generic":
                node = one(type_form.captures, "type")
            elif form.pattern.role in ("same", "type.same"):
                node = one(form.captures, "value")
            else:
                break
        return None

    def _created(self, captures: Captures) -> ExpressionId:
        named = captures["type"][0]
        if "new" in self.draft.language.semantics.protocols:  # any value may be a constructor
            instance = self.instance_of(self.lower(named))
        else:
            instance = self.lower(named, "type")
        if listed := one(captures, "type-arguments"):
            return self.with_type_arguments(instance, items(listed))
        return instance

    def _lower_scope(self, scope: Scope, want: e.Want) -> ExpressionId:
        # cart => cart.total()
        if scope.definition is None:
            parameters = self.lower_all(scope.parameter_types, "type")
            return self.add(e.Function(parameters, self._result_of_lambda(scope), is_lambda=True))
        defined = self.add(e.Defined(scope.definition))
        # {total: 0}
        if want == "type" or self.draft.definitions[scope.definition].kind == "object":
            return self.instance_of(defined)
        # class {}
        return defined

    def _result_of_lambda(self, scope: Scope) -> ExpressionId:
        result = self.result_of(scope)
        # () => { cart.Clear(); }
        if not scope.returns and (void := self.draft.language.semantics.void_type):
            result = self.built_in(void)
        # async () => cart
        if scope.result_wrapper:
            return self.built_in(scope.result_wrapper, (result,))
        return result

    def _lower_token(self, node: Node, want: e.Want) -> ExpressionId:
        # vec![cart]
        if self._reparsed and (code := self.reparsed(node)) and code != node:
            return self.lower(code, want)
        # "text"
        literal_type = self.draft.language.syntax.literals.get(node.type)
        if literal_type is None:
            return e.UNKNOWN
        return self.built_in(literal_type)


def _forms(matches: MatchesByRole, roles: Iterable[str]) -> dict[NodeId, QueryMatch]:
    """Where several patterns match one node, the first in the query wins."""
    forms: dict[NodeId, QueryMatch] = {}
    for role in roles:
        for match in matches.get(role, ()):
            key = match.captures[role][0].id
            if key not in forms or match.pattern.order < forms[key].pattern.order:
                forms[key] = match
    return forms
