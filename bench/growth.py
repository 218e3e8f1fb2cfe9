"""Measures how the processor time of indexing and answering grows when a file gets ten times as long. Needs Linux.

It exits with 1 if a step grows much faster than its input, or a file times out, in any shape but the KNOWN ones.
"""

import argparse
import fnmatch
import gc
import multiprocessing
import os
import re
import resource
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import NamedTuple

import psutil

from tokendiet.core.answers import tools
from tokendiet.core.graph.graph import Graph
from tokendiet.core.index.build.limits import CRASHED, TOO_SLOW
from tokendiet.core.plugins.repository import Repository
from tokendiet.core.workspace import Workspace

FACTOR = 10
MOST_GROWTH = 25  # a square law gives 100, and caches make a linear one somewhat more than 10
NOTICEABLE_SECONDS = 0.25  # below this a ratio is noise
TICK_SECONDS = 0.01  # in which a worker's time is counted
GIVE_UP_SECONDS = 25
# These grow with the square, and are reported without failing the run. docs/benchmarks.md says why.
KNOWN = frozenset({
    "java/overloads", "cpp/overloads", "rs/impls", "cs/partial", "rb/reopened",
    "java/implements", "cpp/bases", "rb/includes", "cpp/template", "kt/broken", "c/broken",
})  # fmt: skip

Times = dict[str, float]


class Shape(NamedTuple):
    name: str
    files: Callable[[int], dict[str, str]]  # for a number of items


class Comparison(NamedTuple):
    problems: list[str]  # the steps that grew too fast, or why nothing was measured
    figures: list[str]  # of every step


def shapes() -> Iterator[Shape]:
    by_suffix = tomllib.loads(Path(__file__).with_name("growth_shapes.toml").read_text(encoding="utf-8"))
    for suffix, templates in by_suffix.items():
        for name, template in templates.items():
            yield Shape(f"{suffix}/{name}", _one_file(f"long.{suffix}", template))
    yield Shape("chains/star-exports", _chain("m§.ts", "export * from './m¶'\n", "export function f() {}\n"))
    yield Shape("chains/named-exports", _chain("m§.ts", "export {f} from './m¶'\n", "export function f() {}\n"))
    yield Shape("chains/star-imports", _chain("m§.py", "from m¶ import *\n", "def f(): pass\n"))
    yield Shape("chains/named-imports", _chain("m§.py", "from m¶ import f\n", "def f(): pass\n"))


def _numbered(text: str, number: int) -> str:
    return text.replace("§", str(number)).replace("¶", str(number + 1))


def _one_file(path: str, template: str) -> Callable[[int], dict[str, str]]:
    head, item, tail = re.split("[«»]", template)
    return lambda count: {path: head + "".join(_numbered(item, number) for number in range(count)) + tail}


def _chain(path: str, link: str, end: str) -> Callable[[int], dict[str, str]]:
    """Files that each pass a name on from the next, and one that calls it."""
    users = {"ts": "import {f} from './m0'\nfunction use() { f() }\n", "py": "from m0 import f\ndef use(): f()\n"}
    suffix = path.rpartition(".")[2]

    def files(count: int) -> dict[str, str]:
        links = {_numbered(path, number): _numbered(link, number) for number in range(count)}
        return {**links, _numbered(path, count): end, f"a.{suffix}": users[suffix]}

    return files


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.growth", description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], metavar="SHAPE", help="such as ts/exports or 'py/*'")
    parser.add_argument("--items", type=int, default=400, help="in the smaller input")
    parser.add_argument("--all", action="store_true", help="also print the shapes that grow as they should")
    options = parser.parse_args()
    chosen = [each for each in shapes() if any(fnmatch.fnmatch(each.name, pattern) for pattern in options.patterns)]
    steep = set()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, XDG_CACHE_HOME=home, XDG_DATA_HOME=home, XDG_STATE_HOME=home, XDG_CONFIG_HOME=home)
        for shape in chosen:
            comparison = _compare(shape, options.items)
            if comparison.problems:
                steep.add(shape.name)
                print(f"{shape.name}: {'; '.join(comparison.problems)}", flush=True)
            elif options.all:
                print(f"{shape.name}: {'; '.join(comparison.figures)}", flush=True)
    print(f"{len(steep)} of {len(chosen)} shapes grew over {MOST_GROWTH}-fold at {FACTOR} times the size.")
    return int(not steep <= KNOWN)


def _compare(shape: Shape, items: int) -> Comparison:
    try:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork"), _limit_time) as process:
            process.submit(_measure, shape.files(2)).result()  # loads the code and the pack
            small = process.submit(_measure, shape.files(items)).result()
            large = process.submit(_measure, shape.files(items * FACTOR)).result()
    except BrokenProcessPool:
        return Comparison([f"crashed, or took over {GIVE_UP_SECONDS} s"], [])
    except Exception as error:
        return Comparison([f"{type(error).__name__}: {error}"], [])
    figures = {step: f"{step} {small[step]:.3f} s, then {large[step]:.3f} s" for step in large}
    steep = [figures[step] for step in large if _grew_too_fast(small[step], large[step])]
    return Comparison(steep, list(figures.values()))


def _grew_too_fast(small_seconds: float, large_seconds: float) -> bool:
    return large_seconds > NOTICEABLE_SECONDS and large_seconds > MOST_GROWTH * max(small_seconds, TICK_SECONDS)


def _limit_time() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (GIVE_UP_SECONDS, GIVE_UP_SECONDS))


def _measure(files: dict[str, str]) -> Times:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for path, text in files.items():
            (root / path).write_text(text)
        times = {"index": _timed(root, Workspace.refresh)}
        first, last = Workspace(Repository(root)).ask(_first_and_last)
        questions = {
            "context": ("symbol_context", {"name": f"{first}\n{last}"}),
            "context --to": ("symbol_context", {"name": first, "to": last}),
            "impact": ("impact", {"target": last}),
            "impact FILE": ("impact", {"target": min(files)}),
            "find": ("find_symbol", {"query": last.rpartition("::")[2]}),
            "map": ("repo_map", {}),
            "note add": ("notes", {"action": "add", "target": last, "text": "It is long."}),
        }
        for step, (tool, arguments) in questions.items():
            times[step] = _timed(root, _question(tool, arguments))
        times["export"] = _timed(root, lambda workspace: workspace.ask(lambda graph: list(graph.all_edges())))
        return times


def _question(tool: str, arguments: dict[str, str]) -> Callable[[Workspace], object]:
    return lambda workspace: tools.call(workspace, tool, arguments, via="command", recorded=False)


def _first_and_last(graph: Graph) -> tuple[str, str]:
    """Two definitions to ask about, as far apart as can be."""
    for file in graph.all_files.values():
        if file.skipped in (TOO_SLOW, CRASHED):
            raise TimeoutError(file.skipped)
    symbols = [symbol for path in graph.files for symbol in graph.symbols(path)]
    names = [repr(symbol) for symbol in symbols]
    if not names:
        names = list(graph.files) or ["nothing"]
    return names[min(1, len(names) - 2)], names[-1]


def _timed(root: Path, step: Callable[[Workspace], object]) -> float:
    """In a new workspace, so that nothing is cached. Processes that parse count too."""
    workspace = Workspace(Repository(root))
    gc.collect()
    before = _processor_time()
    step(workspace)
    spent = _processor_time() - before
    workspace.close()
    return spent


def _processor_time() -> float:
    """With the workers', whether they are still there or not."""
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    running = [child.cpu_times() for child in psutil.Process().children()]
    return time.process_time() + ended.ru_utime + ended.ru_stime + sum(each.user + each.system for each in running)


if __name__ == "__main__":
    sys.exit(main())
