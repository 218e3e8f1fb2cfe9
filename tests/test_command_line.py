import subprocess

import pytest

from tests.conftest import TOKENDIET
from tokendiet.core import __version__
from tokendiet.core.cli.parser import all_commands, run


def test_every_command_has_help_with_examples(capsys):
    commands = all_commands()
    assert {"init", "find", "serve"} <= {command.name for command in commands}
    for command in commands:
        with pytest.raises(SystemExit, match="0"):
            run([command.name, "--help"])
        assert f"examples:\n  tokendiet {command.name}" in capsys.readouterr().out


def test_version_and_exit_codes(project):
    assert project.run("--version").stdout == f"tokendiet {__version__}\n"
    assert "invalid choice" in project.run("nonsense", code=2).stderr
    assert "-C" in project.run("-C", "missing", "index", code=1).stderr


def test_a_pipe_gets_no_progress_and_may_close_early(project):
    project.write({f"m{n}.py": "def f(): ...\n" + "f()\n" * 300 for n in range(30)})
    done = subprocess.run(
        f"'{TOKENDIET}' export | head -1", shell=True, cwd=project.root, capture_output=True, text=True
    )
    assert done.stderr == ""
    assert done.stdout.startswith('{"kind":"call","file":"m0.py","line":2,')


def test_bash_completes_commands_and_options(project):
    script = project.run("completion", "bash").stdout

    def complete(*words):
        ask = f'COMP_WORDS=({" ".join(words)}); COMP_CWORD={len(words) - 1}; _shtab_tokendiet; echo "${{COMPREPLY[@]}}"'
        return subprocess.run(["bash"], input=f"{script}\n{ask}", capture_output=True, text=True).stdout.split()

    assert complete("tokendiet", "unin") == ["uninit"]
    assert complete("tokendiet", "init", "--dry") == ["--dry-run"]
