"""How well one argument fits one parameter. Overload resolution adds these scores up."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import ExpressionId
from tokendiet.core.graph.resolve.callables import as_function, companion_of, operator_method, signatures_of
from tokendiet.core.graph.resolve.generics import Substitution, type_parameters
from tokendiet.core.graph.resolve.mro import Mro
from tokendiet.core.graph.resolve.values import (
    EXTERNAL_RESULT,
    NULL,
    UNNAMED_EXTERNAL,
    External,
    Function,
    Instance,
    Named,
    Tuple,
    Union,
    Value,
    class_of,
    unwrap_self,
)
from tokendiet.core.graph.symbols import Symbol, Unit

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver

EXACT = 100  # a subclass scores one less for each place between it and the parameter's class in its MRO
SUBTYPE = EXACT - 1  # where that distance is not known
AKIN = 60  # only names speak for it, as for a `FileStream` where a `Stream` is asked for
CONVERTED = 50
ACCEPTS_ANYTHING = 40
UNDECIDED = 30  # one of the two types is unknown
UNRELATED = 20  # two external types, of which one may extend the other
DOUBTFUL = 10  # only something that cannot be seen would make it fit
MISMATCH = -1000

MAX_DEPTH = 3  # of types within types
INNER_WEIGHT = 10  # a type within a type counts so many times less

_last_word = re.compile(r"[A-Z][a-z]+$")


class Scorer:
    """Scores the arguments of a call in `unit` for one function."""

    def __init__(self, resolver: Resolver, unit: Unit, function: Symbol) -> None:
        self._resolver = resolver
        self._unit = unit
        self.type_parameters = type_parameters(function)
        self.solved: Substitution = {}  # those of them that the receiver decides

    def argument(self, argument: ExpressionId, parameter: Value) -> int:
        node = self._unit.facts.expressions[argument]
        # Swift: send(to: user)
        if type(node) is e.Labelled:
            return self.argument(node.value, parameter)
        # Swift: paint(.red)
        if type(node) is e.ImplicitMember:
            if type(self._resolver.members.lookup(parameter, node.name, "value")) is Named:
                return EXACT
            return DOUBTFUL
        value = self._resolver.infer(self._unit, argument)
        if type(value) is External:
            return self._of_external_expression(node, value, parameter)
        return self.score(value, parameter)

    def score(self, argument: Value, parameter: Value, depth: int = 0) -> int:
        argument = self._as_known(argument)
        if type(argument) is Union:
            return max(self.score(option, parameter, depth) for option in argument.options)
        if type(parameter) is Union:
            return max(self.score(argument, option, depth) for option in parameter.options)
        if parameter is None or depth > MAX_DEPTH:
            return UNDECIDED
        if type(parameter) is Instance and _takes_any_type(parameter.symbol):
            return self._for_any_type(argument, parameter, depth)
        score = self._for_specific_type(argument, parameter, depth)
        if score <= DOUBTFUL and self._converts(argument, parameter, depth):
            return CONVERTED
        return score

    def _of_external_expression(self, node: e.Expression, value: External, parameter: Value) -> int:
        holder = self._holder(node)
        # wait(TimeSpan.Zero), wait(TimeSpan.FromSeconds(1))
        if holder and holder == parameter:
            return AKIN
        is_member = type(node) is e.Member and node.want == "value" and value == External(node.name)
        if not is_member:
            return self.score(value, parameter)
        # send(request.Uri)
        if type(parameter) is External and value.name.endswith(parameter.name):
            return AKIN
        # log(Level.DEBUG), which is most likely an enum's case
        if type(holder) is External and value.name.isupper():
            return self.score(holder, parameter)
        # show(request.body), where "body" is not the name of a type
        return self.score(EXTERNAL_RESULT, parameter)

    def _holder(self, node: e.Expression) -> Value:
        """The type whose member an argument reads or calls."""
        if type(node) is e.Call:
            node = self._unit.facts.expressions[node.callee]
        if type(node) is not e.Member:
            return None
        holder = self._resolver.infer(self._unit, node.receiver)
        return self._resolver.instances.of(holder) if type(holder) in (External, Named) else None

    def _as_known(self, argument: Value) -> Value:
        """A type parameter from another file is one that some call left unsolved."""
        argument = unwrap_self(argument)
        if type(argument) is Instance and argument.symbol.kind == "type-parameter":
            return argument if argument.symbol.unit is self._unit else None
        if argument is UNNAMED_EXTERNAL:
            return EXTERNAL_RESULT
        return argument

    def _for_any_type(self, argument: Value, parameter: Instance, depth: int) -> int:
        if type(argument) is Function and argument.is_lambda:
            return DOUBTFUL
        if parameter.symbol in self.type_parameters:
            return self._for_type_parameter(argument, parameter.symbol, depth)
        # Java: add(Object item), or add(T item) on a receiver whose `T` is unknown
        return EXACT if class_of(argument) is parameter.symbol else ACCEPTS_ANYTHING

    def _for_type_parameter(self, argument: Value, parameter: Symbol, depth: int) -> int:
        """`<T> add(T item)`."""
        is_typed = type(argument) in (Instance, External, Tuple) and argument not in (NULL, EXTERNAL_RESULT)
        solution = self.solved.get(parameter)
        if is_typed and solution not in (None, Instance(parameter)):
            return max(self.score(argument, solution, depth + 1), DOUBTFUL)
        for bound in self._resolver.inheritance.supertypes(parameter):
            is_own = type(bound) is Instance and not bound.symbol.unit.is_library
            if is_typed and is_own and self.score(argument, bound, depth + 1) < 0:
                return MISMATCH
        if not parameter.unit.semantics.exact_type_arguments:
            return ACCEPTS_ANYTHING
        if argument is NULL:
            return UNRELATED
        return EXACT if is_typed else ACCEPTS_ANYTHING + 1

    def _for_specific_type(self, argument: Value, parameter: Value, depth: int) -> int:
        if type(argument) is Instance:
            return self._of_instance(argument, parameter, depth)
        if argument is EXTERNAL_RESULT:
            return _of_external_result(parameter)
        if argument is NULL:
            return _of_null(parameter)
        if type(argument) is External:
            return self._of_external(argument, parameter, depth)
        if type(argument) is Function or type(argument) is Named:
            return self._of_function(argument, parameter, depth)
        return UNDECIDED

    def _of_function(self, argument: Function | Named, parameter: Value, depth: int) -> int:
        """`each(cart -> ...)`, or `each(Cart::total)`."""
        expected = as_function(self._resolver, parameter)
        if expected is None:
            if type(argument) is Named and (companion := companion_of(self._resolver, argument)):
                return self._of_instance(companion, parameter, depth)
            return UNDECIDED if type(parameter) is External else MISMATCH
        if isinstance(argument, Function):
            return self._of_signature(argument, expected, depth)
        # It may be given its receiver as one more argument, or leave some to their defaults.
        scores = [self._of_signature(each, expected, depth) for each in signatures_of(self._resolver, argument)]
        return max([*scores, AKIN])

    def _of_signature(self, given: Function, expected: Function, depth: int) -> int:
        semantics = self._unit.semantics
        if len(given.parameters) != len(expected.parameters):
            # Kotlin: carts.map { it.total() }
            if given.is_lambda and not given.parameters and len(expected.parameters) == 1 and not semantics.void_type:
                return SUBTYPE
            return DOUBTFUL
        pairs = list(zip(given.parameters, expected.parameters, strict=True))
        score = self._with_inner_types(EXACT, pairs, depth)
        if score < 0:
            return score
        if semantics.void_type:
            return self._with_result(score, given, expected.result, depth)
        return score

    def _with_result(self, score: int, given: Function, expected: Value, depth: int) -> int:
        """`() => Total()` may stand for an `Action`, but rather for a `Func<int>`."""
        gives_nothing = self._is_void(given.result)
        if self._is_void(expected):
            if gives_nothing:
                return score
            return score - INNER_WEIGHT if given.is_lambda else DOUBTFUL
        if gives_nothing:
            return DOUBTFUL
        result = self.score(given.result, expected, depth + 1)
        if result < 0:
            return DOUBTFUL
        if result == UNDECIDED:  # so that a result of any type is preferred
            return score - 1
        return score - _inner_penalty(result)

    def _is_void(self, value: Value) -> bool:
        return type(value) is Instance and value.symbol.name == self._unit.semantics.void_type

    def _with_inner_types(self, score: int, pairs: list[tuple[Value, Value]], depth: int) -> int:
        """Lowers the score of `List<Cart>` for `List<Item>`. Variance is not known, so either may extend the other."""
        for given, expected in pairs:
            if self._is_void(given) and not self._is_void(expected):  # `Task<void>` is only a `Task`
                return DOUBTFUL
            if given is None:
                continue
            inner = self.score(given, expected, depth + 1)
            if inner < 0 and self.score(expected, given, depth + 1) < 0:
                return MISMATCH
            score -= _inner_penalty(max(inner, 0))
        return score

    def _of_external(self, argument: External, parameter: Value, depth: int) -> int:
        """`add(new Path(name))`, where `Path` is external."""
        if type(parameter) is External:
            if argument.name == parameter.name:
                return self._with_inner_types(EXACT, _type_argument_pairs(argument, parameter), depth)
            return AKIN if _are_akin(argument.name, parameter.name) else UNRELATED
        expected = class_of(parameter)
        # Swift: extension URL: Source {}
        for extension in self._resolver.class_parts.extensions_named(argument.name):
            if any(ancestor.symbol is expected for ancestor in self._resolver.inheritance.mro(extension).types):
                return SUBTYPE
        if expected and expected.unit.is_library and _are_akin(argument.name, expected.name):
            return AKIN
        if _is_library_interface(expected):
            return DOUBTFUL
        return MISMATCH

    def _of_instance(self, argument: Instance, parameter: Value, depth: int) -> int:
        """`add(cart)`."""
        mro = self._resolver.inheritance.mro(argument.symbol)
        if type(parameter) is External:
            return _for_external(argument.symbol, mro, parameter)
        if type(parameter) is Instance and (seen := self._resolver.inheritance.upcast(argument, parameter.symbol)):
            distance = [ancestor.symbol for ancestor in mro.types].index(parameter.symbol)
            score = max(EXACT - max(distance - mro.part_count + 1, 0), AKIN)
            return self._with_inner_types(score, _type_argument_pairs(seen, parameter), depth)
        return _of_unrelated(argument.symbol, mro, class_of(parameter))

    def _converts(self, argument: Value, parameter: Value, depth: int) -> bool:
        """C#'s `implicit operator Money(int cents)`, which either of the two classes may have."""
        if depth or type(argument) not in (Instance, External) or "convert" not in self._unit.semantics.protocols:
            return False
        for conversion in (*self._conversions(parameter), *self._conversions(argument)):
            takes = self.score(argument, conversion.parameters[0], depth + 1) >= AKIN
            if takes and self.score(conversion.result, parameter, depth + 1) >= AKIN:
                return True
        return False

    def _conversions(self, value: Value) -> Iterator[Function]:
        if operators := operator_method(self._resolver, value, "convert"):
            yield from (each for each in signatures_of(self._resolver, operators) if each.parameters)


def is_library_array(instance: Instance) -> bool:
    """`Cart[]`, with a known type of element."""
    return instance.symbol.unit.is_library and instance.symbol.name == "Array" and bool(instance.arguments)


def _takes_any_type(symbol: Symbol) -> bool:
    return symbol.kind == "type-parameter" or symbol.is_root_class


def _type_argument_pairs(given: Instance | External, expected: Instance | External) -> list[tuple[Value, Value]]:
    return list(zip(given.arguments, expected.arguments, strict=False))


def _inner_penalty(score: int) -> int:
    if UNDECIDED - 1 <= score <= ACCEPTS_ANYTHING + 1 and score != ACCEPTS_ANYTHING:
        return 0
    return -((score - EXACT) // INNER_WEIGHT)


def _are_akin(given: str, expected: str) -> bool:
    """`StringWriter` and `TextWriter`."""
    word = _last_word.search(expected)
    return word is not None and given.endswith(word[0])


def _of_external_result(parameter: Value) -> int:
    """`add(json.parse(text))`. External code seldom returns the repository's types, so those lose a tie."""
    if type(parameter) is Instance and not parameter.symbol.unit.is_library:
        return UNDECIDED - 1
    return UNDECIDED


def _of_null(parameter: Value) -> int:
    """`add(null)` cannot mean `add(int)`. Primitive types are the library's lower-case ones, but for C#'s `string`."""
    if type(parameter) is Instance and parameter.symbol.unit.is_library and parameter.symbol.name.islower():
        return UNDECIDED if parameter.symbol.name == "string" else DOUBTFUL
    return UNDECIDED


def _for_external(given: Symbol, mro: Mro, parameter: External) -> int:
    if any(base.name == parameter.name for base in mro.external_bases):
        return SUBTYPE
    if any(_are_akin(base.name, parameter.name) for base in mro.external_bases):
        return AKIN
    may_have_unseen_bases = bool(mro.external_bases) or not mro.is_complete or _is_library_interface(given)
    if may_have_unseen_bases:
        return DOUBTFUL
    return MISMATCH


def _of_unrelated(given: Symbol, mro: Mro, expected: Symbol | None) -> int:
    """The expected class is not among the known ancestors of the given one."""
    if expected and expected.unit.is_library:
        # Kotlin's `Int` is Java's `int`: each language of a family has its own prelude for the same library.
        if expected.unit.language is not given.unit.language:
            name = expected.name.lower().rstrip("_")
            if any(ancestor.symbol.name.lower() == name for ancestor in mro.types):
                return SUBTYPE
            if given.unit.is_library:
                return DOUBTFUL
        if any(_are_akin(base.name, expected.name) for base in mro.external_bases):
            return AKIN
    if given.kind == "type-parameter" or not mro.is_complete:
        return DOUBTFUL
    if mro.external_bases and _is_library_interface(expected):
        return DOUBTFUL
    return MISMATCH


def _is_library_interface(symbol: Symbol | None) -> bool:
    return symbol is not None and symbol.unit.is_library and symbol.kind == "interface"
