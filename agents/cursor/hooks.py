"""Cursor's hook payloads, as its documentation gives them."""

import json
from collections.abc import Mapping

from tokendiet.agents.payloads import EVENTS, Payload, content, event_of, failed, table, text, tool_call
from tokendiet.core.plugins.events import EventKind, HookEvent, HookFormat, HookReply, ToolKind, ToolUse

# It also runs Claude Code's hooks. Its prompt hook cannot add context, so that one is not read.
KINDS: dict[str, EventKind] = {
    **{name.lower(): kind for name, kind in EVENTS.items() if kind not in ("prompt", "subagent")},
    "precompact": "compact",
}
TOOLS: dict[str, ToolKind] = {"Shell": "shell", "Write": "edit", "Read": "read", "Grep": "search"}


def read(payload: Payload, environment: Mapping[str, str]) -> HookEvent | None:
    kind = KINDS.get(text(payload, "hook_event_name").lower())
    if not kind or "cursor_version" not in payload:
        return None
    event = event_of("cursor", kind, payload, _tool(payload) if kind == "tool" else None)
    roots = payload.get("workspace_roots")
    root = content(roots[0]) if isinstance(roots, list) and roots else ""
    # On Windows a root is written /c:/project.
    root = root[1:] if root[2:3] == ":" else root
    return event._replace(session=text(payload, "conversation_id") or event.session, cwd=event.cwd or root)


def write(event: HookEvent, reply: HookReply) -> str:
    return json.dumps({"additional_context": reply.context} if reply.context else {})


def _tool(payload: Payload) -> ToolUse:
    call = tool_call(TOOLS, text(payload, "tool_name"), payload.get("tool_input"), text(payload, "tool_use_id"))
    if error := text(payload, "error_message"):
        return failed(call, error)
    result = table(payload.get("tool_output"))
    code = result.get("exitCode")
    output = "\n".join(filter(None, (text(result, key) for key in ("stdout", "stderr", "output"))))
    return call._replace(output=output, exit_code=code if isinstance(code, int) else None)


FORMAT = HookFormat("cursor", read, write)
