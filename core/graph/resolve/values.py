"""What an expression can stand for. None means that nothing is known."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeAlias

from msgspec import Struct

from tokendiet.core.graph.symbols import Symbol
from tokendiet.core.interfaces.modules import Module

MAX_OPTIONS = 8  # in one union


class Named(Struct, frozen=True):
    """Definitions reached by name: a class, a variable, or a function with its overloads."""

    symbols: tuple[Symbol, ...]
    owners: tuple[Instance, ...] = ()  # for members, the type that declares each
    receiver: Value = None
    type_arguments: tuple[Value, ...] = ()  # those that a call writes

    def only(self, position: int) -> Named:
        """One of several members."""
        return Named((self.symbols[position],), (self.owners[position],), self.receiver)

    def among(self, positions: list[int]) -> Named:
        """Some of several members."""
        symbols = tuple([self.symbols[position] for position in positions])
        return Named(
            symbols, tuple([self.owners[position] for position in positions]), self.receiver, self.type_arguments
        )

    @property
    def instance_of_class(self) -> Value:
        """For a class that was taken from an instance, as `cls` is from `self`, that instance."""
        if self.owners:
            return None
        return self.receiver


class Instance(Struct, frozen=True):
    """A value of a class, or of a type parameter."""

    symbol: Symbol
    arguments: tuple[Value, ...] = ()  # its type arguments


class Self(Struct, frozen=True):
    """The receiver of a method: an instance of its class, or of whichever subclass it is called on."""

    instance: Value


class Super(Struct, frozen=True):
    """An instance with only the members that it inherits."""

    instance: Instance


class ModuleValue(Struct, frozen=True):
    """A module of the repository: one file, or a folder of them."""

    module: Module


class Namespace(Struct, frozen=True):
    """A declared namespace, to which any file in a family of languages can add."""

    family: str
    name: str  # dotted; empty for the root


class External(Struct, frozen=True):
    """Something that neither the repository nor the library defines. A class and its instances are not told apart."""

    name: str
    arguments: tuple[Value, ...] = ()  # its type arguments


class Tuple(Struct, frozen=True):
    items: tuple[Value, ...]


class Function(Struct, frozen=True):
    """A lambda, or a value of a function type."""

    parameters: tuple[Value, ...]
    result: Value
    receiver: Value = None
    is_lambda: bool = False


class Union(Struct, frozen=True):
    options: tuple[Value, ...]  # never None, nor another Union
    exhaustive: bool = True  # False if it may also be something unknown


class FrameworkMember(Struct, frozen=True):
    """A member of which a framework knows more than the language does. Like a variable, it is read to get a value."""

    found: Value  # by the language's rules
    definitions: tuple[Named, ...]  # by the framework's
    type: Value
    is_call: bool
    label: str
    is_proof: bool


Value: TypeAlias = """(
    Named | Instance | Self | Super | ModuleValue | Namespace | External | Tuple | Function | Union | FrameworkMember
    | None
)"""

# Certainly not the repository's, though it has no name: a function's built-in `call`, a tuple's `count`.
UNNAMED_EXTERNAL = External("")
# What a call of external code returned. Unlike other externals, it may be one of the repository's own objects.
EXTERNAL_RESULT = External("?")
NULL = External("null")


def union(values: Iterable[Value], *, exhaustive: bool = True) -> Value:
    """Flattens them. Null is dropped beside anything else, and a single option stands for itself."""
    options: dict[Value, None] = {}
    for value in values:
        if value is None:
            exhaustive = False
        elif type(value) is Union:
            exhaustive &= value.exhaustive
            options.update(dict.fromkeys(value.options))
        else:
            options[value] = None
    if len(options) > 1 or not exhaustive:
        options.pop(NULL, None)
    if not options:
        return None
    if exhaustive and len(options) == 1:
        return next(iter(options))
    return Union(tuple(options)[:MAX_OPTIONS], exhaustive)


def options_of(value: Value) -> tuple[Value, ...]:
    if type(value) is Union:
        return value.options
    return (value,)


def map_union(value: Union, change: Callable[[Value], Value]) -> Value:
    return union(map(change, value.options), exhaustive=value.exhaustive)


def unwrap_self(value: Value) -> Value:
    """`self` as an ordinary instance of its class. Any other value stays as it is."""
    if type(value) is Self:
        return value.instance
    return value


def class_of(value: Value) -> Symbol | None:
    """The class or type parameter of an instance."""
    if type(value) is Instance:
        return value.symbol
    return None


def at_position(values: tuple[Value, ...], position: int) -> Value:
    if position < len(values):
        return values[position]
    return None
