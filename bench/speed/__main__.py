"""Times tokendiet, and codegraph beside it, on copies of public code bases. Needs Linux."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench import corpus
from bench.processes import Place
from bench.speed import measures, workload
from bench.speed.chart import chart
from bench.speed.measures import Contender, Figures

COMPARED = ("flask", "django", "zod")
LARGE = ("jdk", "linux")  # tokendiet alone, with one cold build
NAMES = 1300
ISOLATED = "TOKENDIET_BENCH_ISOLATED"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.speed", description=__doc__)
    parser.add_argument("corpora", nargs="*", default=[*COMPARED, *LARGE], metavar="CORPUS")
    parser.add_argument("--codegraph", type=os.path.abspath, metavar="PROGRAM", help="codegraph's executable")
    parser.add_argument("--against", type=os.path.abspath, metavar="PROGRAM", help="another tokendiet, for cold builds")
    parser.add_argument("--questions", type=int, default=1000, help="before memory is read; also edit-then-ask rounds")
    parser.add_argument("--seed", type=int, default=0, help="chooses the questions")
    parser.add_argument("--chart", type=Path, metavar="FOLDER", help="write CORPUS.svg there")
    options = parser.parse_args()
    for name in options.corpora:
        corpus.get(name)
    _leave_the_network()
    for name in options.corpora:
        tools = [measures.tokendiet()]
        tools += [measures.codegraph(options.codegraph)] if options.codegraph and name not in LARGE else []
        ours, *others = [_measure(tool, name, options.questions, options.seed) for tool in tools]
        theirs = others[0] if others else {}
        ratios = {
            row: theirs[row] / value for row, value in ours.items() if value and theirs.get(row) and row != "Lines"
        }
        other = _cold_builds_of(options.against, name) if options.against else {}
        print(f"\n| {name} | tokendiet | codegraph | ratio | other tokendiet |\n|---|--:|--:|--:|--:|")
        for row in ours:
            cells = (_round(column.get(row)) for column in (ours, theirs, ratios, other))
            print(f"| {row} | {' | '.join(cells)} |", flush=True)
        if options.chart and ratios:
            (options.chart / f"{name}.svg").write_text(chart(f"codegraph's figure over tokendiet's, on {name}", ratios))


@contextmanager
def _scratch_place(name: str) -> Iterator[Place]:
    with corpus.scratch_copy(name) as repository:
        place = Place(repository, repository.with_name("home"))
        place.home.mkdir()
        try:
            yield place
        finally:
            place.stop_everything()


def _cold(tool: Contender, place: Place, name: str) -> Figures:
    place.output(tool.program, "--help")  # the first run in a home folder looks for plugins
    return measures.cold(tool, place, 1 if name in LARGE else 3)


def _cold_builds_of(program: str, name: str) -> Figures:
    with _scratch_place(name) as place:
        return _cold(measures.tokendiet()._replace(program=program), place, name)


def _measure(tool: Contender, name: str, questions: int, seed: int) -> Figures:
    with _scratch_place(name) as place:
        drawn = workload.draw(place.repository, NAMES, seed)
        figures = {"Lines": drawn.lines, **_cold(tool, place, name)}
        if tool.name == "tokendiet" and name not in LARGE:
            figures |= measures.first_impact(place, drawn)
        figures |= measures.command_line(tool, place, drawn)
        if tool.name == "tokendiet":
            figures |= measures.ripgrep(place, drawn) | measures.hooks(place)
        figures |= measures.serving(tool, place, drawn, questions)
        if tool.name == "tokendiet":
            figures |= measures.staleness(place, drawn, questions) | measures.branches(place, drawn)
        return figures


def _leave_the_network() -> None:
    """Starts again in a network namespace that has only loopback."""
    if os.environ.get(ISOLATED) is None:
        os.environ[ISOLATED] = "1"
        flags = "-n" if os.geteuid() == 0 else "-rn"
        os.execvp("unshare", ["unshare", flags, sys.executable, "-m", "bench.speed", *sys.argv[1:]])


def _round(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 20 or value == int(value) else f"{value:.3g}"


if __name__ == "__main__":
    main()
