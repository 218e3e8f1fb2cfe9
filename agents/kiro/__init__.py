"""Kiro."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokendiet.core.plugins.agent import Agent
    from tokendiet.core.plugins.events import HookFormat


def tokendiet_agents() -> list[Agent]:
    from tokendiet.agents.kiro.install import AGENT

    return [AGENT]


def tokendiet_hook_formats() -> list[HookFormat]:
    from tokendiet.agents.kiro.hooks import FORMAT

    return [FORMAT]
