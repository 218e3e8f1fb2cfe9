"""Finds every line that has a text, in all the repository's text files."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

from tokendiet.core.graph.graph import Graph
from tokendiet.core.index.files.text_reading import UnsearchableError
from tokendiet.core.index.store.trigrams import fold_case
from tokendiet.core.workspace import BuildingError


class Span(Protocol):
    def span(self) -> tuple[int, int]: ...


class Searcher(Protocol):
    """A compiled regular expression."""

    @property
    def pattern(self) -> str: ...

    def search(self, line: str, /) -> Span | None: ...


class TextPattern(NamedTuple):
    regex: Searcher
    required: str  # a text that every match contains; empty if none is known
    ignores_case: bool = False
    finder: re.Pattern[str] | None = None  # for a whole file: finds `required`, but not where `regex` cannot match


class LineHit(NamedTuple):
    line: int
    text: str  # the whole line
    start: int  # of its first match
    end: int


class FileHits(NamedTuple):
    path: str
    lines: list[LineHit]


def literal(text: str, *, ignores_case: bool = False) -> TextPattern:
    flags = re.IGNORECASE if ignores_case else re.NOFLAG
    return TextPattern(re.compile(re.escape(text), flags), text, ignores_case)


def whole_word(text: str) -> TextPattern:
    """As `git grep -w` finds it: only ASCII letters, digits and the underscore go on with a word."""
    escaped = re.escape(text)
    regex = re.compile(rf"{escaped}(?!\w)(?<!\w{escaped})", re.ASCII)  # the search is quick if the text comes first
    return TextPattern(regex, text, finder=regex)


def grep(
    graph: Graph,
    patterns: Sequence[TextPattern],
    allows_path: Callable[[str], bool] | None = None,
    *,
    unsearched: dict[str, str] | None = None,
    only_if_cheap: bool = False,
) -> Iterator[FileHits]:
    """The files in which any of the patterns matches, by path. A file is read only when its turn comes.

    `unsearched` is given the paths of the files that are too large or unreadable, each with the reason.
    With `only_if_cheap`, BuildingError is raised at once if many files would have to be read for want of an index.
    """
    if only_if_cheap and not graph.texts.is_cheap():
        raise BuildingError(0, len(graph.texts.paths))
    possible: dict[str, list[TextPattern]] = {}
    for pattern in patterns:
        for path in filter(allows_path, graph.texts.may_contain(pattern.required)):
            possible.setdefault(path, []).append(pattern)
    if unsearched is None:
        unsearched = {}
    return _file_hits(graph, possible, unsearched)


def _file_hits(graph: Graph, possible: dict[str, list[TextPattern]], unsearched: dict[str, str]) -> Iterator[FileHits]:
    for path in sorted(possible):
        try:
            text = graph.texts.read_listed(path)
        except UnsearchableError as error:
            unsearched[path] = str(error)
            continue
        if text and (lines := _line_hits(text, possible[path])):
            yield FileHits(path, lines)


def _line_hits(text: str, patterns: Sequence[TextPattern]) -> list[LineHit]:
    hits: dict[int, LineHit] = {}
    for pattern in patterns:
        search = pattern.regex.search
        for number, line in _possible_lines(text, pattern):
            if number not in hits and (found := search(line)):
                hits[number] = LineHit(number, line, *found.span())
    return sorted(hits.values())


def _possible_lines(text: str, pattern: TextPattern) -> Iterator[tuple[int, str]]:
    """With their numbers."""
    if not pattern.required:
        return enumerate(text.removesuffix("\n").split("\n"), 1)
    if not pattern.ignores_case:
        return _lines_with(text, pattern.required, pattern.finder)
    numbers = [number for number, _ in _lines_with(fold_case(text), fold_case(pattern.required))]
    lines = text.split("\n") if numbers else []
    return ((number, lines[number - 1]) for number in numbers)


def _lines_with(text: str, wanted: str, finder: re.Pattern[str] | None = None) -> Iterator[tuple[int, str]]:
    number = 1
    start = 0
    found = text.find(wanted)
    while found >= 0:
        if finder:
            if not (match := finder.search(text, found)):
                return
            found = match.start()
        number += text.count("\n", start, found)
        start = text.rfind("\n", 0, found) + 1
        end = text.find("\n", found)
        if end < 0:
            end = len(text)
        yield number, text[start:end]
        found = text.find(wanted, end + 1)
