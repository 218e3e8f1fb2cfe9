"""Pi."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokendiet.core.plugins.agent import Agent
    from tokendiet.core.plugins.events import HookFormat
    from tokendiet.core.plugins.pruning import Pruner
    from tokendiet.core.plugins.transcripts import TranscriptReader


def tokendiet_agents() -> list[Agent]:
    from tokendiet.agents.pi.install import AGENT

    return [AGENT]


def tokendiet_hook_formats() -> list[HookFormat]:
    from tokendiet.agents.pi.hooks import FORMAT

    return [FORMAT]


def tokendiet_transcript_readers() -> list[TranscriptReader]:
    from tokendiet.agents.pi.transcripts import READER

    return [READER]


def tokendiet_pruners() -> list[Pruner]:
    from tokendiet.agents.pi.pruning import PRUNER

    return [PRUNER]
