"""A fast estimate of a text's size in tokens, which errs on the high side."""

import re

_pieces = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,3}|\d{1,3}|\n[ \t]*|[ \t]{2,}|[!-/:-@\[-`{-~]{1,2}|[^\x00-\x7f]")


def estimate(text: str) -> int:
    return len(_pieces.findall(text)) + len(text.encode(errors="replace")) - len(text)


def weigh(text: str) -> float:
    """The estimate before rounding. The weights of a text's lines add up to at least that of the whole."""
    return estimate(text)
