"""What a file defines."""

from itertools import chain, cycle, islice
from typing import Final, Literal, TypeAlias, get_args

import msgspec

from tokendiet.core.facts.expressions import UNKNOWN, DefinitionId, ExpressionId, Expressions

CallableKind = Literal["function", "method", "constructor", "macro", "test"]
ValueKind = Literal["variable", "constant", "field"]
# An extension is a block that adds to a class from outside it, such as Rust's `impl`.
ClassKind = Literal["class", "interface", "struct", "enum", "trait", "object", "variant", "extension"]
TypeKind = Literal[ClassKind, "type", "type-parameter", "namespace"]
Kind = Literal["file", CallableKind, ValueKind, TypeKind]

CALLABLE_KINDS: frozenset[Kind] = frozenset(get_args(CallableKind))
VALUE_KINDS: frozenset[Kind] = frozenset(get_args(ValueKind))
CLASS_KINDS: frozenset[Kind] = frozenset(get_args(ClassKind))
TYPE_KINDS: frozenset[Kind] = frozenset(get_args(TypeKind))
KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}  # to check a word from outside

Flags: TypeAlias = int  # any of these bits

STATIC: Final = 1 << 0
PRIVATE: Final = 1 << 1
TEST: Final = 1 << 2  # test code, whatever its file is
DECLARATION: Final = 1 << 3  # has no body: a prototype, an abstract method, an overload's signature
PROPERTY: Final = 1 << 4  # a method that is read like a field
VARIADIC: Final = 1 << 5
HIDDEN: Final = 1 << 6  # resolution needs it, but no answer shows it: an anonymous class, a type parameter
CLASS_METHOD: Final = 1 << 7  # its first parameter is the class
CONDITIONAL: Final = 1 << 8  # only builds for other platforms have it
PROVIDER: Final = 1 << 9  # a framework passes its result to parameters of its name
INJECTED: Final = 1 << 10  # its parameters get the results of providers
BORROWED: Final = 1 << 11  # an extension of a reference to its type, or a method that takes `self` by reference
PLACEHOLDER: Final = 1 << 12  # an extension that stands for those which a macro's invocation generates

# By the word with which a query sets them.
FLAGS: dict[str, Flags] = {
    "static": STATIC,
    "private": PRIVATE,
    "test": TEST,
    "declaration": DECLARATION,
    "property": PROPERTY,
    "class-method": CLASS_METHOD | STATIC,
    "hidden": HIDDEN,
    "provider": PROVIDER,
    "injected": INJECTED,
    "variadic": VARIADIC,
    "borrowed": BORROWED,
}


class Label(msgspec.Struct, array_like=True, gc=False, frozen=True):
    """What a call names a parameter."""

    name: str  # "_" for nothing
    required: bool
    is_variadic: bool = False
    mode: str = ""  # a keyword that its argument must repeat, as C#'s `ref`


class Definition(msgspec.Struct, array_like=True, gc=False, omit_defaults=True):
    name: str
    kind: Kind
    parent: DefinitionId  # definition 0 is the file itself
    line: int  # of the name
    start: int
    end: int
    signature: str = ""
    doc: str = ""
    flags: Flags = 0
    type: ExpressionId = UNKNOWN  # a variable's value, a function's result, an alias's or extension's target
    parameters: Expressions = ()
    required: int = 0  # how many arguments a call must give
    supertypes: Expressions = ()
    type_parameters: tuple[DefinitionId, ...] = ()
    names: dict[str, list[ExpressionId]] | None = None  # what it binds: its members and imports
    wildcards: Expressions = ()  # the modules and objects whose every name it binds
    labels: tuple[Label, ...] = ()


def macro_variables(definitions: list[Definition], macro: DefinitionId, count: int) -> list[str]:
    """The variables that take so many arguments, or as many as they can. Those in a repetition go round again."""
    variables: dict[str, Definition] = {}
    for index in definitions[macro].type_parameters:  # its rules may each declare the same ones
        variables.setdefault(definitions[index].name, definitions[index])
    repeated = [name for name, variable in variables.items() if variable.flags & VARIADIC]
    return list(islice(chain(variables, cycle(repeated)), count))
