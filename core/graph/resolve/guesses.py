"""Guesses which method a call means when the receiver's type does not say. Such an edge is only `likely`."""

from __future__ import annotations

from tokendiet.core import facts as f
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import Arguments, ExpressionId
from tokendiet.core.graph.resolve.arguments import match_arguments, violates_labels
from tokendiet.core.graph.resolve.extension_methods import extension_of
from tokendiet.core.graph.resolve.resolver import Resolver
from tokendiet.core.graph.resolve.values import EXTERNAL_RESULT, FrameworkMember, Instance, Named, Value
from tokendiet.core.graph.symbols import Symbol, Unit
from tokendiet.core.index.store.rows import SymbolRow

MAX_CANDIDATES = 12  # with more methods of one name, none is guessed


class Guesses:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._snapshot = resolver.snapshot
        self._candidates: dict[object, list[SymbolRow]] = {}
        self._base_methods: dict[object, Symbol | None] = {}
        self._library_members: dict[str, frozenset[str]] = {}

    def candidates(self, unit: Unit, name: str) -> list[SymbolRow]:
        """The methods of that name in the same family of languages. Where there are only tags, any definition."""
        key = (unit.family, name, unit.member)
        if key not in self._candidates:
            family_of = self._snapshot.packs.family
            self._candidates[key] = [
                row
                for row in self._snapshot.in_sight(unit, self._snapshot.definitions.named(name))
                if family_of(row.file.language) == unit.family and (row.kind == "method" or unit.language.syntax.tags)
            ]
        return self._candidates[key]

    def method(self, unit: Unit, callee: e.Name | e.Member, arguments: Arguments) -> Symbol | None:
        """`thing.add_line()`: the one method that the call can plausibly mean. A unique name alone is not enough."""
        name = callee.name
        receiver = callee.receiver if type(callee) is e.Member else e.UNKNOWN  # a bare name in a mixin has none
        if self._is_library_member(unit, name) or type(unit.facts.expressions[receiver]) is e.Super:
            return None
        if unit.semantics.guess_by_receiver_name and (method := self._by_receiver_name(unit, receiver, name)):
            return method
        method = self._base_method(unit, name)
        if method is None or not _suits_call(unit, method, arguments):
            return None
        if self._has_evidence(unit, method, self._resolver.infer(unit, receiver)):
            return method
        return None

    def extension_method(self, unit: Unit, callee: e.Member, arguments: Arguments) -> Symbol | None:
        """C#'s `list.AddLines()` may mean an extension of another external type, which may be a base of `list`."""
        name = callee.name
        if arguments is None or self._is_library_member(unit, name) or not is_distinctive(name):
            return None
        fitting = [
            method
            for method in self._few_candidates(unit, name)
            if match_arguments(unit, method, arguments) is not None and self._extends_foreign_type(method)
        ]
        if len(fitting) == 1 and can_see(unit, fitting[0]):
            return fitting[0]
        return None

    def _has_evidence(self, unit: Unit, method: Symbol, receiver: Value) -> bool:
        """Whether something speaks for the method besides its being the only one."""
        # Ruby: cart.add_line, where the class of `cart` lacks the method. Only that of a subclass will do.
        if type(receiver) is Instance and receiver.symbol.kind == "class" and unit.semantics.guess_subclass_methods:
            owner = self._resolver.class_parts.whole_of(method.container)
            return self._resolver.inheritance.upcast(Instance(owner), receiver.symbol) is not None
        # With bare calls, reading any field looks like a call, so being in the same file says too little.
        if method.unit is unit and not unit.semantics.bare_calls:
            return True
        if method.container.name in unit.facts.references:
            return True
        return receiver is not EXTERNAL_RESULT and is_distinctive(method.name) and not method.is_test

    def _extends_foreign_type(self, method: Symbol) -> bool:
        """Whether it is an extension method of an external type, a library type or a type parameter."""
        extension = extension_of(method)
        if extension is None:
            return False
        extended = self._resolver.class_parts.extended_by(extension)
        return extended is None or extended.unit.is_library or extended.kind == "type-parameter"

    def _by_receiver_name(self, unit: Unit, receiver: ExpressionId, name: str) -> Symbol | None:
        """`@order_line.total` is taken for `OrderLine#total`, if there is just one class of that name."""
        if self._resolver.infer(unit, receiver) is not None:
            return None
        rows = self._snapshot.in_sight(unit, self._snapshot.definitions.named(_class_name_for(unit, receiver)))
        rows = [row for row in rows if row.kind == "class" and row.file.language == unit.language.name]
        classes = [symbol for symbol in self._snapshot.symbols(rows) if not symbol.is_test]
        if len({symbol.qualified for symbol in classes}) != 1:
            return None
        found = self._resolver.members.of_referent(Instance(classes[-1]), name, "callee", unit)
        if type(found) is FrameworkMember:
            found = next(iter(found.definitions), found.found)
        if type(found) is Named and not found.symbols[0].unit.is_library:
            return found.symbols[0]
        return None

    def _base_method(self, unit: Unit, name: str) -> Symbol | None:
        """The method that all others of the name override."""
        key = (unit.family, name, unit.is_test, unit.member)
        if key not in self._base_methods:
            self._base_methods[key] = self._find_base_method(unit, name)
        return self._base_methods[key]

    def _find_base_method(self, unit: Unit, name: str) -> Symbol | None:
        methods = [method for method in self._few_candidates(unit, name) if can_see(unit, method)]
        # A call of a trait's method means one of its impls, and only the receiver's type could say which.
        if len(methods) > 1 and unit.semantics.trait_impls:
            return None
        owners = {method: self._resolver.class_parts.whole_of(method.container) for method in methods}
        ancestries = [self._resolver.inheritance.mro(owner).symbols() for owner in owners.values()]
        bases = [method for method, owner in owners.items() if all(owner in ancestry for ancestry in ancestries)]
        # Several in one class are overloads, among which nothing here can choose. Else the last replaces the others.
        if not bases or (len(bases) > 1 and unit.semantics.overloads):
            return None
        # It may itself override a foreign method, and then the call may be on any subclass of that method's class.
        overriding = bases[-1].container if unit.semantics.trait_impls else owners[bases[-1]]
        if self._has_foreign_base(overriding):
            return None
        return bases[-1]

    def _few_candidates(self, unit: Unit, name: str) -> list[Symbol]:
        rows = self.candidates(unit, name)
        if len(rows) > MAX_CANDIDATES:
            return []
        return self._snapshot.symbols(rows)

    def _has_foreign_base(self, symbol: Symbol) -> bool:
        """An external one, or one of the library's other than the root class."""
        mro = self._resolver.inheritance.mro(symbol)
        if mro.external_bases:
            return True
        root = symbol.unit.semantics.root_class
        return any(base.symbol.unit.is_library and base.symbol.name != root for base in mro.types)

    def _is_library_member(self, unit: Unit, name: str) -> bool:
        language = unit.language.name
        if language not in self._library_members:
            prelude = self._snapshot.prelude(unit)
            definitions = prelude.facts.definitions if prelude else []
            self._library_members[language] = frozenset(each.name for each in definitions if each.parent > 0)
        return name in self._library_members[language]


def is_distinctive(name: str) -> bool:
    """Several words, or private: unlikely to belong to some library as well."""
    return "_" in name.rstrip("_") or not name[1:].islower()


def can_see(unit: Unit, symbol: Symbol) -> bool:
    """Only tests use test code."""
    return unit.is_test or not symbol.is_test


def _suits_call(unit: Unit, method: Symbol, arguments: Arguments) -> bool:
    if arguments is not None and len(arguments) < method.definition.required:
        return False
    if violates_labels(unit, method, arguments):
        return False
    # An unknown receiver is seldom a class, and with separate statics an instance does not have its class's methods.
    needs_class = unit.semantics.separate_statics and method.definition.flags & f.STATIC
    return not needs_class or is_distinctive(method.name)


def _class_name_for(unit: Unit, receiver: ExpressionId) -> str:
    """`OrderLine` for `@order_line`, `order.order_line` or `order_line()`."""
    node = unit.facts.expressions[receiver]
    if type(node) is e.Call:
        node = unit.facts.expressions[node.callee]
    if not isinstance(node, (e.Name, e.Member)):
        return ""
    words = node.name.lstrip("@").split("_")
    return "".join(word[:1].upper() + word[1:] for word in words)
