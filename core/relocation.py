"""Moves the user's data under git's folder once a project has one. A move that was cut short goes on next time."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from tokendiet.core.files import PRIVATE, replace_file
from tokendiet.core.memory import store
from tokendiet.core.plugins.errors import UserError
from tokendiet.core.userdata import BUSY_SECONDS, open_store


def move_over(earlier: Path, folder: Path) -> None:
    """Notes are merged. Any other file that both sides have is kept in a subfolder."""
    folder.mkdir(mode=0o700, exist_ok=True)
    with FileLock(folder / "moving.lock", timeout=BUSY_SECONDS, mode=PRIVATE):
        if not earlier.exists():
            return
        with suppress(UserError):  # a store that cannot be opened is moved like any other file
            _merge_notes(earlier / store.FILE_NAME, folder / store.FILE_NAME)
        aside = folder / f"before-git-{time.time_ns()}"
        names = [file.relative_to(earlier) for file in earlier.rglob("*") if file.is_file() and file.suffix != ".lock"]
        # SQLite's journal must stay beside its own database.
        taken = {name for name in names if (folder / str(name).removesuffix("-journal")).exists()}
        for name in names:
            target = (aside if name in taken else folder) / name
            target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_file(target, (earlier / name).read_bytes())
        shutil.rmtree(earlier)


def _merge_notes(source: Path, target: Path) -> None:
    """Each keeps its number, unless that is taken."""
    if not source.exists():
        return
    with open_store(source, store.FORMATS, write=True) as old, open_store(target, store.FORMATS, write=True) as new:
        new.executemany(
            """INSERT INTO notes SELECT (SELECT ?1 WHERE ?1 NOT IN (SELECT id FROM notes)), ?2, ?3, ?4
            WHERE NOT EXISTS (SELECT 1 FROM notes WHERE text = ?2 AND anchor = ?4)""",
            old.execute("SELECT id, text, updated, anchor FROM notes ORDER BY id").fetchall(),
        )
    source.unlink()
