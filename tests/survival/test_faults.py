import json
import subprocess
import sys

import pytest

from tests.conftest import TOKENDIET

CAN_MOUNT = (
    sys.platform == "linux" and subprocess.run("unshare -rm true", shell=True, capture_output=True).returncode == 0
)
mounts = pytest.mark.skipif(not CAN_MOUNT, reason="needs a mount namespace (unshare -rm)")

FAULTY_PACK = """
import ctypes
from tokendiet.languages.python import tokendiet_languages as python

def prepare(source):
    if b"crash" in source:
        ctypes.string_at(0)
    if b"raise" in source:
        raise ValueError("no good")
    while b"hang" in source:
        pass
    return source

def tokendiet_languages():
    import tokendiet.core.index.pool as pool
    pool.HANG_SECONDS = 1
    return [python()[0]._replace(name="faulty", suffixes=(".faulty",), prepare=prepare)]
"""


def in_namespace(project, script):
    command = ["unshare", "-rm", "sh", "-c", script, TOKENDIET]
    return subprocess.run(command, cwd=project.root, capture_output=True, text=True, timeout=120)


@pytest.fixture
def code(project):
    return project.write({f"m{n}.py": "".join(f"def f{n}_{k}(): ...\n" for k in range(300)) for n in range(30)})


@mounts
def test_a_full_disk_is_named_and_the_index_recovers_once_there_is_room(code):
    done = in_namespace(
        code,
        'mkdir .tokendiet && mount -t tmpfs -o size=300k none .tokendiet && ! "$0" index'
        ' && mount -o remount,size=50m .tokendiet && "$0" context f7_7',
    )
    assert "disk is full" in done.stderr
    assert "Traceback" not in done.stderr
    assert "def f7_7()" in done.stdout


@mounts
def test_a_full_disk_loses_no_note(code):
    done = in_namespace(
        code,
        'mkdir .git/tokendiet && mount -t tmpfs -o size=300k none .git/tokendiet && "$0" note add f1_1 first'
        ' && ! cat /dev/zero > .git/tokendiet/filler; "$0" note add f1_2 second || echo refused'
        '; rm .git/tokendiet/filler; "$0" note export',
    )
    assert "disk is full" in done.stderr
    assert "first" in done.stdout.partition("refused")[2]


@mounts
def test_a_read_only_checkout_is_indexed_elsewhere(code):
    done = in_namespace(code, 'mount --bind -o ro . . && cd "$PWD" && ! touch x && "$0" context f7_7')
    assert "def f7_7()" in done.stdout, done.stderr
    assert not (code.root / ".tokendiet").exists()


def test_a_pack_that_crashes_hangs_or_raises_costs_only_those_files(project, tmp_path, monkeypatch):
    info = tmp_path / "site/faulty-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tokendiet]\nfaulty = faulty\n")
    (info.parent / "faulty.py").write_text(FAULTY_PACK)
    monkeypatch.setenv("PYTHONPATH", str(info.parent))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    project.write({f"{word}.faulty": f"# {word}\n" for word in ("crash", "hang", "raise")})
    project.write({"good.faulty": "def good(): ...\ngood()\n"})
    subprocess.run([TOKENDIET, "index"], cwd=project.root, capture_output=True, timeout=60)
    assert [json.loads(line)["name"] for line in project.run("export").stdout.splitlines()] == ["good"]
    stats = project.run("stats").stdout
    assert "crashed or hung" in stats
    assert "ValueError: no good" in stats
