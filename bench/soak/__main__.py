"""Runs several agents at once, then kills commands at random. Exits with 1 if anything is lost or stale."""

import argparse
import sys
import tempfile
from pathlib import Path

from bench.soak import site
from bench.soak.crowd import Crowd
from bench.soak.kills import Killer

MODULES = 150


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.soak", description=__doc__)
    parser.add_argument("--seconds", type=float, default=600, help="how long the agents work")
    parser.add_argument("--servers", type=int, default=8)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        crowd = Crowd(site.create(Path(first).resolve(), MODULES), options.seconds, options.seed)
        crowd.run(options.servers)
        killer = Killer(site.create(Path(second).resolve(), MODULES), options.seed)
        killer.run(options.kills)
    for part in (crowd, killer):
        for name, count in sorted({**part.counts, "acknowledged notes": len(part.notes)}.items()):
            print(f"{name}: {count}")
        print(f"problems: {len(part.problems)}", *part.problems[:20], "", sep="\n")
    return int(bool(crowd.problems or killer.problems))


if __name__ == "__main__":
    sys.exit(main())
