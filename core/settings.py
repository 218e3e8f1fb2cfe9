"""Settings: defaults, the user's file, the repository's shared file, and the user's file for this repository."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

import platformdirs

from tokendiet.core.plugins.errors import UserError
from tokendiet.core.plugins.repository import SHARED_CONFIG, Repository
from tokendiet.core.plugins.text import decode

Level = Literal["user", "shared", "repository"]
Settings = dict[str, Any]


class Setting(NamedTuple):
    default: Any
    help: str
    shared: Literal["any", "off", "never"] = "never"  # what a committed file may do with it
    choices: tuple[str, ...] = ()
    user_only: bool = False


SETTINGS = {
    "index.include": Setting([], "Index only files that match these gitignore-style patterns", "any"),
    "index.exclude": Setting([], "Leave out files that match these gitignore-style patterns", "any"),
    "budget.start": Setting(1500, "Tokens for the map and notes at session start", "any"),
    "budget.reply": Setting(1500, "Tokens for a tool's reply", "any"),
    "budget.context": Setting(2500, "Tokens for a reply of symbol_context", "any"),
    "map.enabled": Setting(True, "Give the agent the map at session start", "off"),
    "hints.prompt": Setting(True, "Say where the symbols and paths in a prompt are", "off"),
    "hints.edit": Setting(True, "Name the call sites that an edit may have broken", "off"),
    "microskills.enabled": Setting(True, "State environment facts learned from past sessions", "off"),
    "toolprune.mode": Setting("auto", "Leave out unused tools", "off", ("auto", "propose", "off")),
    "loopguard.enabled": Setting(True, "Redirect a turn that repeats a failing cycle", "off"),
}


def config_files(repository: Repository) -> dict[Level, Path]:
    """Later files win."""
    return {
        "user": platformdirs.user_config_path("tokendiet") / "config.toml",
        "shared": repository.root / SHARED_CONFIG,
        "repository": repository.data_dir / "config.toml",
    }


def load_settings(repository: Repository) -> Settings:
    settings = {key: setting.default for key, setting in SETTINGS.items()}
    for level, file in config_files(repository).items():
        for key, value in _read(file):
            if problem := problem_with(key, value, level):
                raise UserError(f"{file}: {problem}")
            settings[key] = value
    return settings


def problem_with(key: str, value: object, level: Level) -> str | None:
    setting = SETTINGS.get(key)
    if setting is None:
        return f"unknown setting {key}; `tokendiet config` lists them."
    if type(value) is not type(setting.default) or (setting.choices and value not in setting.choices):
        return f"{key} takes {' or '.join(setting.choices) or f'a value like {setting.default!r}'}, not {value!r}."
    if isinstance(value, list) and not all(isinstance(item, str) for item in value):
        return f"{key} takes a list of strings."
    if setting.user_only and level != "user":
        return f"{key} can be set only in your user config."
    if level == "shared" and setting.shared != "any" and (setting.shared == "never" or value not in (False, "off")):
        return f"{key} = {value!r} is a personal choice; remove it here and use `tokendiet config`."
    return None


def _read(file: Path) -> Iterator[tuple[str, object]]:
    if not file.is_file():
        return
    import tomllib

    try:
        document = tomllib.loads(decode(file.read_bytes()))
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise UserError(f"{file} cannot be read: {error}") from error
    for section, table in document.items():
        if isinstance(table, dict):
            yield from ((f"{section}.{key}", value) for key, value in table.items())
        else:
            yield section, table
