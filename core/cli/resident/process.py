"""The resident process: `python -m ... ROOT`, with a listening socket as its standard input.

It opens nothing in the repository until it is asked something, so it cannot get in the way of whatever follows the
command that started it, such as removing the folder.
"""

import gc
import os
import socket
import sys
import time
from contextlib import suppress

from tokendiet.core.base.repository import Repository, find_repository
from tokendiet.core.cli.resident.address import identity_of
from tokendiet.core.cli.resident.answering import Answerer
from tokendiet.core.cli.resident.messages import READY, Request, receive, send
from tokendiet.core.host import catalog
from tokendiet.core.index.store import location

IDLE_SECONDS = 15 * 60
CHECK_SECONDS = 2
CLIENT_SECONDS = 5  # to send a request, or to take a reply


class Resident:
    def __init__(self, repository: Repository, listener: socket.socket) -> None:
        self._started = time.time_ns()
        self._listener = listener
        self._path = listener.getsockname()
        self._socket_identity = identity_of(self._path)
        self._repository = repository
        self._answerer = Answerer(repository)

    def serve(self) -> None:
        self._listener.settimeout(CHECK_SECONDS)
        idle_until = time.monotonic() + IDLE_SECONDS
        try:
            while time.monotonic() < idle_until and self._is_wanted():
                try:
                    connection, _ = self._listener.accept()
                except TimeoutError:
                    continue
                with connection:
                    if self._is_outdated():
                        self._withdraw()  # before the command hears of it, so that it starts a new process
                    else:
                        self._answer(connection)
                idle_until = time.monotonic() + IDLE_SECONDS
        finally:
            self._withdraw()
            self._answerer.close()

    def _answer(self, connection: socket.socket) -> None:
        connection.settimeout(CLIENT_SECONDS)
        with suppress(OSError, EOFError):  # the command has gone
            os.utime(self._path)  # the least used process is the first to be dismissed
            connection.sendall(READY)
            if reply := self._answerer.reply_to(Request(*receive(connection))):
                send(connection, reply)

    def _is_wanted(self) -> bool:
        """Not once it has been dismissed or switched off, or the index has been removed."""
        has_index = bool(location.existing_index_files(self._repository))
        return has_index and self._has_socket() and self._answerer.is_switched_on

    def _has_socket(self) -> bool:
        return self._socket_identity is not None and identity_of(self._path) == self._socket_identity

    def _withdraw(self) -> None:
        if self._has_socket():
            os.unlink(self._path)
        self._socket_identity = None

    def _is_outdated(self) -> bool:
        """Whether tokendiet or a plugin has been installed, upgraded, edited or removed since it started."""
        ours = [module for name, module in sys.modules.items() if name.startswith("tokendiet.")]
        files = [*catalog.installed().sources, *(module.__file__ for module in ours if module.__file__)]
        try:
            changed = max(os.stat(path).st_ctime_ns for path in (*filter(os.path.isdir, sys.path), *files))
        except OSError:
            return True
        return changed > self._started


def main(root: str) -> None:
    with socket.socket(fileno=os.dup(0)) as listener:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # or every child process would hold the socket
        resident = Resident(find_repository(root), listener)
        # What has been imported lives for ever, and a graph until a file changes.
        gc.freeze()
        gc.set_threshold(20_000, 3, 3)
        resident.serve()


if __name__ == "__main__":
    main(sys.argv[1])
