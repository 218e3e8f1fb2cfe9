"""Scores call edges against the targets that a compiler resolved."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

Site = tuple[str, int, str]  # file, line, name
Target = tuple[str, int]  # file, line
Links = dict[Site, set[Target]]


class Score(NamedTuple):
    precision: float  # of the edges at sites that the compiler resolved
    recall: float  # of the sites whose target is in the repository


def read_truth(file: Path) -> Links:
    return read_rows(gzip.decompress(file.read_bytes()).decode().splitlines())


def read_rows(lines: Iterable[str]) -> Links:
    """Rows for the same site are merged."""
    truth: Links = {}
    for row in map(json.loads, lines):
        targets = truth.setdefault((row["file"], row["line"], row["name"]), set())
        targets.update((target["file"], target["line"]) for target in row["targets"])
    return truth


def read_calls(exported: Iterable[str], confidences: Iterable[str]) -> Links:
    """The call edges of these confidences among the lines of `tokendiet export`."""
    calls: Links = {}
    wanted = set(confidences)
    for row in map(json.loads, exported):
        if row["kind"] == "call" and row["confidence"] in wanted:
            site = row["file"], row["line"], row["name"]
            calls.setdefault(site, set()).add((row["target_file"], row["target_line"]))
    return calls


def false_edges(truth: Links, calls: Links) -> list[tuple[Site, Target]]:
    return sorted((site, target) for site in truth for target in calls.get(site, set()) - truth[site])


def missed_sites(truth: Links, calls: Links) -> list[Site]:
    return sorted(site for site, targets in truth.items() if targets and targets.isdisjoint(calls.get(site, ())))


def score(truth: Links, calls: Links) -> Score:
    judged = sum(len(calls.get(site, ())) for site in truth)
    in_repository = sum(map(bool, truth.values()))
    return Score(
        1 - len(false_edges(truth, calls)) / judged if judged else 0.0,
        1 - len(missed_sites(truth, calls)) / in_repository if in_repository else 0.0,
    )
