import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.conftest import Project
from tests.index.support import ask
from tests.notes.support import import_text, note, states
from tests.tools.support import SHOP, context, edit, impact
from tokendiet.core.answers import tools
from tokendiet.core.answers.notes.shown import notes_at_start
from tokendiet.core.notes import exchange, store
from tokendiet.core.plugins.errors import UserError
from tokendiet.core.workspace import Workspace

FIRST_FORMAT = Path(__file__).with_name("notes-format-1.sql")
CART = "shop/cart.py"


@pytest.fixture
def shop(project):
    assert (
        note(project.write(SHOP).commit(), "add", "total", "tax is added here") == f"Added note 1 on {CART}::Cart.total"
    )
    return project


def test_a_note_appears_beside_its_code(shop):
    assert "\nnote 1: tax is added here\n" in context(shop, "Cart.total")
    assert "\nnote 1: tax is added here\n" in impact(shop, "Cart.total")
    assert f"note 1 on {CART}::Cart.total: tax" in context(shop, "Cart")
    assert "note 1" not in context(shop, "Cart.empty")


def test_a_server_sees_a_note_that_another_process_adds(shop):
    with closing(Workspace(shop.repository, watch=True)) as workspace:
        assert "note" not in tools.call(workspace, "symbol_context", {"name": "pay"}, via="tool").text
        note(shop, "add", "pay", "charges twice")
        assert "charges twice" in tools.call(workspace, "symbol_context", {"name": "pay"}, via="tool").text


def test_stale_until_confirmed_or_edited(shop):
    edit(shop, CART, "* TAX", "+ TAX")
    assert "note 1 (stale: the code changed since): " in context(shop, "total")
    note(shop, "confirm", "1")
    assert "note 1: tax" in context(shop, "total")
    edit(shop, CART, "+ TAX", "- TAX")
    note(shop, "edit", "Cart.total", "tax is taken off")
    assert "note 1: tax is taken off" in context(shop, "total")
    edit(shop, CART, "- TAX", "* TAX")
    assert "note 1 (stale" in context(shop, "total")


PYTHON = "def f(a, b):\n    if a:\n        b = g('x', [a, b])\n    return (a + b) * 2\n"
SCRIPT = "export class A { f(a) { return [1, 2].map(x => g('x', {a})) } h() { return 1 } }\n"
GO = "package p\nfunc f(a int) int { return g(a, []int{1, 2}) }\n"


@pytest.mark.parametrize(
    ("path", "before", "after", "state"),
    [
        ("a.py", PYTHON, "import os\n\ndef near(): ...\n" + PYTHON + "def far(): ...\n", "fresh"),
        ("a.py", PYTHON, PYTHON.replace("    ", "\t").replace("\n", "\r\n"), "fresh"),
        (
            "a.py",
            PYTHON,
            PYTHON.replace("g('x', [a, b])", 'g(  # why\n  "x",\n  [a, b,],\n)').replace("if a", "if (a)"),
            "fresh",
        ),
        ("a.py", PYTHON, PYTHON.replace("    return", "        return"), "stale"),
        ("a.py", PYTHON, PYTHON.replace("(a + b)", "a + b"), "stale"),
        ("a.py", PYTHON, PYTHON.replace("'x'", "'x '"), "stale"),
        ("a.py", PYTHON, PYTHON.replace("if a", "if a()"), "stale"),
        ("a.py", PYTHON, PYTHON.replace("if a", "if (a,)"), "stale"),
        ("a.py", PYTHON, "@cache\n" + PYTHON, "stale"),
        ("a.py", "def f():\n    return 'a\\nb'\n", "def f():\n    return 'a\\nc'\n", "stale"),
        ("a.js", SCRIPT, SCRIPT.replace("return 1", "return 2"), "fresh"),
        ("a.js", SCRIPT, 'export class A {\n  f(a) {\n    return [1, 2].map((x) => g("x", { a }));\n  }\n}\n', "fresh"),
        ("a.js", SCRIPT, SCRIPT.replace("[1, 2]", "[2, 1]"), "stale"),
        (
            "a.go",
            GO,
            "package p\n\n// f is new.\nfunc f(a int) int {\n\treturn g(a, []int{\n\t\t1,\n\t\t2,\n\t})\n}\n",
            "fresh",
        ),
        ("a.go", GO, GO.replace("a int", "a uint"), "stale"),
    ],
)
def test_only_a_change_of_the_symbol_itself_makes_it_stale(project, path, before, after, state):
    note(project.write({path: before}), "add", "f", "text")
    assert states(project.write({path: after}))[0][1] == state


def test_it_follows_a_rename_and_then_an_edit(shop):
    edit(shop, CART, "total", "amount")
    assert "note 1: tax" in context(shop, "Cart.amount")
    edit(shop, CART, "* TAX", "+ TAX")
    assert states(shop) == [(f"{CART}::Cart.amount", "stale")]
    shop.git("checkout", ".")
    assert states(shop) == [(f"{CART}::Cart.total", "fresh")]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", ("Cart.total", "fresh")),
        ("total", "amount", ("Cart.amount", "fresh")),
        ("Cart", "Bag", ("Bag.total", "fresh")),
        ("* TAX", "", ("Cart.total", "stale")),
    ],
)
def test_it_follows_a_move(shop, old, new, expected):
    shop.git("mv", CART, "shop/basket.py")
    edit(shop, "shop/basket.py", old, new)
    assert "tax is added here" in context(shop, expected[0])
    assert states(shop) == [(f"shop/basket.py::{expected[0]}", expected[1])]


def test_it_is_orphaned_and_never_moves_to_a_lookalike(project):
    project.write(
        {"a.py": "def f():\n    return g()\ndef twin():\n    return g()\n", "b.py": "def f():\n    return g()\n"}
    )
    note(project, "add", "a.py::f", "text")
    project.write({"a.py": "def twin():\n    return g()\n"})
    assert states(project) == [("a.py::f", "orphaned")]
    assert "note 1 on a.py::f (orphaned" in note(project, "get", "a.py::f")
    assert "note 1 on a.py::f (orphaned" in note(project, "get", "a.py")
    assert note(project, "confirm", "1").startswith("Nothing was changed")
    assert note(project, "move", "1", "twin") == "Confirmed note 1 on a.py::twin"


@pytest.mark.parametrize(
    ("separator", "after_rename"), [(";\nconst ", ("b.ts::renamed", "fresh")), (",\n", ("b.ts::v7", "orphaned"))]
)
def test_among_many_names_it_follows_a_move_and_unless_they_are_one_statement_a_rename(
    project, separator, after_rename
):
    text = "const " + separator.join(f"v{n} = make({n}, 'a', 'b', 'c', 'd', 'e', 'f', 'g')" for n in range(60))
    note(project.write({"a.ts": text}).commit(), "add", "v7", "text")
    project.git("mv", "a.ts", "b.ts")
    assert states(project) == [("b.ts::v7", "fresh")]
    edit(project, "b.ts", "v7 ", "renamed ")
    assert states(project) == [after_rename]


def test_notes_on_files_folders_and_the_repository(shop):
    shop.write({"Makefile": "all:\n", ".gitignore": ".env\n", ".env": "A=1"})
    for target in ("shop/line.py", "Makefile", "tests/", "."):
        assert note(shop, "add", target, "text").startswith("Added")
    for target in (".env", "..", "../project/Makefile/x", "/etc", "nothing"):
        assert note(shop, "add", target, "text").startswith("Nothing was changed")
    shop.git("mv", "shop/line.py", "shop/lines.py")
    (shop.root / "Makefile").unlink()
    assert states(shop)[:4] == [
        (".", "fresh"),
        ("tests", "fresh"),
        ("Makefile", "orphaned"),
        ("shop/lines.py", "fresh"),
    ]


def test_search_delete_and_unclear_targets(shop):
    note(shop, "add", "total", "100% of 'it'; --\nnote 9: slow")
    assert note(shop, "add", "total", "tax is  added here").startswith("Already stored")
    assert note(shop, "get", text="SLOW").startswith(
        f"1 note\nnote 2 on {CART}::Cart.total: 100% of 'it'; -- note 9: slow ["
    )
    assert "tax is" in note(shop, "get", "taxes added")
    assert note(shop, "delete", "total").startswith("Nothing was changed. 2 notes are on")
    assert note(shop, "delete", "1").endswith(": tax is added here")
    assert store.count_notes(shop.repository) == 1
    with pytest.raises(UserError, match="2000 characters"):
        note(shop, "add", "total", "x" * 2001)


def test_the_start_of_a_session_gets_those_that_matter(shop):
    note(shop, "add", ".", "run make first")
    note(shop, "add", "order", "will be orphaned")
    note(shop, "add", "pay", "will be stale")
    shop.write({"shop/checkout.py": "def pay(): ...\n"})
    assert [item.text.partition(":")[0] for item in ask(shop, notes_at_start).items] == [
        "note 2 on the repository",
        f"note 1 on {CART}",
        "note 4 on shop/checkout.py",
    ]


def test_worktrees_share_notes_and_judge_them_apart(shop, tmp_path):
    shop.git("worktree", "add", "-q", str(tmp_path / "other"))
    other = Project(tmp_path / "other")
    edit(other, CART, "* TAX", "+ TAX")
    assert (states(shop)[0][1], states(other)[0][1]) == ("fresh", "stale")
    note(other, "confirm", "1")
    note(other, "add", "pay", "from the other tree")
    shop.git("worktree", "remove", "--force", str(other.root))
    shop.git("clean", "-xfdq")
    assert [state for _, state in states(shop)] == ["fresh", "fresh"]


def test_export_and_import(shop, tmp_path):
    note(shop, "add", ".", "café \u2028 ✓")
    shop.run("note", "export", "notes.jsonl")
    shop.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Project(tmp_path / "clone").write(
        {"in.jsonl": (shop.root / "notes.jsonl").read_text().replace("\n", "\r\n").encode("utf-16")}
    )
    assert clone.run("note", "import", "in.jsonl").stdout == "Notes imported: 2. Already there: 0.\n"
    assert clone.run("note", "get").stdout == note(shop, "get") + "\n"
    assert import_text(clone, exchange.export_notes(shop.repository))[:2] == (0, 2)


@pytest.mark.parametrize(
    "line",
    [
        "{",
        '{"text": "x", "updated": 1, "anchor": {"places": [["../x", ""]], "kind": "path"}}',
        '{"text": "", "updated": 1, "anchor": {}}',
        '{"text": "x"}',
        '{"id": "../x", "deleted": true, "retired": ["0"]}',
        '{"id": "0123456789abcdef", "deleted": true}',
        '{"id": "0123456789abcdef", "text": "x", "updated": 1, "anchor": {}}',
        '{"tokendiet_notes": 3}',
    ],
)
def test_a_faulty_import_stores_nothing(project, line):
    with pytest.raises(UserError, match="Line 3"):
        import_text(project, f'{{"tokendiet_notes": 1}}\n{{"text": "a", "updated": 1, "anchor": {{}}}}\n{line}')
    assert store.count_notes(project.repository) == 0


def test_the_first_format_opens_and_a_newer_one_is_refused_untouched(project):
    file = project.write(SHOP).repository.data_dir / store.FILE_NAME
    file.parent.mkdir()
    with closing(sqlite3.connect(file)) as db:
        db.executescript(FIRST_FORMAT.read_text())
        edit(project, CART, "TAX = 2", "TAX = 3")
        assert states(project) == [(".", "fresh"), (f"{CART}::Cart.total", "fresh")]
        db.execute("PRAGMA user_version = 99")
    before = file.read_bytes()
    with pytest.raises(UserError, match="newer tokendiet"):
        note(project, "add", ".", "text")
    assert "7\t    def total" in context(project, "total")
    assert file.read_bytes() == before


def test_a_damaged_store_is_set_aside(shop):
    file = shop.repository.data_dir / store.FILE_NAME
    file.write_bytes(b"garbage" * 1000)
    assert "set aside" in context(shop, "total")
    assert [kept.read_bytes() for kept in file.parent.glob("notes.db.damaged-*")] == [b"garbage" * 1000]


def test_no_acknowledged_note_is_lost_to_other_writers_or_a_kill(project):
    script = """import itertools, sys
from tokendiet.core.notes import store
from tokendiet.core.plugins.repository import find_repository
for number in itertools.count():
    store.add(find_repository(), [(f"{sys.argv[1]}{number}", 0, store.Anchor())])
    print(f"{sys.argv[1]}{number}", flush=True)
    sys.stdin.readline()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": project.root}
    writers = [subprocess.Popen([sys.executable, "-c", script, name], **pipes) for name in "abc"]
    told = set()
    for _ in range(8):
        for writer in writers:
            told.add(writer.stdout.readline().strip())
            print(file=writer.stdin, flush=True)
    for writer in writers:
        writer.kill()
        writer.communicate()
    assert len(told) == 24
    assert told <= {each.text for each in store.all_notes(project.repository)}


def test_notes_made_without_git_move_over_when_it_appears(tmp_path):
    plain = Project(tmp_path / "plain").write(SHOP)
    note(plain, "add", "total", "text")
    plain.git("init", "-q")
    shutil.rmtree(plain.root / ".tokendiet")
    assert states(plain) == [(f"{CART}::Cart.total", "fresh")]


def test_moving_onto_an_unknown_target_changes_nothing(shop):
    note(shop, "add", "Cart.total", "taxed")
    assert note(shop, "move", "1", "Cart.totl").startswith("Nothing was changed")
    assert note(shop, "confirm", "1", "still true") == f"Confirmed note 1 on {CART}::Cart.total"
    assert note(shop, "move", "1", "shop") == "Confirmed note 1 on shop"


def test_a_missing_file_names_the_next_step(shop):
    assert (
        "gone.jsonl: no such file or folder. Check the path" in shop.run("note", "import", "gone.jsonl", code=1).stderr
    )
