import json
import tomllib
from pathlib import Path

import pytest

from tokendiet.core.settings import SETTINGS, config_files, load_settings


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
    assert "did you mean budget.start" in cli("config", code=1)
    cli("config", "unset", "budget.strat", "--shared")
    cli("config")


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


def test_the_manual_lists_every_setting_with_its_default():
    manual = (Path(__file__).parents[2] / "docs/configuration.md").read_text()
    for key, setting in SETTINGS.items():
        assert f"| `{key}` | `{json.dumps(setting.default)}` |" in manual
