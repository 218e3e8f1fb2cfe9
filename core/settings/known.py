"""The settings that exist, with their defaults and limits. Each mechanism's switch comes from its record."""

from typing import Any, Literal, NamedTuple

from tokendiet.core.mechanisms import MECHANISMS, Mechanism

Level = Literal["user", "shared", "repository"]


class Limits(NamedTuple):
    lowest: int
    highest: int


class Setting(NamedTuple):
    default: Any
    help: str
    shared: Literal["any", "off", "never"] = "never"  # what a committed file may do with it
    choices: tuple[str, ...] = ()
    user_only: bool = False
    limits: Limits | None = None


INCLUDE = "index.include"
EXCLUDE = "index.exclude"
BUDGETS = Limits(50, 100_000)
PRICE_PREFIX = "prices."  # the rest of the key is a model's name
PRICE_KINDS = ("input", "cache_read", "cache_write", "cache_write_1h", "output")
PRICE = Setting({}, "A model's prices, in dollars for a million tokens")

GENERAL = {
    INCLUDE: Setting([], "Index only files that match these gitignore-style patterns", shared="any"),
    EXCLUDE: Setting([], "Leave out files that match these gitignore-style patterns", shared="any"),
    "index.unignore": Setting([], "Ignored folders to index all the same, such as nested repositories"),
    "index.suffixes": Setting([], "More endings of file names, each with its language: .pyx=python", shared="any"),
    "budget.start": Setting(500, "Tokens for the map and notes at session start", shared="any", limits=BUDGETS),
    "budget.reply": Setting(1500, "Tokens for a tool's reply", shared="any", limits=BUDGETS),
    "budget.context": Setting(2500, "Tokens for a reply of symbol_context", shared="any", limits=BUDGETS),
}
TUNING = {
    "microskills.sessions": Setting(2, "Sessions that must show a fact before it is stated", limits=Limits(2, 100)),
    "microskills.budget": Setting(
        150, "Tokens for all the facts at session start", shared="any", limits=Limits(30, 400)
    ),
    "toolprune.sessions": Setting(5, "Consecutive sessions in which a tool must go unused", limits=Limits(1, 100)),
    "toolprune.cache_minutes": Setting(60, "How long a prompt cache counts as warm", limits=Limits(0, 1440)),
    "toolprune.protect": Setting([], "More tools that are never pruned or proposed"),
    "toolprune.unprotect": Setting([], "Protected tools that may be proposed when unused"),
    "loopguard.repeats": Setting(3, "Equal failures, with edits between them, that make a loop", limits=Limits(2, 20)),
    "longcontext.restart": Setting(
        60_000, "Tokens that a fresh session needs to get going", limits=Limits(1000, 1_000_000)
    ),
    "helpers.model": Setting("", "The helpers' model; empty for the agent's default", user_only=True),
}


def _switch(mechanism: Mechanism) -> Setting:
    if mechanism.user_only:
        return Setting(mechanism.default, mechanism.summary, choices=mechanism.modes, user_only=True)
    return Setting(mechanism.default, mechanism.summary, shared="off", choices=mechanism.modes)


def _by_section(settings: dict[str, Setting]) -> dict[str, Setting]:
    """Keeps the keys of a section together, so that a switch is followed by what tunes it."""
    sections: dict[str, list[str]] = {}
    for key in settings:
        section, _, _ = key.partition(".")
        sections.setdefault(section, []).append(key)
    return {key: settings[key] for keys in sections.values() for key in keys}


SWITCHES = {mechanism.switch: _switch(mechanism) for mechanism in MECHANISMS}
SETTINGS = _by_section(GENERAL | SWITCHES | TUNING)


def setting_named(key: str) -> Setting | None:
    if key.startswith(PRICE_PREFIX) and key != PRICE_PREFIX:
        return PRICE
    return SETTINGS.get(key)
