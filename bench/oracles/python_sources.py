"""The calls and definitions of a Python file, by the positions that a language server uses."""

import ast
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bench.oracles.lsp import Position, utf16_column

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)

_keyword = re.compile(r"\b(?:def|class)\s+")


class NameToken(NamedTuple):
    text: str
    position: Position


class Statement(NamedTuple):
    """A `def`, a `class` or an assignment."""

    node: ast.stmt
    scope: ast.AST


class PythonSource:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.text = file.read_text(encoding="utf-8-sig")
        self._lines = self.text.split("\n")
        self._tree = ast.parse(self.text)
        self.definitions: dict[Position, Statement] = {}  # by the position of the name
        self._collect(self._tree, self._tree)

    def called_names(self) -> list[NameToken]:
        names = (self.last_name(node.func) for node in ast.walk(self._tree) if isinstance(node, ast.Call))
        return sorted(filter(None, names), key=lambda name: name.position)

    def method_names(self) -> set[str]:
        in_classes = (each.node for each in self.definitions.values() if isinstance(each.scope, ast.ClassDef))
        return {node.name for node in in_classes if isinstance(node, FUNCTIONS)}

    def functions(self, scope: ast.AST, name: str) -> set[Position]:
        """A function with its overloads."""
        return {
            position
            for position, each in self.definitions.items()
            if each.scope is scope and isinstance(each.node, FUNCTIONS) and each.node.name == name
        }

    def last_name(self, node: ast.AST | None) -> NameToken | None:
        """Of `a` or `x.a`."""
        if not isinstance(node, (ast.Name, ast.Attribute)) or not node.end_lineno or not node.end_col_offset:
            return None
        text = node.id if isinstance(node, ast.Name) else node.attr
        line = self._lines[node.end_lineno - 1].encode()
        start = node.end_col_offset - len(text.encode())
        if line[start : node.end_col_offset] != text.encode():  # in an f-string of several lines
            return None
        return NameToken(text, Position(self.file, node.end_lineno, utf16_column(line, start)))

    def _collect(self, parent: ast.AST, scope: ast.AST) -> None:
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
                if keyword := _keyword.search(self._lines[node.lineno - 1]):
                    self.definitions[Position(self.file, node.lineno, keyword.end())] = Statement(node, scope)
                self._collect(node, node)
                continue
            if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    if isinstance(target, ast.Name) and (name := self.last_name(target)):
                        self.definitions[name.position] = Statement(node, scope)
            self._collect(node, scope)


@cache
def source_of(file: Path) -> PythonSource | None:
    try:
        return PythonSource(file)
    except (SyntaxError, ValueError):
        return None
