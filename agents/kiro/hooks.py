"""Kiro's hook payloads, as its documentation gives them. Only the start hook's output is known to reach the model."""

from collections.abc import Mapping

from tokendiet.agents.payloads import Payload, event_of, text
from tokendiet.core.plugins.events import HookEvent, HookFormat


def read(payload: Payload, environment: Mapping[str, str]) -> HookEvent | None:
    starting = text(payload, "hook_event_name").lower() in ("sessionstart", "agentspawn")
    return event_of("kiro", "start", payload) if starting else None


FORMAT = HookFormat("kiro", read, lambda _, reply: reply.context)
