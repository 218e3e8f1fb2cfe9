"""Times tokendiet, and codegraph beside it, on copies of public code bases. Needs Linux."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bench import corpus
from bench.processes import Place
from bench.speed import measures, workload
from bench.speed.chart import chart
from bench.speed.measures import Entrant, Figures
from bench.speed.workload import Workload

COMPARED = ("flask", "django", "zod")
LARGE = ("jdk", "linux")  # tokendiet alone, with one cold build
NAMES = 1300
COLD_BUILDS = 3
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
        ours, theirs, other = _compare(name, options)
        ratios = {
            row: theirs[row] / value for row, value in ours.items() if value and theirs.get(row) and row != "Lines"
        }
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


def _compare(name: str, options: argparse.Namespace) -> tuple[Figures, Figures, Figures]:
    """Ours, codegraph's and the other tokendiet's. A tool that takes no part has none."""
    tools = {"ours": measures.tokendiet()}
    if options.codegraph and name not in LARGE:
        tools["theirs"] = measures.codegraph(options.codegraph)
    if options.against:
        tools["other"] = measures.tokendiet()._replace(program=options.against)
    with ExitStack() as places:
        entrants = {role: Entrant(tool, places.enter_context(_scratch_place(name))) for role, tool in tools.items()}
        cold = measures.cold(list(entrants.values()), 1 if name in LARGE else COLD_BUILDS)
        figures = dict(zip(entrants, cold, strict=True))
        for role, entrant in entrants.items():
            if role != "other":
                drawn = workload.draw(entrant.place.repository, NAMES, options.seed)
                warm = _measure_indexed(entrant, name, drawn, options.questions)
                figures[role] = {"Lines": drawn.lines, **figures[role], **warm}
    return figures["ours"], figures.get("theirs", {}), figures.get("other", {})


def _measure_indexed(entrant: Entrant, name: str, drawn: Workload, questions: int) -> Figures:
    tool, place = entrant
    figures: Figures = {}
    if tool.name == "tokendiet" and name not in LARGE:
        figures |= measures.first_impact(place, drawn)
    figures |= measures.command_line(tool, place, drawn)
    if tool.name == "tokendiet":
        figures |= measures.ripgrep(place, drawn) | measures.hooks(place)
    figures |= measures.serving(tool, place, drawn, questions)
    if tool.name == "tokendiet":
        figures |= measures.staleness(place, drawn, questions) | measures.branches(place, drawn)
    place.stop_everything()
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
