"""Works out what a map of the repository, or of a part of it, says."""

import heapq
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from tokendiet.core.answers.map import ranking
from tokendiet.core.answers.map.churn import churn_of
from tokendiet.core.answers.map.clusters import clusters, lines_in
from tokendiet.core.answers.map.content import MapContent, MapLine, Subsystem, line_of
from tokendiet.core.answers.map.entry_points import entry_points_in
from tokendiet.core.graph.graph import Graph
from tokendiet.core.graph.roles import Role
from tokendiet.core.graph.symbols import Symbol
from tokendiet.core.index.build.file_reading import digest_of
from tokendiet.core.index.store.rows import File
from tokendiet.core.search.history import history_of

MAX_NAMED_PARTS = 5
MIN_CLUSTERED_FILES = 30
MIN_PRODUCT_SHARE = 0.2
MIN_SUBSYSTEM = 0.015  # of all lines
KEPT_LINES = 200
KEPT_AS = "overview"
RANKING_KEPT_AS = "ranking"
RANKED_AT_ONCE = 300  # files; a session can wait for the ranking of so few
CHURN_WEIGHT = 3  # the most changed file's definitions get this many times their votes on top
METHODS = 5
TOP_CLASSES = 5
METHODS_OF_TOP_CLASSES = 10

Links = dict[tuple[str, str], int]  # how many definitions one file uses of another

_test_folder = re.compile(r"(?:[^/]+/)*?[^/]*(?:test|spec)[^/]*/")


class Effort(NamedTuple):
    inside: int  # lines to read of the files that are mapped
    outside: int  # and of the tests and examples
    largest: int  # so many of the largest files, and of the most changed, are in the running beside the sample
    counted: int  # definitions whose names are counted across the repository


class Choice(NamedTuple):
    """All that a ranking rests on besides the code. The lists are of paths."""

    mapped: list[str]
    entries: list[str]
    inside: list[str]  # the mapped files whose uses are surveyed
    outside: list[str]  # and the others
    candidates: list[str]  # whose definitions are in the running even if they are not used
    churn: dict[str, float]
    counted: int
    limit: int


class Ranking(NamedTuple):
    lines: list[MapLine]  # most important first
    definitions: int  # how many were in the running
    links: Links


class KeptOverview(NamedTuple):
    key: bytes  # a digest of all the files and of the last commit
    content: MapContent


WHOLE = Effort(inside=90_000, outside=15_000, largest=30, counted=0)
PART = Effort(inside=12_000, outside=0, largest=8, counted=120)


def whole_overview(graph: Graph, limit: int = KEPT_LINES) -> MapContent:
    """Of the whole repository. It is kept beside the index for as long as no file changes and nothing is committed."""
    files = list(graph.files.values())
    if limit > KEPT_LINES:
        return overview(graph, files, WHOLE, limit)
    everything = (graph.all_files[path] for path in sorted(graph.all_files))
    versions = [(file.path, file.pack, file.digest, file.skipped) for file in everything]
    latest_commits = history_of(graph.repositories).by_age[:1]
    key = digest_of(msgspec.msgpack.encode([versions, latest_commits, list(graph.repositories.members)]))
    kept = graph.kept(KEPT_AS, KeptOverview)
    if not kept or kept.key != key:
        kept = KeptOverview(key, overview(graph, files, WHOLE, KEPT_LINES))
        graph.keep(KEPT_AS, kept)
    return msgspec.structs.replace(kept.content, lines=kept.content.lines[:limit])


def central_files(graph: Graph) -> list[str]:
    """The most important first. A large repository is not ranked for this: its last ranking serves, if any."""
    lines = []
    if len(graph.files) <= RANKED_AT_ONCE:
        lines = whole_overview(graph).lines
    elif kept := graph.kept(KEPT_AS, KeptOverview):
        lines = kept.content.lines
    return list(dict.fromkeys(line.path for line in lines))


def overview(graph: Graph, files: Sequence[File], effort: Effort, limit: int) -> MapContent:
    """`limit` is the most definitions that will be shown."""
    roles = {file.path: graph.role_of(file) for file in files}
    mapped = _mapped(files, roles)
    mapped_paths = {file.path for file in mapped}
    others = [file for file in files if file.path not in mapped_paths]

    entry_points = entry_points_in(graph, mapped)
    entry_files = {line.path: graph.files[line.path] for line in entry_points}
    sampled = [file for file in ranking.sample(mapped, effort.inside) if file.path not in entry_files]
    inside = [*entry_files.values(), *sampled]
    outside = ranking.sample((file for file in others if roles[file.path] != "vendored"), effort.outside)
    churn = churn_of(history_of(graph.repositories))
    changed = [file for file in mapped if file.path in churn]
    most_changed = heapq.nlargest(effort.largest, changed, key=lambda file: churn[file.path])
    largest = heapq.nlargest(effort.largest, mapped, key=lambda file: file.lines)
    choice = Choice(
        mapped=[file.path for file in mapped],
        entries=list(entry_files),
        inside=[file.path for file in inside],
        outside=[file.path for file in outside],
        candidates=list(dict.fromkeys(file.path for file in inside + largest + most_changed)),
        churn={file.path: churn[file.path] for file in changed},
        counted=effort.counted,
        limit=limit,
    )
    if effort is WHOLE:  # most edits are to files that it does not read
        ranked = graph.lasting(RANKING_KEPT_AS, Ranking, choice, lambda fresh: _rank(fresh, choice))
    else:
        ranked = _rank(graph, choice)

    return MapContent(
        languages=dict(Counter(file.language for file in mapped).most_common()),
        others=dict(Counter(roles[file.path] for file in others).most_common()),
        test_folders=_test_folders([file.path for file in others if roles[file.path] == "test"]),
        size=lines_in(mapped),
        subsystems=_subsystems(mapped, ranked.links),
        entry_points=entry_points,
        lines=ranked.lines,
        ranked=ranked.definitions,
    )


def _rank(graph: Graph, choice: Choice) -> Ranking:
    def files(paths: list[str]) -> list[File]:
        return [graph.files[path] for path in paths]

    survey = ranking.survey(graph, files(choice.inside), files(choice.outside), choice.entries)
    votes = ranking.with_unused(graph, survey.votes, files(choice.candidates))
    mapped = set(choice.mapped)
    votes = {symbol: count for symbol, count in votes.items() if symbol.path in mapped and symbol.name}
    if choice.counted:
        for symbol in ranking.in_order(votes)[: choice.counted]:
            votes[symbol] += ranking.mentions(graph, symbol.name) ** 0.5 / 4
    if choice.churn:
        most = max(choice.churn.values())
        for symbol in votes:
            votes[symbol] *= 1 + CHURN_WEIGHT * choice.churn.get(symbol.path, 0) / most
    symbols = ranking.in_order(votes)
    return Ranking(_map_lines(graph, symbols[: choice.limit], survey), len(symbols), dict(survey.links))


def _map_lines(graph: Graph, ranked: Sequence[Symbol], survey: ranking.UseSurvey) -> list[MapLine]:
    lines = []
    for rank, symbol in enumerate(ranked):
        methods = ranking.key_methods(graph, symbol, survey.users.get(symbol, []))
        most = METHODS_OF_TOP_CLASSES if rank < TOP_CLASSES else METHODS
        lines.append(line_of(symbol, methods[:most]))
    return lines


def _mapped(files: Sequence[File], roles: dict[str, Role]) -> list[File]:
    """The product. Where there is next to none, the scripts, the examples or the tests are what there is to see."""
    sizes: Counter[Role] = Counter()
    for file in files:
        sizes[roles[file.path]] += file.lines
    shown: list[Role] = ["product"]
    if sizes["product"] < sizes["auxiliary"] * MIN_PRODUCT_SHARE:
        shown.append("auxiliary")
    if not any(sizes[role] for role in shown):
        return list(files)
    return [file for file in files if roles[file.path] in shown]


def _test_folders(paths: Sequence[str]) -> list[str]:
    """The one or two that hold a good share of the tests."""
    folders = Counter(found[0] for found in map(_test_folder.match, paths) if found)
    return [folder for folder, count in folders.most_common(2) if count * 4 >= len(paths)]


def _subsystems(files: Sequence[File], links: Links) -> list[Subsystem]:
    if len(files) < MIN_CLUSTERED_FILES:
        return []
    least_lines = lines_in(files) * MIN_SUBSYSTEM
    subsystems = []
    for cluster in clusters(files, links):
        inside = [file for part in cluster.values() for file in part]
        if lines_in(inside) >= least_lines:
            subsystems.append(Subsystem(list(cluster)[:MAX_NAMED_PARTS], len(cluster), len(inside)))
    return subsystems
