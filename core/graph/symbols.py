"""A file's facts as objects: the file as a `Unit`, and each definition as a `Symbol`."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING

from tokendiet.core import facts as f
from tokendiet.core.facts.expressions import UNKNOWN, DefinitionId, ExpressionId
from tokendiet.core.graph import roles
from tokendiet.core.index.files.packs import is_prelude
from tokendiet.core.index.store.rows import File
from tokendiet.core.interfaces.language import Language

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.cycle_cache import Provisional
    from tokendiet.core.graph.resolve.values import Value

_line = attrgetter("line")


class Unit:
    """A source file with its facts."""

    def __init__(self, file: File, facts: f.Facts, language: Language, path_for_role: str, member: str) -> None:
        self.file = file
        self.path = file.path
        self.path_for_role = path_for_role
        self.member = member  # the prefix of its repository, in a group
        self.facts = facts
        self.language = language
        self.semantics = language.semantics
        self.family = language.family or language.name
        self.is_library = is_prelude(file.path)
        # Whether other files can add to the namespaces that this one opens.
        self.shares_namespaces = self.semantics.namespaces != "none" and not self.is_library
        self.values: dict[ExpressionId, Value | Provisional] = {UNKNOWN: None}  # what the resolver has evaluated
        self._symbols: dict[DefinitionId, Symbol] = {}

    def symbol(self, index: DefinitionId) -> Symbol:
        symbol = self._symbols.get(index)
        if symbol is None:
            symbol = self._symbols[index] = Symbol(self, index)
        return symbol

    @cached_property
    def is_test(self) -> bool:
        return roles.is_test_file(self.language, self.path_for_role)

    @cached_property
    def qualified_names(self) -> list[str]:
        return f.qualified_names(self.facts)

    def with_qualified_name(self, name: str, limit: int | None = None) -> list[Symbol]:
        return [self.symbol(index) for index in self._by_qualified_name.get(name, [])[:limit]]

    @cached_property
    def _by_qualified_name(self) -> dict[str, list[DefinitionId]]:
        found: dict[str, list[DefinitionId]] = {}
        for index, name in enumerate(self.qualified_names):
            found.setdefault(name, []).append(index)
        return found

    @cached_property
    def children(self) -> dict[DefinitionId, list[DefinitionId]]:
        """Visible definitions by the nearest visible one around them, in source order."""
        definitions = self.facts.definitions
        found: dict[DefinitionId, list[DefinitionId]] = {}
        for index in sorted(range(1, len(definitions)), key=lambda index: definitions[index].line):
            if not definitions[index].flags & f.HIDDEN:
                found.setdefault(self.visible(definitions[index].parent), []).append(index)
        return found

    def declared_in(self, container: DefinitionId) -> list[Symbol]:
        """The visible definitions directly in a definition, which may itself be hidden."""
        return [self.symbol(index) for index in self._by_parent.get(container, ())]

    @cached_property
    def _by_parent(self) -> dict[DefinitionId, list[DefinitionId]]:
        found: dict[DefinitionId, list[DefinitionId]] = {}
        for index, definition in enumerate(self.facts.definitions):
            if not definition.flags & f.HIDDEN:
                found.setdefault(definition.parent, []).append(index)
        return found

    def sites_between(self, first: int, last: int) -> list[f.Site]:
        """The references on those lines."""
        sites = self._sites_by_line
        return sites[bisect_left(sites, first, key=_line) : bisect_right(sites, last, key=_line)]

    @cached_property
    def _sites_by_line(self) -> list[f.Site]:
        return sorted(self.facts.all_sites(), key=_line)

    def around(self, line: int) -> Symbol:
        """The innermost visible definition around a line, else the file."""
        owners = self._owners_by_line
        return self.symbol(owners[line] if line < len(owners) else 0)

    @cached_property
    def _owners_by_line(self) -> list[DefinitionId]:
        definitions = self.facts.definitions
        owners = [0] * (definitions[0].end + 1)
        visible = [index for inside in self.children.values() for index in inside]
        for index in sorted(visible, key=lambda index: definitions[index].start - definitions[index].end):
            each = definitions[index]
            owners[each.start : each.end + 1] = [index] * (each.end + 1 - each.start)
        return owners

    def variable_at(self, line: int) -> Symbol | None:
        """The first top-level variable whose definition covers a line."""
        index = self._variables_by_line.get(line)
        if index is None:
            return None
        return self.symbol(index)

    @cached_property
    def _variables_by_line(self) -> dict[int, DefinitionId]:
        found: dict[int, DefinitionId] = {}
        covered = range(0)
        for index in self.children.get(0, ()):
            definition = self.facts.definitions[index]
            lines = range(definition.start, definition.end + 1)
            if definition.kind in f.VALUE_KINDS and lines != covered:  # `a, b = ...` share their lines
                covered = lines
                for line in lines:
                    found.setdefault(line, index)
        return found

    def source(self, owner: DefinitionId, line: int) -> Symbol:
        """The definition that a reference belongs to. A decorator belongs to what it decorates."""
        decorated = self._decorated.get(line)
        if decorated and self.facts.definitions[decorated].parent == owner:
            owner = decorated
        return self.symbol(self.visible(owner))

    @cached_property
    def _decorated(self) -> dict[int, DefinitionId]:
        """By line, the definition whose decorators stand on it."""
        definitions = enumerate(self.facts.definitions)
        return {
            line: index
            for index, each in definitions
            if each.start < each.line
            for line in range(each.start, each.line)
        }

    def visible(self, index: DefinitionId) -> DefinitionId:
        """The definition itself, or if it is hidden the nearest one around it that is not."""
        while self.facts.definitions[index].flags & f.HIDDEN:
            index = self.facts.definitions[index].parent
        return index


class Symbol:
    """A definition, or with index 0 a whole file. Within one graph, the same definition is the same object."""

    __slots__ = ("definition", "index", "kind", "line", "name", "path", "unit")

    def __init__(self, unit: Unit, index: DefinitionId) -> None:
        self.unit = unit
        self.index = index
        self.definition = unit.facts.definitions[index]
        self.path = unit.path
        self.name = self.definition.name
        self.kind = self.definition.kind
        self.line = self.definition.line

    def __repr__(self) -> str:
        return f"{self.path}::{self.qualified}"

    def __lt__(self, other: Symbol) -> bool:
        return (self.path, self.line, self.index) < (other.path, other.line, other.index)

    @property
    def qualified(self) -> str:
        return self.unit.qualified_names[self.index]

    @property
    def family(self) -> str:
        return self.unit.family

    @property
    def signature(self) -> str:
        return self.definition.signature

    @property
    def is_private(self) -> bool:
        return bool(self.definition.flags & f.PRIVATE)

    @property
    def is_static(self) -> bool:
        return bool(self.definition.flags & f.STATIC)

    @property
    def is_test(self) -> bool:
        return self.unit.is_test or bool(self.definition.flags & f.TEST)

    @property
    def is_template(self) -> bool:
        """A whole file that is used as one thing, as a function is."""
        return self.index == 0 and self.unit.language.syntax.is_template

    @property
    def is_test_case(self) -> bool:
        """A test itself, and not its class, helper or fixture."""
        unit = self.unit
        return roles.is_test_case(unit.language, unit.path_for_role, self.name, self.kind, self.definition.flags)

    @property
    def is_constructor(self) -> bool:
        return self.kind == "constructor" or self.name in self.unit.semantics.constructors

    @property
    def is_root_class(self) -> bool:
        """Such as Java's `Object`."""
        return self.name == self.unit.semantics.root_class

    @property
    def is_prototype(self) -> bool:
        """A C prototype or an overload's signature, whose body is elsewhere."""
        return bool(self.definition.flags & f.DECLARATION) and self.container.kind not in ("interface", "trait")

    def declares(self, body: Symbol) -> bool:
        """Whether it is the prototype of that definition."""
        if not self.is_prototype or self.qualified != body.qualified or self.unit.family != body.unit.family:
            return False
        semantics = body.unit.semantics
        if semantics.overloads and len(self.definition.parameters) != len(body.definition.parameters):
            return False
        return self.path == body.path or semantics.namespaces != "none"

    def holder_of(self, line: int) -> Symbol:
        """Top-level code that gives a variable its value belongs to that variable. Other code belongs to this."""
        if self.index:
            return self
        return self.unit.variable_at(line) or self

    @property
    def is_called_by_name(self) -> bool:
        """Ruby's `cart.total` calls `total`."""
        return self.unit.semantics.bare_calls and self.kind in f.CALLABLE_KINDS and not self.definition.required

    @property
    def container(self) -> Symbol:
        """The definition directly around it, which may be a hidden one such as an `impl` block."""
        return self.unit.symbol(max(self.definition.parent, 0))

    @property
    def parent(self) -> Symbol:
        """The nearest definition around it that is not hidden."""
        return self.unit.symbol(self.unit.visible(max(self.definition.parent, 0)))

    @property
    def children(self) -> list[Symbol]:
        return [self.unit.symbol(index) for index in self.unit.children.get(self.index, ())]
