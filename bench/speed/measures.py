"""The measurements. Each returns figures by row name."""

import itertools
import shutil
import statistics
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

from bench.processes import MEGABYTE, TOKENDIET, CallError, Place, Server, hook_payload
from bench.speed.workload import Workload

Figures = dict[str, float]

REPEATS = 9
NEW_QUESTIONS = 60  # for each tool
COMMANDS = 40  # likewise
FIRST_IMPACTS = 40
EDITS = 15
BRANCH_FILES = 500
IDLE_SECONDS = 3
GIVE_UP_SECONDS = 30
WITH_MAP = "Cold index plus first map, s"
WITH_EXPORT = "Cold index plus export, s"


class Contender(NamedTuple):
    name: str
    program: str
    folder: str  # of its index
    first_map: tuple[str, ...]
    serve: tuple[str, ...]
    questions: dict[str, str]  # tool -> its argument
    narrow: tuple[str, str]  # the tool for repeated questions, and its argument
    search: str
    one_shots: Mapping[str, tuple[str, ...]]  # by row, the arguments before a name


class Entrant(NamedTuple):
    tool: Contender
    place: Place  # with a copy of the corpus that no other tool uses


def tokendiet() -> Contender:
    questions = {"symbol_context": "name", "find_symbol": "query", "impact": "target", "repo_map": "focus"}
    commands = {"find": ("find",), "context": ("context",), "show": ("show",), "find -F": ("find", "-F")}
    narrow = ("symbol_context", "name")
    return Contender(
        "tokendiet",
        TOKENDIET,
        ".tokendiet",
        ("map",),
        ("serve",),
        questions,
        narrow,
        "find_symbol",
        commands,
    )


def codegraph(program: str) -> Contender:
    commands, narrow = {"find": ("query",), "context": ("callers",)}, ("codegraph_callers", "symbol")
    build, serve, questions = ("init", "-y"), ("serve", "--mcp"), {"codegraph_explore": "query"}
    return Contender("codegraph", program, ".codegraph", build, serve, questions, narrow, "codegraph_search", commands)


def cold(entrants: Sequence[Entrant], rounds: int) -> list[Figures]:
    """The tools take turns, so that a machine whose speed drifts slows them alike."""
    figures = [_first_build(entrant) for entrant in entrants]
    if rounds > 1:
        turns = [[_timed_builds(entrant) for entrant in entrants] for _ in range(rounds)]
        for own_figures, own_turns in zip(figures, zip(*turns, strict=True), strict=True):
            own_figures.update({row: statistics.median(turn[row] for turn in own_turns) for row in own_turns[0]})
    return figures


def _first_build(entrant: Entrant) -> Figures:
    """Timed while memory is read, for a corpus that is too large to build again."""
    tool, place = entrant
    place.output(tool.program, "--help")  # the first run in a home folder looks for plugins
    began = time.perf_counter()
    peak = place.peak_megabytes(tool.program, *tool.first_map)
    seconds = time.perf_counter() - began
    place.stop_everything()
    files = (file for file in (place.repository / tool.folder).rglob("*") if file.is_file())
    store = sum(file.stat().st_size for file in files) / MEGABYTE
    return {"Peak memory while indexing, MB": peak, WITH_MAP: seconds, "Store, MB": store}


def _timed_builds(entrant: Entrant) -> Figures:
    """codegraph has no map or export, so its index alone stands for both."""
    tool, place = entrant

    def from_nothing(*arguments: str) -> float:
        shutil.rmtree(place.repository / tool.folder)
        seconds = place.seconds(tool.program, *arguments)
        place.stop_everything()
        return seconds

    with_map = from_nothing(*tool.first_map)
    return {WITH_MAP: with_map, WITH_EXPORT: from_nothing("export") if tool.name == "tokendiet" else with_map}


def first_impact(place: Place, workload: Workload) -> Figures:
    """All that questions have added beside the index is removed each time, which leaves it as a cold build does."""
    place.output(TOKENDIET, "index")
    times = []
    for name in workload.names[-FIRST_IMPACTS:]:
        place.stop_everything()
        for file in (place.repository / ".tokendiet").glob("index-*"):
            if not file.suffix.startswith(".db"):
                file.unlink()
        times.append(place.seconds(TOKENDIET, "impact", name))
    return {
        "First impact after a cold index, median ms": median_ms(times),
        "First impact after a cold index, p95 ms": _p95_ms(times),
    }


def command_line(tool: Contender, place: Place, workload: Workload) -> Figures:
    """As in a session that is under way: one command has been run, and what it started has settled."""
    names = itertools.cycle(workload.names)
    for command in (*tool.one_shots.values(), *tool.one_shots.values()):
        place.output(tool.program, *command, next(names))
    place.wait_until_idle()
    figures = {}
    for label, command in tool.one_shots.items():
        times = [place.seconds(tool.program, *command, next(names)) for _ in range(COMMANDS)]
        figures[f"Command {label}, median ms"] = median_ms(times)
        figures[f"Command {label}, p95 ms"] = _p95_ms(times)
    return figures


def ripgrep(place: Place, workload: Workload) -> Figures:
    times = [place.seconds("rg", "--no-config", name, ".") for name in workload.names[:REPEATS]]
    return {"rg NAME, median ms": median_ms(times)}


def serving(tool: Contender, place: Place, workload: Workload, questions: int) -> Figures:
    place.stop_everything()  # a command's resident process would count as the server's memory
    command = (tool.program, *tool.serve)
    spawns = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        with closing(Server(place, command)):
            spawns.append(time.perf_counter() - began)
    figures = {"Spawn to tools/list, ms": median_ms(spawns)}
    names = itertools.cycle(workload.names)
    with closing(Server(place, command)) as server:

        def ask(tool_name: str, argument: str, name: str) -> float:
            began = time.perf_counter()
            server.call(tool_name, **{argument: name})
            return time.perf_counter() - began

        figures["First question after spawn, ms"] = ask(*tool.narrow, next(names)) * 1000
        for question, argument in tool.questions.items():
            times = [ask(question, argument, next(names)) for _ in range(NEW_QUESTIONS)]
            for label in tokendiet().questions if tool.name == "codegraph" else [question]:
                figures[f"New {label} question, median ms"] = median_ms(times)
                figures[f"New {label} question, p95 ms"] = _p95_ms(times)
        repeated = [[ask(*tool.narrow, name) for _ in range(6)][1:] for name in workload.names[:20]]
        figures["Repeated question, ms"] = median_ms([*itertools.chain(*repeated)])
        figures["From saving to a right answer, ms"] = median_ms(
            [_edit(tool, server, workload, n) for n in range(EDITS)]
        )
        for question, argument in itertools.islice(itertools.cycle(tool.questions.items()), questions):
            ask(question, argument, next(names))
        figures[f"Server memory after {questions} more questions, MB"] = place.megabytes()
        time.sleep(1)
        before = place.cpu_seconds()
        time.sleep(IDLE_SECONDS)
        figures["Idle CPU, ms a second"] = (place.cpu_seconds() - before) * 1000 / IDLE_SECONDS
    place.stop_everything()
    return figures


def staleness(place: Place, workload: Workload, rounds: int) -> Figures:
    with closing(Server(place, (TOKENDIET, "serve"))) as server:
        server.call("repo_map")
        names = (workload.add_function(EDITS + number) for number in range(rounds))
        stale = sum(not _shows(server.call("find_symbol", query=name), name) for name in names)
    names = (workload.add_function(EDITS + rounds + number) for number in range(rounds // 10))
    stale_in_shell = sum(not _shows(place.output(TOKENDIET, "find", name), name) for name in names)
    return {
        f"Stale answers in {rounds} edit-then-ask rounds": stale,
        f"Stale answers in {rounds // 10} such rounds from the shell": stale_in_shell,
    }


def hooks(place: Place) -> Figures:
    def timed(event: str, **fields: object) -> float:
        payloads = (hook_payload(place, event, **fields) for _ in range(REPEATS))
        return median_ms([place.seconds(TOKENDIET, "hook", "--via", "claude", stdin=each) for each in payloads])

    shell = {"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_response": {"stdout": "a\n", "stderr": ""}}
    return {
        "Start hook, ms": timed("SessionStart", source="startup"),
        "Prompt hook with nothing to say, ms": timed("UserPromptSubmit", prompt="carry on, please"),
        "Post-tool hook with nothing to say, ms": timed("PostToolUse", **shell),
        "python -c pass, ms": median_ms([place.seconds(sys.executable, "-c", "pass") for _ in range(REPEATS)]),
    }


def branches(place: Place, workload: Workload) -> Figures:
    def git(*arguments: str) -> None:
        place.output("git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", *arguments)

    git("commit", "-qam", "before")
    git("checkout", "-qb", "other")
    changed = min(BRANCH_FILES, len(workload.files))
    for number in range(changed):
        workload.add_function(number)
    git("commit", "-qam", "after")
    switches = []
    for _ in range(3):
        git("checkout", "-q", "-")
        switches.append(place.seconds(TOKENDIET, "index"))
    linked = place._replace(repository=place.repository.with_name("linked"))
    git("worktree", "add", "-q", "--detach", str(linked.repository))
    return {
        "Files that differ between two branches": changed,
        "Index after switching branch, s": statistics.median(switches),
        "Index of a new worktree, s": linked.seconds(TOKENDIET, "index"),
    }


def _edit(tool: Contender, server: Server, workload: Workload, number: int) -> float:
    name, began = workload.add_function(number), time.perf_counter()
    while not _shows(server.call(tool.search, query=name), name):
        if time.perf_counter() - began > GIVE_UP_SECONDS:
            raise CallError(f"{tool.name} never saw {name}")
        time.sleep(0.01)
    return time.perf_counter() - began


def _shows(reply: str, name: str) -> bool:
    """Both tools repeat the name when they find nothing, but not as a definition."""
    return any(f"{before}{name}{after}" in reply for before, after in ((" ", "("), ("class ", " "), ("**", "** (")))


def median_ms(seconds: list[float]) -> float:
    return statistics.median(seconds) * 1000


def _p95_ms(seconds: list[float]) -> float:
    return statistics.quantiles(seconds, n=20, method="inclusive")[-1] * 1000
