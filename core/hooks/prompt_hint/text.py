"""The words of the brief. It names and never quotes: source given on a guess is read again anyway."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from tokendiet.core import facts as f
from tokendiet.core.answers.render.budget import ListItem, Section, fit
from tokendiet.core.base.repository import Repository
from tokendiet.core.base.text import counted
from tokendiet.core.graph.graph import Graph
from tokendiet.core.graph.symbols import Symbol
from tokendiet.core.hooks import hook_state
from tokendiet.core.hooks.prompt_hint import names
from tokendiet.core.hooks.prompt_hint.term_lines import term_line
from tokendiet.core.hooks.workspaces import workspace_for
from tokendiet.core.interfaces.events import HookEvent
from tokendiet.core.search import task_terms
from tokendiet.core.search.exact_terms import TermPlaces, exact_terms, places_of, searches_all_text, spelled_names
from tokendiet.core.search.likely_code import LikelyFile, likely_files, likely_tests
from tokendiet.core.search.locations import is_file_name
from tokendiet.core.search.query import Query
from tokendiet.core.search.word_search import WordSearch
from tokendiet.core.workspace import BuildingError, Patience

BUDGET = 800
PATIENCE = Patience(files=24, seconds=0.5, parsing=1)
MAX_CHARACTERS = 20_000
MAX_TERMS = 6
SIGNATURE = "tokendiet: "
NOWHERE = "Nowhere as written"
COMMON = "In too many files to list"


class Line(NamedTuple):
    text: str
    facts: list[str]  # what it tells the model, so that no later brief says it again


class Part(NamedTuple):
    heading: str
    lines: list[Line]


def brief(event: HookEvent, repository: Repository) -> str:
    briefed = hook_state.Briefed(event, repository)
    seal = hook_state.sealer(event)
    parts: list[Part] = []
    with suppress(BuildingError), workspace_for(repository) as workspace:
        parts = workspace.ask(lambda graph: _Writer(graph, briefed, seal).parts(event.prompt), PATIENCE)
    parts = [part for part in parts if part.lines]
    if not parts:
        return ""
    parts[0] = parts[0]._replace(heading=SIGNATURE + parts[0].heading)
    fitted = fit([_section(part) for part in parts], BUDGET)
    shown = (line for part, count in zip(parts, fitted.shown, strict=True) for line in part.lines[:count])
    briefed.add(fact for line in shown for fact in line.facts)
    return fitted.text


def _section(part: Part) -> Section:
    return Section(part.heading, [ListItem(line.text) for line in part.lines], "and {} more".format)


class _Writer:
    def __init__(self, graph: Graph, briefed: hook_state.Briefed, seal: Callable[[object], str]) -> None:
        self._graph = graph
        self._briefed = briefed
        self._seal = seal  # for what comes from the prompt, which may be a secret

    def parts(self, prompt: str) -> list[Part]:
        if len(prompt) > MAX_CHARACTERS:
            prompt = f"{prompt[: MAX_CHARACTERS // 2]}\n{prompt[-MAX_CHARACTERS // 2 :]}"
        search = WordSearch(self._graph, task_terms.read(prompt), Query())
        files = likely_files(search)
        term_lines = self._term_lines(prompt, files)
        searched = "all"
        if term_lines and not searches_all_text(self._graph):
            searched = "source"
        return [
            Part("Likely code (lines):", self._file_lines(files)),
            Part("Nearest tests:", self._file_lines(likely_tests(search, files))),
            Part(f"Exact terms, in {searched} files:", term_lines),
        ]

    def _file_lines(self, files: list[LikelyFile]) -> list[Line]:
        lines = []
        for file in files:
            path = file.reading.unit.path
            symbols = [symbol for symbol in _without_repeats(file.symbols) if repr(symbol) not in self._briefed]
            if symbols:
                entries = ", ".join(names.entry(self._graph, file, symbol) for symbol in symbols)
                lines.append(Line(f"{path}: {entries}", [path, *map(repr, symbols)]))
            elif path not in self._briefed:
                lines.append(Line(f"{path} ({counted(file.reading.unit.file.lines, 'line')})", [path]))
        return lines

    def _term_lines(self, prompt: str, files: list[LikelyFile]) -> list[Line]:
        written = dict.fromkeys([*exact_terms(prompt), *spelled_names(self._graph, prompt)])
        terms = [term for term in written if not is_file_name(self._graph, term)]
        terms = [term for term in terms if self._seal(term) not in self._briefed]
        places = {term: places_of(self._graph, term) for term in terms[:MAX_TERMS]}

        likely_paths = [file.reading.unit.path for file in files]
        listed: dict[str, Line] = {}
        groups: dict[str, list[str]] = {NOWHERE: [], COMMON: []}
        for term, found in places.items():
            if found.is_common:
                groups[COMMON].append(term)
            elif found.files:
                line = listed.setdefault(found.term, Line(term_line(self._graph, found, likely_paths), []))
                line.facts.append(self._seal(term))
            else:
                groups[NOWHERE].append(term)
        lines = [*listed.values(), *(self._group_line(label, group) for label, group in groups.items() if group)]
        return lines + _gaps(list(places.values()), len(terms) - len(places))

    def _group_line(self, label: str, terms: list[str]) -> Line:
        quoted = ", ".join(f"`{term}`" for term in terms)
        return Line(f"{label}: {quoted}", [self._seal(term) for term in terms])


def _gaps(places: list[TermPlaces], other_terms: int) -> list[Line]:
    gaps = []
    if other_terms:
        gaps.append(counted(other_terms, "more term"))
    if unsearched := {path for found in places for path in found.unsearched}:
        gaps.append(counted(len(unsearched), "large or unreadable file"))
    if not gaps:
        return []
    return [Line(f"Not searched: {', '.join(gaps)}", [])]


def _without_repeats(symbols: list[Symbol]) -> list[Symbol]:
    """Without overloads, parts of a function that is shown whole, and classes whose members say more."""
    parents = {symbol.parent for symbol in symbols}
    distinct: dict[str, Symbol] = {}
    for symbol in symbols:
        if symbol in parents and symbol.kind in f.TYPE_KINDS:
            continue
        parent = symbol.parent
        if parent not in symbols or parent.kind in f.TYPE_KINDS or names.is_long(parent):
            distinct.setdefault(symbol.qualified, symbol)
    return list(distinct.values())
