"""The words of a file, for search in plain language.

Each word is stored once, in the column for how often the file has it, so one look-up gives files and frequencies.
"""

import re
from collections import Counter
from functools import lru_cache

from tokendiet.core.facts import HIDDEN, Facts
from tokendiet.core.index.store import unspaced

LEVELS = 7  # a word that occurs n times is at level n.bit_length()
COLUMNS = ("path", "names", *(f"level{level}" for level in range(1, LEVELS + 1)))
TOKENIZER = "ascii"  # it leaves our terms as they are
MAX_JOINED = 3  # pieces; a longer name is found by its pieces

identifiers = re.compile(rf"[^\W\d][\w{unspaced.THAI_MARKS}]{{1,79}}").findall
_ascii_identifiers = re.compile(r"[A-Za-z_]\w{1,79}", re.ASCII).findall  # the same, and quicker
_pieces = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
# Each pattern comes after the endings that it can match, since most words have none and the search is slow.
_endings = [
    (("s",), re.compile(r"(?<=..[^su])s$")),
    (("ing", "e", "ed", "y"), re.compile(r"(?<=...)(?:ing|i?ed?|y|(?<=..[^p])ly)$")),
    (("ion", "or", "at", "er", "ment"), re.compile(r"(?<=....)(?:(?:at)?(?:ion|or)|at|er|ment)$")),
]


def pieces(identifier: str) -> list[str]:
    """`parseHTTPHeader` gives parse, http and header."""
    return [piece.lower() for piece in _pieces.findall(identifier)]


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """It only ever shortens, so that a stem can be looked for in the source as it stands."""
    for endings, pattern in _endings:
        if word.endswith(endings):
            word = pattern.sub("", word)
    if len(word) > 3 and word[-1] == word[-2] and word[-1] not in "lsf":
        return word[:-1]
    return word


def joined(identifier: str) -> str:
    """One term for `keep_alive`, `keepAlive`, `keep-alive` and `keepalive`."""
    letters = identifier.lower().replace("_", "")
    if not letters.isalnum():
        letters = "".join(filter(str.isalnum, letters))
    return stem(letters)


@lru_cache(maxsize=1 << 16)
def terms(identifier: str) -> tuple[str, ...]:
    if not identifier.isascii() and (runs := unspaced.runs_in(identifier)):
        others = (term for name in unspaced.without_runs(identifier).split() for term in terms(name))
        return (*others, *(gram for run in runs for gram in unspaced.grams(run)))
    count = 0
    stems: tuple[str, ...] = ()
    for part in identifier.split("_"):
        part_count, part_stems = _pieces_of_part(part)
        count += part_count
        stems += part_stems
    is_one_word = count == 1 and identifier.isalpha()
    if 0 < count <= MAX_JOINED and not is_one_word and (whole := joined(identifier)) not in stems:
        return (*stems, whole)
    return stems


@lru_cache(maxsize=1 << 14)
def _pieces_of_part(part: str) -> tuple[int, tuple[str, ...]]:
    """How many it has, and their stems. Names are many, but what stands between their underscores repeats."""
    found = pieces(part)
    return len(found), tuple(stem(piece) for piece in found if len(piece) > 1)


def columns(path: str, text: str, facts: Facts) -> tuple[str, ...]:
    """For each of COLUMNS, its terms separated by spaces."""
    return tuple(" ".join(column) for column in (_path_terms(path), _name_terms(facts), *_terms_by_level(text)))


def _path_terms(path: str) -> list[str]:
    parts = path.rpartition(".")[0].split("/")
    found = (term for part in parts for term in (*terms(part), joined(part)) if term)
    return list(dict.fromkeys(found))


def _name_terms(facts: Facts) -> list[str]:
    names = [each.name for each in facts.definitions if not each.flags & HIDDEN]
    return list({term: None for name in names for term in terms(name)})


def _terms_by_level(text: str) -> list[list[str]]:
    find_identifiers = _ascii_identifiers if text.isascii() else identifiers
    counts: dict[str, int] = {}
    for identifier, count in Counter(find_identifiers(text)).items():
        for term in terms(identifier):
            counts[term] = counts.get(term, 0) + count
    levels: list[list[str]] = [[] for _ in range(LEVELS)]
    for term, count in counts.items():
        levels[min(count.bit_length(), LEVELS) - 1].append(term)
    return levels
