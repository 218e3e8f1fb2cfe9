"""Evaluates the expressions in files' facts to values. The package's docstring describes the design."""

from functools import partial

from tokendiet.core import facts as f
from tokendiet.core.facts.expressions import ExpressionId, Expressions
from tokendiet.core.graph.resolve.calls import call_result
from tokendiet.core.graph.resolve.class_members import ClassMembers
from tokendiet.core.graph.resolve.class_parts import ClassParts
from tokendiet.core.graph.resolve.cycle_cache import IN_PROGRESS, CycleCache, Provisional, Table
from tokendiet.core.graph.resolve.framework_members import FrameworkMembers
from tokendiet.core.graph.resolve.generics import generic_instance, member_substitution, substitute
from tokendiet.core.graph.resolve.imports import Imports
from tokendiet.core.graph.resolve.instances import Instances
from tokendiet.core.graph.resolve.members import Members
from tokendiet.core.graph.resolve.mro import Inheritance
from tokendiet.core.graph.resolve.names import Names
from tokendiet.core.graph.resolve.namespaces import Namespaces
from tokendiet.core.graph.resolve.rules import RULES
from tokendiet.core.graph.resolve.scoped_extensions import ScopedExtensions
from tokendiet.core.graph.resolve.trait_scope import TraitScope
from tokendiet.core.graph.resolve.values import FrameworkMember, Instance, Named, Union, Value, map_union
from tokendiet.core.graph.resolve.wildcards import WildcardSearch
from tokendiet.core.graph.snapshot import Snapshot
from tokendiet.core.graph.symbols import Symbol, Unit


class Resolver:
    """It holds the pieces that remember something. They call each other through it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.cache = CycleCache()
        self.names = Names(self)
        self.imports = Imports(self)
        self.wildcards = WildcardSearch(self)
        self.namespaces = Namespaces(snapshot)
        self.instances = Instances(self)
        self.members = Members(self)
        self.class_members = ClassMembers(self)
        self.class_parts = ClassParts(self)
        self.inheritance = Inheritance(self)
        self.scoped_extensions = ScopedExtensions(self)
        self.trait_scope = TraitScope(self)
        self.frameworks = FrameworkMembers(self)
        self._declared_types: Table = {}

    def evaluate(self, unit: Unit, expression: ExpressionId) -> Value:
        """What an expression refers to. A variable stays a `Named`, which is what an edge points to."""
        known = unit.values.get(expression, IN_PROGRESS)
        if type(known) is not Provisional:  # the commonest case, so it is spared the call of the cache
            return known
        node = unit.facts.expressions[expression]
        return self.cache.get(unit.values, expression, RULES[type(node)], self, unit, node)

    def infer(self, unit: Unit, expression: ExpressionId) -> Value:
        """An expression's value. For a variable, that is what it holds."""
        return self.read(self.evaluate(unit, expression))

    def infer_all(self, unit: Unit, expressions: Expressions) -> tuple[Value, ...]:
        if not expressions:
            return ()
        return tuple([self.infer(unit, expression) for expression in expressions])

    def read(self, value: Value, *, is_callee: bool = False) -> Value:
        """The value that using a name gives. A class or a function stands for itself, as does all that is no name."""
        if type(value) is Named:
            return self._read_definition(value, is_callee)
        if type(value) is Union:
            return map_union(value, partial(self.read, is_callee=is_callee))
        if type(value) is FrameworkMember:
            return self.frameworks.read(value, is_callee)
        return value

    def declared_type(self, symbol: Symbol) -> Value:
        """A variable's value, a function's result, or what an alias or extension stands for."""
        return self.cache.get(self._declared_types, symbol, self.infer, symbol.unit, symbol.definition.type)

    def self_type(self, part: Symbol) -> Value:
        """The type of `self` inside a class, or inside an extension of one."""
        if part.kind == "extension":
            return self.declared_type(part)
        return generic_instance(part)

    def _read_definition(self, named: Named, is_callee: bool) -> Value:
        symbol = named.symbols[0]
        # Python: cart.items
        if symbol.kind in f.VALUE_KINDS or symbol.definition.flags & f.PROPERTY:
            return substitute(self.declared_type(symbol), member_substitution(named))
        # Ruby: cart.total
        if not is_callee and symbol.is_called_by_name:
            return call_result(self, symbol.unit, named, ())
        # Scala: object Cart
        if symbol.kind == "object":
            if is_callee and len(named.symbols) > 1:
                return named  # in `Cart(items)`, the arguments decide between the object and its class
            return Instance(symbol)
        # Java: Color.RED
        if symbol.kind == "variant" and symbol.unit.semantics.enum_instances and not is_callee:
            return Instance(symbol.container)
        return named
