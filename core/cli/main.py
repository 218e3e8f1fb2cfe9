"""The `tokendiet` entry point."""

import gc
import sys

from tokendiet.core.interfaces.instructions import READ_ONLY_COMMANDS


def main() -> int:
    arguments = sys.argv[1:]
    is_hook = arguments[:1] == ["hook"]
    if is_hook and ("-h" in arguments or "--help" in arguments):
        arguments = ["hook", "--help"]
    elif is_hook:
        # An agent waits on every hook, and argparse's exit code 2 would block it.
        gc.set_threshold(200_000)  # nearly all that a hook allocates lives until the process ends
        from tokendiet.core.hooks.dispatch import run_hook

        code = run_hook(arguments[1:])
        gc.freeze()  # spares the collection at exit
        return code
    if arguments in (["serve"], ["serve", "--user"]):
        # Codex leaves out a server that is slow to list its tools, and discovering plugins can wait.
        from tokendiet.core.server.main import serve

        serve("", user="--user" in arguments)
        return 0

    if _is_question(arguments):
        return _ask(arguments)
    return _run(arguments)


def _is_question(arguments: list[str]) -> bool:
    if arguments[:1] == ["-C"]:
        arguments = arguments[2:]
    return bool(arguments) and arguments[0] in READ_ONLY_COMMANDS


def _ask(arguments: list[str]) -> int:
    gc.set_threshold(200_000)  # nearly all that one question allocates lives until the process ends
    from tokendiet.core.cli.resident.client import forward

    code = forward(arguments)
    if code is None:
        code = _run(arguments)
    gc.freeze()  # spares the collection at exit
    return code


def _run(arguments: list[str]) -> int:
    from tokendiet.core.cli.parser import run

    return run(arguments)
