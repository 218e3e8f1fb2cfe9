"""The words of a handoff: what has changed, the check that still fails, and the notes that were added."""

from collections.abc import Sequence
from contextlib import suppress

from tokendiet.core.answers.impact.changes import ChangeSet, SymbolChange, changed_symbols
from tokendiet.core.base.errors import UserError
from tokendiet.core.base.repository import Repository
from tokendiet.core.base.text import clip
from tokendiet.core.hooks.workspaces import workspace_for
from tokendiet.core.index.files.groups import with_members
from tokendiet.core.notes.group_store import all_notes, id_of
from tokendiet.core.workspace import Patience

HEADING = "Where the work stood:"
PATIENCE = Patience(files=24, seconds=0.2, parsing=1)
FILES = 6
SYMBOLS = 3
NOTES = 3
NOTE_LENGTH = 100
MAX_BYTES = 400  # for the files, so that the map still fits


def handoff(repository: Repository, since: float, check: str) -> str:
    added = [note for note in all_notes(with_members(repository)) if note.updated >= since]
    notes = [f'note {id_of(note)} "{clip(note.text, NOTE_LENGTH)}"' for note in added]
    files = _file_list(_uncommitted(repository))
    parts = {"uncommitted": files, "last failing check": check, "notes added": _some(notes, NOTES)}
    lines = [f"- {label}: {text}" for label, text in parts.items() if text]
    if not lines:
        return ""
    return "\n".join([HEADING, *lines])


def _uncommitted(repository: Repository) -> ChangeSet:
    with suppress(UserError), workspace_for(repository) as workspace:  # no git, or the index is far behind
        return workspace.ask(lambda graph: changed_symbols(graph, max_files=FILES, seconds=PATIENCE.parsing), PATIENCE)
    return ChangeSet()


def _file_list(changes: ChangeSet) -> str:
    files = [_with_definitions(path, in_file) for path, in_file in changes.by_file().items()]
    files += [*changes.unexamined, *changes.uncompared, *changes.other_files]
    files = [file for file in files if file.isprintable()]
    count = FILES
    while len(_some(files, count).encode()) > MAX_BYTES:
        count -= 1
    return _some(files, count)


def _with_definitions(path: str, changes: Sequence[SymbolChange]) -> str:
    if names := [change.name for change in changes if change.name]:
        return f"{path} ({_some(names, SYMBOLS)})"
    return path


def _some(items: Sequence[str], count: int) -> str:
    """`a, b, 3 more`."""
    shown = list(items[:count])
    if len(items) > count:
        shown.append(f"{len(items) - count} more")
    return ", ".join(shown)
