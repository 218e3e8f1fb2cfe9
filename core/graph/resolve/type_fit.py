"""Whether a value has a declared type, in a language without subclasses or implicit conversions."""

from enum import IntEnum

from tokendiet.core.graph.resolve.values import External, Instance, Named, Tuple, Union, Value, unwrap_self

OPEN_KINDS = ("type-parameter", "type")  # they stand for some type that is not known here


class Fit(IntEnum):
    NONE = 0
    POSSIBLE = 1  # one of the two is unknown or generic
    EXACT = 2


def fit_of_all(declared: tuple[Value, ...], given: tuple[Value, ...]) -> Fit:
    """The worst fit among the pairs."""
    return min(map(fit_of, declared, given), default=Fit.EXACT)


def fit_of(declared: Value, given: Value) -> Fit:
    if type(given) is Union:
        return max(fit_of(declared, option) for option in given.options)
    declared = _as_type(declared)
    given = _as_type(given)
    if declared is None or given is None:
        return Fit.POSSIBLE
    if type(declared) is Instance and type(given) is Instance and declared.symbol is given.symbol:
        return _fit_inside(declared.arguments, given.arguments)
    if type(declared) is External and type(given) is External and declared.name == given.name:
        return _fit_inside(declared.arguments, given.arguments)
    if type(declared) is Tuple and type(given) is Tuple and len(declared.items) == len(given.items):
        return _fit_inside(declared.items, given.items)
    return Fit.NONE


def _fit_inside(declared: tuple[Value, ...], given: tuple[Value, ...]) -> Fit:
    """The outer types agree, which is enough unless something inside contradicts it."""
    if fit_of_all(declared, given) is Fit.NONE:
        return Fit.NONE
    return Fit.EXACT


def _as_type(value: Value) -> Instance | External | Tuple | None:
    """None unless it is certainly of one type."""
    value = unwrap_self(value)
    # Colour::Red, or a struct without fields
    if type(value) is Named and value.symbols[0].kind in ("variant", "struct"):
        value = Instance(value.symbols[0])
    if type(value) is Instance:
        if value.symbol.kind == "variant":
            return Instance(value.symbol.container)
        return None if value.symbol.kind in OPEN_KINDS else value
    if type(value) is External:
        return value if _names_a_type(value.name) else None
    if type(value) is Tuple:
        return value
    return None


def _names_a_type(name: str) -> bool:
    """`Path`, or the `8` of `Buffer<8>`. An external field or constant is known by its name too, not by its type."""
    return name.isdigit() or (name[:1].isupper() and not name.isupper())
