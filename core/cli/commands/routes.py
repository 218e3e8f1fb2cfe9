"""`tokendiet routes`."""

import json
import sys
from argparse import ArgumentParser, Namespace

from tokendiet.core.answers.render.routes import route_data, route_titles
from tokendiet.core.base.repository import find_repository
from tokendiet.core.cli.progress import progress_bar
from tokendiet.core.graph.frameworks.routes import RouteRow
from tokendiet.core.graph.graph import Graph
from tokendiet.core.interfaces.command import Command
from tokendiet.core.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", default="", help="only the routes whose pattern has this")
    parser.add_argument("--tests", action="store_true", help="also those that tests declare")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")


def run(options: Namespace) -> int:
    workspace = Workspace(find_repository(options.directory))
    with progress_bar() as progress:
        listing = workspace.ask(lambda graph: _listing(graph, options), progress=progress)
    print(listing)
    return 0


def _listing(graph: Graph, options: Namespace) -> str:
    routes = [route for route in graph.routes.rows if options.text in route.pattern]
    if not options.tests:
        routes = [route for route in routes if graph.role_of(graph.files[route.path]) != "test"]
    routes.sort(key=lambda route: (route.pattern, route.method))
    for failure in graph.plugin_failures():
        print(f"tokendiet: {failure}", file=sys.stderr)
    if options.format == "json":
        return json.dumps([route_data(graph, route) for route in routes], ensure_ascii=False)
    return "\n".join(_line(graph, route) for route in routes) or "No routes were found."


def _line(graph: Graph, route: RouteRow) -> str:
    (title,) = route_titles([route])
    if handler := graph.routes.handler(route):
        return f"{title}  {handler.path}:{handler.line} {handler.qualified}"
    return f"{title}  {route.path}:{route.line}"


COMMAND = Command(
    "routes", "List the application's routes and their handlers", run, configure, ("routes", "routes /api")
)
