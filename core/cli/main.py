"""The `tokendiet` entry point."""

import gc
import sys
from collections.abc import Callable

from tokendiet.core.interfaces.instructions import READ_ONLY_COMMANDS


def main() -> int:
    arguments = sys.argv[1:]
    is_hook = arguments[:1] == ["hook"]
    if is_hook and ("-h" in arguments or "--help" in arguments):
        arguments = ["hook", "--help"]
    elif is_hook:
        # An agent waits on every hook, and argparse's exit code 2 would block it.
        return _briefly(_hook, arguments)
    if arguments in (["serve"], ["serve", "--user"]):
        # Codex leaves out a server that is slow to list its tools, and discovering plugins can wait.
        from tokendiet.core.server.main import serve

        serve("", user="--user" in arguments)
        return 0

    if _is_question(arguments):
        return _briefly(_ask, arguments)
    return _run(arguments)


def _is_question(arguments: list[str]) -> bool:
    if arguments[:1] == ["-C"]:
        arguments = arguments[2:]
    if arguments[:2] == ["note", "get"]:
        return True
    return bool(arguments) and arguments[0] in READ_ONLY_COMMANDS


def _briefly(command: Callable[[list[str]], int], arguments: list[str]) -> int:
    gc.set_threshold(200_000)  # nearly all that it allocates lives until the process ends
    code = command(arguments)
    gc.freeze()  # spares the collection at exit
    return code


def _hook(arguments: list[str]) -> int:
    from tokendiet.core.base.hook_streams import read_from_agent, write_to_agent
    from tokendiet.core.cli.resident.client import forward_hook

    payload = read_from_agent()
    output = forward_hook(payload)
    if output is None:
        from tokendiet.core.hooks.dispatch import hook_output

        output = hook_output(arguments[1:], payload)
    write_to_agent(output)
    return 0


def _ask(arguments: list[str]) -> int:
    from tokendiet.core.cli.resident.client import forward_question

    code = forward_question()
    if code is None:
        return _run(arguments)
    return code


def _run(arguments: list[str]) -> int:
    from tokendiet.core.cli.parser import run

    return run(arguments)
