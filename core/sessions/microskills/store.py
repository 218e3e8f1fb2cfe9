"""Works the facts out from the stored evidence, and keeps the user's choices about them."""

import json
from typing import NamedTuple

from tokendiet.core.plugins.repository import Repository
from tokendiet.core.sessions.history import open_history
from tokendiet.core.sessions.microskills.evidence import Evidence, Sighting
from tokendiet.core.sessions.microskills.facts import Fact, advance, established
from tokendiet.core.settings import Settings


class Known(NamedTuple):
    facts: dict[str, Fact]
    times: dict[str, float]  # when each session, named "agent id", was last active
    forgotten: set[str]


def known_facts(repository: Repository) -> Known:
    with open_history(repository) as db:
        known = Known({}, {}, {name for (name,) in db.execute("SELECT id FROM forgotten")})
        rows = db.execute("SELECT agent || ' ' || session, active, evidence, proposed FROM sessions ORDER BY 2, 1")
        for session, active, evidence, proposed in rows:
            sightings, proofs = json.loads(evidence or "[[], []]")
            seen = [Sighting(*row) for row in sightings + json.loads(proposed or "[]")]
            advance(known.facts, session, Evidence(seen, proofs))
            known.times[session] = active
    return known


def refresh(repository: Repository, settings: Settings) -> int:
    """Rewrites the start hook's copy of the facts. Returns how many stand."""
    known = known_facts(repository)
    standing = established(known.facts.values(), settings["microskills.sessions"])
    rows = [(fact.id, fact.text, fact.sessions, known.times[fact.seen[-1][0]]) for fact in standing]
    with open_history(repository, write=True) as db:
        db.execute("DELETE FROM facts")
        db.executemany("INSERT INTO facts VALUES (?, ?, ?, ?)", rows)
    return sum(fact.id not in known.forgotten for fact in standing)


def set_forgotten(repository: Repository, ids: list[str], *, forgotten: bool) -> None:
    statement = "INSERT OR IGNORE INTO forgotten VALUES (?)" if forgotten else "DELETE FROM forgotten WHERE id = ?"
    with open_history(repository, write=True) as db:
        db.executemany(statement, [[name] for name in ids])
