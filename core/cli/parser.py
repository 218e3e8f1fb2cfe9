"""Finds the command that the arguments name, and runs it."""

import io
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from tokendiet.core import __version__
from tokendiet.core.base.errors import UserError
from tokendiet.core.base.repository import Repository, find_repository
from tokendiet.core.base.text import printable
from tokendiet.core.cli import commands, exit_codes
from tokendiet.core.host import catalog, kinds
from tokendiet.core.interfaces.command import Command
from tokendiet.core.relocation import hand_back, settle

if TYPE_CHECKING:
    from tokendiet.core.cli.asking import Answering

DESCRIPTION = "Makes coding agents cheaper and better on a repository."
EXAMPLES = ("init", "find 'where sessions expire'", "context Cart.total", "impact", "report")
FIND_THEIR_OWN_REPOSITORY = ("hook", "serve")


def run(arguments: list[str], answering: "Answering | None" = None) -> int:
    """The resident process gives its own way of `answering` questions."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        for warning in catalog.installed().warnings:
            print(f"tokendiet: warning: {warning}", file=sys.stderr)
        parser = build_parser(_commands_for(arguments))
        options = parser.parse_args(arguments, Namespace(answering=answering))
        if options.command is None:
            parser.print_help()
            return 0
        code = _run_command(options)
        sys.stdout.flush()
    except BrokenPipeError:
        return exit_codes.after_broken_pipe()
    except (UserError, OSError) as error:
        print(printable(f"tokendiet: {error}"), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return exit_codes.INTERRUPTED
    return code


def _run_command(options: Namespace) -> int:
    command: Command = options.command
    repository = None
    if command.name not in FIND_THEIR_OWN_REPOSITORY:
        with suppress(UserError, OSError):  # a command that needs a repository says so itself
            repository = find_repository(options.directory)
    if repository is None:
        return command.run(options)
    settle(repository)
    try:
        code = command.run(options)
    finally:
        hand_back(repository)
    if repository.git_dir is None:
        settle(repository)  # the command may have stored the folder's first data
    _warn_of_settings(repository)
    return code


def _warn_of_settings(repository: Repository) -> None:
    """After the command, which may have corrected them."""
    from tokendiet.core.settings import settings_warnings

    with suppress(UserError, OSError):  # a command that needs them has said so itself
        for warning in settings_warnings(repository):
            print(f"tokendiet: warning: {warning}", file=sys.stderr)


def build_parser(available: list[Command]) -> ArgumentParser:
    parser = ArgumentParser(
        prog="tokendiet",
        description=DESCRIPTION,
        epilog=_epilog(EXAMPLES),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"tokendiet {__version__}")
    _add_directory(parser, ".")
    parser.set_defaults(command=None)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in available:
        subparser = subparsers.add_parser(
            command.name,
            help=command.summary,
            description=command.summary,
            epilog=_epilog(command.examples),
            formatter_class=RawDescriptionHelpFormatter,
        )
        _add_directory(subparser, SUPPRESS)
        command.configure(subparser)
        subparser.set_defaults(command=command)
    return parser


def all_commands() -> list[Command]:
    found = [*catalog.load_all(kinds.COMMANDS), *map(_built_in, _built_in_names())]
    return list({command.name: command for command in found}.values())


def _commands_for(arguments: list[str]) -> list[Command]:
    """Only the named command where it is built in, since importing them all is slow."""
    if arguments[:1] == ["-C"]:
        arguments = arguments[2:]
    if arguments and arguments[0] in _built_in_names():
        return [_built_in(arguments[0])]
    return all_commands()


def _built_in_names() -> list[str]:
    return sorted(file.stem for file in Path(commands.__file__).parent.glob("[a-z]*.py"))


def _built_in(name: str) -> Command:
    command: Command = import_module(f"{commands.__name__}.{name}").COMMAND
    return command


def _add_directory(parser: ArgumentParser, default: str) -> None:
    parser.add_argument("-C", dest="directory", metavar="DIR", default=default, help="run as if started in DIR")


def _epilog(examples: tuple[str, ...]) -> str | None:
    if not examples:
        return None
    return "\n".join(["examples:", *(f"  tokendiet {example}" for example in examples)])
