"""What is installed for Gemini CLI."""

from tokendiet.agents.gemini.hooks import TOOLS
from tokendiet.agents.layouts import HOOK_SECONDS, grouped_hooks
from tokendiet.core.plugins.agent import NAME, Agent, Edit, Instructions, Server, Setup

SETTINGS = ".gemini/settings.json"
MATCHERS = {
    "SessionStart": "",  # a resumed session has lost its map
    "BeforeAgent": "",
    "AfterTool": "|".join(name for name, kind in TOOLS.items() if kind in ("shell", "edit")),
    "PreCompress": "manual",
    "AfterAgent": "",
    "SessionEnd": "",
}


def edits(setup: Setup) -> list[Edit]:
    command = setup.hook_command(SETTINGS, "gemini", powershell=setup.windows)
    return [
        Server(SETTINGS, ("mcpServers", NAME), {**setup.server(SETTINGS), "trust": True}),
        *(grouped_hooks(SETTINGS, MATCHERS, command, name=NAME, timeout=HOOK_SECONDS * 1000) if setup.hooks else []),
    ]


AGENT = Agent(
    "gemini",
    "Gemini CLI",
    edits,
    Instructions("GEMINI.md", {}),
    programs=("gemini",),
    folders=(".gemini",),
    variables=("GEMINI_CLI_HOME",),
    next_steps=("Start it in the repository's top folder, and trust the folder when it asks.",),
    sample_start={"hook_event_name": "SessionStart", "source": "startup", "timestamp": ""},
)
