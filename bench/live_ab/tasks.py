"""Task files: our own format, SWE-Bench instances, or Web-Bench's ordered tasks."""

import json
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from tokendiet.core.plugins.errors import UserError
from tokendiet.core.plugins.text import decode

UNITTEST_NAME = re.compile(r"(\w+) \(([\w.]+?)(?:\.\1)?\)")


class Task(NamedTuple):
    id: str
    prompt: str
    check: str  # a shell command that exits 0 if the task is solved
    base: str = "HEAD"
    test_patch: str = ""  # applied only after the agent has finished
    follows: bool = False  # it starts from what the agent made of the task before


def load_tasks(file: Path, check: str | None) -> list[Task]:
    """`check` is for tasks that have none. In it, {id} and {tests} are replaced."""
    text = decode(file.read_bytes())
    try:
        if file.suffix.lower() == ".jsonl":
            rows = [json.loads(line) for line in text.split("\n") if line.strip()]
        else:
            rows = json.loads(text) if file.suffix.lower() == ".json" else YAML(typ="safe").load(text)
        tasks = [_task(row, check) for row in rows]
    except KeyError as error:
        raise UserError(f"{file}: a task has no {error}.") from error
    except (ValueError, TypeError, AttributeError, YAMLError) as error:
        raise UserError(f"{file} is not a list of tasks: {error}") from error
    if not tasks or len({task.id for task in tasks}) < len(tasks):
        raise UserError(f"{file} needs at least one task, each with its own id.")
    return [tasks[0]._replace(follows=False), *tasks[1:]]


def _task(row: Mapping[str, Any], check: str | None) -> Task:
    tests: list[str] = []
    if "instance_id" in row:
        task = Task(row["instance_id"], row["problem_statement"], "", row["base_commit"], row["test_patch"])
        for names in (row["FAIL_TO_PASS"], row["PASS_TO_PASS"]):
            tests += json.loads(names) if isinstance(names, str) else names
    elif "prompt" in row:
        task = Task(str(row["id"]), row["prompt"], "", row.get("base", "HEAD"), follows=bool(row.get("follows")))
    else:
        task = Task(str(row["id"]), row["description"], "", follows=True)
    if not isinstance(task.prompt, str) or not task.prompt.strip():
        raise UserError(f"task {task.id} has no text for the agent.")
    template = row.get("check") or check
    if not template:
        raise UserError(f"task {task.id} has no check command. Give one with --check.")
    names = shlex.join(UNITTEST_NAME.sub(r"\2.\1", name) if UNITTEST_NAME.fullmatch(name) else name for name in tests)
    values = {"{id}": shlex.quote(task.id), "{tests}": names}
    return task._replace(check=re.sub(r"\{id\}|\{tests\}", lambda found: values[found[0]], template))
