"""A generated repository with two branches, and what must hold of it at the end."""

import shutil
import time
from pathlib import Path

from bench.processes import TOKENDIET, Place

GRACE_SECONDS = 15


def create(folder: Path, modules: int) -> Place:
    place = Place(folder / "repository", folder / "home")
    place.home.mkdir()
    (place.repository / "app").mkdir(parents=True)
    (place.home / ".gitconfig").write_text("[user]\nname = soak\nemail = soak@example.invalid\n")
    (place.repository / "shared.py").write_text("def shared():\n    return 1\n")
    place.output("git", "init", "-q", "-b", "one")
    for branch, step in (("one", 1), ("two", 3)):
        place.output("git", "checkout", "-qB", branch)
        for number in range(0, modules, step):
            (place.repository / f"app/m{number}.py").write_text(_module(number, (number + step) % modules, branch))
        place.output("git", "add", "-A")
        place.output("git", "commit", "-qm", branch)
    return place


def differences(place: Place, notes: list[str]) -> list[str]:
    """How the place falls short: lost notes, a graph unlike a clean build's, or processes left behind."""
    stored = place.output(TOKENDIET, "note", "export")
    problems = [f"lost note: {note}" for note in notes if note not in stored]
    deadline = time.monotonic() + GRACE_SECONDS
    while place.processes() and time.monotonic() < deadline:
        time.sleep(0.1)
    problems += [f"left running: {process.cmdline()}" for process in place.processes()]
    graph = place.output(TOKENDIET, "export")
    shutil.rmtree(place.repository / ".tokendiet")
    if not graph or graph != place.output(TOKENDIET, "export"):
        problems.append("the graph differs from a clean build's")
    return problems


def _module(number: int, other: int, branch: str) -> str:
    methods = "".join(f"    def step_{step}(self):\n        return shared() + use_{other}()\n\n" for step in range(20))
    return (
        f"from shared import shared\nfrom app.m{other} import use_{other}\n\n\nclass Part{number}:\n{methods}\n"
        f"def use_{number}():\n    return Part{number}().step_0()  # {branch}\n"
    )
