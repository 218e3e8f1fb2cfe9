"""The process that stays behind to answer the next question from the shell."""

import json
import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import closing, suppress

import psutil
import pytest

from tests.conftest import TOKENDIET, Project
from tests.index.support import paths, skipped
from tokendiet.core import ledger
from tokendiet.core.cli.asking import RESIDENT_FILES
from tokendiet.core.cli.resident.starting import MAX_PROCESSES
from tokendiet.core.index.build.limits import POSTPONED
from tokendiet.core.workspace import BuildingError, Patience, Workspace

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Python has no Unix sockets there")

FILES = {f"shop/part{number}.py": f"def part{number}():\n    return {number}\n" for number in range(RESIDENT_FILES)}
FILES["shop/cart.py"] = "from shop.part1 import part1\n\n\ndef total():\n    return part1()  # größe\n"
QUESTIONS = [
    ("show", "total", "part1", "-n"),
    ("show", "missing"),
    ("context", "part1"),
    ("context", "part1", "--format", "json"),
    ("find", "-F", "größe"),
    ("find", "-E", "("),
    ("impact", "part1"),
    ("map", "--budget", "200"),
    ("note", "get", "total"),
    ("show", "--no-such-option"),
    ("show", "--help"),
]


def residents(project):
    found = psutil.process_iter(["cmdline"])
    ours = ["tokendiet.core.cli.resident.process", str(project.root)]
    return [process for process in found if (process.info["cmdline"] or [])[-2:] == ours]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_index_open(process):
    return any(file.path.endswith(".db") for file in process.open_files())


def serve(project):
    """Asks until a resident process has answered."""

    def is_answering():
        project.run("show", "total")
        return any(map(has_index_open, residents(project)))

    eventually(is_answering)


def outcome(project, *arguments, cwd="."):
    done = subprocess.run([TOKENDIET, *arguments], cwd=project.root / cwd, capture_output=True, timeout=120)
    return done.returncode, done.stdout, done.stderr


@pytest.fixture
def shop(project):
    yield project.write(FILES).commit()
    for process in residents(project):
        process.kill()


def test_it_prints_what_the_command_would(shop, monkeypatch):
    shop.write({"tokendiet.toml": "[budget]\nunknown = 1\n"})
    with monkeypatch.context() as patch:
        patch.setenv("XDG_RUNTIME_DIR", str(shop.root / "missing"))
        alone = [outcome(shop, *question) for question in QUESTIONS]
    assert not residents(shop)
    serve(shop)
    assert [outcome(shop, *question) for question in QUESTIONS] == alone
    assert outcome(shop, "show", "cart.py:4-5", cwd="shop") == outcome(shop, "show", "shop/cart.py:4-5")
    assert len(residents(shop)) == 1


def test_the_command_leaves_the_work_to_it_and_each_reply_is_recorded_once(shop, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    assert "tokendiet.core.graph" in shop.run("show", "total").stderr
    serve(shop)
    recorded = len(list(ledger.entries(shop.repository)))
    assert "tokendiet.core.graph" not in shop.run("show", "total").stderr
    assert len(list(ledger.entries(shop.repository))) == recorded + 1


def test_no_answer_is_stale(shop):
    serve(shop)
    chance = random.Random(1)
    places = {}
    for number in range(20):
        path = chance.choice(["shop/part2.py", f"new{number % 3}/module.py", "notes.txt"])
        if path in places and chance.random() < 0.3:
            (shop.root / path).unlink()
            del places[path]
        else:
            shop.write({path: f"def fresh_{number:02}(): pass\n"})
            places[path] = f"fresh_{number:02}"
        found = outcome(shop, "find", "-E", r"def fresh_\d+")[1].decode()
        assert {word.partition("(")[0] for word in found.split() if word.endswith("():")} == set(places.values())


def test_it_follows_the_settings_and_what_git_ignores(shop):
    serve(shop)
    shop.write({"scratch.py": "def draft(): pass\n"})
    assert "def draft" in shop.run("show", "draft").stdout
    assert "No definition" in shop.write({".gitignore": "scratch.py\n"}).run("show", "draft").stdout
    shop.run("config", "set", "index.exclude", "cart.py")
    assert "No definition" in shop.run("show", "total").stdout


def test_a_question_about_another_repository_is_answered_from_that(shop, tmp_path):
    other = Project(tmp_path / "other").write({"a.py": "def total(): return 'other'\n"})
    serve(shop)
    assert "'other'" in shop.run("show", f"-C{other.root}", "total").stdout
    assert "part1()" in other.run("-C", str(shop.root), "show", "total").stdout


def test_a_large_change_is_answered_too(shop):
    serve(shop)
    shop.write({f"more/extra{number}.py": f"def extra{number}(): pass\n" for number in range(300)})
    assert "def extra299" in shop.run("show", "extra299").stdout


@pytest.mark.parametrize("fault", ["SIGSTOP", "SIGKILL"])
def test_the_command_answers_when_it_hangs_or_has_died(shop, fault):
    serve(shop)
    residents(shop)[0].send_signal(getattr(signal, fault))
    assert "part1()" in shop.run("show", "total").stdout
    assert len(residents(shop)) == 1


def test_it_gives_way_once_a_package_is_installed(shop, tmp_path, monkeypatch):
    packages = tmp_path / "packages"
    packages.mkdir()
    monkeypatch.setenv("PYTHONPATH", str(packages))
    serve(shop)
    (before,) = residents(shop)
    (packages / "new_plugin.py").touch()
    assert "part1()" in shop.run("show", "total").stdout
    eventually(lambda: before not in residents(shop))
    assert len(residents(shop)) == 1


def test_it_ends_when_switched_off_and_is_not_started_again(shop):
    serve(shop)
    shop.run("config", "set", "commands.resident", "false")
    shop.run("show", "total")
    eventually(lambda: not residents(shop))
    shop.run("show", "total")
    assert not residents(shop)


def test_it_ends_when_the_index_is_removed_and_brings_nothing_back(shop, runtime_folder):
    shop.run("show", "total")
    assert residents(shop)
    shutil.rmtree(shop.root / ".tokendiet")
    eventually(lambda: not residents(shop))
    assert not (shop.root / ".tokendiet").exists()
    assert not list(runtime_folder.rglob("*.socket"))


def test_a_small_folder_gets_none(project):
    project.write({"a.py": "def total(): pass\n"}).run("show", "total")
    assert not residents(project)


def test_a_folder_that_others_can_enter_is_not_used(shop, runtime_folder):
    serve(shop)
    (folder,) = runtime_folder.iterdir()
    folder.chmod(0o777)
    (socket,) = folder.iterdir()
    last_used = socket.stat().st_mtime_ns
    assert "part1()" in shop.run("show", "total").stdout
    assert socket.stat().st_mtime_ns == last_used


def test_only_a_few_stay(shop, monkeypatch):
    for number in range(MAX_PROCESSES + 2):
        monkeypatch.setenv("XDG_STATE_HOME", str(shop.root.parent / f"state{number}"))
        shop.run("show", "total")
    eventually(lambda: len(residents(shop)) == MAX_PROCESSES)


def hook(project, event, **fields):
    session = os.urandom(4).hex()
    payload = {"hook_event_name": event, "session_id": session, "cwd": str(project.root), **fields}
    return project.run("hook", "--via", "claude", stdin=json.dumps(payload))


def rename_and_tell(project):
    project.write(FILES).run("show", "total")
    project.write({"shop/part1.py": "def renamed():\n    return 1\n"})
    edit = {"file_path": "shop/part1.py", "old_string": "part1", "new_string": "renamed"}
    return hook(project, "PostToolUse", tool_name="Edit", tool_input=edit, tool_response={})


def test_hooks_use_it_and_say_the_same_but_start_none(shop, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    task = "Make `total` in the cart round to whole cents"
    shop.run("index")
    alone = hook(shop, "UserPromptSubmit", prompt=task)
    assert "shop/cart.py" in alone.stdout
    assert not residents(shop)
    serve(shop)
    eventually(lambda: "tokendiet.core.hooks" not in hook(shop, "UserPromptSubmit", prompt=task).stderr)
    assert hook(shop, "UserPromptSubmit", prompt=task).stdout == alone.stdout
    assert "part1 is gone; check 1 call elsewhere: shop/cart.py:5" in rename_and_tell(shop).stdout
    assert shop.run("hook", stdin="not JSON").stdout == ""


def test_a_hook_does_without_one_that_hangs(shop):
    serve(shop)
    residents(shop)[0].suspend()
    assert "part1 is gone" in rename_and_tell(shop).stdout


def test_a_file_that_a_hook_had_no_time_for_is_parsed_for_the_next_question(project):
    project.write({"a.py": "def first(): pass\n"})
    with closing(Workspace(project.repository, watch=True)) as workspace:
        workspace.refresh()
        project.write({"a.py": "total(first, 1)\n" * 20_000})
        time.sleep(0.05)
        with suppress(BuildingError):
            workspace.ask(paths, Patience(parsing=0.01))
        assert workspace.ask(skipped, Patience(parsing=0.01)) == {"a.py": POSTPONED}
        assert workspace.ask(paths) == ["a.py"]
