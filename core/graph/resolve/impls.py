"""Which of a type's `impl` blocks a call means, where `Semantics.trait_impls` lets several have a method of one name.

The receiver rules out blocks for other type arguments, and the type's own methods come before those of its traits.
What is left is told apart by the arguments, and last by what is borrowed.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from tokendiet.core import facts as f
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import Arguments, ExpressionId, Expressions
from tokendiet.core.graph.resolve.generics import Substitution, member_substitution, substitute, substitute_all
from tokendiet.core.graph.resolve.type_fit import Fit, fit_of, fit_of_all
from tokendiet.core.graph.resolve.values import External, Instance, Named, Value, class_of, unwrap_self
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver

Option = TypeVar("Option")


def for_receiver(resolver: Resolver, found: Named, receiver: Instance) -> Named | None:
    """`impl Box<u8>` has nothing for a `Box<u16>`. None if no block is for the receiver."""
    fits = [_fit_of_receiver(resolver, owner.symbol, receiver) for owner in found.owners]
    positions = [position for position, fit in enumerate(fits) if fit is not Fit.NONE]
    if not positions:
        return None
    if len(positions) > 1:
        positions = _prefer(positions, lambda each: not found.symbols[each].definition.flags & f.CONDITIONAL)
        positions = _prefer(positions, lambda each: not _implements_trait(found.owners[each].symbol))
        positions = _prefer(positions, lambda each: fits[each] is Fit.EXACT)
    return found.among(positions)


def for_arguments(resolver: Resolver, unit: Unit, callee: Named, arguments: Arguments) -> list[int]:
    """The positions of the methods that `Money::from(cents)` may mean. There are none if it means a library's."""
    positions = list(range(len(callee.symbols)))
    may_be_foreign = _may_have_foreign_impls(resolver, callee.owners[0].symbol)
    if arguments is None or (len(positions) == 1 and not may_be_foreign):
        return positions
    fits = [_fit_of_arguments(resolver, unit, callee, position, arguments) for position in positions]
    best = max(fits)
    if may_be_foreign and best is not Fit.EXACT:
        return []
    return [position for position in positions if fits[position] is best]


def for_borrowing(unit: Unit, callee: ExpressionId, arguments: Arguments, methods: list[Symbol]) -> list[Symbol]:
    """Between `impl Neg for Money` and `impl Neg for &Money`, or `From<Cents>` and `From<&Cents>`."""
    member = unit.facts.expressions[callee]
    is_lent = type(member) is e.Member and _is_borrowed(unit, member.receiver)

    def suits_receiver(method: Symbol) -> bool:
        # A method that borrows `self` takes a `&Money` as it is, with no need of a block for references.
        needs_reference = is_lent and not method.definition.flags & f.BORROWED
        return bool(method.container.definition.flags & f.BORROWED) == needs_reference

    def suits_arguments(method: Symbol) -> bool:
        pairs = zip(method.definition.parameters, _without_self(method, arguments or ()), strict=False)
        return all(_is_borrowed(method.unit, declared) == _is_borrowed(unit, given) for declared, given in pairs)

    return _prefer(_prefer(methods, suits_receiver), suits_arguments)


def through_trait(resolver: Resolver, unit: Unit, callee: ExpressionId, arguments: Expressions) -> Named | None:
    """`Display::fmt(cart, out)` means the `fmt` in `impl Display for Cart`."""
    member = unit.facts.expressions[callee]
    if type(member) is not e.Member:
        return None
    trait = resolver.evaluate(unit, member.receiver)
    if type(trait) is Named and trait.symbols[0].kind == "trait":
        trait = Instance(trait.symbols[0])
    elif type(trait) is not External:
        return None
    receiver = unwrap_self(resolver.infer(unit, arguments[0]))
    if type(receiver) is Instance:
        found = resolver.class_members.find(receiver, member.name, "callee", receiver)
    else:
        found = resolver.members.lookup(receiver, member.name, "callee", unit)
    if type(found) is not Named:
        return None
    positions = [
        position
        for position, owner in enumerate(found.owners)
        if _implements(resolver, owner.symbol, trait) and not found.symbols[position].definition.flags & f.STATIC
    ]
    return found.among(positions) if positions else None


def created_type(resolver: Resolver, callee: Named, position: int, solved: Substitution) -> Value:
    """The `Self` of `Stack::new(cart)` is a `Stack<Cart>`, though the path has no type arguments."""
    receiver = callee.receiver
    block = callee.owners[position].symbol
    if type(receiver) is Instance and not receiver.arguments and block.kind == "extension":
        extended = substitute(resolver.declared_type(block), solved)
        if class_of(extended) is receiver.symbol:
            return extended
    return receiver


def _prefer(options: list[Option], is_better: Callable[[Option], bool]) -> list[Option]:
    return list(filter(is_better, options)) or options


def _fit_of_receiver(resolver: Resolver, block: Symbol, receiver: Instance) -> Fit:
    """Exact if the block names one of the receiver's type arguments, and contradicts none."""
    if block.kind != "extension" or not receiver.arguments:
        return Fit.POSSIBLE
    extended = resolver.declared_type(block)
    if type(extended) is not Instance or extended.symbol is not receiver.symbol:
        return Fit.POSSIBLE
    fits = list(map(fit_of, extended.arguments, receiver.arguments))
    if Fit.NONE in fits:
        return Fit.NONE
    return max(fits, default=Fit.POSSIBLE)


def _implements_trait(block: Symbol) -> bool:
    return block.kind == "extension" and bool(block.definition.supertypes)


def trait_of(resolver: Resolver, block: Symbol) -> Value:
    if _implements_trait(block):
        return resolver.infer(block.unit, block.definition.supertypes[0])
    return None


def _implements(resolver: Resolver, block: Symbol, trait: Instance | External) -> bool:
    implemented = trait_of(resolver, block)
    if isinstance(trait, External):
        return type(implemented) is External and implemented.name == trait.name
    return class_of(implemented) is trait.symbol


def _may_have_foreign_impls(resolver: Resolver, block: Symbol) -> bool:
    """Beside the repository's `impl From<Money> for u64`, the library has many of its own."""
    trait = trait_of(resolver, block)
    if type(trait) is not External or not trait.arguments:
        return False
    extended = resolver.class_parts.extended_by(block)
    return extended is None or extended.unit.is_library or extended.kind == "type-parameter"


def _fit_of_arguments(resolver: Resolver, unit: Unit, callee: Named, position: int, arguments: Expressions) -> Fit:
    method = callee.symbols[position]
    arguments = _without_self(method, arguments)
    if len(arguments) != len(method.definition.parameters):
        return Fit.NONE
    declared = resolver.infer_all(method.unit, method.definition.parameters)
    parameters = substitute_all(declared, member_substitution(callee, position))
    return fit_of_all(tuple(map(_unless_trait, parameters)), resolver.infer_all(unit, arguments))


def _unless_trait(parameter: Value) -> Value:
    """`impl Priced` takes values of many types."""
    symbol = class_of(parameter)
    if symbol and symbol.kind == "trait" and not symbol.unit.is_library:
        return None
    return parameter


def _without_self(method: Symbol, arguments: Expressions) -> Expressions:
    """`Cart::add(cart, item)` passes the receiver first."""
    definition = method.definition
    if len(arguments) > len(definition.parameters) and not definition.flags & f.STATIC:
        return arguments[1:]
    return arguments


def _is_borrowed(unit: Unit, expression: ExpressionId) -> bool:
    return type(unit.facts.expressions[expression]) is e.Borrowed
