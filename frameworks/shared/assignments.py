"""What a name was given in its own file, told from the syntax alone, in any of the grammars."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from tokendiet.frameworks.shared.calls import as_call, parts_of, text_of

MAX_NAME = 80  # bytes

FUNCTIONS = frozenset({
    "function_definition", "function_declaration", "function_expression", "function_item", "arrow_function", "lambda",
    "method_definition", "method_declaration", "constructor_declaration", "method", "do_block", "func_literal",
    "lambda_expression", "anonymous_function", "closure_expression", "lambda_literal",
})  # fmt: skip
CLASSES = frozenset({"class", "class_definition", "class_declaration", "module"})
PARAMETER_LISTS = frozenset({
    "parameters", "formal_parameters", "parameter_list", "method_parameters", "block_parameters", "lambda_parameters",
    "function_value_parameters", "closure_parameters",
})  # fmt: skip
DECLARATIONS = frozenset({
    "variable_declarator", "public_field_definition", "field_definition", "let_declaration", "const_item",
    "static_item", "short_var_declaration", "var_spec", "const_spec", "const_element", "property_element",
    "property_declaration", "assignment",
})  # fmt: skip
REASSIGNMENTS = frozenset({"assignment_expression", "assignment_statement"})  # perhaps of an outer scope's variable
ADDITIONS = frozenset({"augmented_assignment", "augmented_assignment_expression", "operator_assignment"})
LOOPS = frozenset({"for_statement", "for_in_statement", "for_in_clause", "range_clause"})
_MAY_BIND = DECLARATIONS | REASSIGNMENTS | ADDITIONS | PARAMETER_LISTS | FUNCTIONS | LOOPS | {"as_pattern", "call"}

_name = re.compile(r"(?P<own>(?:self|this|cls|static|\$this)(?:\.|->|::)|@)?:?(?P<name>\$?\w+)")


class Assignment(NamedTuple):
    target: Node  # the name, where it is given the value
    value: Node | None  # none for a parameter
    since: int  # the offset from which it holds
    adds: bool = False  # as `+=` does


class _Variable(NamedTuple):
    scope: int  # the id of its node
    name: str


def assignment_to(use: Node) -> Assignment | None:
    """For a variable, a constant, a function or an attribute of `self`: the last before the use, or else the first."""
    named = _name_in(use)
    if named is None:
        return None
    around = list(ancestors_of(use))
    if not around:
        return None
    file = _assignments_in(around[-1])
    is_local = True
    for scope in around:
        found = file.by_variable.get(_Variable(scope.id, named["name"]), [])
        if named["own"] and scope.type in FUNCTIONS:
            found = file.by_variable.get(_Variable(scope.id, named[0]), []) or _only_given(found, scope)
        earlier = bisect_right(found, use.start_byte, key=lambda each: each.since)
        if is_local and earlier:
            return found[earlier - 1]
        if found and not is_local:
            return next((each for each in found if each.value), found[0])
        is_local = is_local and scope.type not in FUNCTIONS
    return None


def held_by(use: Node) -> Node:
    """What a variable holds. Anything else is itself."""
    assignment = assignment_to(use)
    if assignment and assignment.value:
        return assignment.value
    return use


def ancestors_of(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def _only_given(found: list[Assignment], scope: Node) -> list[Assignment]:
    """A block may hold the attributes that the blocks inside it set. A method's variables are not attributes."""
    if scope.type == "do_block":
        return found
    return []


def _name_in(node: Node) -> re.Match[str] | None:
    if node.end_byte - node.start_byte > MAX_NAME:
        return None
    return _name.fullmatch(text_of(node))


class _FileAssignments:
    def __init__(self, root: Node) -> None:
        self.by_variable: dict[_Variable, list[Assignment]] = {}
        scope_kinds = FUNCTIONS | CLASSES
        if root.type == "source_file":  # as in Go, Rust and Kotlin
            scope_kinds |= {"block"}
        pending: list[tuple[Node, tuple[Node, ...]]] = [(child, (root,)) for child in reversed(root.named_children)]
        while pending:
            node, scopes = pending.pop()  # the innermost scope is first
            kind = node.type
            if kind == "function_type":  # its parameters bind nothing
                continue
            if kind in _MAY_BIND:
                for assignment in _assignments_of(node):
                    self._add(assignment, scopes, reassigns=kind in REASSIGNMENTS)
            if kind in scope_kinds:
                scopes = (node, *scopes)
            for child in reversed(node.named_children):
                if child.child_count:
                    pending.append((child, scopes))
        for assignments in self.by_variable.values():
            assignments.sort(key=lambda each: each.since)

    def _add(self, assignment: Assignment, scopes: tuple[Node, ...], *, reassigns: bool) -> None:
        named = _name_in(assignment.target)
        if named is None:
            return
        name = named["name"]
        if scopes[0].type in CLASSES:  # PHP declares `$url`, and reads `$this->url`
            name = name.lstrip("$")
        variables = [_Variable(scope.id, name) for scope in scopes]
        if named["own"]:  # it holds in this method, and in the others
            holders = [_Variable(scopes[0].id, named[0]), *variables[1:2]]
        elif reassigns:
            holders = [each for each in variables if each in self.by_variable][:1] or variables[:1]
        else:
            holders = variables[:1]
        for holder in holders:
            self.by_variable.setdefault(holder, []).append(assignment)


@lru_cache(maxsize=1)
def _assignments_in(root: Node) -> _FileAssignments:
    return _FileAssignments(root)


def _assignments_of(node: Node) -> Iterator[Assignment]:
    kind = node.type
    if kind in DECLARATIONS or kind in REASSIGNMENTS or kind in ADDITIONS:
        yield from _written_assignments(node)
    elif kind in PARAMETER_LISTS:
        for parameter in parts_of(node):
            yield from (Assignment(name, None, node.start_byte) for name in parameter_names(parameter))
    elif kind in FUNCTIONS and (name := node.child_by_field_name("name")):
        yield Assignment(name, node, 0)
    elif kind in LOOPS and (left := node.child_by_field_name("left")):
        yield from (Assignment(name, None, left.end_byte) for name in parts_of(left) or [left])
    elif kind == "as_pattern" and (alias := node.child_by_field_name("alias")):
        yield Assignment(alias, parts_of(node)[0], node.end_byte)
    elif kind == "call" and node.child_by_field_name("block"):
        yield from _memoized(node)


def parameter_names(parameter: Node) -> list[Node]:
    named = parameter.children_by_field_name("name") or parameter.children_by_field_name("pattern")
    return named or parts_of(parameter)[:1] or [parameter]


def _written_assignments(node: Node) -> Iterator[Assignment]:
    parts = [part for part in parts_of(node) if not part.type.endswith(("modifier", "modifiers", "specifier"))]
    if not parts:
        return
    targets = node.children_by_field_name("name") or parts[:1]
    signs = [child.type for child in node.children if not child.is_named and child.type.endswith("=")]
    values = parts[-1:] if signs else []
    if targets[0].type == "expression_list":
        targets = parts_of(targets[0])
    if values and values[0].type == "expression_list":
        values = parts_of(values[0])
    if targets and targets[0].type == "variable_declaration":
        targets = parts_of(targets[0])[:1]
    given = iter(values)
    for target in targets:
        if target.is_named:
            yield Assignment(target, next(given, None), node.end_byte, adds=signs in (["+="], [".="]))


def _memoized(node: Node) -> Iterator[Assignment]:
    """RSpec's `let(:url) { "/orders" }`."""
    call = as_call(node)
    if call and call.name in ("let", "let!") and call.arguments:
        yield Assignment(call.arguments[0], node.child_by_field_name("block"), 0)
