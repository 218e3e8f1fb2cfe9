"""Makes a scope of each definition, lambda and block."""

from typing import TypeAlias

from tree_sitter import Node

from tokendiet.core import facts as f
from tokendiet.core.extract.captures import QueryMatch, one
from tokendiet.core.extract.definition_matches import DefinitionMatch
from tokendiet.core.extract.draft import Draft
from tokendiet.core.extract.scopes import Binding, LambdaParameter, Scope, ScopeTree

ScopedDefinitions: TypeAlias = dict[Scope, DefinitionMatch]


def build_scopes(draft: Draft, definitions: list[DefinitionMatch]) -> ScopedDefinitions:
    """Sets `draft.scopes` and `draft.scope_of`."""
    scoped: ScopedDefinitions = {}
    for found in definitions:
        node = one(found.captures, "value") or found.node
        if node.id not in draft.scope_of:
            scope = draft.scope_of[node.id] = _definition_scope(draft, found, node)
            scoped[scope] = found
    _drop_inline_lambdas(draft)
    for match in draft.matches["lambda"]:
        _add_lambda(draft, match)
    draft.scopes = ScopeTree(draft.top, [*draft.scope_of.values(), *_block_scopes(draft, scoped)])
    _collect_returns(draft)
    return scoped


def _definition_scope(draft: Draft, found: DefinitionMatch, node: Node) -> Scope:
    scope = Scope(node, is_function=found.kind in f.CALLABLE_KINDS)
    scope.result_type = one(found.captures, "type")
    scope.has_own_self = "own-self" in found.settings
    # def self.create
    if found.flags & f.STATIC:
        scope.has_receiver = draft.language.semantics.separate_statics
    # type Box<T> = {item: T}: the type parameters stand before the value
    if not scope.is_function and "value" in found.captures:
        scope.start = found.node.start_byte
    # const load: Loader = (path) => ...
    if "expected" in found.captures:
        draft.declared_type_of[node.id] = found.captures["expected"][0]
    return scope


def _drop_inline_lambdas(draft: Draft) -> None:
    """A framework may run a block as part of what is around it, such as a class's body."""
    if inline := {match.node.id for match in draft.matches["inline"]}:
        draft.matches["lambda"] = [match for match in draft.matches["lambda"] if match.node.id not in inline]


def _add_lambda(draft: Draft, match: QueryMatch) -> None:
    """A lambda that a definition names has its scope already."""
    node = match.node
    settings = match.pattern.settings
    scope = draft.scope_of.get(node.id)
    if scope is None:
        scope = draft.scope_of[node.id] = Scope(node, is_function=True)
    if result_type := one(match.captures, "type"):
        scope.result_type = result_type
    if wrapper := settings.get("type"):
        scope.result_wrapper = wrapper
    scope.has_own_self |= "own-self" in settings
    scope.has_receiver |= "receiver" in settings
    # carts.map { it.total() }
    if implicit := settings.get("parameter"):
        scope.bind(implicit, Binding(scope.start, of_lambda=LambdaParameter(scope, 0)))


def _block_scopes(draft: Draft, scoped: ScopedDefinitions) -> list[Scope]:
    """The body of a definition needs no second scope."""
    taken = set(draft.scope_of)
    taken.update(match.node.id for match in draft.matches["reparsed"])  # what a macro is given is defined around it
    taken.update(body.id for found in scoped.values() for body in found.captures.get("body", ()))
    blocks = []
    for match in draft.matches["scope"]:
        node = match.node
        if node.id not in taken:
            taken.add(node.id)
            blocks.append(Scope(node))
    return blocks


def _collect_returns(draft: Draft) -> None:
    for match in draft.matches["return"]:
        value = match.node
        if function := draft.scopes.function_around(value):
            function.returns[value.id] = value
