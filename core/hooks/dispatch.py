"""`tokendiet hook`: one payload in, that agent's reply out, and exit code 0 whatever happens."""

import io
import json
import os
from contextlib import redirect_stderr, redirect_stdout, suppress
from itertools import pairwise
from typing import NamedTuple

from tokendiet.core.base.errors import UserError
from tokendiet.core.base.fault_log import log_fault
from tokendiet.core.base.hook_streams import PAYLOAD_BYTES, read_from_agent, write_to_agent
from tokendiet.core.base.repository import Repository, find_repository
from tokendiet.core.base.text import decode
from tokendiet.core.hooks import hook_state
from tokendiet.core.hooks.recognition import formats_to_ask
from tokendiet.core.host import catalog, kinds
from tokendiet.core.interfaces.events import HookEvent, HookFormat, HookReply
from tokendiet.core.relocation import settle
from tokendiet.core.settings import Settings, load_settings

# Context at any other event is dropped, or makes the agent take another turn.
TAKES_CONTEXT = ("start", "subagent", "prompt", "tool")
OWN_FLAGS = ("--via", "--budget", "--instruct", "--check", "--user")


class HookOptions(NamedTuple):
    via: str
    directory: str
    budget: str
    instruct: bool
    check: bool
    user: bool  # it is registered in the agent's user-level config
    other_flags: tuple[str, ...]  # for the agent's format

    @property
    def registration(self) -> str:
        return f"{self.via}-user" if self.user else self.via


class Received(NamedTuple):
    hook_format: HookFormat
    event: HookEvent


def run_hook(arguments: list[str]) -> int:
    write_to_agent(hook_output(arguments, read_from_agent()))
    return 0


def hook_output(arguments: list[str], data: bytes | None) -> bytes:
    # Anything that is printed on the way is a fault, which belongs in the log and not in the agent's session.
    stray = io.StringIO()
    output = ""
    with redirect_stdout(stray), redirect_stderr(stray):
        try:
            output = _answer(_parse(arguments), data)
        except UserError as error:
            print(error)
        except BaseException:
            import traceback

            traceback.print_exc()
    with suppress(Exception):
        if stray.getvalue().strip():
            log_fault(stray.getvalue())
    return output.encode(errors="replace")


def _parse(arguments: list[str]) -> HookOptions:
    """Not argparse: it is slow to import, and a command written by a later version must still run."""
    arguments = [argument.rstrip(";") for argument in arguments]  # cmd.exe leaves `;` on
    words = [word for argument in arguments for word in argument.split("=", 1)]

    def value_of(option: str) -> str:
        return next((value for word, value in pairwise(words) if word == option), "")

    flags = [argument for argument in arguments if argument.startswith("--")]
    return HookOptions(
        via=value_of("--via"),
        directory=value_of("-C"),
        budget=value_of("--budget"),
        instruct="--instruct" in flags,
        check="--check" in flags,
        user="--user" in flags,
        other_flags=tuple(flag for flag in flags if flag.partition("=")[0] not in OWN_FLAGS),
    )


def _answer(options: HookOptions, data: bytes | None) -> str:
    received = _receive(_payload(data), options.via)
    if received is None:
        return ""
    event = received.event._replace(flags=options.other_flags)
    if event.kind == "approval":
        return received.hook_format.write(event, HookReply())
    repository = _repository_of(event, options)
    if repository is None:
        return ""
    event = event._replace(cwd=event.cwd or os.getcwd())
    stays_quiet = options.user and not _is_for_the_user_level(event, repository, options)
    if stays_quiet or not hook_state.is_first(event, repository, options.registration):
        return ""
    settle(repository, search=event.kind == "start")
    settings = _settings(repository, options)
    replies = [_reply(each, repository, settings, options) for each in _with_restart(event)]
    reply = _joined(replies, event)
    if not reply.context and not reply.notice:
        return ""
    return received.hook_format.write(event, reply)


def _repository_of(event: HookEvent, options: HookOptions) -> Repository | None:
    try:
        return find_repository(event.cwd or options.directory or ".")
    except UserError:
        if event.cwd and not os.path.isdir(event.cwd):
            raise
        return None  # a plugin's hooks also run in the home folder, where there is nothing to say


def _is_for_the_user_level(event: HookEvent, repository: Repository, options: HookOptions) -> bool:
    from tokendiet.core.base.user_install import is_project
    from tokendiet.core.hooks.user_level import is_covered

    if not is_project(repository):
        return False
    if event.kind == "start":
        from tokendiet.core.index.store import machine

        machine.remember(repository)
    return options.check or not is_covered(event, repository)


def _settings(repository: Repository, options: HookOptions) -> Settings:
    settings = load_settings(repository)
    if options.budget:
        if not options.budget.isdecimal():
            raise UserError(f"--budget takes a number of tokens, not {options.budget!r}.")
        settings["budget.start"] = int(options.budget)
    return settings


def _joined(replies: list[HookReply], event: HookEvent) -> HookReply:
    notice = "\n".join(reply.notice for reply in replies if reply.notice)
    if not _takes_context(event):
        return HookReply(notice=notice)
    return HookReply("\n\n".join(reply.context for reply in replies if reply.context), notice)


def _takes_context(event: HookEvent) -> bool:
    return event.kind in TAKES_CONTEXT and event.takes_context


def _payload(data: bytes | None) -> dict[str, object]:
    if data is None:
        raise UserError("no payload: an agent runs this command, and sends JSON on standard input.")
    if len(data) > PAYLOAD_BYTES:
        raise UserError(f"the payload is over {PAYLOAD_BYTES >> 20} MB.")
    try:
        payload = json.loads(decode(data))
    except (ValueError, RecursionError) as error:
        raise UserError(f"the payload is not JSON: {error}.") from error
    if not isinstance(payload, dict):
        raise UserError("the payload is not a JSON object.")
    return payload


def _receive(payload: dict[str, object], via: str) -> Received | None:
    for name in formats_to_ask(payload, registered_for=via.partition("-")[0]):
        hook_format = catalog.load(kinds.HOOK_FORMATS, name)
        if hook_format is None:
            continue
        if event := hook_format.read(payload, os.environ):
            return Received(hook_format, event)
    return None


def _with_restart(event: HookEvent) -> list[HookEvent]:
    """An agent that fires no start hook after compacting gets its map back with the next event that can carry it."""
    if event.kind == "compact" or (event.kind == "start" and event.source in ("clear", "compact")):
        hook_state.forget_briefs(event)
    if event.kind == "compact":
        hook_state.note_compaction(event)
    if not _takes_context(event):
        return [event]
    source = hook_state.take_compaction(event)
    if source is None or event.kind == "start":
        return [event]
    return [event._replace(kind="start", source=source, prompt="", tool=None), event]


def _reply(event: HookEvent, repository: Repository, settings: Settings, options: HookOptions) -> HookReply:
    if options.check:  # `doctor` is no session: nothing is booked or learned
        from tokendiet.core.hooks import start_map

        return start_map.respond(event, repository, settings) or HookReply()

    from tokendiet.core.hooks.responders import respond

    reply = respond(event, repository, settings)
    if event.kind in ("start", "subagent") and _lacks_instructions(event, repository, options):
        from tokendiet.core.interfaces.instructions import instructions
        from tokendiet.core.interfaces.program import shell_name

        text = instructions(shell_name(same_path=event.same_path))
        return reply._replace(context=f"{reply.context}\n\n{text}".lstrip())
    return reply


def _lacks_instructions(event: HookEvent, repository: Repository, options: HookOptions) -> bool:
    """A hook that serves many working trees cannot know in advance which of them have the instructions in a file."""
    if not event.reads_instructions:
        return True
    if not options.instruct and repository.git_dir == repository.common_dir:
        return False
    from tokendiet.core.hooks.installed_files import borrows_hooks, has_instructions

    if not options.instruct and not borrows_hooks(event.agent, repository):
        return False
    return not has_instructions(event.agent, repository.root)
