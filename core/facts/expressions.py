"""What a reference means, as far as its own file can tell.

Extraction replaces each local variable by what it was bound to, so `cart = load(); cart.total()` gives

    Call(Member(Call(Name("load")), "total"))

and nothing later needs to know about scopes. A file keeps its expressions in one table, where they refer to each other
by position. Equal expressions share a position, so each is resolved once.
"""

from itertools import count
from typing import Literal, TypeAlias

import msgspec

ExpressionId: TypeAlias = int  # a position in `Facts.expressions`
DefinitionId: TypeAlias = int  # a position in `Facts.definitions`
Expressions: TypeAlias = tuple[ExpressionId, ...]
Arguments: TypeAlias = Expressions | None  # None where the language has no use for them

UNKNOWN: ExpressionId = 0  # every table starts with an `Unknown`

# What the place where a name stands asks for. A class, a function and a variable may share one name.
Want = Literal["value", "type", "callee", "import"]

_tags = count()


class _Node(msgspec.Struct, frozen=True, array_like=True, gc=False, tag_field="tag", tag=lambda _: next(_tags)):
    pass


class Unknown(_Node, frozen=True):
    """Nothing can be said of it."""


class Null(_Node, frozen=True):
    """`None`, `null`, `nil`."""


class Name(_Node, frozen=True):
    """`load`, where no function or block binds that name."""

    name: str
    scope: DefinitionId  # where the lookup starts
    want: Want


class Member(_Node, frozen=True):
    """`cart.total`, or `total` in `from cart import total`."""

    receiver: ExpressionId
    name: str
    want: Want
    scope: DefinitionId = 0  # where it stands, if that decides which extension methods there are


class Defined(_Node, frozen=True):
    """A definition of this file."""

    definition: DefinitionId


class Module(_Node, frozen=True):
    """`"./cart"` in an import."""

    name: str  # as written
    scope: DefinitionId


class Call(_Node, frozen=True):
    """`load(path)`, or `load<Cart>(path)`."""

    callee: ExpressionId
    arguments: Arguments
    type_arguments: Expressions = ()


class New(_Node, frozen=True):
    """`new Cart(items)`."""

    callee: ExpressionId  # the instance that it makes
    arguments: Arguments


class Labelled(_Node, frozen=True):
    """The argument `to: user`, or `ref total`."""

    value: ExpressionId
    label: str


class ImplicitMember(_Node, frozen=True):
    """The argument `.red`: that member of whatever type its parameter has."""

    name: str


class InstanceOf(_Node, frozen=True):
    """A value of the type `Box<Cart>`."""

    type: ExpressionId
    type_arguments: Expressions


class ClassOf(_Node, frozen=True):
    """`cls` in a class method, or a value of the type `type[Cart]`."""

    instance: ExpressionId


class Self(_Node, frozen=True):
    """`self`, `this`."""

    owner: DefinitionId


class Super(_Node, frozen=True):
    """`super`."""

    instance: ExpressionId


class Tuple(_Node, frozen=True):
    """`(cart, total)`."""

    items: Expressions


class Function(_Node, frozen=True):
    """A lambda, or a value of the type `(Cart) -> Money`."""

    parameters: Expressions
    result: ExpressionId
    is_lambda: bool = False


class WithReceiver(_Node, frozen=True):
    """`Cart.() -> Unit`: a function whose body sees a receiver as `this`."""

    function: ExpressionId
    receiver: ExpressionId


class Either(_Node, frozen=True):
    """`cart or order`, or a value of the type `Cart | Order`."""

    options: Expressions


class FirstKnown(_Node, frozen=True):
    """A reassigned variable: its new value if that is known, else its declared type."""

    first: ExpressionId
    fallback: ExpressionId


class Step(_Node, frozen=True):
    """`await cart`, `carts[0]`, or `cart` in `for cart in carts`."""

    value: ExpressionId
    step: str  # a key of the language's protocols, such as "await", "index" or "element"
    arguments: Arguments = None  # for the method that performs it, such as the `0`


class Item(_Node, frozen=True):
    """`total` in `cart, total = pair`."""

    whole: ExpressionId
    position: int


class Payload(_Node, frozen=True):
    """`cart` in the pattern `Some(cart)`."""

    variant: ExpressionId
    matched: ExpressionId
    position: int


class Expected(_Node, frozen=True):
    """The type of the parameter that takes one argument of a call."""

    call: ExpressionId
    position: int


class Parameter(_Node, frozen=True):
    """`cart` in `carts.map(cart => ...)`: a parameter of the function type that the lambda's place asks for."""

    function: ExpressionId
    position: int  # -1 for its receiver


class Provided(_Node, frozen=True):
    """The provider whose result a framework passes to a function's parameter of this name."""

    name: str
    function: DefinitionId


class Borrowed(_Node, frozen=True):
    """`&cart`, or a parameter of the type `&Cart`. Its value is the cart's."""

    value: ExpressionId


class Invocation(_Node, frozen=True):
    """`money!(3)`: a use of a macro."""

    macro: ExpressionId
    arguments: Expressions


class Generated(_Node, frozen=True):
    """`CartId` in `id_type!(CartId)`: a definition of this file, if the macro defines what that argument names."""

    invocation: ExpressionId
    position: int
    definition: DefinitionId


Expression: TypeAlias = (
    Unknown
    | Null
    | Name
    | Member
    | Defined
    | Module
    | Call
    | New
    | Labelled
    | ImplicitMember
    | InstanceOf
    | ClassOf
    | Self
    | Super
    | Tuple
    | Function
    | WithReceiver
    | Either
    | FirstKnown
    | Step
    | Item
    | Payload
    | Expected
    | Parameter
    | Provided
    | Borrowed
    | Invocation
    | Generated
)
