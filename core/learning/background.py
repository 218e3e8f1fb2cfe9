"""Starts the work that no agent should wait for, in a process that ends by itself."""

import os
import subprocess
from contextlib import suppress

from tokendiet.core.base.interpreter import module_command
from tokendiet.core.base.repository import Repository
from tokendiet.core.interfaces.events import HookEvent
from tokendiet.core.learning.history import count_sessions, open_history
from tokendiet.core.sessions import state
from tokendiet.core.settings import Settings

HANDOVER_SECONDS = 0.8  # agents cancel an end hook after a second


def respond(event: HookEvent, repository: Repository, settings: Settings) -> None:
    """Learns when a session ends, and at the next start for sessions whose end was never told."""
    is_start = event.kind == "start"
    state.set_phase(repository, event.agent, event.session, "open" if is_start else "ended")
    if event.source not in ("startup", "clear") or not has_work(repository, settings):
        return
    if is_start:
        start_worker(repository, "learn", event.session)
        return
    worker = start_worker(repository, "learn", "")
    if _first_pruning_is_due(repository, event.agent, settings):
        with suppress(subprocess.TimeoutExpired):  # agents read their settings at launch, which may follow at once
            worker.wait(HANDOVER_SECONDS)


def has_work(repository: Repository, settings: Settings) -> bool:
    """With both mechanisms off, all that can be left to do is to take our pruning rules back."""
    if settings["microskills.enabled"] or settings["toolprune.mode"] != "off":
        return True
    with open_history(repository) as db:
        return bool(db.execute("SELECT 1 FROM rules").fetchone())


def start_worker(repository: Repository, *job: str) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [*module_command(f"{__package__}.worker"), os.fspath(repository.root), *job],
        cwd=repository.make_data_dir(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _first_pruning_is_due(repository: Repository, agent: str, settings: Settings) -> bool:
    with_this_one = count_sessions(repository, agent) + 1
    return bool(settings["toolprune.mode"] == "auto" and with_this_one == settings["toolprune.sessions"])
