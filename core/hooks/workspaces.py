"""Gives a hook its workspace. In the resident process, that is the one which is already up to date."""

from contextlib import AbstractContextManager, closing, nullcontext

from tokendiet.core.base.repository import Repository
from tokendiet.core.workspace import Workspace

lent: dict[Repository, Workspace] = {}


def workspace_for(repository: Repository) -> AbstractContextManager[Workspace]:
    if repository in lent:
        return nullcontext(lent[repository])
    return closing(Workspace(repository))
