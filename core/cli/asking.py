"""What the commands that mirror the tools have in common."""

import json
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from tokendiet.core.base.paths import absolute_if_found
from tokendiet.core.base.repository import Repository, find_repository
from tokendiet.core.base.text import printable
from tokendiet.core.cli.progress import progress_bar
from tokendiet.core.mechanisms import RESIDENT
from tokendiet.core.settings import BUDGETS

if TYPE_CHECKING:
    from tokendiet.core.answers.render.budget import Answer

RESIDENT_FILES = 50  # a smaller folder is seldom asked enough to be worth a process

ToolCall = Callable[..., "Answer"]  # `tools.call`, given all but its workspace and how long to wait
Answering = Callable[[Repository, ToolCall], "Answer"]


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--budget", type=_budget, metavar="N", help="most tokens for the reply")
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", help="json gives the data behind the text"
    )


def ask(options: Namespace, tool: str, *, source_only: bool = False, **arguments: object) -> int:
    """Prints a tool's answer."""
    from tokendiet.core.answers import tools
    from tokendiet.core.answers.arguments import Manner
    from tokendiet.core.answers.output_limits import OutputLimit

    as_data = options.format == "json"
    limit = OutputLimit(is_lifted=as_data or sys.stdout.isatty())
    manner = Manner(source_only, getattr(options, "numbered", False), with_data=as_data, limit=limit)
    call = partial(
        tools.call, name=tool, arguments={**arguments, "budget": options.budget}, via="command", manner=manner
    )
    answer_with: Answering = options.answering or _answer_in_this_process
    answer = answer_with(find_repository(options.directory), call)
    if as_data:
        print(json.dumps(answer.data, indent=2))
    else:
        print(printable(answer.text))
    return int("error" in answer.data)


def _answer_in_this_process(repository: Repository, call: ToolCall) -> "Answer":
    from tokendiet.core.workspace import Workspace

    with closing(Workspace(repository)) as workspace, progress_bar() as progress:
        answer = call(workspace, progress=progress)
        if workspace.settings[RESIDENT.switch] and workspace.is_stored_with_at_least(RESIDENT_FILES):
            from tokendiet.core.cli.resident.starting import start

            start(repository)
    return answer


def specs_from(options: Namespace, specs: Sequence[str]) -> str:
    """Symbols and paths as one argument. A path that exists from the current folder means that file."""
    root = os.path.join(find_repository(options.directory).root, "")
    found = []
    for spec in specs:
        path, colon, rest = spec.partition(":")
        if "." in path:
            path = absolute_if_found(options.directory, path, os.path.isfile).removeprefix(root)
        found.append(path + colon + rest)
    return "\n".join(found)


def _budget(text: str) -> int:
    least, most = BUDGETS
    if not text.isdecimal() or not least <= int(text) <= most:
        raise ArgumentTypeError(f"takes a number from {least} to {most}")
    return int(text)
