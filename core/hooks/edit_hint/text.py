"""The words of the edit hint."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tokendiet.core import facts as f
from tokendiet.core.answers.render.budget import ListItem, Section, fit
from tokendiet.core.base.repository import Repository
from tokendiet.core.base.text import counted
from tokendiet.core.graph.edges import DIRECT, Edge
from tokendiet.core.graph.graph import Graph
from tokendiet.core.graph.signatures import squashed
from tokendiet.core.graph.uses import Use
from tokendiet.core.graph.versions import Difference, compare, dangling
from tokendiet.core.hooks.workspaces import workspace_for
from tokendiet.core.index.store.rows import Parsed
from tokendiet.core.workspace import BuildingError, Patience

BUDGET = 150
WORK = 300
LINES_PER_FILE = 8
SIGNATURE_START = 30  # characters beyond the name, by which a signature is recognised
PATIENCE = Patience(files=60, seconds=0.5, parsing=1)


class EditedDefinition(NamedTuple):
    path: str
    difference: Difference


def hint(repository: Repository, paths: Sequence[str], replaced: str | None) -> str:
    """Asking brings the index up to date, so the same change is never told twice."""
    with suppress(BuildingError), workspace_for(repository) as workspace:
        if versions := workspace.as_indexed(paths):
            return workspace.ask(lambda graph: _text(graph, versions, replaced), PATIENCE)
    return ""


def _text(graph: Graph, versions: Sequence[Parsed], replaced: str | None) -> str:
    edited = [EditedDefinition(old.job.path, each) for old in versions for each in _differences(graph, old, replaced)]
    if not edited:
        return ""
    earlier = graph.with_earlier(versions)
    search = earlier.limited(WORK)
    edited_paths = {old.job.path for old in versions}
    to_check: dict[EditedDefinition, list[Edge]] = {}
    for each in edited:
        if unit := earlier.unit(each.path):
            uses = search.uses(unit.symbol(each.difference.old or 0))
            calls = [use.edge for use in uses if _is_direct_call(use) and use.edge.source.path not in edited_paths]
            if each.difference.how == "removed":
                calls = dangling(graph, calls)
            to_check[each] = calls
    at_least = bool(search.allowance.left_out())
    sections = [_section(each.difference, calls, at_least=at_least) for each, calls in to_check.items() if calls]
    return fit(sections, BUDGET, ending="and more; impact lists them").text


def _is_direct_call(use: Use) -> bool:
    return use.edge.kind == "call" and use.edge.confidence == DIRECT and not use.via


def _differences(graph: Graph, old: Parsed, replaced: str | None) -> list[Difference]:
    before = f.unpack(old.facts)
    unit = graph.unit(old.job.path)
    if unit is None:
        if (graph.repository.root / old.job.path).exists():  # it is only no longer indexed
            return []
        return [each._replace(how="removed") for each in compare(before, before) if each.name]
    if len(unit.facts.unparsed) > len(before.unparsed):  # half-written code hides definitions
        return []
    found = [each for each in compare(before, unit.facts) if each.how in ("removed", "signature")]
    return [each for each in found if _is_this_edit(before.definitions[each.old or 0], each.how, replaced)]


def _is_this_edit(old: f.Definition, how: str, replaced: str | None) -> bool:
    """The index may be older than the file was before the edit, as after a switch of branches."""
    if not replaced:
        return True
    signature = squashed(old.signature)
    code = squashed(replaced)
    if how == "removed" or code.count(old.name) > 1:
        return signature[: len(old.name) + SIGNATURE_START] in code or code in signature
    return old.name in code or any(line in signature for line in map(squashed, replaced.split("\n")) if line)


def _section(change: Difference, calls: Sequence[Edge], *, at_least: bool) -> Section:
    by_file: dict[str, list[str]] = {}
    places = sorted({(edge.source.is_test, edge.source.path, edge.line) for edge in calls})
    for _, path, line in places:
        by_file.setdefault(path, []).append(str(line))
    what = "is gone" if change.how == "removed" else "has a new signature"
    count = counted(len(places), "call", commas=False)
    if at_least:
        count = f"at least {count}"
    heading = f"tokendiet: {change.name} {what}; check {count} elsewhere:"
    items = [_file_item(path, lines) for path, lines in by_file.items()]
    return Section(heading, items, "and {} more files; impact lists them".format, separator=" ")


def _file_item(path: str, lines: list[str]) -> ListItem:
    if len(lines) > LINES_PER_FILE:
        lines = [*lines[:LINES_PER_FILE], "..."]
    return ListItem(f"{path}:{','.join(lines)}")
