"""Call truth for C and C++ from libclang. It needs `pip install libclang`, and Universal Ctags.

python -m bench.oracles.c FOLDER --commands BUILD/compile_commands.json [-- CLANG_ARGUMENT...]
python -m bench.oracles.c FOLDER --units LIST [-- CLANG_ARGUMENT...]

LIST names the source files of one build, relative to FOLDER. A unit that has errors is skipped, and said to be.
PyPI's libclang lacks clang's own headers, such as `stddef.h`, so add `-- -isystem PREFIX/lib/clang/18/include`.
"""

import argparse
import json
import os
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from ctypes import byref, c_uint
from functools import cache
from pathlib import Path
from typing import NamedTuple

from clang.cindex import Cursor, CursorKind, Diagnostic, File, Index, LinkageKind, c_object_p, conf

from bench.oracles.c_variants import Variants
from bench.oracles.pack import CallSite, NameLine, as_row

FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD, CursorKind.FUNCTION_TEMPLATE, CursorKind.CONSTRUCTOR)
REFERENCES = (CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR)

_preprocessor_flag = re.compile(r"-(?:[DUI]|std=|isystem|iquote|include|m(?:sse|avx)|pthread)")
_flag_without_value = re.compile(r"-(?:[DUI]|isystem|iquote|include)")


class Unit(NamedTuple):
    """A source file, and how it is compiled."""

    source: Path
    flags: list[str]


class Call(NamedTuple):
    site: CallSite
    function: str  # its `identity`
    source: Path  # of the unit
    unit_has_body: bool


class Build:
    """What the units of one build declare, define and call."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.calls: set[Call] = set()
        self._declared: dict[Path, dict[str, set[NameLine]]] = defaultdict(lambda: defaultdict(set))
        self._linkable: dict[str, set[NameLine]] = defaultdict(set)

    def read(self, unit: Unit) -> None:
        parsed = Index.create().parse(unit.source, [*unit.flags, "-w"])
        if errors := [each for each in parsed.diagnostics if each.severity >= Diagnostic.Error]:
            print(f"skipped {unit.source}: {errors[0].spelling}", file=sys.stderr)
            return
        for top in filter(self._place, parsed.cursor.get_children()):
            for node in top.walk_preorder():
                kind = kind_of(node)
                if kind in FUNCTIONS:
                    self._declare(node, unit.source)
                elif kind in REFERENCES:
                    self._refer(node, unit.source)
                elif kind == CursorKind.CALL_EXPR:
                    self._construct(node, unit.source)

    def targets(self, call: Call) -> set[NameLine]:
        """Nothing if only a system header declares the function."""
        declared = self._declared[call.source][call.function]
        if declared and not call.unit_has_body:
            return declared | self.linkable(call)
        return declared

    def linkable(self, call: Call) -> set[NameLine]:
        """The function's bodies that are not static."""
        return self._linkable[call.function]

    def _declare(self, function: Cursor, source: Path) -> None:
        place = self._place(function)
        if place is None:
            return
        self._declared[source][identity(function)].add(place)
        if function.is_definition() and function.linkage == LinkageKind.EXTERNAL:
            self._linkable[identity(function)].add(place)

    def _refer(self, reference: Cursor, source: Path) -> None:
        function = reference.referenced
        if function is None or kind_of(function) not in FUNCTIONS:
            return
        if site := self._site(reference, reference.spelling):
            self.calls.add(Call(site, identity(function), source, bool(function.get_definition())))

    def _construct(self, call: Cursor, source: Path) -> None:
        """`Cart(items)` and `new Cart(items)`, which mean the class as much as its constructor."""
        constructor = call.referenced
        if constructor is None or kind_of(constructor) != CursorKind.CONSTRUCTOR:
            return
        site = self._site(call, call.spelling)
        if site is None:
            return
        if created := self._place(constructor.semantic_parent):
            self._declared[source][identity(constructor)].add(created)
        self.calls.add(Call(site, identity(constructor), source, bool(constructor.get_definition())))

    def _place(self, cursor: Cursor) -> NameLine | None:
        """Where it is, if in the repository."""
        location = cursor.location
        if location.file and (file := relative_to(self.root, location.file.name)):
            return NameLine(file, location.line)
        return None

    def _site(self, reference: Cursor, name: str) -> CallSite | None:
        """Where `name(` is written in the repository. That may be in a macro's arguments, but not in its body."""
        pointer = c_object_p()
        line = c_uint()
        offset = c_uint()
        conf.lib.clang_getFileLocation(reference.location, byref(pointer), byref(line), None, byref(offset))
        file = relative_to(self.root, File(pointer).name) if pointer else None
        if file is None or not name.isidentifier():
            return None
        written = re.compile(name.encode() + rb"\s*(?:<[^;(){}]*>\s*)?\(")
        if written.match(content_of(self.root / file), offset.value):
            return CallSite(file, line.value, name)
        return None


def kind_of(cursor: Cursor) -> CursorKind | None:
    """None for the kinds that the library has and its bindings lack."""
    try:
        return cursor.kind
    except ValueError:
        return None


def identity(function: Cursor) -> str:
    """The same in every unit. A template's instances are the template."""
    while (template := conf.lib.clang_getSpecializedCursorTemplate(function)) is not None:
        function = template
    return str(function.canonical.get_usr())


@cache
def relative_to(root: Path, file: str) -> str | None:
    path = Path(os.path.abspath(file))
    if path.is_relative_to(root):
        return path.relative_to(root).as_posix()
    return None


@cache
def content_of(file: Path) -> bytes:
    return file.read_bytes()


def units_in_database(database: Path) -> Iterator[Unit]:
    """A file that is compiled several times counts once."""
    entries = {Path(entry["directory"], entry["file"]): entry for entry in reversed(json.loads(database.read_text()))}
    for source, entry in sorted(entries.items()):
        command = entry.get("arguments") or shlex.split(entry["command"])
        yield Unit(source, list(preprocessor_flags(command, Path(entry["directory"]))))


def preprocessor_flags(command: Sequence[str], folder: Path) -> Iterator[str]:
    """The others may be another compiler's. Paths are made absolute."""
    words = iter(command)
    for word in words:
        if not _preprocessor_flag.match(word):
            continue
        flag = _flag_without_value.match(word)
        if flag is None:
            yield word
            continue
        value = word[flag.end() :] or next(words)
        if flag[0] not in ("-D", "-U"):
            value = str(folder / value)
        yield from (flag[0], value)


def read_options(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.oracles.c", usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("flags", nargs="*", help="for clang, on every unit")
    build = parser.add_mutually_exclusive_group(required=True)
    build.add_argument("--commands", type=Path, help="a compilation database")
    build.add_argument("--units", type=Path, help="a list of source files")
    parser.add_argument("--this-build", action="store_true", help="count no body for another configuration as right")
    return parser.parse_intermixed_args(arguments)


def main(arguments: Sequence[str] | None = None) -> None:
    options = read_options(arguments)
    root = options.folder.resolve()
    if options.commands:
        units = list(units_in_database(options.commands))
    else:
        units = [Unit(root / name, []) for name in options.units.read_text().split()]
    os.chdir(root)  # for the paths in the flags

    build = Build(root)
    for unit in units:
        build.read(Unit(unit.source, unit.flags + options.flags))
    variants = Variants(root, {relative_to(root, str(unit.source)) or "" for unit in units})
    for call in build.calls:
        targets = build.targets(call)
        # In C++, bodies of one name are as likely to be overloads.
        if call.source.suffix == ".c" and not options.this_build:
            targets = targets | variants.of(call.site, targets, build.linkable(call) & targets)
        print(as_row(call.site, targets))


if __name__ == "__main__":
    main()
