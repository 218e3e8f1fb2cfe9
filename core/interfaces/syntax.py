"""What extraction must know of a language's syntax, beyond what its queries say."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import tree_sitter

    from tokendiet.core.interfaces.marks import Mark


class Import(NamedTuple):
    """Binds `alias` (None: every name inside) to `path` within `module` (None: `path` starts at a name in scope)."""

    alias: str | None
    module: str | None
    path: tuple[str, ...] = ()
    at: tree_sitter.Node | None = None  # the token that names what is imported


class WrittenType(NamedTuple):
    """A type that the grammar does not parse, such as one in a comment. It is `path` with `arguments`."""

    path: tuple[str, ...]  # starts with "" if absolute; empty for the class around it
    arguments: tuple[WrittenType, ...] = ()


class MacroArgument(NamedTuple):
    """One argument of a macro that stands among definitions."""

    name: tree_sitter.Node | None = None  # if it is a name, or a type with one
    is_type: bool = False  # going by its spelling


class Annotation(NamedTuple):
    """What a comment says, as the match that a query would give if the code said it."""

    role: str
    captures: Mapping[str, tree_sitter.Node]  # the role's too
    settings: Mapping[str, str | None] = {}
    overrides: bool = False  # it wins over the queries' matches for the same node. Otherwise it only adds to them.


class Annotations(NamedTuple):
    """The types in a file's comments."""

    code: bytes  # the comments rewritten as code, with every offset kept and all else blank
    matches: Callable[[tree_sitter.Node], Iterable[Annotation]]  # given the root of that code


class ScannedDefinition(NamedTuple):
    """What `Syntax.scan` finds defined."""

    name: str
    kind: str  # as in `@definition.KIND`
    line: int
    end: int
    signature: str = ""
    doc: str = ""
    members: Sequence[ScannedDefinition] = ()


Scan = Callable[[str], Iterable["Mark | ScannedDefinition"]]


class Syntax(NamedTuple):
    tags: bool = False  # the queries follow tree-sitter's tags convention, and references are linked by name
    dialect: Callable[[str], str | None] | None = None  # names another language that a file's text is written in
    prepare: Callable[[bytes], bytes] | None = None  # rewrites the source for the parser, keeping every offset
    read_imports: Callable[[tree_sitter.Node], Iterable[Import]] | None = None  # for `@import.custom`
    read_types: Callable[[tree_sitter.Node], Iterable[WrittenType]] | None = None  # for `@type.custom`
    read_annotations: Callable[[bytes, tree_sitter.Node], Annotations | None] | None = None  # given source and root
    read_macro_arguments: Callable[[tree_sitter.Node], Sequence[MacroArgument]] | None = None  # for `@expansion`
    import_alias: Callable[[str], str] | None = None  # the name that importing a whole module binds
    identifiers: frozenset[str] = frozenset({"identifier", "type_identifier"})  # node types
    literals: Mapping[str, str] = {}  # node type -> the name of its type; "" for null
    sigils: tuple[str, ...] = ()  # how names of variables start: an unbound one is unknown, not the library's
    comments: tuple[str, ...] = ("//", "/*", "*")  # how comment lines start
    fingerprint: tuple[Path, ...] = ()  # queries for what a note on a definition covers, and what means nothing in it
    decode: Callable[[bytes], str] | None = None  # gives a file's code, line for line; a ValueError skips the file
    max_bytes: int = 0  # raises the limit on a file's size, where `decode` leaves most of it out
    scan: Scan | None = None  # reads a file's text, in place of a grammar and queries
    is_template: bool = False  # its files are mostly text: they are shown whole, and come after code
