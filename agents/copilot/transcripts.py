"""Copilot CLI's session events. They count the loaded tools without naming them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tokendiet.core.plugins import transcripts as log
from tokendiet.core.plugins.events import ToolKind, ToolUse

KINDS: dict[str, ToolKind] = {
    "bash": "shell",
    "powershell": "shell",
    "edit": "edit",
    "create": "edit",
    "apply_patch": "edit",
    "view": "read",
    "grep": "search",
    "rg": "search",
    "glob": "search",
}
SHELL_TRAILER = re.compile(r"<shellId: \S+ completed with exit code -?\d+>$")
PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)


def files(_: Sequence[Path]) -> Iterator[Path]:
    return log.agent_folder("COPILOT_HOME", ".copilot").glob("session-state/*/events.jsonl")


def header(_: Path, rows: Iterator[log.Row]) -> log.Header | None:
    start = next(rows, {})["data"]
    return log.Header(start["sessionId"], start["context"]["cwd"], log.moment(start["startTime"]))


def parse(row: log.Row) -> Iterator[log.Parsed]:
    time, data, in_subagent = log.moment(row["timestamp"]), row["data"], "agentId" in row
    match row["type"]:
        case "user.message" if not in_subagent:
            yield log.Prompt(time, log.text_of(data["content"]))
        case "session.usage_record":
            call = log.text_of(data["usage"].get("apiCallId") or row["id"])
            yield log.ModelCall(time, call, _usage(data["usage"]), in_subagent)
        case "session.compaction_complete":
            yield log.ModelCall(time, log.text_of(row["id"]), _usage(data.get("compactionTokensUsed") or {}), True)
            if data["success"] and not in_subagent:
                yield log.Compaction(time)
        case "tool.execution_start":
            yield log.ToolStarted(_tool(data))
        case "tool.execution_complete":
            output = log.text_of((data.get("result") or {}).get("content") or (data.get("error") or {}).get("message"))
            code = data.get("shellExecution", {"exitCode": 0 if data["success"] else None}).get("exitCode")
            output = SHELL_TRAILER.sub("", output)
            yield log.ToolFinished(time, log.text_of(data["toolCallId"]), output, None if code is None else int(code))


def _usage(usage: log.Row) -> log.Usage:
    return log.inclusive_usage(*log.counts(usage, "inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens"))


def _tool(data: log.Row) -> ToolUse:
    name, call, given = log.text_of(data["toolName"]), log.text_of(data["toolCallId"]), data.get("arguments") or {}
    kind = "mcp" if data.get("mcpServerName") else KINDS.get(name, "other")
    if isinstance(given, str):
        return ToolUse(kind, name, call, paths=tuple(PATCHED_FILE.findall(log.text_of(given))))
    command = log.text_of(given.get("command")) if kind == "shell" else ""
    removed = log.text_of(given["old_str"]) if "old_str" in given else None
    return ToolUse(kind, name, call, command, log.strings(given, "path"), removed=removed)


READER = log.TranscriptReader("copilot", files, header, parse)
