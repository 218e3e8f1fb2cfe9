"""Starts a repository's resident process."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tokendiet.core.base.interpreter import module_command
from tokendiet.core.base.repository import Repository
from tokendiet.core.cli.resident.address import SUFFIX, is_private, socket_folder, socket_path

MAX_PROCESSES = 4  # for one user


def start(repository: Repository) -> None:
    """Unless it is running, or sockets are not allowed here. The socket is made first, so no question is lost."""
    if sys.platform == "win32":
        return
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        folder = Path(socket_folder())
        folder.mkdir(mode=0o700, exist_ok=True)
        path = socket_path(repository)
        if not is_private(str(folder)) or _is_served(path):
            return
        Path(path).unlink(missing_ok=True)
        listener.bind(path)
        listener.listen()
        _dismiss_least_used(folder)
        subprocess.Popen(
            [*module_command(f"{__package__}.process"), os.fspath(repository.root)],
            cwd="/",
            stdin=listener.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )


def _is_served(path: str) -> bool:
    """Any other error than these means that a process is there, or that we could never reach one."""
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        try:
            probe.connect(path)
        except (FileNotFoundError, ConnectionRefusedError):
            return False
    return True


def _dismiss_least_used(folder: Path) -> None:
    """A process ends when it finds its socket gone."""
    sockets = sorted(folder.glob(f"*{SUFFIX}"), key=lambda path: path.stat().st_mtime_ns)
    for path in sockets[:-MAX_PROCESSES]:
        path.unlink(missing_ok=True)
