"""Hands this command to the resident process. Every import here is paid for by every question and hook."""

import os
import sys
from contextlib import suppress

from tokendiet.core.base.errors import UserError
from tokendiet.core.base.repository import find_repository
from tokendiet.core.cli import exit_codes
from tokendiet.core.cli.resident.address import is_private, socket_folder, socket_path
from tokendiet.core.cli.resident.messages import READY, Reply, Request, receive, send

# How long each waits for a process that is answering somebody else.
QUESTION_SECONDS = 1
HOOK_SECONDS = 0.05


def forward_question() -> int | None:
    """Prints the answer and gives the exit code. None if the command has to do the work itself."""
    try:
        reply = _reply(QUESTION_SECONDS)
        if reply is None:
            return None
        sys.stdout.buffer.write(reply.output)
        sys.stdout.flush()
        sys.stderr.buffer.write(reply.errors)
    except BrokenPipeError:
        return exit_codes.after_broken_pipe()
    except KeyboardInterrupt:
        return exit_codes.INTERRUPTED
    return reply.exit_code


def forward_hook(payload: bytes | None) -> bytes | None:
    """What to tell the agent. None if the hook has to do the work itself."""
    try:
        reply = _reply(HOOK_SECONDS, payload) if payload else None
    except (Exception, KeyboardInterrupt):  # a hook never fails
        return None
    return reply.output if reply else None


def _reply(busy_seconds: float, payload: bytes | None = None) -> Reply | None:
    if sys.platform == "win32":
        return None
    with suppress(OSError, EOFError, UserError):
        path = socket_path(find_repository(_directory_in(sys.argv)))
        if os.path.exists(path) and is_private(socket_folder()):
            import socket

            with socket.socket(socket.AF_UNIX) as connection:
                connection.settimeout(busy_seconds)
                connection.connect(path)
                if connection.recv(len(READY)) == READY:
                    connection.settimeout(None)
                    send(connection, Request(sys.argv, os.getcwd(), dict(os.environ), sys.stdout.isatty(), payload))
                    return Reply(*receive(connection))
    return None


def _directory_in(arguments: list[str]) -> str:
    """A guess, since argparse is slow to import. The process itself finds out which repository is meant."""
    if "-C" in arguments[:-1]:
        return arguments[arguments.index("-C") + 1]
    return "."
