"""The report's words and tables, which the text and the page share."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tokendiet.core.plugins.text import counted
from tokendiet.core.plugins.transcripts import Usage
from tokendiet.core.sessions.report import prices
from tokendiet.core.sessions.report.savings import MECHANISMS, Effect, Replies
from tokendiet.core.sessions.report.summary import Measured, Report
from tokendiet.core.sessions.report.tally import SOURCES

UNIT = (
    f"Cost is counted in uncached input tokens: a cache read is {prices.CACHE_READ:g}, "
    f"a cache write {prices.CACHE_WRITE:g}, an output token {prices.OUTPUT:g}."
)
NOTHING_YET = "No agent sessions found for this repository. Run `tokendiet init`, use your agent, and look again."
KINDS = {"fresh": "Uncached input", "cache_read": "Cache reads", "cache_write": "Cache writes", "output": "Output"}


class Table(NamedTuple):
    title: str
    basis: Literal["measured", "estimated"]
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    bars: Sequence[float] = ()  # a value to draw for each row


class Figure(NamedTuple):
    label: str
    value: str
    detail: str


def title(report: Report) -> str:
    return f"{report.repository}: " + (f"last {counted(report.days, 'day')}" if report.days else "all sessions")


def headline(report: Report) -> list[Figure]:
    measured, net = report.measured, report.estimated.net
    figures = []
    if measured.sessions:
        detail = f"measured, {counted(measured.sessions, 'session')}, {counted(measured.model_calls, 'model call')}"
        figures.append(Figure("Cost", short(measured.cost), detail))
    for agent, saved in (("careful", net.careful), ("typical", net.typical)) if net.events else ():
        detail = "estimated, net of our overhead"
        # Replies that no transcript shows are not in the measured cost, so they have no share of it.
        if measured.cost and measured.cost + saved > 0 and not report.estimated.replies.unmatched:
            detail = f"{abs(saved) / (measured.cost + saved):.1%}, {detail}"
        figures.append(Figure(f"{'Lost' if saved < 0 else 'Saved'} against a {agent} agent", short(abs(saved)), detail))
    return figures


def tables(report: Report) -> list[Table]:
    measured, estimated = report.measured, report.estimated
    found = [
        sources(estimated.cost_by_source),
        _mechanisms(estimated.mechanisms, estimated.net),
        _replies(estimated.replies, measured.notes_carried),
        billed(Usage(**measured.tokens)),
        _medians(measured),
    ]
    return [table for table in found if table.rows]


def sources(costs: dict[str, int]) -> Table:
    total = sum(costs.values())
    rows = [(SOURCES[source], short(cost), f"{cost / total:.0%}") for source, cost in costs.items()]
    note = "Each request's measured growth is shared among what arrived before it, and charged again while it stays."
    return Table("Where the cost goes", "estimated", ("Source", "Cost", "Share"), rows, note, list(costs.values()))


def billed(usage: Usage) -> Table:
    kinds = {
        KINDS[kind]: (count, prices.cost(Usage(**{kind: count}))) for kind, count in usage._asdict().items() if count
    }
    rows = [(kind, f"{count:,}", short(cost)) for kind, (count, cost) in kinds.items()]
    return Table(
        "Billed tokens", "measured", ("Kind", "Tokens", "Cost"), rows, bars=[cost for _, cost in kinds.values()]
    )


def short(number: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(number) >= size * 0.99995:
            return f"{number / size:,.1f}{suffix}"
    return str(round(number))


def _mechanisms(effects: dict[str, Effect], net: Effect) -> Table:
    rows = [
        (MECHANISMS[name], f"{effect.events:,}", short(effect.tokens), _signed(effect.careful), _signed(effect.typical))
        for name, effect in effects.items()
    ]
    return Table(
        "Cost saved by each mechanism",
        "estimated",
        ("Mechanism", "Times", "Tokens", "Careful", "Typical"),
        [*rows, ("Net", "", "", _signed(net.careful), _signed(net.typical))] if rows else [],
        "Each token is priced over the model calls that really followed it. Only replies and pruning earn credit: "
        "what the others prevent is not in a transcript, so they count as cost.",
        [*(effect.careful for effect in effects.values()), net.careful],
    )


def _replies(replies: Replies, notes: int) -> Table:
    sizes = {
        "Served by tokendiet": replies.tokens,
        "Careful agent: grep, ranged reads": replies.careful,
        "Typical agent: grep, whole files": replies.typical,
    }
    remarks = [f"{counted(replies.calls, 'call')}, {replies.exact:,} counted exactly."]
    if matched := replies.calls - replies.unmatched:
        remarks.append(f"A reply was sent with {replies.later_calls / matched:.1f} model calls on average.")
    if replies.unmatched:
        remarks.append(f"{replies.unmatched:,} found in no transcript, and priced as sent once.")
    remarks.append(f"{counted(notes, 'note')} carried into sessions.")
    rows = [(reader, short(tokens)) for reader, tokens in sizes.items()] if replies.calls or notes else []
    return Table("Tool replies", "estimated", ("Read", "Tokens"), rows, " ".join(remarks), list(sizes.values()))


def _medians(measured: Measured) -> Table:
    rows = [
        (
            f"{group.agent}, {'after' if group.enabled else 'before'}",
            f"{group.sessions:,}",
            *map(short, (group.cost, group.model_calls, group.first_context, group.peak_context)),
        )
        for group in measured.medians
    ]
    return Table(
        "Median session, before and after enabling",
        "measured",
        ("Agent", "Sessions", "Cost", "Model calls", "First request", "Peak context"),
        rows,
        "All sessions on record. Their tasks differ, so this is not a controlled comparison.",
    )


def _signed(number: float) -> str:
    return ("+" if number > 0 else "") + short(number)
