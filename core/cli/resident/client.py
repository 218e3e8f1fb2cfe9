"""Hands a question to the resident process. Every import here is paid for by every question."""

import os
import socket
import sys
from contextlib import suppress

from tokendiet.core.base.errors import UserError
from tokendiet.core.base.repository import find_repository
from tokendiet.core.cli import exit_codes
from tokendiet.core.cli.resident.address import is_private, socket_folder, socket_path
from tokendiet.core.cli.resident.messages import READY, Reply, Request, receive, send

BUSY_SECONDS = 1  # how long to wait for a process that is answering somebody else


def forward(arguments: list[str]) -> int | None:
    """Prints the answer and gives the exit code. None if the command has to do the work itself."""
    try:
        reply = _reply_to(arguments)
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


def _reply_to(arguments: list[str]) -> Reply | None:
    if sys.platform == "win32":
        return None
    with suppress(OSError, EOFError, UserError), socket.socket(socket.AF_UNIX) as connection:
        if not is_private(socket_folder()):
            return None
        connection.settimeout(BUSY_SECONDS)
        connection.connect(socket_path(find_repository(_directory_in(arguments))))
        if connection.recv(len(READY)) == READY:
            connection.settimeout(None)
            send(connection, Request(arguments, os.getcwd(), dict(os.environ), sys.stdout.isatty()))
            return Reply(*receive(connection))
    return None


def _directory_in(arguments: list[str]) -> str:
    """A guess, since argparse is slow to import. The process declines a question about another repository."""
    if "-C" in arguments[:-1]:
        return arguments[arguments.index("-C") + 1]
    return "."
