"""The map that a session starts with. Its ranking is kept, since the agent waits and ranking is the slow part."""

import os
import zlib
from collections.abc import Callable
from contextlib import closing, suppress

import msgspec

from tokendiet.core.answers.map_text import Line, Overview, line_of, write_map
from tokendiet.core.graph.graph import Graph
from tokendiet.core.index import derived, location
from tokendiet.core.index.parsing import UnreadableError, digest_of, read_source
from tokendiet.core.index.workspace import IN_PROCESS_FILES, BuildingError, Patience, Workspace
from tokendiet.core.plugins.events import HookEvent, HookReply
from tokendiet.core.plugins.repository import Repository
from tokendiet.core.settings import Settings

TITLE = "# Repository map"
MAX_BYTES = 8000
MAX_LINES = 200
PATIENCE = Patience(files=IN_PROCESS_FILES, seconds=0.2)
RANKED_AFRESH = 100  # files; so few are ranked at every start
MAX_DRIFT = 0.05  # the share of files that may differ from those that were ranked
FULL_SIZE = 40_000  # lines; a smaller repository gets less of the budget
MIN_BUDGET = 300
KEPT = "map"


class Kept(msgspec.Struct):
    overview: Overview
    digests: dict[str, bytes]  # of the files that it names
    contents: list[int]  # a checksum for each file that was ranked


def respond(event: HookEvent, repository: Repository, settings: Settings) -> HookReply | None:
    budget = settings["budget.start"]
    try:
        with closing(Workspace(repository)) as workspace:
            text = workspace.ask(lambda graph: _from_index(graph, budget), PATIENCE)
    except BuildingError:
        text = _from_disk(repository, budget)
    return HookReply(text) if text else None


def _from_index(graph: Graph, budget: int) -> str:
    return _write(_current(graph), budget) if graph.files else ""


def _write(overview: Overview, budget: int) -> str:
    share = min(1, (overview.size / FULL_SIZE) ** 0.5 + 0.2)
    return write_map(TITLE, overview, max(int(budget * share), min(budget, MIN_BUDGET)), MAX_BYTES).text


def _current(graph: Graph) -> Overview:
    """The kept ranking is replaced only here, and only when it is too old, so equal code gives an equal map."""
    index = graph.snapshot.store.file
    contents = [zlib.crc32(file.digest, zlib.crc32(os.fsencode(path))) for path, file in graph.files.items()]
    kept = derived.load(index, KEPT, Kept)
    if kept and kept.contents == contents:
        return kept.overview
    if kept and len(contents) > RANKED_AFRESH and _is_close(graph, kept, contents):
        return _with_lines(kept.overview, lambda line: _moved(graph, line, kept.digests[line.path]))

    from tokendiet.core.answers.overview import WHOLE, overview

    fresh = overview(graph, list(graph.files.values()), WHOLE, MAX_LINES)
    digests = {line.path: graph.files[line.path].digest for line in fresh.entry_points + fresh.lines}
    derived.save(index, KEPT, Kept(fresh, digests, contents))
    return fresh


def _is_close(graph: Graph, kept: Kept, contents: list[int]) -> bool:
    parts = [part.rstrip("*/") for subsystem in kept.overview.subsystems for part in subsystem.parts]
    differing = len(set(contents).symmetric_difference(kept.contents))
    return differing <= 2 * MAX_DRIFT * len(contents) and all(
        part in graph.files or graph.snapshot.is_folder(part) for part in parts
    )


def _moved(graph: Graph, line: Line, digest: bytes) -> Line | None:
    """The line as it reads now."""
    file = graph.files.get(line.path)
    if file is None or file.digest == digest or not line.name:
        return line if file else None
    for symbol in graph.symbols(line.path):
        if symbol.qualified == line.name:
            names = {member.name for member in graph.hierarchy.members(symbol)}
            return line_of(symbol, [name for name in line.methods if name in names])
    return None


def _from_disk(repository: Repository, budget: int) -> str:
    """While the index is far behind: what is still true of the last map, here or in the main working tree."""
    for index in (location.index_file(repository), location.main_index_file(repository)):
        if index and (kept := derived.load(index, KEPT, Kept)):
            return _write(_unchanged(repository, kept), budget)
    return f"{TITLE}: not indexed yet. The first tool call builds the index, and repo_map then gives the map."


def _unchanged(repository: Repository, kept: Kept) -> Overview:
    same = set()
    for path, digest in kept.digests.items():
        with suppress(UnreadableError):
            if digest_of(read_source(os.path.join(repository.root, path))) == digest:
                same.add(path)
    overview = _with_lines(kept.overview, lambda line: line if line.path in same else None)
    overview.subsystems = [
        each
        for each in overview.subsystems
        if all((repository.root / part.rstrip("*")).exists() for part in each.parts)
    ]
    return overview


def _with_lines(overview: Overview, check: Callable[[Line], Line | None]) -> Overview:
    entry_points, lines = (list(filter(None, map(check, old))) for old in (overview.entry_points, overview.lines))
    return msgspec.structs.replace(overview, entry_points=entry_points, lines=lines)
