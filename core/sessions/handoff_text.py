"""The words of a handoff."""

from tokendiet.core.plugins.repository import Repository


def handoff(repository: Repository, since: float, check: str) -> str:
    return f"Last failing check: {check}" if check else ""
