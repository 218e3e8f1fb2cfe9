"""The `tokendiet` entry point."""

import sys


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"]:
        # An agent waits on every hook, and argparse's exit code 2 would block it.
        from tokendiet.core.sessions.dispatch import run_hook

        return run_hook(arguments[1:])

    from tokendiet.core.cli.parser import run

    return run(arguments)
