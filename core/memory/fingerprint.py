"""A hash of a definition's code that ignores its position, its own name, comments, and what formatters change."""

import hashlib
import re

from tree_sitter import Node, Tree

from tokendiet.core.graph.graph import Graph
from tokendiet.core.graph.snapshot import Symbol, Unit
from tokendiet.core.index.captures import parse

MAX_TREES = 8

_quotes = re.compile(rb"""[a-zA-Z]{0,2}['"]+""")
_line_breaks = re.compile(rb"\s*\n\s*")


def fingerprint(graph: Graph, symbol: Symbol) -> str:
    known: dict[Symbol, str] = graph.cache.setdefault("fingerprints", {})
    if symbol not in known:
        source, tree = _parsed(graph, symbol.unit)
        node = _node_of(symbol, source.split(b"\n"), tree.root_node) if symbol.index else tree.root_node
        own_name = symbol.name.encode() if symbol.index else b""
        known[symbol] = _digest(node, source, own_name).hex()[:16]
    return known[symbol]


def _parsed(graph: Graph, unit: Unit) -> tuple[bytes, Tree]:
    trees: dict[Unit, tuple[bytes, Tree]] = graph.cache.setdefault("trees", {})
    if unit not in trees:
        if len(trees) >= MAX_TREES:
            trees.clear()
        source, prepare = graph.snapshot.text(unit.path).encode(), unit.language.prepare
        trees[unit] = source, parse(unit.language.load_grammar(), prepare(source) if prepare else source)
    return trees[unit]


def _node_of(symbol: Symbol, lines: list[bytes], root: Node) -> Node:
    """The largest node around the name that stays within the definition's lines and holds no neighbour on them."""
    first, last = symbol.definition.start - 1, symbol.definition.end - 1
    neighbours = [
        _name_point(lines, each.line, each.name)
        for each in symbol.unit.facts.definitions[1:]
        if each.line - 1 in (first, last) and each.name and each.parent <= symbol.definition.parent
    ]
    point = _name_point(lines, symbol.line, symbol.name)
    node = root.descendant_for_point_range(point, (point[0], point[1] + 1)) or root
    while parent := node.parent:
        start, end = tuple(parent.start_point), tuple(parent.end_point)
        crowded = any(start <= other < end for other in neighbours if other != point)
        if start[0] < first or end > (last + 1, 0) or crowded or parent.children[0].type == "{":
            break
        node = parent
    return node


def _name_point(lines: list[bytes], line: int, name: str) -> tuple[int, int]:
    text = b"".join(lines[line - 1 : line])
    found = re.search(rb"(?<!\w)" + re.escape(name.encode()) + rb"(?!\w)", text)
    return line - 1, found.start() if found else len(text) - len(text.lstrip())


def _digest(top: Node, source: bytes, own_name: bytes) -> bytes:
    """Only tokens and their nesting count. The names of nodes do not, since they change with a grammar's version."""
    stack: list[tuple[Node, list[Node], list[bytes]]] = [(top, [top], [])]
    while True:
        node, pending, parts = stack[-1]
        if pending:
            child = pending.pop()
            if "comment" in child.type or child.type == "line_continuation":
                continue
            if _is_token(child, source):
                parts += _token(source[child.start_byte : child.end_byte], child, node, own_name)
            else:
                stack.append((child, child.children[::-1], []))
            continue
        stack.pop()
        if len(parts) > 2 and (parts[0], parts[-1]) == (b"(", b")"):
            parts = parts[1:-1]
        joined = hashlib.sha256(b"\0".join(parts)).digest()
        if not stack:
            return joined
        stack[-1][2].extend(parts if len(parts) < 2 else [joined])


def _is_token(node: Node, source: bytes) -> bool:
    """A node whose children leave text out, as a string with escapes may, is taken whole."""
    edges = [node.start_byte, *(offset for child in node.children for offset in child.byte_range), node.end_byte]
    gaps = (source[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return not node.child_count or (node.parent is not None and any(gap.strip(b" \t\n\\") for gap in gaps))


def _token(text: bytes, node: Node, parent: Node, own_name: bytes) -> list[bytes]:
    if not node.is_named and text in (b"", b",", b";"):
        return [text] if text == b"," and "tuple" in parent.type and parent.named_child_count == 1 else []
    if text == own_name and "string" not in node.type:
        return [b"<self>"]
    if _quotes.fullmatch(text) or (len(text) > 1 and text[:1] == text[-1:] == b"'"):
        text = text.replace(b"'", b'"')
    return [_line_breaks.sub(b"\n", text)]
