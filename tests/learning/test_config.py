import json
import tomllib
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tokendiet.core import ledger
from tokendiet.core.settings import SETTINGS, config_files, load_settings, user_config_file


def test_levels_apply_in_order(project, cli):
    cli("config", "budget.start", "900", "--user")
    cli("config", "set", "budget.start", "800", "--shared")
    assert cli("config", "budget.start") == "800\n"
    cli("config", "budget.start", "700")
    assert "budget.start = 700" in cli("config")
    cli("config", "unset", "budget.start")
    cli("config", "unset", "budget.start", "--shared")
    assert json.loads(cli("config", "--format", "json"))["budget.start"] == 900


@pytest.mark.parametrize(
    ("words", "value"),
    [
        (["a/", "b c"], ["a/", "b c"]),
        (['["a"]'], ["a"]),
        ([""], []),
        (["[ab].py"], ["[ab].py"]),
        (['"\n[x]'], ['"\n[x]']),
    ],
)
def test_lists(project, cli, words, value):
    cli("config", "index.exclude", *words)
    assert load_settings(project.repository)["index.exclude"] == value


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["loopgard.enabled", "off"], "did you mean loopguard.enabled"),
        (["unset", "nope"], "unknown setting"),
        (["loopguard.repeats", "1"], "from 2 to 20"),
        (["loopguard.repeats", "many"], "not 'many'"),
        (["toolprune.mode", "on"], "auto or propose or off"),
        (["helpers.judge", "on"], "only in your user config"),
        (["helpers.judge", "on", "--shared"], "only in your user config"),
        (["toolprune.mode", "auto", "--shared"], "personal choice"),
        (["set", "budget.start"], "set KEY VALUE"),
    ],
)
def test_bad_input_changes_nothing(project, cli, words, message):
    assert message in cli("config", *words, code=1)
    assert not any(file.exists() for file in config_files(project.repository).values())


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_the_rest_of_the_file_keeps_its_bytes(project, cli, mark, end):
    before = mark + "# café\n[budget]\n\tstart = 900  # why\n".encode().replace(b"\n", end)
    project.write({"tokendiet.toml": before})
    cli("config", "budget.start", "800", "--shared")
    assert (project.root / "tokendiet.toml").read_bytes() == before.replace(b"900", b"800")


@pytest.mark.parametrize("text", ["budget.start = 900\n", "budget = { start = 900 }\n", "[budget]\nstart = 900"])
def test_any_layout_takes_another_key(project, cli, text):
    project.write({"tokendiet.toml": text})
    cli("config", "budget.reply", "800", "--shared")
    assert tomllib.loads((project.root / "tokendiet.toml").read_text()) == {"budget": {"start": 900, "reply": 800}}


@pytest.mark.parametrize(("content", "message"), [(b"[budget", "cannot be changed"), (b"# caf\xe9\n", "not UTF-8")])
def test_a_file_that_cannot_be_kept_whole_is_left(project, cli, content, message):
    project.write({"tokendiet.toml": content})
    assert message in cli("config", "budget.start", "800", "--shared", code=1)
    assert (project.root / "tokendiet.toml").read_bytes() == content


def test_a_bad_key_can_be_taken_out(project, cli):
    project.write({"tokendiet.toml": "[budget]\nstrat = 1\n"})
    assert "did you mean budget.start" in project.run("config").stderr
    assert project.run("config", "unset", "budget.strat", "--shared").stderr == ""


def test_a_cloned_link_is_not_written_through(project, cli, home):
    (project.root / "tokendiet.toml").symlink_to(home / "elsewhere")
    assert "is a link" in cli("config", "budget.start", "800", "--shared", code=1)
    assert not (home / "elsewhere").exists()


def test_status_shows_every_switch(cli):
    cli("config", "loopguard.enabled", "off")
    shown = {
        row["setting"]: row["state"] for row in json.loads(cli("status", "--format", "json"))["mechanisms"].values()
    }
    assert {key for key, setting in SETTINGS.items() if isinstance(setting.default, bool)} < set(shown)
    assert (shown["loopguard.enabled"], shown["toolprune.mode"], shown["map.enabled"]) == ("off", "auto", "on")
    assert "tokendiet init" in cli("status")


def test_the_table_of_settings(project, cli):
    cli("config", "budget.start", "900", "--user")
    cli("config", "loopguard.enabled", "off", "--shared")
    cli("config", "toolprune.protect", "Agent")
    shown = cli("config").replace(str(project.root), "ROOT").replace(str(user_config_file().parent), "USER")
    assert shown == snapshot("""\
index.include = []                   default    Index only files that match these gitignore-style patterns
index.exclude = []                   default    Leave out files that match these gitignore-style patterns
index.unignore = []                  default    Ignored folders to index all the same, such as nested repositories
index.suffixes = []                  default    More endings of file names, each with its language: .pyx=python
budget.start = 900                   user       Tokens for the map and notes at session start
budget.reply = 1500                  default    Tokens for a tool's reply
budget.context = 2500                default    Tokens for a reply of symbol_context
map.enabled = true                   default    Give the agent the map at session start
hints.prompt = true                  default    Name the likely code, tests and exact terms of a task
hints.edit = true                    default    Name the call sites that an edit may have broken
microskills.enabled = true           default    State environment facts learned from past sessions
microskills.sessions = 2             default    Sessions that must show a fact before it is stated
microskills.budget = 150             default    Tokens for all the facts at session start
toolprune.mode = "auto"              default    Leave out unused tools
toolprune.sessions = 5               default    Consecutive sessions in which a tool must go unused
toolprune.cache_minutes = 60         default    How long a prompt cache counts as warm
toolprune.protect = ["Agent"]        repository More tools that are never pruned or proposed
toolprune.unprotect = []             default    Protected tools that may be proposed when unused
loopguard.enabled = false            shared     Redirect a turn that repeats a failing cycle
loopguard.repeats = 3                default    Equal failures, with edits between them, that make a loop
logend.enabled = true                default    Show the end of a failing log where the agent shows only its start
longcontext.enabled = true           default    Tell you once when restarting would be cheaper than going on
longcontext.restart = 60000          default    Tokens that a fresh session needs to get going
handoff.enabled = true               default    Say where the work stood after a clear or a compaction
helpers.proposer = false             default    Let a model propose facts from a session's failures
helpers.judge = false                default    Let a model judge loops whose failure keeps changing
helpers.model = ""                   default    The helpers' model; empty for the agent's default
commands.resident = true             default    Keep a process that answers commands sooner

user       USER/config.toml
shared     ROOT/tokendiet.toml
repository ROOT/.git/tokendiet/config.toml
""")


def test_the_layout_of_status(project, cli):
    cli("config", "loopguard.enabled", "off")
    ledger.record(project.repository, "map", 700)
    ledger.record(project.repository, "helper", 90, name="judge")
    assert cli("status").replace(str(project.root), "ROOT") == snapshot("""\
repository     ROOT
agents         none; run `tokendiet init`
learned from   no sessions

map            on       map.enabled          times used: 1
prompt hints   on       hints.prompt
edit hints     on       hints.edit
micro-skills   on       microskills.enabled  facts: 0, times used: 0
tool pruning   auto     toolprune.mode
loop guard     off      loopguard.enabled    times used: 0
log ends       on       logend.enabled       times used: 0
long context   on       longcontext.enabled
handoff        on       handoff.enabled      times used: 0
fact proposer  off      helpers.proposer     times used: 0
loop judge     off      helpers.judge        times used: 1
resident       on       commands.resident

Change a setting with `tokendiet config KEY VALUE`; `tokendiet doctor` checks the installation.
""")


def test_the_manual_lists_every_setting_with_its_default():
    manual = (Path(__file__).parents[2] / "docs/configuration.md").read_text()
    for key, setting in SETTINGS.items():
        assert f"| `{key}` | `{json.dumps(setting.default)}` |" in manual
