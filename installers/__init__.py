"""Edits agents' config files, and takes the edits back: `init`, `uninit`, `doctor` and `package`."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokendiet.core.plugins.agent import ConfigEditor
    from tokendiet.core.plugins.command import Command


def tokendiet_commands() -> list[Command]:
    from tokendiet.installers.commands import COMMANDS

    return COMMANDS


def tokendiet_config_editors() -> list[ConfigEditor]:
    from tokendiet.installers.editor import EDITOR

    return [EDITOR]
