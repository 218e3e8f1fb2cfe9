"""A language's rules for what a name means. Each field says one thing, and implies no other."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from tokendiet.core.interfaces.modules import Modules, SourceTree
from tokendiet.core.interfaces.preprocessor import Preprocessor


class Semantics(NamedTuple):
    # Scopes
    members_in_scope: Literal["always", "body", "never"] = "never"  # where a class's members can be named bare
    namespaces: Literal["none", "flat", "nested"] = "none"  # "none" if modules are files
    merged_namesakes: bool = False  # a namespace's definitions of one name are one set, whichever files they are in
    explicit_exports: bool = False  # a module shows only what it exports
    preprocessor: Callable[[SourceTree, Modules], Preprocessor] | None = None  # says which `#if` body a call means
    external_fallbacks: bool = True  # a name that only other platforms define means a library's on this one

    # Names that do not hide each other
    separate_calls: bool = False  # a variable and a function of the same name never hide each other
    separate_types: bool = False  # a value never hides a type of the same name: `Color Color { get; }`
    separate_properties: bool = False  # a computed property never hides a method of the same name
    separate_statics: bool = False  # a class and its instances have different methods

    # Calls
    callable_types: bool = True  # calling a type's name makes an instance
    positional_types: bool = False  # a type can be called only if it has positional fields, as `struct Id(u32)` does
    overloads: bool = False  # functions of one name coexist, and the arguments choose among them
    typed_arguments: bool = False  # arguments decide type parameters and the parameters of lambdas
    named_arguments: bool = False  # a call may give a parameter's label, in any order, or leave it out
    exact_type_arguments: bool = False  # those that a call does not write are exactly the types of its arguments
    unfit_functions_hide: bool = True  # a function hides those further out, even if it cannot take the arguments
    void_type: str = ""  # the prelude's type for no result, where a lambda's result chooses among overloads
    bare_calls: bool = False  # naming a method that needs no arguments calls it
    functional_interfaces: bool = False  # a lambda can stand for a type with one abstract method

    # Classes
    constructors: tuple[str, ...] = ()  # names of the methods that creating an instance runs
    class_named_constructors: bool = False  # a constructor has its class's name
    enum_instances: bool = False  # an enum's case is an instance of the enum
    open_classes: bool = False  # classes of one qualified name are one class
    generic_arity: bool = False  # `Box` and `Box<T>` are different classes
    scoped_extensions: bool = False  # an extension's methods count only where they are imported
    implicit_extensions: bool = False  # those inside a class or object count even where it is not in scope
    structural_interfaces: bool = False  # having an interface's methods is implementing it
    trait_impls: bool = False  # a type's extensions may each have a method of one name, and types choose among them
    root_class: str = ""  # the prelude class that every class extends
    protocols: Mapping[str, tuple[str, ...]] = {}  # step -> the methods that perform it; "?name" may be absent

    # Guesses, which give `likely` edges where types say nothing
    guess_by_receiver_name: bool = False  # `@order_line` is taken for an `OrderLine`
    guess_extensions: bool = False  # a call on an external type may mean an extension of another external type
    guess_includers: bool = False  # a bare name in a mixin may mean a method of a class that includes it
    guess_subclass_methods: bool = False  # on a class that lacks a method, only a subclass's is guessed
    guess_external_constructors: bool = True  # calling an external name with a capital makes an instance of it
