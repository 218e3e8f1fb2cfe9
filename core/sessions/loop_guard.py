"""Watches a turn's edits and checks, and redirects it once if it goes round in circles. It never stops a turn."""

import os
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from tokendiet.core.plugins.events import HookEvent, HookReply, ToolUse
from tokendiet.core.plugins.repository import Repository
from tokendiet.core.sessions import live, loops, shell
from tokendiet.core.sessions.checks import failure_of
from tokendiet.core.settings import Settings

STUCK = (
    "tokendiet: the agent is still repeating the same failing cycle after a redirect. "
    "To stop it, press Esc (Ctrl+C in a headless run), then give it a hint or a smaller step."
)


def respond(event: HookEvent, repository: Repository, settings: Settings) -> HookReply | None:
    file = live.state_file(repository, "loop", event.agent, event.session, event.subagent)
    if event.tool is None:  # a new turn
        file.unlink(missing_ok=True)
        return None
    turn = live.load(file)
    reply = _see(event, event.tool, turn, repository, settings)
    if turn:
        live.save(file, turn)
    return reply


def _see(
    event: HookEvent, tool: ToolUse, turn: loops.Turn, repository: Repository, settings: Settings
) -> HookReply | None:
    if tool.kind == "edit":
        loops.note_edits(turn, () if tool.exit_code else tool.paths or [shell.SOME_FILE])
        return None
    script = shell.parse(tool.command)
    loops.note_edits(turn, script.written)
    failure = failure_of(tool, script)
    if failure is None:
        return None
    files = loops.Files(partial(_changed_since, repository), partial(_is_new, repository, Path(event.cwd)))
    verdict = loops.note_failure(turn, failure, script, time.time(), files, settings["loopguard.repeats"])
    if not verdict and settings["helpers.judge"]:
        from tokendiet.core.sessions.helpers.judge import consult

        verdict = consult(event, repository, turn, failure, settings)
    if verdict == "redirect":
        from tokendiet.core.sessions.redirect import redirect

        return HookReply(redirect(repository, tool, failure))
    return HookReply(notice=STUCK) if verdict else None


def _changed_since(repository: Repository, moment: float) -> list[str]:
    """Finds what a script or a formatter edited. Only tracked files count, since checks leave files behind."""
    changed = []
    for path in os.fsdecode(repository.git("ls-files", "-z", "--modified") or b"").split("\0")[:-1]:
        with suppress(OSError):
            if (repository.root / path).lstat().st_mtime > moment:
                changed.append(str(repository.root / path))
    return changed


def _is_new(repository: Repository, folder: Path, path: str) -> bool:
    """A repository without commits has only new files, and none of them is a throwaway."""
    return not repository.git("ls-files", "--", str(folder / path)) and bool(repository.git("rev-parse", "HEAD"))
