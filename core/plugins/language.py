"""A language pack."""

from typing import NamedTuple


class Language(NamedTuple):
    name: str
