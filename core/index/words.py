"""The words of a file, for search in plain language."""

import re
from collections import Counter
from functools import lru_cache

from tokendiet.core.index.facts import HIDDEN, Facts

COLUMNS = ("path", "names", "body")
TOKENIZER = "porter unicode61"
MAX_REPEATS = 4

_identifiers = re.compile(r"[^\W\d]\w+")
_pieces = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")


@lru_cache(maxsize=1 << 16)
def split(identifier: str) -> str:
    """`parseHTTPHeader` gives `parse http header `."""
    return " ".join(_pieces.findall(identifier)).lower() + " "


def columns(path: str, text: str, facts: Facts) -> tuple[str, ...]:
    names = "".join(split(each.name) for each in facts.definitions if not each.flags & HIDDEN)
    counts = Counter(_identifiers.findall(text))
    return split(path), names, "".join([split(word) * min(count, MAX_REPEATS) for word, count in counts.items()])
