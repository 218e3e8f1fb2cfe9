"""The `Code` that frameworks' plugins ask. It knows the languages' own rules, and no convention."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from tokendiet.core import facts as f
from tokendiet.core.facts import expressions as e
from tokendiet.core.graph.frameworks.routes import Routes
from tokendiet.core.graph.hierarchy import Hierarchy
from tokendiet.core.graph.resolve.plugin_types import as_type, own_symbol
from tokendiet.core.graph.resolve.resolver import Resolver
from tokendiet.core.graph.resolve.values import (
    FrameworkMember,
    Instance,
    ModuleValue,
    Named,
    Value,
    options_of,
    unwrap_self,
)
from tokendiet.core.graph.symbols import Symbol, Unit
from tokendiet.core.index.store.mention_table import mark_name
from tokendiet.core.interfaces import code
from tokendiet.core.interfaces.code import Code, Marked, Type
from tokendiet.core.interfaces.marks import Reference
from tokendiet.core.interfaces.modules import Module, SourceTree

T = TypeVar("T")

MAX_ALIASES = 6  # in a row


class GraphCode:
    def __init__(self, resolver: Resolver, hierarchy: Hierarchy) -> None:
        self._resolver = resolver
        self._snapshot = resolver.snapshot
        self._hierarchy = hierarchy
        self._marks: dict[tuple[str, str], list[Marked]] = {}
        self._marks_by_key: dict[str, dict[tuple[str, str], list[Marked]]] = {}  # by path, then by kind and key
        self._results: dict[object, Any] = {}
        self.tree: SourceTree = self._snapshot
        self.routes = Routes(self._snapshot, self)
        self._is_in_scope: Callable[[str], bool] | None = None  # None where all paths are
        self._of_members: dict[str, GraphCode] = {}

    def for_unit(self, unit: Unit) -> "GraphCode":
        """In a group, one application's settings, tables and names mean nothing to an unrelated one."""
        group = self._snapshot.group
        if group is None or not unit.member:
            return self
        if unit.member not in self._of_members:
            from tokendiet.core.graph.group.related_tree import RelatedTree

            sources = self._snapshot.files.sources
            languages = {file.language for path, file in sources.items() if path.startswith(unit.member)}
            scoped = self._of_members[unit.member] = GraphCode(self._resolver, self._hierarchy)
            scoped._is_in_scope = group.related_to(unit.member, map(self._snapshot.language, languages))
            scoped.tree = RelatedTree(self.tree, scoped._is_in_scope)
            scoped.routes = self.routes
        return self._of_members[unit.member]

    def marks(self, kind: str, key: str = "") -> list[Marked]:
        if (kind, key) not in self._marks:
            paths = sorted(file.path for file in self._snapshot.mentions.files_with(mark_name(kind, key)))
            if self._is_in_scope:
                paths = list(filter(self._is_in_scope, paths))
            self._marks[kind, key] = [marked for path in paths for marked in self.marks_in(path, kind, key)]
        return self._marks[kind, key]

    def marks_in(self, path: str, kind: str, key: str = "") -> list[Marked]:
        if path not in self._marks_by_key:
            by_key: dict[tuple[str, str], list[Marked]] = {}
            unit = self._snapshot.unit(path)
            for mark in unit.facts.marks if unit else ():
                for each in {"", *mark.keys}:
                    by_key.setdefault((mark.kind, each), []).append(Marked(path, mark))
            self._marks_by_key[path] = by_key
        return self._marks_by_key[path].get((kind, key), [])

    def definitions(self, path: str, reference: Reference) -> list[Symbol]:
        unit = self._unit(path)
        node = unit.facts.expressions[reference]
        if type(node) is e.Call or type(node) is e.New:
            reference = node.callee
        named = unit.facts.expressions[reference]
        if type(named) is e.InstanceOf:
            reference = named.type
        return list(dict.fromkeys(self._symbols_of(self._resolver.evaluate(unit, reference))))

    def classes(self, path: str, reference: Reference) -> list[Symbol]:
        values = map(unwrap_self, options_of(self._resolver.infer(self._unit(path), reference)))
        return [value.symbol for value in values if type(value) is Instance and not value.symbol.unit.is_library]

    def type_at(self, path: str, reference: Reference) -> Type | None:
        return as_type(self._resolver.infer(self._unit(path), reference))

    def type_of(self, symbol: code.Symbol) -> Type | None:
        return as_type(self._resolver.declared_type(self.own(symbol)))

    def named(self, name: str, family: str) -> list[Symbol]:
        family_of = self._snapshot.packs.family
        rows = (row for row in self._snapshot.definitions.named(name) if family_of(row.file.language) == family)
        if is_in_scope := self._is_in_scope:
            rows = (row for row in rows if is_in_scope(row.file.path))
        return [each for each in self._snapshot.symbols(rows) if each.kind != "extension" and not each.unit.is_library]

    def file(self, path: str) -> Symbol | None:
        unit = self._snapshot.unit(path)
        return unit.symbol(0) if unit else None

    def module(self, name: str, origin: str) -> Symbol | None:
        found = self._snapshot.modules(self._unit(origin).language).find(name, origin, ())
        if found is None or not found.files:
            return None
        return self.file(found.files[0])

    def around(self, path: str, line: int) -> Symbol:
        return self._unit(path).around(line)

    def owner(self, member: code.Symbol) -> Symbol:
        return self._hierarchy.owner(self.own(member))

    def member(self, owner: code.Symbol, name: str) -> Symbol | None:
        receiver: Value = Instance(self.own(owner))
        if owner.index == 0:
            receiver = ModuleValue(Module((owner.path,)))
        for want in ("callee", "value"):
            if found := next(self._symbols_of(self._resolver.members.lookup(receiver, name, want)), None):
                return found
        return None

    def ancestors(self, symbol: code.Symbol) -> list[Symbol]:
        types = self._resolver.inheritance.mro(self.own(symbol)).types
        return [each.symbol for each in types if not each.symbol.unit.is_library]

    def external_bases(self, symbol: code.Symbol) -> list[str]:
        mro = self._resolver.inheritance.mro(self.own(symbol))
        declared = [each.symbol.name for each in mro.types if each.symbol.unit.is_library]
        return [base.name for base in mro.external_bases] + declared

    def descendants(self, symbol: code.Symbol) -> list[Symbol]:
        return self._hierarchy.descendants(self.own(symbol))

    def is_handler(self, symbol: code.Symbol) -> bool:
        return bool(self.routes.handled_by(self.own(symbol)))

    def requested(self, method: str, url: str, origin: Marked) -> list[Symbol]:
        return list(filter(None, map(self.routes.handler, self.routes.reached_by(method, url, origin))))

    def once(self, compute: Callable[[Code], T]) -> T:
        if compute not in self._results:
            self._results[compute] = compute(self)
        result: T = self._results[compute]
        return result

    def own(self, symbol: code.Symbol) -> Symbol:
        return own_symbol(self._resolver, symbol)

    def _unit(self, path: str) -> Unit:
        unit = self._snapshot.unit(path)
        if unit is None:
            raise LookupError(f"{path} is not a source file")
        return unit

    def _symbols_of(self, value: Value, aliases: int = 0) -> Iterator[Symbol]:
        for option in options_of(value):
            if type(option) is ModuleValue and aliases < MAX_ALIASES:
                exported = list(self._symbols_of(self._resolver.imports.default_export(option), aliases + 1))
                yield from exported or filter(None, map(self.file, option.module.files[:1]))
            elif type(option) is FrameworkMember:
                for each in (option.found, *option.definitions):
                    yield from self._symbols_of(each, aliases)
            elif type(option) is Named:
                for symbol in option.symbols:
                    yield from self._behind_alias(symbol, aliases)

    def _behind_alias(self, symbol: Symbol, aliases: int) -> list[Symbol]:
        """`handler = views.cancel` means `cancel`."""
        if symbol.unit.is_library:
            return []
        held = symbol.unit.facts.expressions[symbol.definition.type]
        if (
            symbol.kind in f.VALUE_KINDS
            and type(held) in (e.Name, e.Member, e.Defined, e.Module)
            and aliases < MAX_ALIASES
        ):
            aliased = self._resolver.evaluate(symbol.unit, symbol.definition.type)
            return list(self._symbols_of(aliased, aliases + 1)) or [symbol]
        return [symbol]
