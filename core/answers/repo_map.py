"""`repo_map`: the repository, a part of it, the surroundings of symbols, or the scope of a task."""

from collections.abc import Sequence

import msgspec

from tokendiet.core.answers.budget import MAX_BYTES, Answer, plain
from tokendiet.core.answers.listing import TOKENS_PER_PLACE
from tokendiet.core.answers.map_text import write_map
from tokendiet.core.answers.overview import PART, WHOLE, overview
from tokendiet.core.graph.graph import Graph
from tokendiet.core.index.store import File

MAX_PLACES = MAX_BYTES // 30


def repo_map(graph: Graph, focus: str, budget: int) -> Answer:
    if not graph.files:
        return plain("No source files are indexed; `tokendiet stats` says what was left out.", budget, {"files": []})
    return _map_of(graph, "# Repository map", list(graph.files.values()), budget)


def _map_of(graph: Graph, title: str, files: Sequence[File], budget: int) -> Answer:
    found = overview(
        graph, files, WHOLE if len(files) == len(graph.files) else PART, min(budget // TOKENS_PER_PLACE, MAX_PLACES)
    )
    listed = write_map(title, found, budget)
    lines = found.lines[: listed.shown]
    data = msgspec.to_builtins(msgspec.structs.replace(found, lines=lines))
    return Answer(listed.text, {"files": list(dict.fromkeys(line.path for line in lines)), **data}, sites=len(lines))
