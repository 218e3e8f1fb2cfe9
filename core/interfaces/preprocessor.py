"""What a pack knows of a preprocessor: which code a build has, and the names that macros make."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple, Protocol


class Presence(IntEnum):
    """Whether a build has some code."""

    NEVER = 0
    UNLIKELY = 1
    LIKELY = 2
    CERTAIN = 3


class Occurrence(NamedTuple):
    """A name as it is written, at a definition or a use."""

    name: str
    path: str
    line: int


class Preprocessor(Protocol):
    """It is asked when a question comes, never while indexing. An instance lives only while no file changes."""

    def presence(self, definition: Occurrence, use: Occurrence) -> Presence:
        """Whether the usual build that has the use has the definition too."""

    def is_stand_in(self, definition: Occurrence, use: Occurrence, is_macro: bool) -> bool:
        """Whether it only supplies what the build of the use gets from a library."""

    def templates(self, origin: str) -> Sequence[str]:
        """The files in which macros may name the definitions that `origin` uses."""

    def spellings(self, definitions: Sequence[Occurrence]) -> Mapping[Occurrence, Sequence[str]]:
        """The names that macros make of the written names of some definitions, all of one file."""
