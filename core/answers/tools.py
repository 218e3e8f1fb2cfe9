"""The one way in which the server and the commands call an answer."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from tokendiet.core import ledger
from tokendiet.core.answers.arguments import Manner, ToolArguments, checked_arguments, checked_budget
from tokendiet.core.answers.render.budget import Answer
from tokendiet.core.answers.schemas import TOOLS
from tokendiet.core.base.tokens import estimate
from tokendiet.core.graph.graph import Graph
from tokendiet.core.index.files.stamps import UNSETTLED
from tokendiet.core.notes import group_store
from tokendiet.core.workspace import Patience, Progress, Workspace

MAX_REMEMBERED = 500

ToolFunction = Callable[[Graph, ToolArguments, int], Answer]  # the number is the budget


class SizedAnswer(NamedTuple):
    answer: Answer
    tokens: int


# Not in the graph's own cache, which is also dropped when a large question has filled the memory.
_remembered: dict[object, SizedAnswer] = {}


def call(
    workspace: Workspace,
    name: str,
    arguments: Mapping[str, object],
    *,
    via: Literal["tool", "command"],
    agent: str = "",
    session: str = "",
    patience: Patience | None = None,
    progress: Progress | None = None,
    recorded: bool = True,
    manner: Manner | None = None,
) -> Answer:
    """Answers from the code as it is on disk now, and records what was served. Only a command gets the data."""
    checked = checked_arguments(name, arguments, manner or Manner(with_data=via == "command"))

    def question(graph: Graph) -> SizedAnswer:
        budget = checked_budget(arguments, default=workspace.settings[TOOLS[name].budget])
        if via == "tool":
            return _answer_from_memory(graph, name, checked, budget)
        return _answer(graph, name, checked, budget)

    answer, tokens = workspace.ask(question, patience or Patience(), progress)
    if recorded:
        ledger.record(
            workspace.repository,
            via,
            tokens,
            agent=agent,
            session=session,
            name=name,
            quoted=answer.quoted,
            sites=answer.sites,
            notes=answer.notes,
        )
    return answer


def import_all() -> None:
    for load in _LOADERS.values():
        load()


def warm(graph: Graph) -> None:
    """Loads what the first answers would wait for."""
    import_all()
    for language in {file.language for file in graph.files.values()}:
        graph.language(language)
    graph.texts.prepare()


def _answer(graph: Graph, name: str, arguments: ToolArguments, budget: int) -> SizedAnswer:
    tool = _LOADERS[name]()
    answer = tool(graph, arguments, budget)
    return SizedAnswer(answer, estimate(answer.text))


def _answer_from_memory(graph: Graph, name: str, arguments: ToolArguments, budget: int) -> SizedAnswer:
    from tokendiet.core.search.history import head_stamp

    head = head_stamp(graph.repositories)
    notes = group_store.revision(graph.repositories)
    key = graph.version, graph.texts.version, graph.repositories.prefixes, head, notes, name, arguments, budget
    if key in _remembered:
        return _remembered[key]
    answer, tokens = _answer(graph, name, arguments, budget)
    without_data = SizedAnswer(answer._replace(data={}), tokens)
    if answer.lasting and UNSETTLED not in head:
        if len(_remembered) >= MAX_REMEMBERED:
            oldest = next(iter(_remembered))
            del _remembered[oldest]
        _remembered[key] = without_data
    return without_data


# Each tool is imported when it is first called, since a command needs only one.


def _load_repo_map() -> ToolFunction:
    from tokendiet.core.answers.map.tool import repo_map

    return lambda graph, given, budget: repo_map(graph, focus=given.focus, budget=budget)


def _load_find_symbol() -> ToolFunction:
    from tokendiet.core.answers.find.tool import find_symbol

    return lambda graph, given, budget: find_symbol(graph, query=given.query, budget=budget)


def _load_symbol_context() -> ToolFunction:
    from tokendiet.core.answers.reading import read

    return read


def _load_impact() -> ToolFunction:
    from tokendiet.core.answers.impact.tool import impact

    return lambda graph, given, budget: impact(graph, target=given.target, depth=given.depth, budget=budget)


def _load_notes() -> ToolFunction:
    from tokendiet.core.answers.notes.tool import notes

    return lambda graph, given, budget: notes(
        graph, action=given.action, target=given.target, text=given.text, budget=budget
    )


_LOADERS = {
    "repo_map": _load_repo_map,
    "find_symbol": _load_find_symbol,
    "symbol_context": _load_symbol_context,
    "impact": _load_impact,
    "notes": _load_notes,
}
