"""Each mechanism that tokendiet brings to a session, described once.

The switches in `config`, the rows of `status` and of the report, and the events that hooks pass on all follow from
these records. The code that answers an event is in a higher layer, and `hooks.responders` ties it to its record.
"""

from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:  # every command reads the settings, and few need these
    from tokendiet.core.interfaces.events import EventKind, HookEvent, ToolKind

OFF = (False, "off")  # as a switch's value, without and with modes
Pricing = Literal[
    "reply",  # given to the model, and set against the searches and reads that it replaced
    "context",  # given to the model, and charged for as long as it stays in the context
    "omitted",  # left out of every request of a session, and credited for each
    "spent",  # used up outside the session, and charged once as uncached input
]


class Category(NamedTuple):
    """A kind of entry in the ledger, and its row in the report."""

    name: str  # stored in the ledger, and a key of the report's JSON
    title: str
    pricing: Pricing = "context"


class Mechanism(NamedTuple):
    name: str  # its row in `status`
    switch: str  # the key of the setting that turns it off
    summary: str  # what it does, as `config` says it
    default: bool | str = True
    modes: tuple[str, ...] = ()  # for a switch with more positions than on and off
    user_only: bool = False  # only the user's own config may switch it, as it spends their money
    events: tuple["EventKind", ...] = ()  # those that it answers while it is on
    tools: tuple["ToolKind", ...] = ()  # narrows the "tool" event
    category: Category | None = None  # without one, it can tell the user but not the model
    entry_name: str = ""  # tells its entries from those of others in the same category

    def answers(self, event: "HookEvent") -> bool:
        if event.kind not in self.events:
            return False
        return event.kind != "tool" or (event.tool is not None and event.tool.kind in self.tools)


# The five tools have no switch, so they have categories but no mechanism.
TOOL_REPLIES = Category("tool", "Answers to the agent", "reply")
COMMAND_REPLIES = TOOL_REPLIES._replace(name="command")  # the same from the command line

HINTS = Category("hints", "Hints")
PRUNED_SCHEMAS = Category("pruned", "Unused tools left out", "omitted")
# Booked for each tool, and credited only where the session's transcript shows that the tool was deferred.
DEFERRED_SCHEMAS = Category("deferred", "Tools held back until needed", "omitted")
MODEL_HELPERS = Category("helper", "Model helpers", "spent")

START_MAP = Mechanism(
    name="map",
    switch="map.enabled",
    summary="Give the agent the map at session start",
    events=("start",),
    category=Category("map", "Start map and notes"),
)
PROMPT_HINTS = Mechanism(
    name="prompt hints",
    switch="hints.prompt",
    summary="Name the likely code, tests and exact terms of a task",
    events=("prompt",),
    category=HINTS,
)
EDIT_HINTS = Mechanism(
    name="edit hints",
    switch="hints.edit",
    summary="Name the call sites that an edit may have broken",
    events=("tool",),
    tools=("edit",),
    category=HINTS,
)
MICROSKILLS = Mechanism(
    name="micro-skills",
    switch="microskills.enabled",
    summary="State environment facts learned from past sessions",
    events=("start", "subagent"),
    category=Category("facts", "Micro-skills"),
)
TOOL_PRUNING = Mechanism(
    name="tool pruning",
    switch="toolprune.mode",
    summary="Leave out unused tools",
    default="auto",
    modes=("auto", "propose", "off"),
    category=PRUNED_SCHEMAS,
)
LOOP_GUARD = Mechanism(
    name="loop guard",
    switch="loopguard.enabled",
    summary="Redirect a turn that repeats a failing cycle",
    events=("prompt", "tool"),
    tools=("shell", "edit"),
    category=Category("redirect", "Loop redirects"),
)
LOG_END = Mechanism(
    name="log ends",
    switch="logend.enabled",
    summary="Show the end of a failing log where the agent shows only its start",
    events=("tool",),
    tools=("shell",),
    category=Category("log_end", "Ends of failing logs"),
)
LONG_CONTEXT = Mechanism(
    name="long context",
    switch="longcontext.enabled",
    summary="Tell you once when restarting would be cheaper than going on",
    events=("prompt", "stop"),
)
HANDOFF = Mechanism(
    name="handoff",
    switch="handoff.enabled",
    summary="Say where the work stood after a clear or a compaction",
    events=("start", "tool", "end"),
    tools=("shell",),
    category=Category("handoff", "Handoffs"),
)
FACT_PROPOSER = Mechanism(
    name="fact proposer",
    switch="helpers.proposer",
    summary="Let a model propose facts from a session's failures",
    default=False,
    user_only=True,
    category=MODEL_HELPERS,
    entry_name="proposer",
)
LOOP_JUDGE = Mechanism(
    name="loop judge",
    switch="helpers.judge",
    summary="Let a model judge loops whose failure keeps changing",
    default=False,
    user_only=True,
    category=MODEL_HELPERS,
    entry_name="judge",
)
RESIDENT = Mechanism(
    name="resident",
    switch="commands.resident",
    summary="Keep a process that answers commands sooner",
)

# In the order in which they are shown.
MECHANISMS = (
    START_MAP,
    PROMPT_HINTS,
    EDIT_HINTS,
    MICROSKILLS,
    TOOL_PRUNING,
    LOOP_GUARD,
    LOG_END,
    LONG_CONTEXT,
    HANDOFF,
    FACT_PROPOSER,
    LOOP_JUDGE,
    RESIDENT,
)
CATEGORIES = {
    category.name: category
    for category in (TOOL_REPLIES, COMMAND_REPLIES, DEFERRED_SCHEMAS, *(mechanism.category for mechanism in MECHANISMS))
    if category
}
