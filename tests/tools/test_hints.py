import json
import subprocess
import sys

import pytest
from inline_snapshot import snapshot

from tests.tools.support import SHOP, context, edit, tokens
from tokendiet.core.hooks.edit_hint import hook as edit_hint
from tokendiet.core.plugins.events import HookEvent, ToolUse
from tokendiet.core.search.code_spans import CodeSpan, code_spans


@pytest.fixture
def shop(project):
    context(project.write(SHOP), "total")
    return project


def edited(project, path, old=None, new=None, *, whole=False):
    before = (project.root / path).read_text() if whole else old
    if old:
        edit(project, path, old, new)
    tool = ToolUse("edit", paths=(str(project.root / path),), removed=before)
    reply = edit_hint.respond(HookEvent("claude", "tool", "s", str(project.root), tool=tool), project.repository, {})
    return reply and reply.context


@pytest.mark.parametrize(
    ("text", "path", "line"),
    [
        ('  File "/a b/c.py", line 12, in f', "/a b/c.py", 12),
        ("    at f (/app/src/a.ts:12:3)", "/app/src/a.ts", 12),
        ("    at file:///app/a.js:12:3", "/app/a.js", 12),
        ("\t/app/main.go:12 +0x1d", "/app/main.go", 12),
        ("\tat com.x.Cart.total(Cart.java:12)", "Cart.java", 12),
        ("panicked at src/lib.rs:12:5:", "src/lib.rs", 12),
        ("src\\a.ts(12,3): error", "src\\a.ts", 12),
    ],
)
def test_frames(text, path, line):
    assert CodeSpan(path, line) in code_spans(text)


@pytest.mark.parametrize("whole", [False, True])
def test_a_new_signature_names_the_calls_in_other_files_once(shop, whole):
    text = edited(shop, "shop/cart.py", "coupon=None", "coupon, rate", whole=whole)
    assert text == snapshot("tokendiet: Cart.total has a new signature; check 1 call elsewhere: shop/checkout.py:5")
    assert edited(shop, "shop/cart.py", "* TAX", "* rate", whole=whole) is None


def test_a_removal_names_the_calls_where_they_are_now(shop):
    assert edited(shop, "shop/checkout.py", "def pay", "# moved down\ndef pay") is None
    text = edited(shop, "shop/cart.py", "def total(", "def amount(")
    assert "shop/checkout.py:6" in text
    assert text == snapshot("tokendiet: Cart.total is gone; check 1 call elsewhere: shop/checkout.py:6")


def test_a_deleted_file(shop):
    (shop.root / "shop/line.py").unlink()
    assert edited(shop, "shop/line.py") == snapshot("""\
tokendiet: Line is gone; check 1 call elsewhere: shop/cart.py:9
tokendiet: Line.price is gone; check 1 call elsewhere: shop/cart.py:9\
""")


def test_a_signature_that_looks_like_a_call_of_it(project):
    project.write(
        {
            "a.js": "export class A {\n  go(x) {}\n  run(x) { this.go(x) }\n}\n",
            "b.js": "import {A} from './a'\nnew A().go(1)\n",
        }
    )
    context(project, "A")
    assert "b.js:2" in edited(project, "a.js", "  go(x) {}", "  go(x, y) {}")


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("shop/cart.py", "(self, coupon=None)", "(\n        self,\n        coupon = None,\n    )"),
        ("shop/cart.py", "def empty(self)", "def empty(self, really)"),
        ("shop/cart.py", "def total(self, coupon=None):", "def total(self, coupon=None"),
        ("shop/line.py", SHOP["shop/line.py"], "from shop.lines import Line\n"),
    ],
    ids=["formatting", "no callers", "half written", "moved and re-exported"],
)
def test_harmless_edits_are_passed_over(shop, path, old, new):
    shop.write({"shop/lines.py": SHOP["shop/line.py"]})
    assert edited(shop, path, old, new) is None


@pytest.mark.parametrize("whole", [False, True])
def test_an_earlier_change_is_not_blamed_on_this_edit(shop, whole):
    edit(shop, "shop/cart.py", "coupon=None", "discount")
    assert edited(shop, "shop/cart.py", "TAX = 2", "TAX = 3", whole=whole) is None


def test_the_edit_hint_keeps_to_its_budget(project):
    callers = {f"callers/number_{n}.py": "from lib import f, g\nf()\ng()\n" for n in range(40)}
    context(project.write({"lib.py": "def f(): ...\ndef g(): ...\n"} | callers), "f")
    text = edited(project, "lib.py", "(): ...", "(x): ...", whole=True)
    assert tokens(text) <= 150
    assert text.count("check 40 calls") == text.count("more files; impact lists them") == 2


@pytest.mark.parametrize(
    "payload",
    [
        {"hook_event_name": "UserPromptSubmit", "prompt": "Thanks. Now make it faster, please."},
        {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": "shop/cart.py"}},
    ],
)
def test_with_nothing_to_say_the_index_is_not_imported(shop, payload):
    shop.run("plugins")  # finding them for the first time imports everything
    edit(shop, "shop/cart.py", "* TAX", "+ TAX")
    payload |= {"session_id": "s", "cwd": str(shop.root), "transcript_path": "t.jsonl", "permission_mode": "default"}
    script = "import sys; from tokendiet.core.cli.main import main; main(); print(*sys.modules)"
    command = [sys.executable, "-c", script, "hook", "--via", "claude"]
    modules = subprocess.run(command, input=json.dumps(payload), capture_output=True, text=True, cwd=shop.root).stdout
    assert "_hint" in modules
    assert "core.index.store.database" not in modules
    assert "msgspec" not in modules
