"""Gemini CLI's chats. They record neither the loaded tools nor compactions."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tokendiet.core.plugins import transcripts as log
from tokendiet.core.plugins.events import ToolKind, ToolUse

KINDS: dict[str, ToolKind] = {
    "run_shell_command": "shell",
    "replace": "edit",
    "write_file": "edit",
    "read_file": "read",
    "read_many_files": "read",
    "grep_search": "search",
    "glob": "search",
    "list_directory": "search",
}
SHELL_TRAILER = re.compile(r"\n(?:Exit Code: (-?\d+)|Process Group PGID: \d+)$", re.MULTILINE)


def files(_: Sequence[Path]) -> Iterator[Path]:
    return log.agent_folder("GEMINI_CLI_HOME", "").glob(".gemini/tmp/*/chats/**/*.jsonl")


def header(file: Path, rows: Iterator[log.Row]) -> log.Header | None:
    row = next(rows, {})
    chats = next(folder for folder in file.parents if folder.name == "chats")
    cwd, started = os.fsdecode((chats.parent / ".project_root").read_bytes()).strip(), log.moment(row["startTime"])
    if file.parent != chats:  # a subagent's chat is in a folder named after its parent
        return log.Header(file.parent.name, cwd, started, row["sessionId"])
    return log.Header(row["sessionId"], cwd, started)


def parse(row: log.Row) -> Iterator[log.Parsed]:
    match row.get("type"):
        case "user":
            text = log.text_of(row["content"]).rpartition("</hook_context>")[2].strip()
            if text and not text.startswith("<session_context>"):
                yield log.Prompt(log.moment(row["timestamp"]), text)
            elif isinstance(row["content"], list):
                yield from _results(log.moment(row["timestamp"]), row["content"])
        case "gemini":
            context, cached, output, thoughts = log.counts(
                row.get("tokens") or {}, "input", "cached", "output", "thoughts"
            )
            usage = log.inclusive_usage(context, cached, 0, output + thoughts)
            yield log.ModelCall(log.moment(row["timestamp"]), log.text_of(row["id"]), usage)
            # The row is written again as its calls advance, but each result is passed to the model only once.
            yield from (log.ToolStarted(_tool(call)) for call in row.get("toolCalls", ()))


def _tool(call: log.Row) -> ToolUse:
    name, given = log.text_of(call["name"]), call["args"]
    kind = KINDS.get(name, "mcp" if name.startswith("mcp_") else "other")
    command = log.text_of(given.get("command")) if kind == "shell" else ""
    removed = log.text_of(given["old_string"]) if "old_string" in given else None
    return ToolUse(kind, name, log.text_of(call["id"]), command, log.strings(given, "file_path"), removed=removed)


def _results(time: float, parts: list[log.Row]) -> Iterator[log.ToolFinished]:
    for result in (part["functionResponse"] for part in parts if "functionResponse" in part):
        call, response = log.text_of(result["id"]), result["response"]
        if "error" in response:
            yield log.ToolFinished(time, call, log.text_of(response["error"]), None)
            continue
        output, code = log.text_of(response.get("output")), 0
        if output.startswith("<untrusted_context>\n"):
            output = output.removeprefix("<untrusted_context>\n").rpartition("\n</untrusted_context>")[0]
        if KINDS.get(result["name"]) == "shell":
            code = next((int(found) for found in reversed(SHELL_TRAILER.findall(output)) if found), 0)
            output = SHELL_TRAILER.sub("", output).removeprefix("Output: ")
        yield log.ToolFinished(time, call, output, code)


READER = log.TranscriptReader("gemini", files, header, parse)
