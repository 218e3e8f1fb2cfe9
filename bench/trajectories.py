"""Recorded runs of coding agents: one JSON line a session, with its steps in order."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tokendiet.core.plugins.events import ToolUse

FILE_TOOLS = {"Read", "Edit", "MultiEdit", "Write", "NotebookEdit", "Grep", "Glob"}
TIMED_OUT = 124


class Step(NamedTuple):
    tool: ToolUse
    changed: str  # the file that the step wrote, which live is learned from the working tree


class Run(NamedTuple):
    id: str
    repository: str
    resolved: bool | None
    steps: list[Step]


def read_runs(file: Path) -> Iterator[Run]:
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig") as lines:
        for line in filter(str.strip, lines):
            row = json.loads(line)
            steps = [_step(**step) for step in row["steps"] if step["tool"] != "other"]
            yield Run(row["id"], row["repo"], row.get("resolved"), steps)


def _step(
    tool: str, command: str | None = "", path: str | None = "", exit_code: int | None = 0, output: str = "", **_: object
) -> Step:
    """Whatever ran in a shell is given as a shell call, as a hook would get it."""
    code = TIMED_OUT if exit_code is None else exit_code
    changed = (path or "") if tool == "shell" or (tool == "edit" and code == 0) else ""
    if tool == "shell" or (command and command.split(maxsplit=1)[0] not in FILE_TOOLS):
        return Step(ToolUse("shell", command=command or "", output=output, exit_code=code), changed)
    return Step(ToolUse("edit", paths=(changed,)) if changed else ToolUse("read", paths=(path or "",)), changed)
