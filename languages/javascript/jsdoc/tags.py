"""Finds the tags that have types, and where their parts are."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

SYNONYMS = {"arg": "param", "argument": "param", "return": "returns", "prop": "property", "augments": "extends"}
NAMED = ("param", "property", "typedef", "callback", "template")
DEFINING = ("typedef", "callback")
MAX_TYPE_BYTES = 4000

_opening = re.compile(rb"/\*\*\s")
_tag = re.compile(
    rb"@(?<=[ \t*]@)(param|arg|argument|returns?|type|typedef|callback|prop|property|template|this|extends|augments"
    rb"|implements|import|overload)\b[ \t]*+"
)
_brace = re.compile(rb"[{}]")
_name = re.compile(rb"[ \t]*+(?:\r?\n[ \t]*+\*(?!/)[ \t]*+)?\[?(?:\.\.\.)?((?:[\w$\x80-\xff]++\.)*+)([\w$\x80-\xff]++)")
_further_name = re.compile(rb"[ \t]*,[ \t]*([\w$]++)")
_import = re.compile(rb"""[^'"@;]{1,4000}?from\s*+(?:'[^'\n]*+'|"[^"\n]*+")""")
_plain_object = re.compile(rb"\s*[Oo]bject=?\s*")


class Span(NamedTuple):
    start: int
    end: int

    def of(self, source: bytes) -> bytes:
        return source[self.start : self.end]


@dataclass
class Tag:
    kind: str
    start: int  # of the `@`
    type: Span | None = None  # inside its braces. For `@import`, all that follows the word.
    names: list[Span] = field(default_factory=list)  # only `@template` has several
    owner: bytes = b""  # `options.` in `@param {Cart} options.cart`
    members: list[Tag] = field(default_factory=list)  # the tags after it that describe its parts


class Comment(NamedTuple):
    span: Span
    tags: list[Tag]

    def all(self, *kinds: str) -> list[Tag]:
        return [tag for tag in self.tags if tag.kind in kinds]


def read_comments(source: bytes, root: Node) -> list[Comment]:
    comments = []
    end = 0
    for opening in _opening.finditer(source):
        if opening.start() < end:
            continue
        node = root.descendant_for_byte_range(opening.start(), opening.end())
        if node is None or node.type != "comment" or node.start_byte != opening.start():
            continue
        end = node.end_byte
        span = Span(node.start_byte, end)
        tags = list(_read_tags(source, span))
        if tags and not any(tag.kind == "overload" for tag in tags):
            comments.append(Comment(span, _nested(source, tags)))
    return comments


def _read_tags(source: bytes, comment: Span) -> Iterator[Tag]:
    end = comment.end - len("*/")
    position = comment.start
    while found := _tag.search(source, position, end):
        word = found[1].decode()
        tag = Tag(SYNONYMS.get(word, word), found.start())
        position = found.end()
        if tag.kind == "import":
            if clause := _import.match(source, position, end):
                tag.type = Span(*clause.span())
                position = clause.end()
        elif braces := _braces_at(source, position, end):
            tag.type = Span(braces.start + 1, braces.end - 1)
            position = braces.end
        if tag.kind in NAMED:
            position = _read_names(source, tag, position, end)
        yield tag


def _braces_at(source: bytes, start: int, end: int) -> Span | None:
    if not source.startswith(b"{", start):
        return None
    depth = 0
    for brace in _brace.finditer(source, start, min(end, start + MAX_TYPE_BYTES)):
        depth += 1 if brace[0] == b"{" else -1
        if depth == 0:
            return Span(start, brace.end())
    return None


def _read_names(source: bytes, tag: Tag, start: int, end: int) -> int:
    """Gives the offset after them."""
    name = _name.match(source, start, end)
    if name is None:
        return start
    tag.owner = name[1]
    tag.names.append(Span(*name.span(2)))
    while tag.kind == "template" and (further := _further_name.match(source, tag.names[-1].end, end)):
        tag.names.append(Span(*further.span(1)))
    return tag.names[-1].end


def _nested(source: bytes, tags: list[Tag]) -> list[Tag]:
    outer: list[Tag] = []
    for tag in tags:
        if outer and _is_part_of(source, outer[-1], tag):
            outer[-1].members.append(tag)
        elif not tag.owner:
            outer.append(tag)
    return outer


def _is_part_of(source: bytes, whole: Tag, tag: Tag) -> bool:
    if whole.kind == "callback":
        return tag.kind in ("param", "returns") and not tag.owner
    if not whole.names or (whole.type and not _plain_object.fullmatch(whole.type.of(source))):
        return False
    if whole.kind == "typedef":
        return tag.kind == "property" and not tag.owner
    return whole.kind == tag.kind == "param" and tag.owner == whole.names[0].of(source) + b"."
