"""`tokendiet index`."""

from argparse import ArgumentParser, Namespace

from tokendiet.core.base.repository import find_repository
from tokendiet.core.cli.missing_grammars import grammar_notices
from tokendiet.core.cli.progress import progress_bar
from tokendiet.core.graph.graph import Graph
from tokendiet.core.interfaces.command import Command
from tokendiet.core.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--rebuild", action="store_true", help="parse every file again")


def run(options: Namespace) -> int:
    workspace = Workspace(find_repository(options.directory))
    with progress_bar() as progress:
        if options.rebuild:
            workspace.refresh(progress, rebuild=True)
        lines = workspace.ask(lambda graph: [_summary(graph), *grammar_notices(graph)], progress=progress)
    print(*lines, sep="\n")
    return 0


def _summary(graph: Graph) -> str:
    skipped = sum(bool(file.skipped) for file in graph.all_files.values())
    why = ""
    if skipped:
        why = f"; {skipped} skipped (`tokendiet stats` says why)"
    if not graph.files:
        return (
            f"No source files found{why}. `tokendiet stats PATH` says why one is left out, and the setting"
            " index.unignore brings in an ignored folder."
        )
    lines = sum(file.lines for file in graph.files.values())
    return f"Indexed {len(graph.files)} files, {lines} lines{why}."


COMMAND = Command("index", "Bring the index up to date", run, configure, ("index", "index --rebuild"))
