"""The report as data. What agents logged is under `measured`; what rests on an assumption is under `estimated`."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from statistics import median

from msgspec import Struct

from tokendiet.core.answers.schemas import TOOLS
from tokendiet.core.plugins.agent import INSTRUCTIONS, NAME
from tokendiet.core.plugins.repository import Repository
from tokendiet.core.plugins.transcripts import Usage, text_of
from tokendiet.core.sessions import ledger
from tokendiet.core.sessions.report import history, prices, savings, tokenizer
from tokendiet.core.sessions.report.history import Conversation
from tokendiet.core.sessions.report.savings import Effect, Replies
from tokendiet.core.tokens import estimate

DAY_SECONDS = 86_400


class Medians(Struct):
    agent: str
    enabled: bool
    sessions: int
    cost: int
    model_calls: int
    first_context: int
    peak_context: int


class Measured(Struct):
    sessions: int
    model_calls: int
    tokens: dict[str, int]
    cost: int
    cost_by_day: dict[str, int]
    medians: list[Medians]
    notes_carried: int


class Estimated(Struct):
    net: Effect
    mechanisms: dict[str, Effect]
    replies: Replies
    cost_by_source: dict[str, int]


class Report(Struct):
    repository: str
    days: int | None
    measured: Measured
    estimated: Estimated


def build_report(repository: Repository, *, days: int | None = None, quick: bool = False) -> Report:
    if not quick:
        history.catch_up(repository, tokenizer.counter())
    since = max(0, time.time() - days * DAY_SECONDS) if days else 0
    conversations = [item for item in history.conversations(repository) if item.tally.calls]
    saved = savings.price(ledger.entries(repository), conversations, estimate(overhead_text()), since)
    sessions = group_sessions(conversations)
    recent = [parts for parts in sessions if _ended(parts) >= since]
    parts = [part for session in recent for part in session]
    usage = total_usage(parts)
    measured = Measured(
        sessions=len(recent),
        model_calls=sum(part.tally.calls for part in parts),
        tokens=usage._asdict(),
        cost=round(prices.cost(usage)),
        cost_by_day=_cost_by_day(recent),
        medians=_medians(sessions, saved.enabled),
        notes_carried=saved.notes,
    )
    effects = {name: _rounded([effect]) for name, effect in saved.effects.items()}
    estimated = Estimated(_rounded(list(effects.values())), effects, saved.replies, cost_by_source(parts))
    return Report(text_of(repository.root.name), days, measured, estimated)


def group_sessions(conversations: Iterable[Conversation]) -> list[list[Conversation]]:
    """Each session's conversations, the main one first."""
    sessions = defaultdict(list)
    for item in sorted(conversations, key=lambda item: item.subagent):
        sessions[item.agent, item.session].append(item)
    return list(sessions.values())


def total_usage(conversations: Iterable[Conversation]) -> Usage:
    return Usage(*map(sum, zip(*(item.tally.usage for item in conversations), strict=True)))


def cost_by_source(conversations: Iterable[Conversation]) -> dict[str, int]:
    totals: defaultdict[str, float] = defaultdict(float)
    for item in conversations:
        for source, cost in item.tally.spent.items():
            totals[source] += cost
    return {source: round(cost) for source, cost in sorted(totals.items(), key=lambda pair: -pair[1]) if cost >= 1}


def overhead_text() -> str:
    """What every request carries for our tools."""
    schemas = [
        {
            "name": f"mcp__{NAME}__{name}",
            "description": tool.description,
            "input_schema": {"type": "object", "properties": tool.parameters, "required": tool.required},
        }
        for name, tool in TOOLS.items()
    ]
    return json.dumps(schemas, separators=(",", ":")) + INSTRUCTIONS


def _ended(session: Sequence[Conversation]) -> float:
    return max(part.tally.ended for part in session)


def _cost(session: Sequence[Conversation]) -> int:
    return round(sum(prices.cost(part.tally.usage) for part in session))


def _cost_by_day(sessions: Iterable[Sequence[Conversation]]) -> dict[str, int]:
    days: Counter[date] = Counter()
    now = time.time()
    for session in sessions:
        days[date.fromtimestamp(min(now, _ended(session)))] += _cost(session)
    return {day.isoformat(): cost for day, cost in sorted(days.items())}


def _medians(sessions: Iterable[Sequence[Conversation]], enabled: set[str]) -> list[Medians]:
    groups = defaultdict(list)
    for session in sessions:
        main, calls = session[0], sum(part.tally.calls for part in session)
        figures = (_cost(session), calls, main.tally.first_context, main.tally.peak_context)
        groups[main.agent, main.session in enabled].append(figures)
    return [
        Medians(agent, had_it, len(rows), *(round(median(column)) for column in zip(*rows, strict=True)))
        for (agent, had_it), rows in sorted(groups.items())
    ]


def _rounded(effects: Sequence[Effect]) -> Effect:
    return Effect(*(round(sum(getattr(effect, name) for effect in effects)) for name in Effect.__struct_fields__))
