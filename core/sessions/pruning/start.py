"""Tells the user what was pruned or proposed, and credits a starting session with what it does not load."""

from tokendiet.core.plugins.events import HookEvent, HookReply
from tokendiet.core.plugins.repository import Repository
from tokendiet.core.sessions import ledger
from tokendiet.core.sessions.history import open_history
from tokendiet.core.settings import Settings


def respond(event: HookEvent, repository: Repository, settings: Settings) -> HookReply:
    owner = [repository.key, event.agent]
    with open_history(repository) as db:
        (tokens,) = db.execute("SELECT sum(tokens) FROM rules WHERE tree = ? AND agent = ?", owner).fetchone()
        untold = db.execute("SELECT text FROM notices WHERE tree = ? AND agent = ? AND NOT told", owner).fetchall()
    if tokens and event.source != "compact":
        ledger.record(repository, "pruned", tokens, agent=event.agent, session=event.session)
    if untold:
        with open_history(repository, write=True) as db:
            db.execute("UPDATE notices SET told = 1 WHERE tree = ? AND agent = ?", owner)
    return HookReply(notice="\n".join(text for (text,) in untold))
