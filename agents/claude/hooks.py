"""Claude Code's hook payloads."""

import re
from collections.abc import Mapping

from tokendiet.agents.payloads import EVENTS, Payload, content, event_of, failed, text, tool_call, write_nested
from tokendiet.core.plugins.events import HookEvent, HookFormat, ToolKind, ToolUse

TOOLS: dict[str, ToolKind] = {
    "Bash": "shell", "PowerShell": "shell", "Edit": "edit", "MultiEdit": "edit", "Write": "edit",
    "NotebookEdit": "edit", "Read": "read", "Grep": "search", "Glob": "search",
}  # fmt: skip
# Other agents run Claude Code's hooks too, or copy its event names. Each sends one of these fields.
FOREIGN_FIELDS = ("timestamp", "turn_id", "cursor_version")


def read(payload: Payload, environment: Mapping[str, str]) -> HookEvent | None:
    kind = EVENTS.get(text(payload, "hook_event_name"))
    if not kind or any(field in payload for field in FOREIGN_FIELDS):
        return None
    if re.search(r"rollout-[^/\\]*$", text(payload, "transcript_path")):
        return None
    return event_of("claude", kind, payload, _tool(payload) if kind == "tool" else None)


def _tool(payload: Payload) -> ToolUse:
    call = tool_call(TOOLS, text(payload, "tool_name"), payload.get("tool_input"), text(payload, "tool_use_id"))
    if error := text(payload, "error"):
        code = re.match(r"Exit code (\d{1,10})\n?", error)
        return call._replace(output=error[code.end() :], exit_code=int(code[1])) if code else failed(call, error)
    response = payload.get("tool_response")
    if call.kind == "shell":
        output = "\n".join(filter(None, [text(response, "stdout"), text(response, "stderr")]))
        return call._replace(output=output, exit_code=None if text(response, "backgroundTaskId") else 0)
    if call.name == "Write":
        return call._replace(removed=text(response, "originalFile"))
    return call._replace(output=content(response))


FORMAT = HookFormat("claude", read, write_nested)
