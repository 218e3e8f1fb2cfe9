"""Pi's four built-in tools read, edit, write and run commands, so none is pruned unasked."""

from collections.abc import Sequence

from tokendiet.core.plugins.pruning import Pruner, Switch

BUILT_IN = ("read", "bash", "edit", "write")


def switches(tools: Sequence[str]) -> list[Switch]:
    return [Switch(tool, (tool,), "essential", ("defaultTools",), f"-{tool}") for tool in tools if tool in BUILT_IN]


PRUNER = Pruner("pi", switches, ".pi/settings.json", bare=("pi", "-p", "--no-tools", "--no-mcp"))
