"""Which mechanisms answer which hook event. Each is imported only when its event comes and its switch is on."""

from importlib import import_module
from typing import NamedTuple

from tokendiet.core.plugins.events import HookEvent, HookReply, ToolKind
from tokendiet.core.plugins.repository import Repository
from tokendiet.core.settings import Settings

# Claude Code swaps hook output over 10,000 characters for a short preview.
CONTEXT_BYTES = 9_400


class Responder(NamedTuple):
    module: str  # in this package, with a `respond` like the one below, which may return None
    mechanism: str
    switch: str = ""
    tools: tuple[ToolKind, ...] = ()


FACTS = Responder("microskills.start", "microskills", "microskills.enabled")

# Most important first, since the end is what gets cut.
RESPONDERS: dict[str, tuple[Responder, ...]] = {
    "start": (Responder("start_map", "map", "map.enabled"),),
    "prompt": (Responder("prompt_hint", "prompt_hint", "hints.prompt"),),
    "tool": (Responder("edit_hint", "edit_hint", "hints.edit", ("edit",)),),
    # SessionEnd: the one moment at which pruned tools reach the next launch without breaking a running cache.
    "end": (),
}


def respond(event: HookEvent, repository: Repository, settings: Settings) -> HookReply:
    contexts, notices = [], []
    room = CONTEXT_BYTES
    for responder in RESPONDERS.get(event.kind, ()):
        if responder.switch and not settings[responder.switch]:
            continue
        if responder.tools and not (event.tool and event.tool.kind in responder.tools):
            continue
        try:
            module = import_module(f"{__package__}.{responder.module}")
            reply = module.respond(event, repository, settings) or HookReply()
            notices.append(reply.notice)
            if context := _whole_lines(reply.context, room):
                contexts.append(context)
                room -= len(context.encode()) + 2
        except Exception:
            import traceback

            traceback.print_exc()
    return HookReply("\n\n".join(contexts), "\n".join(filter(None, notices)))


def _whole_lines(text: str, room: int) -> str:
    data = text.encode(errors="replace")
    return (data if len(data) <= room else data[: max(room, 0)].rpartition(b"\n")[0]).decode()
