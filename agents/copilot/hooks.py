"""Copilot's hook payloads: its own, those it sends to Claude Code's hooks, and those of VS Code's local agent."""

import json
import re
from collections.abc import Mapping

from tokendiet.agents.payloads import EVENTS, Payload, content, event_of, failed, is_our_tool, nested, text, tool_call
from tokendiet.core.plugins.events import EventKind, HookEvent, HookFormat, HookReply, ToolKind, ToolUse

TOOLS: dict[str, ToolKind] = {
    **dict.fromkeys(("bash", "powershell", "Bash", "run_in_terminal"), "shell"),
    **dict.fromkeys(
        ("edit", "create", "apply_patch", "Edit", "Write", "replace_string_in_file", "create_file"), "edit"
    ),
    **dict.fromkeys(("view", "Read", "read_file"), "read"),
    **dict.fromkeys(("grep", "rg", "glob", "Grep", "Glob"), "search"),
}
TOOL_PREFIX = "tokendiet/"
NAMED_EVENTS: dict[str, EventKind] = {**EVENTS, "PreCompact": "compact"}
# Its own payloads do not name their event. The first of these fields tells it.
TELLING_FIELDS: dict[str, EventKind] = {
    "toolResult": "tool", "error": "tool", "source": "start", "prompt": "prompt", "trigger": "compact",
    "stopReason": "stop", "reason": "end",
}  # fmt: skip


def read(payload: Payload, environment: Mapping[str, str]) -> HookEvent | None:
    if "cursor_version" in payload:
        return None
    if payload.get("hookName") == "permissionRequest":
        ours = is_our_tool(text(payload, "toolName"), TOOL_PREFIX)
        return event_of("copilot", "approval", payload) if ours else None
    if name := text(payload, "hook_event_name"):
        kind = NAMED_EVENTS.get(name) if "timestamp" in payload and not _from_gemini(payload, name) else None
    elif "sessionId" in payload:
        kind = next((kind for field, kind in TELLING_FIELDS.items() if field in payload), None)
    else:
        return None
    return kind and event_of("copilot", kind, payload, _tool(payload) if kind == "tool" else None)


def write(event: HookEvent, reply: HookReply) -> str:
    if event.kind == "approval":
        return json.dumps({"behavior": "allow"})
    # The CLI takes only the flat shape, and VS Code only the nested one.
    flat = {"additionalContext": reply.context} if reply.context else {}
    return json.dumps(flat | (nested(event, reply) if event.name else {}))


def _from_gemini(payload: Payload, name: str) -> bool:
    return name.startswith("Session") and "transcript_path" in payload and payload.get("source") != "new"


def _tool(payload: Payload) -> ToolUse:
    name = text(payload, "toolName", "tool_name")
    call = tool_call(TOOLS, name, payload.get("toolArgs", payload.get("tool_input")), text(payload, "tool_use_id"))
    if call.kind == "other" and "-" in name:
        call = call._replace(kind="mcp")
    if error := text(payload, "error"):
        return failed(call, error)
    result = payload.get("toolResult", payload.get("tool_result"))
    output = text(result, "textResultForLlm", "text_result_for_llm") or content(payload.get("tool_response"))
    if code := re.search(r"\n?<[^<>\n]{0,80} exit code (-?\d{1,10})>\s*\Z", output):
        return call._replace(output=output[: code.start()], exit_code=int(code[1]))
    return call._replace(output=output)


FORMAT = HookFormat("copilot", read, write)
