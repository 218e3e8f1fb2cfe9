"""Remembers results so that they never depend on the order in which questions were asked.

Code can define things in circles. A computation that meets itself is cut short, and what it then returns depends on
where the circle was entered. Such a result is kept only until the outermost computation ends.
"""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

MAX_DEPTH = 120
FRAMES_PER_LEVEL = 25
MAX_CUT_RESULTS = 2000  # within one outermost computation

sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_DEPTH * FRAMES_PER_LEVEL))


class Provisional:
    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


UNDER_WAY = Provisional(None)


class Memo:
    def __init__(self) -> None:
        self.depth = 0
        self.cuts = 0
        self.provisional: list[tuple[dict[Any, Any], object]] = []

    def get(self, table: dict[Any, Any], key: object, compute: Callable[..., T], *arguments: object) -> T | None:
        """`compute(*arguments)`, or None where it is cut short."""
        if key in table:
            known = table[key]
            if type(known) is Provisional:
                self.cuts += 1
                known = known.value
            result: T | None = known
            return result
        if self.depth > MAX_DEPTH or len(self.provisional) > MAX_CUT_RESULTS:
            self.cuts += 1
            return None
        cuts = self.cuts
        table[key] = UNDER_WAY
        self.depth += 1
        try:
            result = compute(*arguments)
            table[key] = result if self.cuts == cuts else Provisional(result)
        finally:
            self.depth -= 1
            if type(table[key]) is Provisional:
                self.provisional.append((table, key))
            if not self.depth and self.provisional:
                for stale, stale_key in self.provisional:
                    del stale[stale_key]
                self.provisional.clear()
        return result
