"""Codex's hook payloads."""

import os
from collections.abc import Mapping

from tokendiet.agents.payloads import (
    EVENTS,
    Payload,
    content,
    event_of,
    failed,
    table,
    text,
    tool_call,
    write_nested,
)
from tokendiet.core.plugins.events import HookEvent, HookFormat, ToolKind, ToolUse

TOOLS: dict[str, ToolKind] = {"Bash": "shell", "apply_patch": "edit"}
TRANSCRIPT_TAIL_BYTES = 2 << 20


def read(payload: Payload, environment: Mapping[str, str]) -> HookEvent | None:
    kind = EVENTS.get(text(payload, "hook_event_name"))
    if not kind or "timestamp" in payload or "cursor_version" in payload:
        return None
    return event_of("codex", kind, payload, _tool(payload) if kind == "tool" else None)


def _tool(payload: Payload) -> ToolUse:
    call = tool_call(TOOLS, text(payload, "tool_name"), payload.get("tool_input"), text(payload, "tool_use_id"))
    response = payload.get("tool_response")
    output = content(response) or content(table(response).get("content"))
    if call.kind == "shell":
        return call._replace(output=output, exit_code=_exit_code(text(payload, "transcript_path"), call.id))
    if call.kind == "edit" and output.startswith("Exit code:") and not output.startswith("Exit code: 0"):
        return failed(call, output)
    return call._replace(output=output)


def _exit_code(transcript: str, call_id: str) -> int | None:
    """The payload has no exit code, but the transcript has it by the time the hook runs."""
    if not call_id or not transcript.endswith(".jsonl") or not os.path.isfile(transcript):
        return None
    with open(transcript, "rb") as stream:
        stream.seek(max(0, os.path.getsize(transcript) - TRANSCRIPT_TAIL_BYTES))
        rows = stream.read().decode(errors="replace").split("\n")
    for row in reversed(rows):
        item = table(table(table(row).get("payload")).get("item")) if call_id in row else {}
        if item.get("id") == call_id and isinstance(code := item.get("exit_code"), int):
            return code
    return None


FORMAT = HookFormat("codex", read, write_nested)
