"""Precision and recall of call edges against compilers. truth/README.md says how the truth was made."""

import argparse
import random
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

from bench import corpus
from bench.scoring import Links, Target, false_edges, missed_sites, read_calls, read_truth, score

TRUTH = {file.name.partition(".")[0]: file for file in sorted(Path(__file__).with_name("truth").glob("*.jsonl.gz"))}
TIERS = (("direct",), ("direct", "likely"))


def export(root: Path) -> list[str]:
    command = [str(Path(sys.executable).with_name("tokendiet")), "-C", str(root), "export"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout.splitlines()


def print_row(label: str, figures: Iterable[float]) -> None:
    print(f"{label:<14}" + "".join(f"{figure:>11.3f}" for figure in figures), flush=True)


def print_misses(truth: Links, calls: Links, count: int) -> None:
    def places(targets: Iterable[Target]) -> str:
        return " ".join(f"{path}:{line}" for path, line in sorted(targets)) or "nothing"

    wrong = sorted({site for site, _ in false_edges(truth, calls)})
    for label, sites in (("false", wrong), ("missed", missed_sites(truth, calls))):
        for site in sorted(random.Random(0).sample(sites, min(count, len(sites)))):
            path, line, name = site
            print(f"  {label} {path}:{line} {name}: got {places(calls.get(site, ()))}, want {places(truth[site])}")


def print_scores(label: str, folder: Path, truth_file: Path, misses: int) -> list[float]:
    """Precision and recall of each tier."""
    with corpus.copy_of(folder) as root:
        exported = export(root)
    truth = read_truth(truth_file)
    tiers = [read_calls(exported, tier) for tier in TIERS]
    figures = [figure for calls in tiers for figure in score(truth, calls)]
    print_row(label, figures)
    print_misses(truth, tiers[-1], max(misses, 0))
    return figures


def read_options(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.accuracy", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CORPUS", help=f"default: {' '.join(TRUTH)}")
    parser.add_argument("--folder", type=Path, help="score a copy of this folder instead")
    parser.add_argument("--truth", type=Path, metavar="FILE", help="the folder's truth")
    parser.add_argument("--misses", type=int, default=0, metavar="N", help="show N false edges and N missed calls")
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.names if name not in TRUTH]:
        parser.error(f"no truth for {', '.join(unknown)}; choose from {', '.join(TRUTH)}")
    if options.folder or options.truth:
        if options.names or not (options.folder and options.truth):
            parser.error("give --folder and --truth together, and no corpus")
        if not options.folder.is_dir():
            parser.error(f"{options.folder} is not a folder")
        if not options.truth.is_file():
            parser.error(f"{options.truth} is not a file")
    return options


def main(arguments: Sequence[str] | None = None) -> None:
    options = read_options(arguments)
    print(" " * 14 + "".join(f"{'+'.join(tier):>22}" for tier in TIERS))
    print(f"{'corpus':<14}" + f"{'precision':>11}{'recall':>11}" * len(TIERS))
    if options.folder:
        print_scores(options.folder.resolve().name, options.folder, options.truth, options.misses)
        return
    rows = [print_scores(name, corpus.get(name), TRUTH[name], options.misses) for name in options.names or TRUTH]
    print_row("mean", map(fmean, zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
