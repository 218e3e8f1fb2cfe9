"""Call truth for Python, from pyright's go-to-definition.

    NODE_PATH=NODE_MODULES python -m bench.oracles.python FOLDER VENV [SUBFOLDER]

NODE_MODULES holds npm's `pyright`. VENV holds the project's dependencies, and not the project. With SUBFOLDER, only the
calls there are judged. Left unjudged: sites that pyright does not resolve, and calls of locals, fields and properties.
"""

import argparse
import ast
import json
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.oracles.lsp import LanguageServer, Position
from bench.oracles.pack import CallSite, NameLine, as_row
from bench.oracles.python_sources import FUNCTIONS, NameToken, PythonSource, Statement, source_of

SERVER = ("node", str(Path(__file__).resolve().with_name("pyright_server.js")), "--stdio")
# A client that pulls diagnostics, and never does, spares the server from checking the files.
CAPABILITIES = {"textDocument": {"diagnostic": {"dynamicRegistration": True}}}
CONSTRUCTORS = ("__init__", "__new__")
MAX_ALIASES = 5

_unknown_receiver = re.compile(r"^\(\w+\) \w+: (Unknown|Any)\b|\) \| (Unknown|Any)( \||$)")
_property = re.compile(r"property$|\.setter$")


class Oracle:
    def __init__(self, root: Path, sources: list[PythonSource], server: LanguageServer) -> None:
        self._root = root
        self._sources = sources
        self._server = server
        self._method_names = {name for source in sources for name in source.method_names()}
        self._stand_ins: dict[Position, type] = {}
        self._class_positions: dict[type, Position] = {}

    def rows(self) -> Iterator[str]:
        for source in self._sources:  # all at once, since each opening empties pyright's cache of types
            self._server.open(source.file, "python", source.text)
        for source in self._sources:
            names = source.called_names()
            answers = self._server.locations("definition", [name.position for name in names])
            for name, found in zip(names, answers, strict=True):
                targets = self._targets(name, found)
                if targets is not None:
                    site = CallSite(*self._place(name.position), name.text)
                    yield as_row(site, set(map(self._place, targets)))

    def _place(self, position: Position) -> NameLine:
        return NameLine(position.file.relative_to(self._root).as_posix(), position.line)

    def _definitions(self, name: NameToken) -> list[Position]:
        return self._server.locations("definition", [name.position])[0]

    def _targets(self, name: NameToken, found: list[Position], depth: int = 0) -> set[Position] | None:
        """Empty if the name is external. None if it is unknown, or a plain value."""
        own = [position for position in found if position.file.is_relative_to(self._root)]
        if own:
            return {target for position in own for target in self._meant_by(position, depth)} or None
        if not found or (name.text in self._method_names and self._may_have_unknown_receiver(name)):
            return None
        return set()

    def _may_have_unknown_receiver(self, name: NameToken) -> bool:
        hover = self._server.ask("hover", [name.position])[0]
        if not hover:
            return False
        return bool(_unknown_receiver.search(hover["contents"]["value"].partition("\n\n")[0]))

    def _meant_by(self, position: Position, depth: int) -> set[Position]:
        source = source_of(position.file)
        if source is None or position not in source.definitions or depth > MAX_ALIASES:
            return set()
        statement = source.definitions[position]
        node = statement.node
        if isinstance(node, ast.ClassDef):
            return {position}.union(*(self._inherited(position, name) for name in CONSTRUCTORS))
        if not isinstance(node, FUNCTIONS):
            return self._meant_by_variable(source, position, statement, depth)
        if any(_property.search(ast.unparse(decorator)) for decorator in node.decorator_list):
            return set()  # what is called is its value
        return source.functions(statement.scope, node.name)

    def _meant_by_variable(
        self, source: PythonSource, position: Position, statement: Statement, depth: int
    ) -> set[Position]:
        assert isinstance(statement.node, (ast.Assign, ast.AnnAssign))
        value = statement.node.value
        if isinstance(value, ast.Lambda):
            return {position}
        if isinstance(statement.scope, FUNCTIONS) or isinstance(value, ast.Constant):
            return set()
        original = source.last_name(value)
        aliased: set[Position] = set()
        if original:
            aliased = self._targets(original, self._definitions(original), depth + 1) or set()
        # In a class, `alias = method` is a method, and anything else is a field.
        is_method = original and not aliased.isdisjoint(source.functions(statement.scope, original.text))
        if isinstance(statement.scope, ast.ClassDef) and not is_method:
            return set()
        return aliased | {position}

    def _inherited(self, class_position: Position, method: str) -> set[Position]:
        for ancestor in self._stand_in(class_position).__mro__[:-1]:
            position = self._class_positions[ancestor]
            source = source_of(position.file)
            if source and (found := source.functions(source.definitions[position].node, method)):
                return found
        return set()

    def _stand_in(self, position: Position) -> type:
        """An empty class with the same ancestors in the project, so that Python works out the MRO."""
        if position not in self._stand_ins:
            bases = tuple(map(self._stand_in, self._bases(position)))
            try:
                made = type("StandIn", bases, {})
            except TypeError:  # they have no consistent order
                made = type("StandIn", bases[:1], {})
            self._stand_ins[position] = made
            self._class_positions[made] = position
        return self._stand_ins[position]

    def _bases(self, position: Position) -> Iterator[Position]:
        source = source_of(position.file)
        node = self._class_at(position)
        assert source and node
        for base in node.bases:
            name = source.last_name(base.value if isinstance(base, ast.Subscript) else base)
            if name is None:
                continue
            yield from (found for found in self._definitions(name)[:1] if found != position and self._class_at(found))

    def _class_at(self, position: Position) -> ast.ClassDef | None:
        if not position.file.is_relative_to(self._root):
            return None
        source = source_of(position.file)
        statement = source.definitions.get(position) if source else None
        if statement and isinstance(statement.node, ast.ClassDef):
            return statement.node
        return None


def print_truth(root: Path, venv: Path, subfolder: str) -> None:
    """It writes pyright's settings in `root`."""
    settings = {"include": [subfolder], "extraPaths": ["src"], "venvPath": str(venv.parent), "venv": venv.name}
    (root / "pyrightconfig.json").write_text(json.dumps(settings))
    sources = list(filter(None, map(source_of, sorted((root / subfolder).rglob("*.py")))))
    server = LanguageServer(SERVER, root, {"capabilities": CAPABILITIES})
    try:
        for row in Oracle(root, sources, server).rows():
            print(row)
    finally:
        server.close()


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.oracles.python", usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("venv", type=Path)
    parser.add_argument("subfolder", nargs="?", default=".")
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "project"
        shutil.copytree(options.folder, root, symlinks=True, ignore=shutil.ignore_patterns(".git", "*.[mp]o"))
        print_truth(root, options.venv.resolve(), options.subfolder)


if __name__ == "__main__":
    main()
