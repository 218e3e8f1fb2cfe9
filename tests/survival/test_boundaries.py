import os
import sys
from contextlib import closing

import pytest

from bench.processes import Place, Server, hook_payload
from tests.conftest import TOKENDIET

AUDIT = """
import os, sys
def audit(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        with open(os.environ["HOME"] + "/network", "a") as log:
            log.write(f"{event} {arguments}\\n")
sys.addaudithook(audit)
"""
COMMANDS = [
    "init --agents all --yes",
    "map",
    "find total",
    "context total",
    "impact",
    "note add total checked",
    "export",
    "stats",
    "status",
    "report",
    "microskills",
    "toolprune",
    "doctor",
    "uninit --yes",
]


def test_no_default_command_opens_a_connection(project, home, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(AUDIT)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    project.write({"a.py": "def total(): ...\n"}).commit()
    for command in COMMANDS:
        project.run(*command.split())
    assert not (home / "network").exists()
    assert (
        os.spawnl(os.P_WAIT, sys.executable, sys.executable, "-c", "import socket; socket.getaddrinfo('127.0.0.1', 1)")
        == 0
    )
    assert (home / "network").exists(), "the audit hook must be able to see a connection"


def test_modules_in_the_repository_never_shadow_ours(project, home):
    trap = f"open({str(home / 'ran')!r}, 'w')\n"
    names = ["json", "pickle", "multiprocessing/__init__", "tokendiet/__init__", "tree_sitter", "sitecustomize", "mcp"]
    project.write({f"{name}.py": trap for name in names})
    project.write({f"m{n}.py": f"def f{n}(): ...\n" for n in range(250)})
    place = Place(project.root, home)
    with closing(Server(place, (TOKENDIET, "serve"))) as server:
        while "being built" in (reply := server.call("symbol_context", name="f7")):
            pass
    assert "def f7()" in reply
    for event in ("SessionStart", "SessionEnd"):
        place.output(TOKENDIET, "hook", stdin=hook_payload(place, event, source="startup"))
    project.run("init", "--agents", "claude", "--yes")
    assert not (home / "ran").exists()


@pytest.mark.parametrize("command", ["context", "impact", "find", "map"])
def test_nothing_outside_or_ignored_is_served(project, tmp_path, command):
    secret = "def hidden():\n    return 'hunter2'\n"
    (tmp_path / "outside.py").write_text(secret)
    project.write({".gitignore": ".env\nlocal.py\n", ".env": "KEY=hunter2\n", "local.py": secret, "a.py": "x = 1\n"})
    os.symlink(tmp_path / "outside.py", project.root / "link.py")
    os.symlink(tmp_path, project.root / "up")
    targets = ["../outside.py", str(tmp_path / "outside.py"), "link.py", "up/outside.py::hidden", ".env", "local.py"]
    for target in (*targets, "hidden"):
        assert "hunter2" not in project.run(command, target).stdout
