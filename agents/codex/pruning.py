"""Codex leaves out tools by feature, and MCP tools by server."""

from collections.abc import Sequence

from tokendiet.core.plugins.pruning import Pruner, Switch, by_server

AGENT_TOOLS = (
    "spawn_agent", "wait_agent", "followup_task", "interrupt_agent", "list_agents", "list_agent_models", "send_message",
)  # fmt: skip
FEATURES = (
    Switch("sleep", ("sleep",), "optional", ("features", "sleep_tool")),
    Switch("agents", AGENT_TOOLS, "protected", ("agents", "enabled")),
)


def switches(tools: Sequence[str]) -> list[Switch]:
    features = [switch for switch in FEATURES if switch.tools[0] in tools]
    return features + [
        Switch(f"mcp__{name}", own, "proposed", ("mcp_servers", name, "enabled"))
        for name, own in by_server(tools).items()
    ]


BARE = ("codex", "exec", "--skip-git-repo-check", "--sandbox", "read-only", "--disable", "shell_tool")
PRUNER = Pruner("codex", switches, ".codex/config.toml", bare=BARE)
