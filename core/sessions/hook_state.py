"""The little that one run of the hook leaves for the next, and for `doctor`."""

import json
import os
import time
import zlib
from contextlib import suppress
from pathlib import Path

import platformdirs

from tokendiet.core.plugins.events import HookEvent, StartSource
from tokendiet.core.plugins.repository import Repository

CLAIM_SECONDS = 3600
COMPACTION_SECONDS = 30 * 86400
LOG_BYTES = 256 << 10
FAULT_CHARACTERS = 4000


def is_first(event: HookEvent, repository: Repository, via: str) -> bool:
    """Whether to answer. Several registrations may fire for one event; the first to see its kind answers them all."""
    if not event.session:
        return True
    registration = f"{via} {event.name}".encode(errors="replace")
    claim = _marker(event, "claim", repository.root, event.kind, event.source, event.tool and event.tool.kind)
    try:
        if event.kind == "start":
            _forget_old_markers()
        claim.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with claim.open("xb") as stream:
                stream.write(registration)
        except FileExistsError:
            # A session starts only once, but resumes, compacts and calls tools many times.
            if (event.kind, event.source) == ("start", "startup") or claim.read_bytes() != registration:
                return False
            claim.touch()
    except OSError:
        return True  # twice is better than never
    return True


def note_compaction(event: HookEvent) -> None:
    marker = _marker(event, "compacted")
    marker.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    marker.write_text(event.source)


def take_compaction(event: HookEvent) -> StartSource | None:
    """What emptied the session's context, if that has not been made good yet. Only one caller is told."""
    marker = _marker(event, "compacted")
    try:
        source = marker.read_text()
        marker.unlink()
    except OSError:
        return None
    return "clear" if source == "clear" else "compact"


def log_fault(text: str) -> None:
    file = _log_file()
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.touch(mode=0o600)
    if file.stat().st_size > LOG_BYTES:
        file.write_bytes(file.read_bytes()[-LOG_BYTES // 2 :].partition(b"\n")[2])
    with file.open("a", encoding="utf-8") as stream:
        stream.write(json.dumps([time.time(), os.getcwd(), text.strip()[-FAULT_CHARACTERS:]]) + "\n")


def faults(repository: Repository, since: float) -> list[tuple[float, str]]:
    """When hooks that ran in this repository failed, and why, oldest first."""
    found = []
    with suppress(FileNotFoundError):
        for line in _log_file().read_bytes().splitlines():
            with suppress(ValueError, TypeError):
                when, folder, text = json.loads(line)
                if when >= since and Path(folder).is_relative_to(repository.root):
                    found.append((when, text))
    return found


def _log_file() -> Path:
    return platformdirs.user_log_path("tokendiet") / "hook-faults.jsonl"


def _markers() -> Path:
    return platformdirs.user_cache_path("tokendiet") / "hooks"


def _marker(event: HookEvent, suffix: str, *more: object) -> Path:
    session, rest = (zlib.crc32(ascii(part).encode()) for part in (event.session, (event.agent, event.subagent, more)))
    return _markers() / f"{session:08x}{rest:08x}.{suffix}"


def _forget_old_markers() -> None:
    for marker in _markers().glob("*"):
        with suppress(OSError):
            if time.time() - marker.stat().st_mtime > (
                CLAIM_SECONDS if marker.suffix == ".claim" else COMPACTION_SECONDS
            ):
                marker.unlink()
