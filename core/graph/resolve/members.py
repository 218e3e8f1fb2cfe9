"""`receiver.name`, for each kind of receiver. `class_members.py` does the search within a class."""

from __future__ import annotations

from itertools import compress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tokendiet.core import facts as f
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import Want
from tokendiet.core.graph.resolve.callables import operator_method
from tokendiet.core.graph.resolve.calls import call_result
from tokendiet.core.graph.resolve.generics import substitute, substitution_of
from tokendiet.core.graph.resolve.impls import for_receiver
from tokendiet.core.graph.resolve.values import (
    EXTERNAL_RESULT,
    NULL,
    UNNAMED_EXTERNAL,
    External,
    Instance,
    ModuleValue,
    Named,
    Namespace,
    Self,
    Super,
    Tuple,
    Union,
    Value,
    at_position,
    union,
)
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver

MAX_DELEGATION = 4  # aliases and smart pointers that are followed in a row


class Members:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._snapshot = resolver.snapshot

    def of_expression(self, unit: Unit, node: e.Member) -> Value:
        found = self.of_referent(self._resolver.evaluate(unit, node.receiver), node.name, node.want, unit)
        # With overloads the arguments will choose among several members. Without, only their place can.
        if type(found) is Named and len(found.owners) > 1 and not unit.semantics.overloads:
            receiver = unit.facts.expressions[node.receiver]
            if type(receiver) is e.Self:
                return _prefer_own_extension(found, unit.symbol(receiver.owner))
        return found

    def of_referent(self, referent: Value, name: str, want: Want, origin: Unit) -> Value:
        """A member of what an expression refers to. If that is a variable, it may have members of its own."""
        if type(referent) is Named:
            symbol = referent.symbols[0]
            # JavaScript: const app = {}; app.start = function () {}
            if symbol.name in self._snapshot.definitions.extended_names and symbol.kind in f.VALUE_KINDS:
                found = self._resolver.class_members.find(Instance(symbol), name, want, referent)
                if type(found) is Named:
                    return found
        receiver = self._resolver.read(referent)
        found = self.lookup(receiver, name, want, origin)
        if origin.member and type(found) is Named and type(receiver) is Instance and receiver.symbol.unit.is_library:
            found = self._in_sight(found, origin) or External(name)
        if origin.semantics.trait_impls and want == "callee":
            found = self._resolver.trait_scope.adjust(found, origin, receiver, name)
        if self._resolver.frameworks.by_family:
            return self._resolver.frameworks.add_to(found, receiver, name, want, origin)
        return found

    def _in_sight(self, found: Named, origin: Unit) -> Named | None:
        """In a group, each repository may add its own `trimmed` to the library's `String`."""
        seen = [each.unit.is_library or self._snapshot.sees(origin, each.path) for each in found.symbols]
        if not any(seen):
            return None
        return replace(found, symbols=tuple(compress(found.symbols, seen)), owners=tuple(compress(found.owners, seen)))

    def without_receiver(self, part: Symbol, name: str, want: Want, place: Symbol | None = None) -> Value:
        """`total()` for `this.total()`. None lets the lookup go on to the scopes around the class."""
        own = self._resolver.self_type(part)
        found = self.lookup(Self(own), name, want)
        if self._resolver.frameworks.by_family:
            found = self._resolver.frameworks.add_to(found, Self(own), name, want, part.unit)
        if own and part.unit.semantics.scoped_extensions:
            found = self._resolver.scoped_extensions.add_to(found, place or part, own, name, want)
            is_guess = type(found) is Union and not found.exhaustive and type(own) is not Union
            if is_guess:
                return None
        if type(found) is Named and want != "callee" and found.symbols[0].kind == "constructor":
            return None  # the name means the class
        if type(found) is External:
            return None
        return found

    def lookup(self, receiver: Value, name: str, want: Want, origin: Unit | None = None, depth: int = 0) -> Value:
        """A member of a value."""
        if receiver is None:
            return None
        if type(receiver) is Named:
            return self._of_definitions(receiver, name, want, origin, depth)
        if type(receiver) is External:
            return self._of_external(receiver, name, want, origin)
        if type(receiver) is ModuleValue or type(receiver) is Namespace:
            return self._of_module(receiver, name, want, origin)
        if type(receiver) is Union:
            return self._of_union(receiver, name, want, origin, depth)
        return self._of_object(receiver, name, want, origin, depth)

    def _of_object(self, receiver: Value, name: str, want: Want, origin: Unit | None, depth: int) -> Value:
        # Python: cart.total
        if type(receiver) is Instance:
            return self._of_instance(receiver, name, want, receiver, depth)
        # Python: self.total
        if type(receiver) is Self:
            if type(receiver.instance) is Instance:
                return self._of_instance(receiver.instance, name, want, receiver, depth)
            return self.lookup(receiver.instance, name, want, origin, depth)
        # Python: super().total
        if type(receiver) is Super:
            instance = receiver.instance
            found = self._resolver.class_members.find(instance, name, want, Self(instance), inherited_only=True)
            return self._behind_pointer(instance, name, want, depth) or _static_or_instance(found, static=False)
        # Rust: pair.0
        if type(receiver) is Tuple and name.isdigit():
            return at_position(receiver.items, int(name))
        return UNNAMED_EXTERNAL

    def _of_instance(self, instance: Instance, name: str, want: Want, receiver: Value, depth: int) -> Value:
        found = _static_or_instance(self._resolver.class_members.find(instance, name, want, receiver), static=False)
        found = self._for_receiver(found, instance)
        if type(found) is Named or depth > MAX_DELEGATION:
            return found
        # Rust: struct Id(u32); id.0
        fields = instance.symbol.definition.parameters
        if name.isdigit() and int(name) < len(fields):
            field = self._resolver.infer(instance.symbol.unit, fields[int(name)])
            return substitute(field, substitution_of(instance))
        # Rust: boxed.total(), where `boxed` is a Box<Cart>
        if delegate := self._resolver.inheritance.mro(instance.symbol).delegate:
            return self.lookup(substitute(delegate, substitution_of(instance)), name, want, None, depth + 1)
        return self._behind_pointer(instance, name, want, depth) or found

    def _behind_pointer(self, pointer: Instance, name: str, want: Want, depth: int) -> Value:
        """Rust's `handle.total()`, after `impl Deref for Handle { type Target = Cart; }`."""
        methods = pointer.symbol.unit.semantics.protocols.get("deref")
        if not methods or want == "type" or name in methods:
            return None
        method = operator_method(self._resolver, pointer, "deref")
        if method is None or method.symbols[0].container.is_root_class:
            return None
        target = call_result(self._resolver, pointer.symbol.unit, method, None)
        return self.lookup(target, name, want, None, depth + 1)

    def _for_receiver(self, found: Value, receiver: Instance) -> Value:
        if type(found) is Named and found.owners and receiver.symbol.unit.semantics.trait_impls:
            return for_receiver(self._resolver, found, receiver) or External(found.symbols[0].name)
        return found

    def _of_union(self, receiver: Union, name: str, want: Want, origin: Unit | None, depth: int) -> Value:
        """Options without the member are left out, since the code has presumably ruled them out."""
        found = [self.lookup(option, name, want, origin, depth) for option in receiver.options]
        return union(filter(None, found), exhaustive=receiver.exhaustive)

    def _of_external(self, receiver: External, name: str, want: Want, origin: Unit | None) -> Value:
        if receiver is EXTERNAL_RESULT or receiver is NULL:
            return EXTERNAL_RESULT
        # Ruby: `class Admin::Base`, where no file declares `module Admin`
        if want == "type" and origin and origin.semantics.open_classes:
            nested = self._resolver.class_members.added_to_external(receiver, name, want, origin)
            if type(nested) is Named:
                return nested
        # Java: java.util.List. The library has all its types at its top level.
        if want in ("type", "import"):
            return self._resolver.names.in_library(origin, name, want)
        return self._resolver.class_members.added_to_external(receiver, name, want, origin) or External(name)

    def _of_module(self, receiver: ModuleValue | Namespace, name: str, want: Want, origin: Unit | None) -> Value:
        if isinstance(receiver, ModuleValue):
            return self._resolver.imports.member(receiver, name, want, origin)
        found = self._resolver.namespaces.lookup(receiver.family, receiver.name, name, want, origin)
        return found or self._resolver.names.in_library(origin, name, want)

    def _of_definitions(self, named: Named, name: str, want: Want, origin: Unit | None, depth: int) -> Value:
        for symbol in sorted(named.symbols, key=_meant_by_bare_name):
            if symbol.kind in f.VALUE_KINDS:
                continue
            if symbol.kind == "namespace":
                found = self._of_namespace_block(symbol, name, want, origin)
            # Rust: type Basket = Cart; Basket::new
            elif symbol.kind == "type" and depth <= MAX_DELEGATION:
                aliased = self._resolver.instances.of(Named((symbol,)))
                found = self.lookup(aliased, name, want, origin, depth + 1)
            else:
                found = self._of_class_or_function(named, symbol, name, want)
            if found is not None:
                return found
        return None

    def _of_namespace_block(self, block: Symbol, name: str, want: Want, origin: Unit | None) -> Value:
        unit = block.unit
        # C++: namespace shop { ... }, which other files may open too
        if unit.shares_namespaces:
            namespace = f.namespace_of(unit.facts, block.index)
            return self._resolver.namespaces.lookup(unit.family, namespace, name, want, origin)
        # Rust: mod shop { ... }
        return self._resolver.wildcards.inside(block, name, want)

    def _of_class_or_function(self, named: Named, symbol: Symbol, name: str, want: Want) -> Value:
        """`Cart.empty`, `cls.empty` or `load.cache`."""
        instance = Instance(symbol)
        receiver = named.instance_of_class or instance
        found = _static_or_instance(self._resolver.class_members.find(instance, name, want, receiver), static=True)
        if found is None and symbol.kind in f.CALLABLE_KINDS:
            return UNNAMED_EXTERNAL
        return self._for_receiver(found, instance)


def _meant_by_bare_name(symbol: Symbol) -> int:
    """A companion comes before its class, and `Box` before `Box<T>`."""
    if symbol.kind == "object":
        return -1
    if symbol.unit.semantics.generic_arity:
        return len(symbol.definition.type_parameters)
    return 0


def _prefer_own_extension(found: Named, around: Symbol) -> Named:
    """`impl Box<u8>` and `impl Box<u16>` may each have a `size`. Within one of them, `self.size` is its own."""
    if around.kind == "extension" and not _leaves_choice_to_arguments(around, found.symbols[0]):
        for position, owner in enumerate(found.owners):
            if owner.symbol is around:
                return found.only(position)
    return found


def _leaves_choice_to_arguments(extension: Symbol, member: Symbol) -> bool:
    """Within `impl From<u8> for Money`, `Self::from` may well be that of `impl From<u16>`."""
    if not extension.definition.supertypes:
        return False
    if not extension.unit.semantics.trait_impls:
        return True
    trait = extension.unit.facts.expressions[extension.definition.supertypes[0]]
    return type(trait) is e.InstanceOf and bool(trait.type_arguments) and bool(member.definition.parameters)


def _static_or_instance(found: Value, *, static: bool) -> Value:
    """Ruby's `Cart.total` and `cart.total` are different methods. This keeps the one that is asked for."""
    if type(found) is not Named or not found.owners or not found.symbols[0].unit.semantics.separate_statics:
        return found
    methods = {position: symbol for position, symbol in enumerate(found.symbols) if symbol.kind == "method"}
    if not methods:
        return found
    for position, method in methods.items():
        if bool(method.definition.flags & f.STATIC) == static:
            return found.only(position)
    # The other sort will do in two cases: a class's body names its static methods as if on an instance, and the
    # methods of a mixin or of the library may serve the class as well.
    for position, method in methods.items():
        if not static or method.container.kind != "class" or method.unit.is_library:
            return found.only(position)
    return UNNAMED_EXTERNAL
