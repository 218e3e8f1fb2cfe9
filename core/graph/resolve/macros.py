"""What a macro's invocation gives: a value, types, and members for the types that it is given.

Nothing is expanded. A macro's variables are its type parameters, and an invocation's arguments stand for them in order.
`extract/macros.py` writes the facts that this reads.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tokendiet.core import facts as f
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import ExpressionId, Expressions
from tokendiet.core.graph.resolve.calls import call_result
from tokendiet.core.graph.resolve.generics import Substitution, type_parameters
from tokendiet.core.graph.resolve.patterns import pattern_field
from tokendiet.core.graph.resolve.protocols import take_step
from tokendiet.core.graph.resolve.values import Instance, Named, Value, class_of, options_of, union
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


def macro_value(resolver: Resolver, unit: Unit, invocation: e.Invocation) -> Value:
    macro = _macro_of(resolver, unit, invocation)
    if macro is None:
        return None
    variables = _variables(macro, invocation)
    body = MacroBody(resolver, macro.unit, unit, dict(zip(variables, invocation.arguments, strict=False)))
    return body.value_of(macro.definition.type)


def generated_type(resolver: Resolver, unit: Unit, node: e.Generated) -> Value:
    """`id_type!(CartId)` defines `CartId` if the macro has a `struct $name`."""
    invocation = unit.facts.expressions[node.invocation]
    assert type(invocation) is e.Invocation
    macro = _macro_of(resolver, unit, invocation)
    if macro is None:
        return None
    if any(each.kind in ("struct", "enum") for each in _templates_for(macro, invocation, node.position)):
        return Named((unit.symbol(node.definition),))
    return None


def generated_parts(resolver: Resolver, placeholder: Symbol, own: Instance) -> list[Instance]:
    """The blocks of a macro that add to the type `own`, which is the argument that the placeholder stands at."""
    unit = placeholder.unit
    node = unit.facts.expressions[placeholder.definition.supertypes[0]]
    assert type(node) is e.Generated
    invocation = unit.facts.expressions[node.invocation]
    assert type(invocation) is e.Invocation
    macro = _macro_of(resolver, unit, invocation)
    if macro is None:
        return []

    templates = _templates_for(macro, invocation, node.position)
    if not templates:
        return []
    given = dict(zip(_variables(macro, invocation), resolver.infer_all(unit, invocation.arguments), strict=False))
    given[templates[0].name] = own
    return [_applied(resolver, template, own, given) for template in templates]


class MacroBody:
    """Evaluates a macro's body for one invocation, along the expressions through which an argument can pass."""

    def __init__(self, resolver: Resolver, unit: Unit, caller: Unit, arguments: dict[str, ExpressionId]) -> None:
        self._resolver = resolver
        self._unit = unit
        self._caller = caller
        self._arguments = arguments
        self._values: dict[ExpressionId, Value] = {}

    def value_of(self, expression: ExpressionId) -> Value:
        if expression not in self._values:
            self._values[expression] = self._evaluate(expression)
        return self._values[expression]

    def _evaluate(self, expression: ExpressionId) -> Value:
        resolver = self._resolver
        unit = self._unit
        node = unit.facts.expressions[expression]
        while type(node) is e.Borrowed:
            node = unit.facts.expressions[node.value]
        # $cart
        if type(node) is e.Defined and unit.symbol(node.definition).kind == "type-parameter":
            return resolver.infer(self._caller, self._arguments.get(unit.symbol(node.definition).name, e.UNKNOWN))
        if type(node) is e.Either:
            return union(map(self.value_of, node.options))
        # $cart?
        if type(node) is e.Step:
            return take_step(resolver, unit, self.value_of(node.value), node.step)
        # match $cart { Ok(cart) => cart, ... }
        if type(node) is e.Payload:
            variant = resolver.evaluate(unit, node.variant)
            return pattern_field(resolver, variant, self.value_of(node.matched), node.position)
        # $cart.total()
        if type(node) is e.Call and type(callee := unit.facts.expressions[node.callee]) is e.Member:
            return self._of_method_call(callee, node.arguments)
        return resolver.infer(unit, expression)

    def _of_method_call(self, callee: e.Member, arguments: Expressions | None) -> Value:
        method = self._resolver.members.lookup(self.value_of(callee.receiver), callee.name, "callee", self._unit)
        return call_result(self._resolver, self._unit, method, arguments)


def _macro_of(resolver: Resolver, unit: Unit, invocation: e.Invocation) -> Symbol | None:
    found = options_of(resolver.evaluate(unit, invocation.macro))[0]
    if type(found) is Named and found.symbols[0].kind == "macro":
        return found.symbols[0]
    return None


def _templates(macro: Symbol) -> Iterator[Symbol]:
    """The types and extensions in a macro's body. Definitions are in the order of the file."""
    definitions = macro.unit.facts.definitions
    for index in range(macro.index + 1, len(definitions)):
        definition = definitions[index]
        if definition.parent < macro.index:
            break
        if definition.parent == macro.index and definition.kind in f.CLASS_KINDS:
            yield macro.unit.symbol(index)


def _variables(macro: Symbol, invocation: e.Invocation) -> list[str]:
    return f.macro_variables(macro.unit.facts.definitions, macro.index, len(invocation.arguments))


def _templates_for(macro: Symbol, invocation: e.Invocation, position: int) -> list[Symbol]:
    """Those that are named by the variable which takes one argument."""
    variable = _variables(macro, invocation)[position : position + 1]
    return [template for template in _templates(macro) if template.name in variable]


def _applied(resolver: Resolver, block: Symbol, own: Instance, given: dict[str, Value]) -> Instance:
    """A block's type parameters are its own, and then the macro's."""
    written = resolver.self_type(block)
    renamed: Substitution = {}
    if type(written) is Instance:
        renamed = dict(zip(map(class_of, written.arguments), own.arguments, strict=False))
    return Instance(block, tuple(given.get(each.name) or renamed.get(each) for each in type_parameters(block)))
