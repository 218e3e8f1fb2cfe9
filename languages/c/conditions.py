"""Works out the expression of an `#if`, and whether its value rests on a guess."""

import operator
import re
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from tokendiet.core.plugins.language import Presence
from tokendiet.languages.c.directives import Condition
from tokendiet.languages.c.expansion import Expander, Macro, Macros, Tokens, call_at, tokens_of

MAX_DEPTH = 12  # of brackets, and of macros within macros
MAX_LOOK_UPS = 200  # for one condition

_number = re.compile(r"(0[xX][\da-fA-F]{1,16}|\d{1,20})[uUlL]*")


class Number(NamedTuple):
    value: int
    is_sure: bool = True


class Operator(NamedTuple):
    precedence: int
    apply: Callable[[int, int], int]


UNKNOWN = Number(0, is_sure=False)

UNARY: dict[str, Callable[[int], int]] = {"!": operator.not_, "-": operator.neg, "+": operator.pos, "~": operator.inv}
BINARY = {
    "||": Operator(1, lambda left, right: bool(left or right)),
    "&&": Operator(2, lambda left, right: bool(left and right)),
    "|": Operator(3, operator.or_),
    "^": Operator(4, operator.xor),
    "&": Operator(5, operator.and_),
    "==": Operator(6, operator.eq),
    "!=": Operator(6, operator.ne),
    "<": Operator(7, operator.lt),
    ">": Operator(7, operator.gt),
    "<=": Operator(7, operator.le),
    ">=": Operator(7, operator.ge),
    "<<": Operator(8, lambda left, right: left << (right % 64)),
    ">>": Operator(8, lambda left, right: left >> (right % 64)),
    "+": Operator(9, operator.add),
    "-": Operator(9, operator.sub),
    "*": Operator(10, operator.mul),
    "/": Operator(10, lambda left, right: left // (right or 1)),
    "%": Operator(10, lambda left, right: left % (right or 1)),
}


def presence_under(condition: Condition, macros: Macros) -> Presence:
    look_ups = count()

    def limited(name: str) -> Macro:
        if next(look_ups) > MAX_LOOK_UPS:
            return Macro(None, is_sure=False)
        return macros(name)

    number = _Evaluation(limited).of(tokens_of(condition.expression))
    presence = Presence.CERTAIN if number.is_sure else Presence.LIKELY
    if bool(number.value) == condition.holds:
        return presence
    return opposite(presence)


def opposite(presence: Presence) -> Presence:
    return Presence(Presence.CERTAIN - presence)


class _Evaluation:
    """Macros are expanded one operand at a time, so that `1 || GUESSED` is sure, and never looks `GUESSED` up."""

    def __init__(self, macros: Macros, within: tuple[str, ...] = ()) -> None:
        self._macros = macros
        self._within = within
        self._tokens: Tokens = []
        self._position = 0
        self._depth = len(within)
        self._is_skipping = False

    def of(self, tokens: Tokens) -> Number:
        self._tokens = tokens
        number = self._binary(0)
        if self._position < len(tokens):
            return Number(number.value, is_sure=False)
        return number

    def _binary(self, weakest: int) -> Number:
        left = self._operand()
        while (sign := self._peek()) in BINARY and BINARY[sign].precedence > weakest:
            self._position += 1
            was_skipping = self._is_skipping
            self._is_skipping = was_skipping or _decides(sign, left)
            right = self._binary(BINARY[sign].precedence)
            self._is_skipping = was_skipping
            is_sure = _decides(sign, left) or _decides(sign, right) or (left.is_sure and right.is_sure)
            left = Number(_wrapped(BINARY[sign].apply(left.value, right.value)), is_sure)
        return left

    def _operand(self) -> Number:
        token = self._take()
        if token == "defined":
            return self._defined()
        if token.isidentifier():
            return self._name(token)
        if number := _number.fullmatch(token):
            return Number(int(number[1], 16 if "x" in token.lower() else 10))
        if self._depth > MAX_DEPTH or (token != "(" and token not in UNARY):
            return UNKNOWN
        self._depth += 1
        if token == "(":
            inner = self._binary(0)
            is_closed = self._take() == ")"
            result = Number(inner.value, inner.is_sure and is_closed)
        else:
            inner = self._operand()
            result = Number(int(UNARY[token](inner.value)), inner.is_sure)
        self._depth -= 1
        return result

    def _defined(self) -> Number:
        name = self._take()
        if name == "(":
            name = self._take()
            self._take()
        macro = self._look_up(name)
        return Number(macro.body is not None, macro.is_sure)

    def _name(self, name: str) -> Number:
        start = self._position - 1
        call = call_at(self._tokens, self._position)
        if call:
            self._position = call.end
        macro = self._look_up(name)
        # __has_include(<a.h>), or a test of the compiler's version: mostly true
        if call and macro.parameters is None:
            return Number(1, is_sure=False)
        if macro.body is None:
            return Number(0, macro.is_sure)

        this_alone = {name: macro}
        body = Expander(lambda other: this_alone.get(other, Macro(None))).expand(self._tokens[start : self._position])
        number = _Evaluation(self._macros, (*self._within, name)).of(body)
        return Number(number.value, number.is_sure and macro.is_sure)

    def _look_up(self, name: str) -> Macro:
        if self._is_skipping or name in self._within or len(self._within) > MAX_DEPTH:
            return Macro(None, is_sure=False)
        return self._macros(name)

    def _peek(self) -> str:
        if self._position < len(self._tokens):
            return self._tokens[self._position]
        return ""

    def _take(self) -> str:
        token = self._peek()
        self._position += 1
        return token


def _wrapped(value: int) -> int:
    """To 128 bits, which is enough for a compiler's 64 with either sign."""
    return (value + (1 << 127)) % (1 << 128) - (1 << 127)


def _decides(sign: str, operand: Number) -> bool:
    """Whether the other operand does not matter."""
    if operand.value:
        return operand.is_sure and sign == "||"
    return operand.is_sure and sign == "&&"
