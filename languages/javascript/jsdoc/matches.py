"""Says what each tag types, as the matches that TypeScript's own syntax would give."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from tokendiet.core.plugins.language import Annotation
from tokendiet.languages.javascript.jsdoc.rewriting import has_block, has_own_scope
from tokendiet.languages.javascript.jsdoc.subjects import Subject, parameters_of, subject_after
from tokendiet.languages.javascript.jsdoc.tags import DEFINING, Comment, Span, Tag
from tokendiet.languages.nodes import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

EXPORTED = {"exported": None}
HIDDEN = {"hidden": None}

_module_binding = re.compile(rb"\n(?:const|let|var|import \* as) ([\w$]+)(?= = require\(| from)")
_imported_type = re.compile(r"""\s*import\(["'][^"']*["']\)[\w$.]*(?:<[\w\s,]*>)?\s*""")


def matches_of(source: bytes, root: Node, comments: list[Comment], rewritten: Node) -> Iterator[Annotation]:
    reader = _Reader(source, rewritten)
    for comment in comments:
        if comment.all(*DEFINING):
            yield from reader.definitions(comment)
        elif subject := subject_after(source, root, comment.span.end):
            yield from reader.types_of(subject, comment)


def _match(role: str, node: Node, **captures: Node | None) -> Annotation:
    return Annotation(role, {role: node} | {name: each for name, each in captures.items() if each})


class _Reader:
    def __init__(self, source: bytes, rewritten: Node) -> None:
        self._source = source
        self._rewritten = rewritten

    @cached_property
    def _module_names(self) -> set[bytes]:
        """A type of such a name would hide the module."""
        return set(_module_binding.findall(b"\n" + self._source))

    def definitions(self, comment: Comment) -> Iterator[Annotation]:
        """`@typedef` and `@callback`."""
        for tag in comment.all(*DEFINING):
            name = self._name(tag)
            whole = self._whole(tag)
            if name is None or whole is None or tag.names[0].of(self._source) in self._module_names:
                continue
            if tag.kind == "callback":
                yield from self._callback(tag, whole, name)
            elif has_block(tag):
                yield _match("definition.interface", whole, name=name)._replace(settings=EXPORTED)
                yield from self._fields(tag)
            else:
                yield self._alias(tag, whole, name)
            yield from self._type_parameters(comment, whole)

    def types_of(self, subject: Subject, comment: Comment) -> Iterator[Annotation]:
        for tag in comment.all("type"):
            if declared := self._type(tag):
                yield from _declaration(subject, declared)
        if subject.function:
            yield from self._signature(subject.function, comment)
        if subject.class_node:
            yield from self._supertypes(subject.class_node, subject.name, comment)
        if generic := subject.function or subject.class_node:
            yield from self._type_parameters(comment, generic)

    def _alias(self, tag: Tag, whole: Node, name: Node) -> Annotation:
        aliased = self._type(tag)
        if aliased and aliased.type == "object_type":
            found = _match("definition.interface", whole, name=name, value=aliased)
            return found._replace(settings=EXPORTED, overrides=True)
        found = _match("definition.type", whole, name=name, type=aliased)
        # @typedef {import("./cart")} Cart, which is how a file imports a type
        if _imported_type.fullmatch(text_of(aliased)):
            return found._replace(settings=EXPORTED | HIDDEN)
        return found._replace(settings=EXPORTED)

    def _callback(self, tag: Tag, whole: Node, name: Node) -> Iterator[Annotation]:
        """It is a type for a function, whose parameters and result are in a block after its name."""
        signature = whole.named_children[-1]
        yield _match("definition.type", whole, name=name, type=signature)._replace(settings=EXPORTED)
        yield _match("lambda", signature)
        for member in tag.members:
            if member.kind == "returns":
                yield _match("lambda", signature, type=self._type(member))
            elif parameter := self._name(member):
                yield _match("parameter", parameter, name=parameter, type=self._type(member))

    def _fields(self, tag: Tag) -> Iterator[Annotation]:
        for member in tag.members:
            name = self._name(member)
            whole = self._whole(member)
            if name and whole:
                yield _match("definition.field", whole, name=name, type=self._type(member))

    def _signature(self, function: Node, comment: Comment) -> Iterator[Annotation]:
        yield from self._parameters(function, comment.all("param"))
        for tag in comment.all("returns"):
            if result := self._type(tag):
                yield _match("lambda", function, type=result)
        listed = function.child_by_field_name("parameters")
        for tag in comment.all("this"):
            if listed and (receiver := self._type(tag)):
                yield _match("parameter", listed, type=receiver)._replace(settings={"receiver": None})

    def _parameters(self, function: Node, tags: list[Tag]) -> Iterator[Annotation]:
        """A destructured parameter has no name, so its tag is the one in its place."""
        by_name = {tag.names[0].of(self._source): tag for tag in tags if tag.names}
        for position, parameter in enumerate(parameters_of(function)):
            tag = by_name.get(parameter.name.text or b"")
            if parameter.name.type != "identifier" and position < len(tags):
                tag = tags[position]
            if tag is None:
                continue
            declared = self._type(tag)
            # @param {Object} options, then @param {Cart} options.cart
            if has_block(tag) and (declared := self._whole(tag)):
                yield _match("definition.object", declared)
                yield from self._fields(tag)
            if declared is None:
                continue
            if not parameter.is_rest:
                yield _match("parameter", parameter.name, name=parameter.name, type=declared)
            elif element := self._element(tag, declared):
                found = _match("parameter", parameter.name, name=parameter.name, type=element)
                yield found._replace(settings={"variadic": "Array"}, overrides=True)

    def _element(self, tag: Tag, declared: Node) -> Node | None:
        """Of `...Cart` or `Cart[]`."""
        if tag.type and tag.type.of(self._source).lstrip().startswith(b"..."):
            return declared
        if declared.type == "array_type":
            return declared.named_children[0]
        return None

    def _supertypes(self, class_node: Node, name: Node | None, comment: Comment) -> Iterator[Annotation]:
        for tag in comment.all("implements"):
            if name and (implemented := self._type(tag)):
                yield _match("definition.class", class_node, name=name, supertype=implemented)
        # The code names the base, and the tag adds its type arguments.
        for tag in comment.all("extends"):
            generic = self._type(tag)
            base = _base_of(class_node)
            if generic and base:
                yield _match("supertype", base, arguments=generic.child_by_field_name("type_arguments"))

    def _type_parameters(self, comment: Comment, generic: Node) -> Iterator[Annotation]:
        for tag in comment.all("template"):
            bound = self._type(tag)
            for name in filter(None, map(self._identifier, tag.names)):
                region = name if has_own_scope(comment) else None
                yield _match("definition.type-parameter", name, name=name, supertype=bound, of=generic, region=region)
                bound = None  # it is the first name's alone

    def _type(self, tag: Tag) -> Node | None:
        """None if it says nothing, so that the type is inferred as if there were no tag."""
        carrier = self._enclosing(tag, "as_expression")
        if carrier is None or carrier.has_error or tag.type is None or carrier.end_byte > tag.type.end:
            return None
        declared = carrier.named_children[-1]
        if declared.type == "existential_type" or declared.text in (b"any", b"unknown"):
            return None
        return declared

    def _name(self, tag: Tag) -> Node | None:
        return next(map(self._identifier, tag.names), None)

    def _identifier(self, name: Span) -> Node | None:
        node = self._rewritten.descendant_for_byte_range(*name)
        if node and node.type == "identifier":
            return node
        return None

    def _whole(self, tag: Tag) -> Node | None:
        """From the tag's word to its name, or to the end of its parts."""
        if has_block(tag):
            return self._enclosing(tag, "statement_block")
        return self._enclosing(tag, "sequence_expression")

    def _enclosing(self, tag: Tag, node_type: str) -> Node | None:
        """The node of that type that starts at the tag's word."""
        start = tag.start + 1
        node = self._rewritten.descendant_for_byte_range(start, start + 1)
        while node and node.start_byte == start:
            if node.type == node_type:
                return node
            node = node.parent
        return None


def _declaration(subject: Subject, declared: Node) -> Iterator[Annotation]:
    """What `@type` says."""
    if subject.node.type == "parenthesized_expression":
        yield _match("cast", subject.node, type=declared)._replace(overrides=True)
    elif subject.name is None:
        return
    elif subject.node.type == "required_parameter":
        yield _match("parameter", subject.node, name=subject.name, type=declared)
    elif subject.function:
        yield _match("definition.function", subject.node, name=subject.name, expected=declared)
        yield _match("lambda", subject.function)
    else:
        yield _match("definition.variable", subject.node, name=subject.name, type=declared)


def _base_of(class_node: Node) -> Node | None:
    for heritage in class_node.named_children:
        if heritage.type == "class_heritage" and heritage.named_children:
            return heritage.named_children[0].child_by_field_name("value")
    return None
