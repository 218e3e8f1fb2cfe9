"""The map and the notes that a session starts with. It also sees to it that the prompt hook will find an index."""

import threading
import time
from contextlib import suppress
from typing import NamedTuple

from tokendiet.core.answers.map.churn import churn_of
from tokendiet.core.answers.render.budget import Section, fit
from tokendiet.core.answers.start.key_files import ENOUGH_CHANGED
from tokendiet.core.answers.start.listing import ListedTree, list_files
from tokendiet.core.answers.start.project import Sorting, project_around
from tokendiet.core.answers.start.text import fact_lines, group_fact_lines, write_start_map
from tokendiet.core.base.errors import UserError
from tokendiet.core.base.git import GitError
from tokendiet.core.base.paths import resolved_path
from tokendiet.core.base.repositories import Repositories
from tokendiet.core.base.repository import Repository
from tokendiet.core.base.tokens import estimate
from tokendiet.core.graph.graph import Graph
from tokendiet.core.hooks.workspaces import workspace_for
from tokendiet.core.index.files.packs import Packs
from tokendiet.core.index.files.selection import Selection, inner_selections, path_selector
from tokendiet.core.interfaces.events import HookEvent, HookReply
from tokendiet.core.notes import group_store
from tokendiet.core.search.history import History, from_root, history_of
from tokendiet.core.settings import Settings
from tokendiet.core.workspace import BuildingError, Patience

MAX_BYTES = 8000
NOTES_SHARE = 0.4
PATIENCE = Patience(files=300, seconds=0.2, parsing=1.5)
HISTORY_SECONDS = 1
SHORT_HISTORY = 200  # commits
MAX_CHECKED_FILES = 20_000  # with more, even finding out whether the index is up to date takes too long


class FromIndex(NamedTuple):
    paths: list[str]  # with the untracked ones
    central: list[str]
    notes: str
    lacks_text_index: bool = False


def respond(event: HookEvent, repository: Repository, settings: Settings) -> HookReply | None:
    budget = settings["budget.start"]
    repositories, listed = list_files(repository)
    history = _history_in_time(repositories)
    churn = churn_of(history or _short_history(repositories))
    indexed = None
    if len(listed) <= MAX_CHECKED_FILES:
        with suppress(BuildingError), workspace_for(repository) as workspace:
            indexed = workspace.ask(lambda graph: _from_index(graph, churn, budget), PATIENCE)
    is_prepared = history is not None and indexed is not None and not indexed.lacks_text_index
    if indexed is None:
        indexed = FromIndex([], [], _notes(repositories, None, budget))

    tree = ListedTree(repository.root, listed + indexed.paths)
    session_folder = _session_folder(event, repository)
    packs = Packs(repository.root, settings["index.suffixes"])
    is_wanted = path_selector({"": Selection.of(settings), **inner_selections(repositories)})
    sorting = Sorting(packs, is_wanted, repositories)
    project = project_around(tree, session_folder, churn, sorting)
    if repositories.members and not project.folder:
        facts = group_fact_lines(project, churn, sorting, budget - estimate(indexed.notes))
    else:
        facts = fact_lines(project, session_folder, None if event.knows_git_state else repository.git)
    if not is_prepared:
        _prepare_in_background(repository)
    if is_prepared and not tree.paths and not indexed.notes:
        return None

    budget -= estimate(f"\n{indexed.notes}\n")
    max_bytes = MAX_BYTES - len(indexed.notes.encode()) - 1
    text = write_start_map(facts, project, churn, indexed.central, budget, max_bytes)
    return HookReply(f"{text}\n{indexed.notes}".rstrip("\n"))


def _session_folder(event: HookEvent, repository: Repository) -> str:
    folder = resolved_path(repository.root, event.cwd, ".")
    if folder is None or folder == ".":
        return ""
    return folder


def _history_in_time(repositories: Repositories) -> History | None:
    """Reading it for the first time can take long in a large repository."""
    found: list[History] = []
    reader = threading.Thread(target=lambda: found.append(history_of(repositories)), daemon=True)
    reader.start()
    reader.join(HISTORY_SECONDS)
    return next(iter(found), None)


def _short_history(repositories: Repositories) -> History:
    logs = []
    deadline = time.monotonic() + HISTORY_SECONDS
    for project in repositories.projects:
        git = project.git.within(HISTORY_SECONDS)
        with suppress(GitError):
            logs.append(from_root(project, git.describe(git.latest_commits("HEAD", SHORT_HISTORY))))
        if time.monotonic() > deadline:
            break
    return History(logs)


def _prepare_in_background(repository: Repository) -> None:
    from tokendiet.core.learning.background import start_worker

    with suppress(OSError):  # the first question builds the index then
        start_worker(repository, "index")


def _from_index(graph: Graph, churn: dict[str, float], budget: int) -> FromIndex:
    paths = [*graph.files, *(path for path, file in graph.all_files.items() if not file.language)]
    changed = [path for path in churn if path in graph.files and graph.role_of(graph.files[path]) == "product"]
    central = []
    if graph.files and len(changed) < ENOUGH_CHANGED:
        from tokendiet.core.answers.map.overview import central_files

        central = central_files(graph)
    return FromIndex(paths, central, _notes(graph.repositories, graph, budget), graph.texts.lacks_index())


def _notes(repositories: Repositories, graph: Graph | None, budget: int) -> str:
    try:
        if not group_store.revision(repositories):
            return ""
        from tokendiet.core.answers.notes.shown import notes_at_start, notes_without_index

        if graph:
            section = notes_at_start(graph)
        else:
            section = notes_without_index(repositories)
    except UserError as error:
        section = Section(f"Notes are unavailable: {error}")
    return fit([section], int(budget * NOTES_SHARE), int(MAX_BYTES * NOTES_SHARE)).text
