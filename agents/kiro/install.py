"""What is installed for Kiro, by its documentation."""

from tokendiet.agents.layouts import HOOK_SECONDS
from tokendiet.core.plugins.agent import NAME, TOOLS, Agent, Default, Edit, Hook, Instructions, Server, Setup

MCP = ".kiro/settings/mcp.json"
HOOKS = f".kiro/hooks/{NAME}.json"
RULE = f".kiro/steering/{NAME}.md"


def edits(setup: Setup) -> list[Edit]:
    server = Server(MCP, ("mcpServers", NAME), {**setup.server(MCP), "autoApprove": list(TOOLS)})
    action = {"type": "command", "command": setup.hook_command(HOOKS, "kiro", powershell=setup.windows)}
    start = Hook(
        HOOKS, ("hooks",), {"name": NAME, "trigger": "SessionStart", "action": action, "timeout": HOOK_SECONDS}
    )
    return [server, Default(HOOKS, ("version",), "v1"), start] if setup.hooks else [server]


AGENT = Agent(
    "kiro",
    "Kiro",
    edits,
    Instructions(RULE, {"AGENTS.md": ()}, {"inclusion": "always"}),
    programs=("kiro", "kiro-cli"),
    folders=(".kiro",),
    next_steps=("Open the folder again, with MCP support switched on.",),
    sample_start={"hook_event_name": "SessionStart"},
)
