"""Which pieces of a file make up a definition. Where the pack does not say that it ends, more is taken."""

import re
from bisect import bisect_left, bisect_right
from typing import Literal

from tree_sitter import Node

from tokendiet.core import facts as f
from tokendiet.core.notes.syntax_tree import Declaration, OwnedName, SyntaxTree

Piece = Node | slice  # a slice is text between nodes, which the parser was not shown


def pieces_of(source: SyntaxTree, definition: f.Definition) -> list[Piece]:
    if definition.parent < 0:
        return [slice(0, source.root.start_byte), source.root, slice(source.root.end_byte, len(source.data))]
    declarations = declarations_of(source, definition)
    if not declarations or not source.language.syntax.fingerprint:
        return _on_lines(source, _first_line(source, definition), definition.end)
    declarations += source.bindings.get(OwnedName(definition.parent, definition.name.encode()), ())
    nodes = [node for each in declarations for node in (each.node, *each.captures.get("extent", ()))]
    whole = _outermost([_whole_member(source, node) for node in nodes])
    return [piece for node in whole for piece in (*_before(source, node), node, *_after(source, node))]


def declarations_of(source: SyntaxTree, definition: f.Definition) -> list[Declaration]:
    on_line = source.declarations.get(definition.line, [])
    word = re.compile(rb"(?<!\w)%b(?!\w)" % re.escape(definition.name.encode()))
    named = [each for each in on_line if each.name and word.search(source.text(each.name))]
    if named:
        return named
    # A pack may make a name up, as for a destructor.
    return [each for each in on_line if _start_line(each.node) >= definition.start]


def statement_of(source: SyntaxTree, definition: f.Definition) -> Node | None:
    """What a fingerprint is taken of. Names that are declared together, as in `int a, b;`, have the same."""
    on_line = source.declarations.get(definition.line)
    if not on_line or not source.language.syntax.fingerprint:
        return None
    return _whole_member(source, on_line[0].node)


def _whole_member(source: SyntaxTree, node: Node) -> Node:
    """With all that wraps it, such as decorators, `export` or a template's head."""
    while (parent := node.parent) and _is_wrapper(source, parent):
        node = parent
    return node


def _is_wrapper(source: SyntaxTree, node: Node) -> bool:
    is_root = node.parent is None
    return not (is_root or node.is_error or source.is_marked(node, "members"))


def _outermost(nodes: list[Node]) -> list[Node]:
    kept: list[Node] = []
    for node in sorted(nodes, key=lambda node: (node.start_byte, -node.end_byte)):
        if not kept or node.end_byte > kept[-1].end_byte:
            kept.append(node)
    return kept


def _before(source: SyntaxTree, node: Node) -> list[Piece]:
    """Attributes that the grammar puts beside a definition, and whatever it could not read there."""
    pieces: list[Piece] = []
    while True:
        previous = _neighbour(node, "prev_sibling")
        gap_start = previous.end_byte if previous else 0
        pieces.append(slice(gap_start, node.start_byte))
        if previous is None or not _is_attached(source, previous, "leading"):
            return pieces[::-1]
        pieces.append(previous)
        node = previous


def _after(source: SyntaxTree, node: Node) -> list[Piece]:
    """What trails a definition, and the rest of its last line if the pack hid that from the parser."""
    pieces: list[Piece] = []
    following = _neighbour(node, "next_sibling")
    while following and _is_attached(source, following, "trailing"):
        pieces.append(following)
        node = following
        following = _neighbour(node, "next_sibling")
    if _ends_with_line_break(node):
        return pieces
    gap_end = following.start_byte if following else len(source.data)
    gap_on_line = source.data[node.end_byte : gap_end].partition(b"\n")[0]
    rest_of_line = slice(node.end_byte, node.end_byte + len(gap_on_line))
    if source.prepared[rest_of_line].isspace():
        pieces.append(rest_of_line)
    return pieces


def _is_attached(source: SyntaxTree, node: Node, mark: str) -> bool:
    return node.is_error or source.is_marked(node, mark) or (node.is_named and source.is_ignored(node))


def _neighbour(node: Node, side: Literal["prev_sibling", "next_sibling"]) -> Node | None:
    """The node beside it, or else the one beside what it is in."""
    while getattr(node, side) is None and node.parent:
        node = node.parent
    found: Node | None = getattr(node, side)
    return found


def _first_line(source: SyntaxTree, definition: f.Definition) -> int:
    """The lines directly above may be its attributes, unless they are another definition's."""
    above = bisect_left(source.definition_lines, definition.start)
    limit = source.definition_lines[above - 1] if above else 0
    first = definition.start
    while first - 1 > limit and source.lines[first - 2].strip():
        first -= 1
    return first


def _on_lines(source: SyntaxTree, first: int, last: int) -> list[Piece]:
    """The largest nodes within those lines, and the tokens that reach into them."""
    pieces: list[Piece] = []
    pending = [source.root]
    while pending:
        node = pending.pop()
        is_within = first <= _start_line(node) and _end_line(node) <= last and node != source.root
        if is_within or not node.child_count or source.is_ignored(node):
            pieces.append(node)
        else:
            children = source.children(node)
            after = bisect_right(children, last, key=_start_line)
            pending += reversed(children[bisect_left(children, first, key=_end_line) : after])
    return pieces


def _start_line(node: Node) -> int:
    row, _ = node.start_point
    return row + 1


def _end_line(node: Node) -> int:
    row, _ = node.end_point
    if _ends_with_line_break(node):
        return max(row, _start_line(node))
    return row + 1


def _ends_with_line_break(node: Node) -> bool:
    _, column = node.end_point
    return column == 0
