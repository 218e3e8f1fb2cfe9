"""Finds the code that a comment describes."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

FUNCTIONS = frozenset({
    "function_declaration", "generator_function_declaration", "method_definition", "function_expression",
    "generator_function", "arrow_function",
})  # fmt: skip
CLASSES = frozenset({"class_declaration", "class"})
WRAPPERS = frozenset({
    "export_statement", "lexical_declaration", "variable_declaration", "expression_statement", "return_statement",
})  # fmt: skip
# The field that holds the name, by node type
NAME_FIELDS = {
    "variable_declarator": "name",
    "public_field_definition": "name",
    "function_declaration": "name",
    "method_definition": "name",
    "class_declaration": "name",
    "pair": "key",
    "required_parameter": "pattern",
}

# A linter's instruction may stand between a comment and its code.
_gap = re.compile(rb"(?:\s++|//[^\n]*+|/\*(?!\*)(?s:.*?)\*/)*+")


class Subject(NamedTuple):
    node: Node
    name: Node | None = None  # that it declares
    function: Node | None = None  # that it is or holds
    class_node: Node | None = None


class Parameter(NamedTuple):
    name: Node  # or its pattern
    is_rest: bool = False


def subject_after(source: bytes, root: Node, offset: int) -> Subject | None:
    gap = _gap.match(source, offset)
    start = gap.end() if gap else offset
    node = root.descendant_for_byte_range(start, start + 1)
    if node is None or node.start_byte != start:
        return None
    while node.type != "parenthesized_expression" and (parent := node.parent):
        if parent.start_byte != start or parent == root:
            break
        node = parent
    while node.type in WRAPPERS and node.named_child_count:
        node = node.named_children[0]

    value = node
    while inner := _value_in(value):
        value = inner
    name = _declared_name(node)
    if value.type in FUNCTIONS:
        return Subject(node, name, function=value)
    if value.type in CLASSES:
        return Subject(node, name, class_node=value)
    return Subject(node, name)


def parameters_of(function: Node) -> list[Parameter]:
    if single := function.child_by_field_name("parameter"):
        return [Parameter(single)]
    listed = function.child_by_field_name("parameters")
    if listed is None:
        return []
    patterns = filter(None, (each.child_by_field_name("pattern") for each in listed.named_children))
    return [_parameter(pattern) for pattern in patterns]


def _parameter(pattern: Node) -> Parameter:
    if pattern.type == "rest_pattern" and pattern.named_child_count:
        return Parameter(pattern.named_children[0], is_rest=True)
    return Parameter(pattern)


def _value_in(node: Node) -> Node | None:
    if node.type == "assignment_expression":
        return node.child_by_field_name("right")
    if node.type in ("variable_declarator", "public_field_definition", "pair"):
        return node.child_by_field_name("value")
    return None


def _declared_name(node: Node) -> Node | None:
    if node.type == "assignment_expression":
        return _own_field(node.child_by_field_name("left"))
    if node.type not in NAME_FIELDS:
        return None
    name = node.child_by_field_name(NAME_FIELDS[node.type])
    if name and name.type.endswith(("identifier", "object_pattern", "array_pattern")):
        return name
    return None


def _own_field(target: Node | None) -> Node | None:
    """`cart` in `this.cart`."""
    if target is None:
        return None
    receiver = target.child_by_field_name("object")
    if receiver and receiver.type == "this":
        return target.child_by_field_name("property")
    return None
