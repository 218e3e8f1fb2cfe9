"""What the condition of an `#if` is in a build for today's .NET, as far as the frameworks' own symbols decide it."""

import re

_defined = re.compile(r"NET|NETCOREAPP|NET(?:COREAPP)?\d+_\d_OR_GREATER")
_undefined = re.compile(r"NETFRAMEWORK|NETSTANDARD\w*|NET\d+(?:_OR_GREATER)?|NETCOREAPP\d_\d|false")
_negated_group = re.compile(r"!\s*\(([^()]*)\)")


def holds_today(condition: str) -> bool | None:
    """None if it depends on the project's own symbols, or is too involved."""
    condition = condition.partition("//")[0].strip()
    if negated := _negated_group.fullmatch(condition):
        return _negation(holds_today(negated[1]))
    if "(" in condition:
        return None
    alternatives = [_all_hold(each.split("&&")) for each in condition.split("||")]
    if True in alternatives:
        return True
    if None in alternatives:
        return None
    return False


def _all_hold(terms: list[str]) -> bool | None:
    values = [_holds(term.strip()) for term in terms]
    if False in values:
        return False
    if None in values:
        return None
    return True


def _holds(term: str) -> bool | None:
    symbol = term.removeprefix("!").strip()
    if _defined.fullmatch(symbol):
        return symbol == term
    if _undefined.fullmatch(symbol):
        return symbol != term
    return None


def _negation(value: bool | None) -> bool | None:
    return None if value is None else not value
