"""One transcript reduced to numbers, a few events at a time."""

import re
import struct

from msgspec import Struct, field

from tokendiet.core.plugins.agent import NAME
from tokendiet.core.plugins.events import ToolUse
from tokendiet.core.plugins.transcripts import Compaction, Event, ModelCall, Prompt, ToolCall, ToolsLoaded, Usage
from tokendiet.core.sessions.report import prices
from tokendiet.core.sessions.report.tokenizer import Counter

SOURCES = {
    "start": "System prompt, tools, instructions",
    "prompts": "Your prompts",
    "output": "Model output, as written",
    "replies": "Model output, sent again",
    "read": "File reads",
    "search": "Searches",
    "shell": "Command output",
    "edit": "Edit results",
    "mcp": "Other MCP tools",
    NAME: "tokendiet's replies",
    "other": "Summaries, reminders, other tools",
    "aside": "Side calls",
}
CHARACTERS_PER_TOKEN = 3.5
MOST_STRETCH = 1.5  # growth beyond this many times the text that we saw has some other source
_FIRST_WORD = r"\s*(?:cd \S+ *(?:&&|;) *)?"
READS = re.compile(_FIRST_WORD + r"(?:cat (?![<>])|head |tail |nl |sed -n )")
SEARCHES = re.compile(_FIRST_WORD + r"(?:git )?(?:[ef]?grep|rg|ag|find|fd|ls|tree)\b")
OUR_QUERY = re.compile(rf"\b{NAME}['\"]? (?:-C \S+ )?(?:find|context|impact|map|note)\b")

# A model call: its time, and what it paid for a new token, an earlier one and one of the session's start.
# The last item tells whether the context was compacted just before.
STEP = struct.Struct("<dfff?")
Use = tuple[float, bool, int | None]  # a reply of ours: when it arrived, whether by MCP, and its exact size


class Tally(Struct, omit_defaults=True, gc=False):
    """Stored by field name: a new field needs a default."""

    calls: int = 0
    usage: Usage = field(default_factory=Usage)
    ended: float = 0
    first_context: int = 0
    peak_context: int = 0
    has_our_tools: bool = False
    spent: dict[str, float] = {}  # cost by source
    held: dict[str, float] = {}  # the tokens in the context, by source
    arrived: dict[str, float] = {}  # since the last model call
    compacted: bool = False
    steps: bytearray = field(default_factory=bytearray)  # packed, since most are never looked at
    start_rate: float = 0  # what one token of the session's start has cost in all
    uses: list[Use] = []

    def add(self, event: Event, count: Counter | None) -> None:
        match event:
            case ModelCall():
                self._add_call(event)
            case ToolCall(time, tool):
                source = source_of(tool)
                _increase(self.arrived, source, len(tool.output) / CHARACTERS_PER_TOKEN)
                if source == NAME:
                    by_mcp = tool.kind == "mcp"
                    self.uses.append((time, by_mcp, count(tool.output) if count and by_mcp else None))
            case Prompt(_, text):
                _increase(self.arrived, "prompts", len(text) / CHARACTERS_PER_TOKEN)
            case ToolsLoaded(_, schemas):
                self.has_our_tools |= any(size and NAME in name for name, size in schemas.items())
            case Compaction():
                self.compacted = True

    def add_output(self, tokens: int) -> None:
        self.usage = self.usage._replace(output=self.usage.output + tokens)
        _increase(self.spent, "output", tokens * prices.OUTPUT)
        _increase(self.arrived, "replies", tokens)

    def _add_call(self, call: ModelCall) -> None:
        usage, total = call.usage, self.usage
        self.calls += 1
        self.ended = max(self.ended, call.time)
        self.usage = Usage(*map(int.__add__, total, usage))
        if call.aside or not usage.context:
            _increase(self.spent, "aside", prices.cost(usage))
            return
        self.first_context = self.first_context or usage.context
        self.peak_context = max(self.peak_context, usage.context)
        new = self._resize(usage.context)
        kept = sum(self.held.values())
        kept_rate = prices.leading_rate(usage, kept)
        for source, tokens in self.held.items():
            _increase(self.spent, source, tokens * kept_rate)
        new_cost = prices.cost(usage) - usage.output * prices.OUTPUT - kept * kept_rate
        for source, tokens in new.items():
            _increase(self.spent, source, new_cost * tokens / (usage.context - kept))
            _increase(self.held, source, tokens)
        _increase(self.spent, "output", usage.output * prices.OUTPUT)
        rates = (prices.new_token_rate(usage), kept_rate, prices.leading_rate(usage, self.held.get("start", 0)))
        self.steps += STEP.pack(call.time, *rates, self.compacted)
        self.start_rate += rates[2]
        self.arrived, self.compacted = {"replies": usage.output}, False

    def _resize(self, context: int) -> dict[str, float]:
        """Drop what left the context, and share its measured growth among what arrived."""
        if self.compacted:
            self.held, self.arrived = {"start": self.held.get("start", 0)}, {}
        kept = sum(self.held.values())
        if context - kept < 1:
            self.held = {source: tokens * context / kept for source, tokens in self.held.items()}
            return {}
        growth, seen = context - kept, sum(self.arrived.values())
        scale = min(growth / seen, MOST_STRETCH if kept else 1) if seen else 0
        new = {source: tokens * scale for source, tokens in self.arrived.items()}
        _increase(new, "other" if kept else "start", max(0, growth - seen * scale))
        return new


def source_of(tool: ToolUse) -> str:
    if tool.kind == "shell":
        for source, pattern in ((NAME, OUR_QUERY.search), ("read", READS.match), ("search", SEARCHES.match)):
            if pattern(tool.command):
                return source
    return NAME if tool.kind == "mcp" and NAME in tool.name else tool.kind


def _increase(totals: dict[str, float], key: str, amount: float) -> None:
    totals[key] = totals.get(key, 0) + amount
