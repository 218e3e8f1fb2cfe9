"""Copilot CLI has no setting for its built-in tools, only a flag. Its transcripts do not list them."""

from collections.abc import Sequence

from tokendiet.core.plugins.pruning import Pruner, Switch

SCHEMA_TOKENS = {
    "session_store_sql": 1622, "sql": 154, "task": 633, "write_agent": 503, "read_agent": 294, "list_agents": 274,
    "skill": 192,
}  # fmt: skip
SWITCHES = (
    Switch("session_store_sql", ("session_store_sql",), "optional"),
    Switch("sql", ("sql",), "optional"),
    Switch("task", ("task", "read_agent", "write_agent", "list_agents"), "protected"),
    Switch("skill", ("skill",), "protected"),
)


def switches(tools: Sequence[str]) -> list[Switch]:
    return [switch for switch in SWITCHES if switch.name in tools]


BARE = ("copilot", "--silent", "--no-custom-instructions", "--disable-builtin-mcps", "--available-tools", "none")
PRUNER = Pruner("copilot", switches, flag="copilot --excluded-tools", built_in=SCHEMA_TOKENS, bare=BARE)
