"""The config edits that core asks for, such as pruning rules. They are recorded like `init`'s own."""

from collections.abc import Sequence

from msgspec.structs import replace

from tokendiet.core.plugins.agent import ConfigEditor, Edit
from tokendiet.core.plugins.errors import UserError
from tokendiet.core.plugins.repository import Repository
from tokendiet.installers.plan import Plan
from tokendiet.installers.record import load_record, restored, stored
from tokendiet.installers.transaction import locked
from tokendiet.installers.tree import Tree, open_tree


def applied(repository: Repository, agent: str) -> list[Edit]:
    return restored(load_record(repository).tuning.get(agent, []))


def _change(repository: Repository, agent: str, add: Sequence[Edit], remove: Sequence[Edit]) -> None:
    with locked(repository):
        record = load_record(repository)
        earlier = applied(repository, agent)
        edits = [*(edit for edit in earlier if edit not in (*add, *remove)), *add]
        tuning = {name: rows for name, rows in {**record.tuning, agent: stored(edits)}.items() if rows}
        plan = Plan(
            Tree(repository, record), replace(record, tuning=tuning), add, lambda e: e in remove and e in earlier
        )
        for problem in plan.problems:
            raise UserError(f"{problem.file} {problem.cause}, so it was left alone.")
        plan.apply()


EDITOR = ConfigEditor(
    "installers",
    apply=lambda repository, agent, edits: _change(repository, agent, edits, ()),
    undo=lambda repository, agent, edits: _change(repository, agent, (), edits),
    applied=applied,
    is_personal=lambda repository, file: open_tree(repository).is_personal(file),
    installed=lambda repository: load_record(repository).agents,
)
