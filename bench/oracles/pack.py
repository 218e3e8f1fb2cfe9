"""Turns what an oracle prints into a truth file: one row for each site, sorted and gzipped.

ORACLE ... | python -m bench.oracles.pack OUT.jsonl.gz
"""

import argparse
import gzip
import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from bench.scoring import Links, Site, Target, read_rows


class CallSite(NamedTuple):
    file: str
    line: int
    name: str


class NameLine(NamedTuple):
    """Where a definition's name is."""

    file: str
    line: int


def as_row(site: Site, targets: Iterable[Target]) -> str:
    places = [NameLine(*target)._asdict() for target in sorted(targets)]
    return json.dumps({**CallSite(*site)._asdict(), "targets": places})


def write_truth(truth: Links, file: Path) -> None:
    """The same truth gives the same bytes."""
    text = "".join(f"{as_row(site, truth[site])}\n" for site in sorted(truth))
    file.write_bytes(gzip.compress(text.encode(), mtime=0))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.oracles.pack", description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT.jsonl.gz")
    out = parser.parse_args(arguments).out
    truth = read_rows(sys.stdin)
    if not truth:
        sys.exit("the oracle printed no calls")
    write_truth(truth, out)
    print(f"{out.name}: {len(truth)} sites, {sum(map(bool, truth.values()))} in the repository")


if __name__ == "__main__":
    main()
