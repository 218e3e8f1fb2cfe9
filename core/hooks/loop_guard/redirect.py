"""The loop guard's one message. It names code from the graph, and repeats nothing from the failure's output."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from tokendiet.core.answers.impact.changes import changed_symbols
from tokendiet.core.base.errors import UserError
from tokendiet.core.base.repository import Repository
from tokendiet.core.graph.edges import NAME_MATCH, Edge
from tokendiet.core.graph.graph import Graph
from tokendiet.core.graph.symbols import Symbol
from tokendiet.core.hooks.workspaces import workspace_for
from tokendiet.core.interfaces.events import ToolUse
from tokendiet.core.search.locations import Location, frames
from tokendiet.core.sessions.failures import OUTPUT_TAIL, Failure
from tokendiet.core.workspace import Patience

OPENING = (
    "tokendiet loop guard: this check keeps failing after each edit, so the edits are missing the cause. "
    "Before editing again, find the real values at the failure and question the assumption behind the last attempts."
)
CLOSING = "`symbol_context` shows their source. If the cause stays unclear, tell the user what you tried."
PATIENCE = Patience(files=24, seconds=1, parsing=1)
SUSPECTS = 3
CALLERS = 4
FAILING_TESTS = 5
FRAMES = 10
CHANGED_FILES = 10

# A stack trace of JavaScript, Java, C# or Go. Python and pytest print the innermost frame last.
_innermost_first = re.compile(r"^\s+at |^goroutine \d", re.MULTILINE)


def redirect(repository: Repository, tool: ToolUse, failure: Failure) -> str:
    lines: list[str] = []
    with suppress(UserError), workspace_for(repository) as workspace:  # without an index, the advice still holds
        lines = workspace.ask(lambda graph: _describe(graph, tool, failure), PATIENCE)
    if not lines:
        return OPENING
    return "\n".join([OPENING, "Code behind the failure:", *lines, CLOSING])


def _describe(graph: Graph, tool: ToolUse, failure: Failure) -> list[str]:
    suspects = _in_source(_suspects(graph, tool, failure))
    if not suspects:
        changes = changed_symbols(graph, max_files=CHANGED_FILES)
        suspects = _in_source(change.symbol for change in changes.symbols if change.symbol)
    return [f"- {_place(symbol, symbol.line)}; {_callers(graph, symbol)}" for symbol in suspects[:SUSPECTS]]


def _in_source(symbols: Iterable[Symbol]) -> list[Symbol]:
    return [symbol for symbol in dict.fromkeys(symbols) if symbol.index and not symbol.is_test]


def _suspects(graph: Graph, tool: ToolUse, failure: Failure) -> Iterator[Symbol]:
    """The traceback's frames, then what their lines and the failing tests call."""
    stack = _frames_innermost_first(graph, tool.output[-OUTPUT_TAIL:])
    yield from (frame.symbol for frame in stack)
    for frame in stack[:FRAMES]:
        yield from (call.target for call in _calls(graph.outgoing(frame.symbol)) if call.line == frame.line)
    for text in failure.lines[:FAILING_TESTS]:
        for test in _tests_named_in(graph, text):
            yield from (call.target for call in _calls(graph.outgoing(test)))


def _frames_innermost_first(graph: Graph, output: str) -> list[Location]:
    stack = frames(graph, output)
    if not _innermost_first.search(output):
        stack.reverse()
    return stack


def _tests_named_in(graph: Graph, text: str) -> Iterator[Symbol]:
    """Of several tests with one name, those whose path is in the text too."""
    for name in re.findall(r"\w+", text):
        tests = [symbol for symbol in graph.named(name) if symbol.is_test and not symbol.children]
        yield from (test for test in tests if len(tests) == 1 or test.path in text)


def _calls(edges: Iterable[Edge]) -> list[Edge]:
    return [edge for edge in edges if edge.kind == "call" and edge.confidence != NAME_MATCH]


def _callers(graph: Graph, symbol: Symbol) -> str:
    calls = sorted(_calls(graph.incoming(symbol)), key=lambda edge: edge.source.is_test)
    if not calls:
        return "no known caller"
    text = "called by " + ", ".join(_place(edge.source, edge.line) for edge in calls[:CALLERS])
    if len(calls) > CALLERS:
        text += f" and {len(calls) - CALLERS} more"
    return text


def _place(symbol: Symbol, line: int) -> str:
    if symbol.index == 0:
        return f"{symbol.path}:{line}"
    return f"{symbol.qualified} {symbol.path}:{line}"
