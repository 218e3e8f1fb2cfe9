"""C and C++."""

from collections.abc import Sequence

from tokendiet.core.plugins.language import Language
from tokendiet.languages.c.language import CPP, C


def tokendiet_languages() -> Sequence[Language]:
    return [C, CPP]
