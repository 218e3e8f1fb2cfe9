"""One rule for each type of expression. Above each is source code that gives such an expression."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from tokendiet.core.facts import expressions as e
from tokendiet.core.graph.resolve.callables import as_function
from tokendiet.core.graph.resolve.callees import callee_of
from tokendiet.core.graph.resolve.calls import call_result, new_instance
from tokendiet.core.graph.resolve.expected_types import expected_type
from tokendiet.core.graph.resolve.framework_members import FRAMEWORK_STEPS
from tokendiet.core.graph.resolve.macros import generated_type, macro_value
from tokendiet.core.graph.resolve.patterns import pattern_field, unpacked_item
from tokendiet.core.graph.resolve.protocols import take_step
from tokendiet.core.graph.resolve.providers import nearest_provider
from tokendiet.core.graph.resolve.values import (
    EXTERNAL_RESULT,
    NULL,
    External,
    Function,
    Instance,
    Named,
    Self,
    Super,
    Tuple,
    Union,
    Value,
    at_position,
    map_union,
    union,
    unwrap_self,
)
from tokendiet.core.graph.symbols import Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver

Node = TypeVar("Node", bound=e.Expression)
Rule: TypeAlias = Callable[["Resolver", Unit, Node], Value]

# `Unknown` has no rule: each unit starts out with its value, which is None.
RULES: dict[type, Rule[Any]] = {}


def rule(node_type: type[Node]) -> Callable[[Rule[Node]], Rule[Node]]:
    """Enters a function in `RULES`. The type checker makes sure that it takes that type of expression."""

    def register(function: Rule[Node]) -> Rule[Node]:
        RULES[node_type] = function
        return function

    return register


# Names


# Python: load
@rule(e.Name)
def _name(resolver: Resolver, unit: Unit, node: e.Name) -> Value:
    return resolver.names.lookup(unit, node.name, node.scope, node.want)


# Python: def load(): ...
@rule(e.Defined)
def _defined(resolver: Resolver, unit: Unit, node: e.Defined) -> Value:
    return Named((unit.symbol(node.definition),))


# Python: import shop
@rule(e.Module)
def _module(resolver: Resolver, unit: Unit, node: e.Module) -> Value:
    return resolver.imports.module(unit, node.name, node.scope)


# Python: cart.total
@rule(e.Member)
def _member(resolver: Resolver, unit: Unit, node: e.Member) -> Value:
    if node.want == "import":  # from cart import total
        return resolver.imports.imported_name(unit, resolver.evaluate(unit, node.receiver), node.name)
    found = resolver.members.of_expression(unit, node)
    if unit.semantics.scoped_extensions:
        receiver = resolver.infer(unit, node.receiver)
        return resolver.scoped_extensions.add_to(found, unit.symbol(node.scope), receiver, node.name, node.want)
    return found


# Python, with pytest: def test_total(cart): ...
@rule(e.Provided)
def _provided(resolver: Resolver, unit: Unit, node: e.Provided) -> Value:
    return nearest_provider(resolver, unit.symbol(node.function), node.name)


# Rust: id_type!(CartId), for `CartId`
@rule(e.Generated)
def _generated(resolver: Resolver, unit: Unit, node: e.Generated) -> Value:
    return generated_type(resolver, unit, node)


# Calls


# Rust: money!(3)
@rule(e.Invocation)
def _invocation(resolver: Resolver, unit: Unit, node: e.Invocation) -> Value:
    return macro_value(resolver, unit, node)


# Python: load(path)
@rule(e.Call)
def _call(resolver: Resolver, unit: Unit, node: e.Call) -> Value:
    callee = resolver.read(callee_of(resolver, unit, node), is_callee=True)
    return call_result(resolver, unit, callee, node.arguments)


# Java: new Cart(items)
@rule(e.New)
def _new(resolver: Resolver, unit: Unit, node: e.New) -> Value:
    return new_instance(resolver, unit, resolver.infer(unit, node.callee), node.arguments)


# Swift: send(to: user)
@rule(e.Labelled)
def _labelled(resolver: Resolver, unit: Unit, node: e.Labelled) -> Value:
    return resolver.evaluate(unit, node.value)


# Swift: paint(.red)
@rule(e.ImplicitMember)
def _implicit_member(resolver: Resolver, unit: Unit, node: e.ImplicitMember) -> Value:
    return None  # it has a meaning only beside a parameter, as in `argument_scores.py`


# TypeScript: carts.map(cart => cart.total()), for the type that `map` asks of the lambda
@rule(e.Expected)
def _expected(resolver: Resolver, unit: Unit, node: e.Expected) -> Value:
    return expected_type(resolver, unit, node.call, node.position)


# TypeScript: carts.map(cart => cart.total()), for `cart`
@rule(e.Parameter)
def _parameter(resolver: Resolver, unit: Unit, node: e.Parameter) -> Value:
    expected = resolver.infer(unit, node.function)
    if node.position < 0:  # Kotlin: cart.apply { this }
        return expected.receiver if type(expected) is Function else None
    if type(expected) is External:
        return EXTERNAL_RESULT
    signature = as_function(resolver, expected)
    if signature is None:
        return None
    return at_position(signature.parameters, node.position)


# Types and literals


# Java: Box<Cart> box
@rule(e.InstanceOf)
def _instance_of(resolver: Resolver, unit: Unit, node: e.InstanceOf) -> Value:
    named_type = resolver.evaluate(unit, node.type)
    return resolver.instances.of(named_type, resolver.infer_all(unit, node.type_arguments))


# Python: kind: type[Cart]
@rule(e.ClassOf)
def _class_of(resolver: Resolver, unit: Unit, node: e.ClassOf) -> Value:
    value = resolver.infer(unit, node.instance)
    if type(value) is Union:
        return map_union(value, _class_object)
    return _class_object(value)


def _class_object(value: Value) -> Value:
    """It keeps the instance as its receiver, so that calling it gives that instance again."""
    instance = unwrap_self(value)
    if type(instance) is Instance:
        return Named((instance.symbol,), receiver=value)
    return instance


# Java: this
@rule(e.Self)
def _self(resolver: Resolver, unit: Unit, node: e.Self) -> Value:
    return Self(resolver.self_type(unit.symbol(node.owner)))


# Java: super
@rule(e.Super)
def _super(resolver: Resolver, unit: Unit, node: e.Super) -> Value:
    instance = unwrap_self(resolver.infer(unit, node.instance))
    if type(instance) is Instance:
        return Super(instance)
    return None


# Rust: &cart
@rule(e.Borrowed)
def _borrowed(resolver: Resolver, unit: Unit, node: e.Borrowed) -> Value:
    return resolver.evaluate(unit, node.value)


# Java: null
@rule(e.Null)
def _null(resolver: Resolver, unit: Unit, node: e.Null) -> Value:
    return NULL


# Python: (cart, total)
@rule(e.Tuple)
def _tuple(resolver: Resolver, unit: Unit, node: e.Tuple) -> Value:
    return Tuple(resolver.infer_all(unit, node.items))


# TypeScript: (cart: Cart) => Money
@rule(e.Function)
def _function(resolver: Resolver, unit: Unit, node: e.Function) -> Value:
    parameters = resolver.infer_all(unit, node.parameters)
    return Function(parameters, resolver.infer(unit, node.result), is_lambda=node.is_lambda)


# Kotlin: block: Cart.() -> Unit
@rule(e.WithReceiver)
def _with_receiver(resolver: Resolver, unit: Unit, node: e.WithReceiver) -> Value:
    function = resolver.infer(unit, node.function)
    if type(function) is Function:
        return Function(function.parameters, function.result, resolver.infer(unit, node.receiver))
    return None


# Values that are one of several, or are taken out of another


# Python: cart or order
@rule(e.Either)
def _either(resolver: Resolver, unit: Unit, node: e.Either) -> Value:
    return union([resolver.evaluate(unit, option) for option in node.options])


# TypeScript: let cart: Cart; cart = load()
@rule(e.FirstKnown)
def _first_known(resolver: Resolver, unit: Unit, node: e.FirstKnown) -> Value:
    first = resolver.infer(unit, node.first)
    if first in (None, EXTERNAL_RESULT, NULL):
        return resolver.infer(unit, node.fallback)
    return first


# Python: for cart in carts
@rule(e.Step)
def _step(resolver: Resolver, unit: Unit, node: e.Step) -> Value:
    value = resolver.infer(unit, node.value)
    if node.step.startswith(FRAMEWORK_STEPS):
        return resolver.frameworks.step(value, node.step, unit)
    return take_step(resolver, unit, value, node.step, node.arguments)


# Python: cart, total = pair
@rule(e.Item)
def _item(resolver: Resolver, unit: Unit, node: e.Item) -> Value:
    return unpacked_item(resolver, unit, resolver.infer(unit, node.whole), node.position)


# Rust: if let Some(cart) = found
@rule(e.Payload)
def _payload(resolver: Resolver, unit: Unit, node: e.Payload) -> Value:
    pattern = resolver.evaluate(unit, node.variant)
    matched = resolver.infer(unit, node.matched)
    return pattern_field(resolver, pattern, matched, node.position)
