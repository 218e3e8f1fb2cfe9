"""Changes one setting in a config file, and leaves the rest of the file as the user wrote it."""

import codecs
import os
from collections.abc import MutableMapping
from pathlib import Path

import tomlkit
from filelock import FileLock
from tomlkit.exceptions import TOMLKitError

from tokendiet.core.plugins.errors import UserError
from tokendiet.core.plugins.repository import Repository
from tokendiet.core.plugins.text import decode
from tokendiet.core.settings import Level, config_files, problem_with


def set_setting(repository: Repository, level: Level, key: str, value: object) -> Path:
    """Returns the file. A value of None takes the key out of it, even an unknown key."""
    if value is not None and (problem := problem_with(key, value, level)):
        raise UserError(problem)
    file = config_files(repository)[level].resolve()
    if level == "shared" and not file.is_relative_to(repository.root):
        raise UserError(f"{config_files(repository)[level]} links to a file outside the repository; edit it by hand.")
    repository.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(repository.data_dir / "config.lock"):
        before = file.read_bytes() if file.exists() else b""
        try:
            text = _changed(decode(before), key, value)
        except (TOMLKitError, ValueError) as error:
            raise UserError(f"{file} cannot be changed: {error}") from error
        if text != decode(before):
            mark = codecs.BOM_UTF8 if before.startswith(codecs.BOM_UTF8) else b""
            _replace(file, mark + text.replace("\n", "\r\n" if b"\r\n" in before else "\n").encode())
    return file


def _changed(text: str, key: str, value: object) -> str:
    document = tomlkit.parse(text)
    section, _, name = key.partition(".")
    table = document.get(section)
    if value is None:
        if name and isinstance(table, MutableMapping):
            table.pop(name, None)
        if not name or table == {}:
            document.pop(section, None)
    elif table is None:
        document[section] = {name: value}
    elif isinstance(table, MutableMapping):
        table[name] = value
    else:
        raise ValueError(f"{section} is not a table")
    return tomlkit.dumps(document)


def _replace(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        with draft.open("xb") as stream:
            stream.write(content)
        if file.exists():
            draft.chmod(file.stat().st_mode)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
