"""Times each feature through each interface that has it, and prints the medians in milliseconds. Needs Linux.

A folder that is given in place of a corpus is indexed and edited, so give a copy.
"""

import argparse
import itertools
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bench import corpus
from bench.processes import TOKENDIET, Place, Server, hook_payload
from bench.speed import workload
from bench.speed.measures import REPEATS, median_ms
from bench.speed.workload import Workload
from tokendiet.core.index.store.words import pieces

NAMES = 600
# In a user namespace of its own that allows no inotify, as on macOS or a network drive.
WITHOUT_WATCHER = ("unshare", "-r", "sh", "-c", 'echo 0 > /proc/sys/user/max_inotify_instances; exec "$@"', "sh")
COLUMNS = ("MCP", "MCP, no watcher", "Command", "Command, no watcher", "Command, no resident process")


class Question(NamedTuple):
    """In the arguments, `{name}` stands for a function's name, and `{words}` for a task made of two names' words."""

    title: str
    command: tuple[str, ...]
    tool: str = ""
    arguments: tuple[tuple[str, str], ...] = ()
    follows_edit: bool = False


QUESTIONS = (
    Question("show", ("show", "{name}")),
    Question("context", ("context", "{name}"), "symbol_context", (("name", "{name}"),)),
    Question("find a name", ("find", "{name}"), "find_symbol", (("query", "{name}"),)),
    Question("find in words", ("find", "{words}"), "find_symbol", (("query", "{words}"),)),
    Question("find a text", ("find", "-F", "{name}"), "find_symbol", (("query", '"{name}"'),)),
    Question("find a pattern", ("find", "-E", "{name}.*[)]"), "find_symbol", (("query", "/{name}.*[)]/"),)),
    Question("impact", ("impact", "{name}"), "impact", (("target", "{name}"),)),
    Question("map of a task", ("map", "{words}"), "repo_map", (("focus", "{words}"),)),
    Question("routes", ("routes",)),
    Question("notes of a name", ("note", "get", "{name}"), "notes", (("action", "get"), ("target", "{name}"))),
    Question("context after an edit", ("context", "{name}"), "symbol_context", (("name", "{name}"),), True),
    Question("impact of an edit", ("impact",), "impact", (), True),
    Question("map after an edit", ("map",), "repo_map", (), True),
)

Asker = Callable[[Question, dict[str, str]], object]


class Bench:
    def __init__(self, place: Place, drawn: Workload) -> None:
        self._place = place
        self._drawn = drawn
        self._names = itertools.cycle(drawn.names)
        self._edits = itertools.count()

    def columns(self) -> Iterator[dict[str, float]]:
        """One for each of COLUMNS."""
        for prefix in ((), WITHOUT_WATCHER):
            with closing(Server(self._place, (*prefix, TOKENDIET, "serve"))) as server:
                yield self._timed([each for each in QUESTIONS if each.tool], partial(_call, server))
        for prefix in ((), WITHOUT_WATCHER):
            self.start_resident(prefix)
            yield self._timed(list(QUESTIONS), self._run)
        self._place.stop_everything()
        self._place.output(TOKENDIET, "config", "set", "commands.resident", "false")
        yield self._timed(list(QUESTIONS), self._run)
        self._place.output(TOKENDIET, "config", "unset", "commands.resident")

    def start_resident(self, prefix: tuple[str, ...] = ()) -> None:
        self._place.stop_everything()
        for _ in range(2):  # the first command starts it, and the second makes it open the index
            self._place.output(*prefix, TOKENDIET, "show", next(self._names))

    def hooks(self) -> dict[str, float]:
        failure = {"tool_name": "Bash", "tool_input": {"command": "make test"}, "error": "Exit code 1\nFAILED a::b"}
        payloads: dict[str, Callable[[], str]] = {
            "start map": lambda: hook_payload(self._place, "SessionStart", source="startup"),
            "brief": lambda: self._prompt(f"Fix how we {self._blanks()['words']} in `{next(self._names)}`"),
            "prompt that is no task": lambda: self._prompt("carry on, please"),
            "edit that renames a function": self._renaming,
            "failed command": lambda: hook_payload(self._place, "PostToolUseFailure", **failure),
            "end of a session": lambda: hook_payload(self._place, "SessionEnd", reason="clear"),
        }
        figures = {}
        for title, payload in payloads.items():
            self._place.wait_until_idle()
            times = [self._place.seconds(TOKENDIET, "hook", "--via", "claude", stdin=payload()) for _ in range(REPEATS)]
            figures[title] = median_ms(times)
        return figures

    def _timed(self, questions: list[Question], ask: Asker) -> dict[str, float]:
        self._place.output("git", "checkout", "-q", ".")
        ask(QUESTIONS[1], self._blanks())
        self._place.wait_until_idle()
        figures = {}
        for question in questions:
            times = []
            for _ in range(REPEATS):
                if question.follows_edit:
                    self._drawn.add_function(next(self._edits))
                blanks = self._blanks()
                began = time.perf_counter()
                ask(question, blanks)
                times.append(time.perf_counter() - began)
            figures[question.title] = median_ms(times)
        return figures

    def _blanks(self) -> dict[str, str]:
        name = next(self._names)
        return {"name": name, "words": " ".join([*pieces(name), "when", *pieces(next(self._names))])}

    def _run(self, question: Question, blanks: dict[str, str]) -> None:
        self._place.output(TOKENDIET, *(word.format(**blanks) for word in question.command))

    def _prompt(self, text: str) -> str:
        return hook_payload(self._place, "UserPromptSubmit", prompt=text)

    def _renaming(self) -> str:
        number = next(self._edits)
        file = self._drawn.files[number % len(self._drawn.files)]
        name = self._drawn.add_function(number)
        self._place.output(TOKENDIET, "index")
        file.write_bytes(file.read_bytes().replace(name.encode(), b"renamed"))
        edit = {"file_path": str(file), "old_string": name, "new_string": "renamed"}
        return hook_payload(self._place, "PostToolUse", tool_name="Edit", tool_input=edit, tool_response={})


def _call(server: Server, question: Question, blanks: dict[str, str]) -> None:
    server.call(question.tool, **{name: value.format(**blanks) for name, value in question.arguments})


def _report(name: str, repository: Path, seed: int) -> None:
    place = Place(repository, Path(tempfile.mkdtemp()))
    try:
        place.output("git", "status")  # or git takes every file of a copy for changed, and writes it again
        place.output(TOKENDIET, "index")
        bench = Bench(place, workload.draw(repository, NAMES, seed))
        columns = list(bench.columns())
        hooks = bench.hooks()
        bench.start_resident()
        resident_hooks = bench.hooks()
    finally:
        place.stop_everything()
        shutil.rmtree(place.home)
    print(f"\n| {name} | {' | '.join(COLUMNS)} |\n|---|{'--:|' * len(COLUMNS)}")
    for title in (question.title for question in QUESTIONS):
        cells = (f"{column[title]:,.0f}" if title in column else "" for column in columns)
        print(f"| {title} | {' | '.join(cells)} |")
    print(f"\n| {name} | Hook | Hook, no resident process |\n|---|--:|--:|")
    for title, figure in hooks.items():
        print(f"| {title} | {resident_hooks[title]:,.0f} | {figure:,.0f} |", flush=True)


def _repository(name: str) -> AbstractContextManager[Path]:
    if name in corpus.corpora():
        return corpus.scratch_copy(name)
    return nullcontext(Path(name).resolve())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.features", description=__doc__)
    parser.add_argument("corpora", nargs="+", metavar="CORPUS", help="a name in corpus.tsv, or a git repository")
    parser.add_argument("--seed", type=int, default=0, help="chooses the questions")
    options = parser.parse_args()
    for name in options.corpora:
        with _repository(name) as repository:
            _report(name, repository, options.seed)


if __name__ == "__main__":
    main()
