"""The repositories that have been indexed on this machine."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from tokendiet.core.plugins.repository import Repository


def remember(repository: Repository) -> None:
    with suppress(OSError):
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        (_folder() / repository.key).write_bytes(os.fsencode(repository.root))


def indexed_roots() -> list[Path]:
    roots = (Path(os.fsdecode(entry.read_bytes())) for entry in _folder().glob("*"))
    return sorted(root for root in roots if root.is_absolute() and root.is_dir())


def _folder() -> Path:
    return platformdirs.user_state_path("tokendiet") / "indexed"
