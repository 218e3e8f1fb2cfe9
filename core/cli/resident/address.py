"""Where a repository's resident process listens."""

import os
import stat
import sys
import zlib
from contextlib import suppress

from tokendiet.core.base.ownership import user_id
from tokendiet.core.base.repository import Repository

# What these say is read once and remembered, so another value needs another process.
LASTING_VARIABLES = ("HOME", "XDG_", "PYTHON", "GIT_CONFIG", "LANG", "LC_")
VIEW_OF_FILES = "/proc/self/ns/mnt"  # a sandbox may hide files, so it must not ask a process outside it
SUFFIX = ".socket"


def socket_folder() -> str:
    parent = os.environ.get("XDG_RUNTIME_DIR") or os.environ.get("TMPDIR") or "/tmp"
    return os.path.join(os.path.abspath(parent), f"tokendiet-{user_id()}")


def is_private(folder: str) -> bool:
    """Anybody could have made it in a shared folder, in order to read our questions or to answer them."""
    status = os.lstat(folder)
    return stat.S_ISDIR(status.st_mode) and status.st_uid == user_id() and not status.st_mode & 0o077


def socket_path(repository: Repository) -> str:
    """The name is short, since a socket's whole path may have only about a hundred bytes."""
    variables = sorted(item for item in os.environ.items() if item[0].startswith(LASTING_VARIABLES))
    surroundings = (sys.executable, __file__, variables, identity_of(repository.root), identity_of(VIEW_OF_FILES))
    return os.path.join(socket_folder(), f"{_checksum(repository)}{_checksum(surroundings)}{SUFFIX}")


def identity_of(path: str | os.PathLike[str]) -> tuple[int, int] | None:
    """Differs once another file or folder has taken its place."""
    with suppress(OSError):
        status = os.stat(path)
        return status.st_dev, status.st_ino
    return None


def _checksum(value: object) -> str:
    return f"{zlib.crc32(ascii(value).encode()):08x}"
