"""Runs a command or a hook inside the resident process as if in the shell that sent it, on a workspace that is kept."""

import io
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout

from tokendiet.core.answers import tools
from tokendiet.core.answers.render.budget import Answer
from tokendiet.core.base.repository import Repository
from tokendiet.core.cli import parser
from tokendiet.core.cli.asking import ToolCall
from tokendiet.core.cli.resident.messages import Reply, Request
from tokendiet.core.hooks import workspaces
from tokendiet.core.hooks.dispatch import hook_output
from tokendiet.core.index.build.limits import MOST_SECONDS
from tokendiet.core.mechanisms import RESIDENT
from tokendiet.core.workspace import BuildingError, Patience, Workspace

# A long build is left to the command, which shows its progress and can be interrupted.
PATIENCE = Patience(files=200, seconds=1, parsing=MOST_SECONDS)


class DeclinedError(Exception):
    """The command is to do the work itself."""


class Answerer:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._workspace: Workspace | None = None
        tools.import_all()

    @property
    def is_switched_on(self) -> bool:
        return self._workspace is None or bool(self._workspace.settings[RESIDENT.switch])

    def reply_to(self, request: Request) -> Reply | None:
        with chdir(request.folder), _surroundings_of(request):
            if request.payload:
                return Reply(0, hook_output(request.argv[2:], request.payload), b"")
            return self._run_command(request)

    def _run_command(self, request: Request) -> Reply | None:
        output = _Capture(is_terminal=request.is_terminal)
        errors = _Capture(is_terminal=False)
        try:
            with redirect_stdout(output), redirect_stderr(errors):
                exit_code = parser.run(request.argv[1:], self._ask)
        except (DeclinedError, SystemExit):  # argparse exits, with a text that depends on the terminal
            return None
        return Reply(exit_code, output.written(), errors.written())

    def close(self) -> None:
        if self._workspace:
            self._workspace.close()

    def _ask(self, repository: Repository, call: ToolCall) -> Answer:
        if repository != self._repository:
            raise DeclinedError
        if self._workspace is None:
            self._workspace = workspaces.lent[repository] = Workspace(repository, watch=True)
        try:
            return call(self._workspace, patience=PATIENCE)
        except BuildingError as error:
            raise DeclinedError from error


class _Capture(io.TextIOWrapper):
    def __init__(self, *, is_terminal: bool) -> None:
        self._bytes = io.BytesIO()
        self._is_terminal = is_terminal
        super().__init__(self._bytes, encoding="utf-8")

    def isatty(self) -> bool:
        return self._is_terminal

    def written(self) -> bytes:
        self.flush()
        return self._bytes.getvalue()


@contextmanager
def _surroundings_of(request: Request) -> Iterator[None]:
    own = dict(os.environ)
    _replace_environment(request.environment)
    sys.argv = request.argv  # it tells by which name to call this program
    try:
        yield
    finally:
        _replace_environment(own)


def _replace_environment(variables: Mapping[str, str]) -> None:
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables)
