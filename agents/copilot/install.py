"""What is installed for Copilot CLI, which VS Code reads too."""

from tokendiet.agents.copilot.hooks import TOOLS
from tokendiet.agents.layouts import HOOK_SECONDS, PLUGIN_ID, command_skill, marketplace, mcp_json_server
from tokendiet.core.plugins.agent import NAME, Agent, Default, Edit, Hook, Instructions, Server, Setup

HOOKS = f".github/hooks/{NAME}.json"
VSCODE = ".vscode/mcp.json"
RULE = f".github/instructions/{NAME}.instructions.md"
READS = (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md", f".claude/rules/{NAME}.md")
MATCHERS = {
    "sessionStart": "",
    "userPromptSubmitted": "",
    "postToolUse": "|".join(name for name, kind in TOOLS.items() if kind in ("shell", "edit") and name.islower()),
    "preCompact": "",
    "agentStop": "",
    "sessionEnd": "",
}


def edits(setup: Setup) -> list[Edit]:
    return [
        mcp_json_server(setup),
        *([Server(VSCODE, ("servers", NAME), {"type": "stdio", **setup.server(VSCODE)})] if setup.vscode else []),
        *(_hooks(setup, HOOKS, "copilot") if setup.hooks else []),
        command_skill(setup, ".github"),
    ]


def package(setup: Setup) -> list[Edit]:
    return [
        *marketplace(
            ".github/plugin/marketplace.json", "copilot/plugin.json", hooks="hooks.json", mcpServers=".mcp.json"
        ),
        mcp_json_server(setup, "copilot/.mcp.json"),
        *_hooks(setup, "copilot/hooks.json", "copilot-plugin"),
        command_skill(setup, "copilot"),
    ]


def _hooks(setup: Setup, file: str, via: str) -> list[Edit]:
    handler = {
        "type": "command",
        "bash": setup.hook_command(file, via),
        "powershell": setup.hook_command(file, via, powershell=True),
        "timeoutSec": HOOK_SECONDS,
    }
    hooks = [
        Hook(file, ("hooks", event), handler | ({"matcher": matcher} if matcher else {}))
        for event, matcher in MATCHERS.items()
    ]
    return [Default(file, ("version",), 1), *hooks]


AGENT = Agent(
    "copilot",
    "GitHub Copilot",
    edits,
    Instructions(RULE, dict.fromkeys(READS, ()), {"applyTo": "**"}),
    programs=("copilot",),
    folders=(".copilot", ".github/copilot-instructions.md"),
    variables=("COPILOT_HOME",),
    next_steps=("Trust the folder when it asks, and allow tokendiet's `notes` tool the first time it is used.",),
    strict_json=True,
    sample_start={"sessionId": "", "source": "new"},
    package=package,
    package_steps=("copilot plugin marketplace add {folder}", f"copilot plugin install {PLUGIN_ID}"),
)
