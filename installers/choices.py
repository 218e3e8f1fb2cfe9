"""What `init` is to do: what was chosen before, then the flags, then the wizard's answers."""

import os
import shutil
from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from tokendiet.core.plugins import services
from tokendiet.core.plugins.agent import Agent, Setup
from tokendiet.installers.install import Agents, named
from tokendiet.installers.record import Options
from tokendiet.installers.tree import Tree

SETTING_FLAGS = {"microskills": "microskills.enabled", "loop_guard": "loopguard.enabled", "prune": "toolprune.mode"}


class Choices(NamedTuple):
    agents: list[str]
    options: Options
    settings: dict[str, Any]


def from_flags(flags: Namespace, tree: Tree, known: Agents) -> Choices:
    earlier = tree.record
    if flags.agents is not None:
        names = {*earlier.agents, *named(known, flags.agents)}
    else:
        names = set(earlier.agents) or {name for name, agent in known.items() if is_detected(agent, tree.root)}
    if flags.vscode:
        names |= {name for name, agent in known.items() if uses_vscode(agent)}
    leave = flags.leave and tuple(tree.name_of(tree.root / file) for file in flags.leave)
    given = {
        "shared": flags.shared,
        "vscode": flags.vscode,
        "hooks": flags.hook,
        "budget": flags.budget,
        "leave": leave,
    }
    current = services.settings(tree.repository)
    return Choices(
        [name for name in known if name in names],
        replace(earlier.options, **{name: value for name, value in given.items() if value is not None}),
        {
            key: current[key] if (value := getattr(flags, flag)) is None else value
            for flag, key in SETTING_FLAGS.items()
        },
    )


def is_detected(agent: Agent, root: Path) -> bool:
    return (
        any(map(shutil.which, agent.programs))
        or any(os.path.exists(base / folder) for base in (root, Path.home()) for folder in agent.folders)
        or any(map(os.environ.get, agent.variables))
    )


def uses_vscode(agent: Agent) -> bool:
    return agent.edits(Setup(str, vscode=True)) != agent.edits(Setup(str))
