"""What was written in one working tree. With it, `uninit` restores every byte; it is also the backup of each file."""

import hashlib
from pathlib import Path
from typing import Any, TypeVar, get_args

import msgspec

from tokendiet.core.plugins.agent import Edit
from tokendiet.core.plugins.errors import UserError
from tokendiet.core.plugins.repository import Repository

FORMAT = 1
FOLDER = "install"
EDIT_TYPES = {kind.__name__: kind for kind in get_args(Edit)}

StoredEdit = tuple[str, dict[str, Any]]


class Stored(msgspec.Struct, kw_only=True):
    format: int = FORMAT


class Options(msgspec.Struct, frozen=True):
    shared: bool = False
    vscode: bool = False
    hooks: bool = True
    budget: int | None = None
    leave: tuple[str, ...] = ()  # files that must not get the instructions


class FileRecord(msgspec.Struct):
    original: bytes | None  # the file without our edits; None if it would not exist
    written: str  # the digest of the file as we left it
    created: bool
    edits: list[StoredEdit] = []


class Record(Stored):
    agents: list[str] = []
    options: Options = Options()
    tuning: dict[str, list[StoredEdit]] = {}  # the edits that core asked for, by agent
    files: dict[str, FileRecord] = {}
    folders: list[str] = []  # those that we created


S = TypeVar("S", bound=Stored)


def worktree_name(repository: Repository) -> str:
    """Empty for the main working tree. It stays the same when the repository is moved."""
    return repository.git_dir.name if repository.git_dir and repository.git_dir != repository.common_dir else ""


def record_file(repository: Repository) -> Path:
    name = worktree_name(repository)
    return repository.data_dir / FOLDER / (f"worktree-{name}.json" if name else "main.json")


def load_record(repository: Repository) -> Record:
    return read_stored(record_file(repository), Record) or Record()


def read_stored(file: Path, kind: type[S]) -> S | None:
    try:
        content = file.read_bytes()
        if (found := msgspec.json.decode(content, type=Stored).format) > FORMAT:
            raise UserError(f"{file} was written by a newer tokendiet (format {found}). Upgrade tokendiet to open it.")
        return msgspec.json.decode(content, type=kind)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UserError(f"{file} is damaged ({error}). Move it away; `init` and `uninit` work without it.") from error


def digest(content: bytes | None) -> str:
    return "" if content is None else hashlib.sha256(content).hexdigest()


def stored(edits: list[Edit]) -> list[StoredEdit]:
    return [(type(edit).__name__, edit._asdict()) for edit in edits]


def restored(rows: list[StoredEdit]) -> list[Edit]:
    return [
        EDIT_TYPES[kind](**{name: tuple(value) if name == "key" else value for name, value in fields.items()})
        for kind, fields in rows
    ]
