"""Every route of the repository. They are kept beside the index until something changes that they rest on."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TypeVar

import msgspec

from tokendiet.core.graph import roles
from tokendiet.core.graph.frameworks.url_matching import Fit, fit_of
from tokendiet.core.graph.lasting import lasting
from tokendiet.core.graph.snapshot import Snapshot
from tokendiet.core.graph.symbols import Symbol
from tokendiet.core.interfaces.code import Code, Marked
from tokendiet.core.interfaces.framework import Route
from tokendiet.core.interfaces.modules import shared_folders
from tokendiet.core.interfaces.urls import request_keys, route_key, url_path

Key = TypeVar("Key")

KEPT = "routes"


class RouteRow(msgspec.Struct, array_like=True, frozen=True, order=True, gc=False):
    """A route, with its handler as a place, so that no file has to be loaded."""

    path: str
    line: int
    pattern: str
    method: str
    name: str
    middleware: tuple[str, ...]
    framework: str
    handler_path: str  # empty if it is not in the repository, or could not be told
    handler_index: int
    test_lines: tuple[int, int]  # the first and last of the test that declares it for itself; zeros if none does


class Routes:
    routes_in: Callable[[Snapshot], "Routes"]  # `Graph` sets it, since the work needs a whole graph of that snapshot

    def __init__(self, snapshot: Snapshot, code: Code) -> None:
        self._snapshot = snapshot
        self._code = code
        self._reached: dict[tuple[str, str], list[RouteRow]] = {}

    @cached_property
    def rows(self) -> list[RouteRow]:
        """By the place of their declaration."""
        if not self._snapshot.frameworks.any_has("routes"):
            return []
        return lasting(self._snapshot, KEPT, list[RouteRow], (), lambda fresh: self.routes_in(fresh)._work_out())

    def handler(self, route: RouteRow) -> Symbol | None:
        unit = self._snapshot.unit(route.handler_path)
        return unit.symbol(route.handler_index) if unit else None

    def handled_by(self, symbol: Symbol) -> list[RouteRow]:
        if symbol.kind in ("field", "test"):
            return []
        return self._by_handler.get((symbol.path, symbol.index), [])

    def declared_in(self, path: str) -> list[RouteRow]:
        return self._by_path.get(path, [])

    def named(self, name: str, origin: Marked) -> list[RouteRow]:
        visible = [route for route in self._by_name.get(name, ()) if self._is_visible(route, origin)]
        if unit := self._snapshot.unit(origin.path):
            visible = [route for route in visible if self._snapshot.sees(unit, route.path)]
        return self._nearest(visible, origin)

    def reached_by(self, method: str, url: str, origin: Marked | None = None) -> list[RouteRow]:
        """The routes that fit a request best. `origin` is the mark that makes it, if code does."""
        if (method, url) not in self._reached:
            keyed = (route for key in request_keys(url_path(url)) for route in self._by_key.get(key, ()))
            self._reached[method, url] = sorted(route for route in keyed if _allows(route, method))
        visible = [route for route in self._reached[method, url] if self._is_visible(route, origin)]
        fits = {route: fit for route in visible if (fit := fit_of(route.pattern, url)) and fit.says_something}
        if origin and self._snapshot.group:
            fits = self._within_reach(fits, origin)
        best = max(fits.values(), default=None)
        found = [route for route, fit in fits.items() if fit == best]
        found = self._nearest([route for route in found if route.method == method] or found, origin)
        if origin and best and not best.is_rooted and len({route.pattern for route in found}) > 1:
            return []  # `/edit` is the end of many
        return found

    def _is_visible(self, route: RouteRow, origin: Marked | None) -> bool:
        """A route that test code declares is for tests, and one inside a test is for that test."""
        if origin is None or not self._snapshot.is_test(route.path):
            return True
        first, last = route.test_lines
        if first:
            return origin.path == route.path and first <= origin.mark.line <= last
        return self._snapshot.is_test(origin.path)

    def _within_reach(self, fits: dict[RouteRow, Fit], origin: Marked) -> dict[RouteRow, Fit]:
        """In a group, another repository's route must be its product's, and say more than any of the origin's own."""
        prefix_of = self._snapshot.repositories.member_prefix
        unit = self._snapshot.unit(origin.path)
        own = {route: fit for route, fit in fits.items() if prefix_of(route.path) == prefix_of(origin.path)}
        least = max((fit.fixed_segments for fit in own.values()), default=0)
        others = {route: fit for route, fit in fits.items() if fit.fixed_segments > least and self._is_served(route)}
        if unit and unit.is_test and unit.member in self._serving_members:  # it asks the application that it tests
            others = {route: fit for route, fit in others.items() if self._snapshot.sees(unit, route.path)}
        return others or own

    def _is_served(self, route: RouteRow) -> bool:
        language = self._snapshot.language(self._snapshot.all_files[route.path].language)
        return roles.role_of(language, self._snapshot.path_for_role(route.path)) == "product"

    @cached_property
    def _serving_members(self) -> set[str]:
        prefix_of = self._snapshot.repositories.member_prefix
        return {prefix_of(path) for path in self._by_path if not self._snapshot.is_test(path)}

    def _nearest(self, routes: list[RouteRow], origin: Marked | None) -> list[RouteRow]:
        """A repository may hold several applications, and a test may declare its own."""
        if not origin:
            return routes

        def nearness(route: RouteRow) -> tuple[bool, bool, int]:
            is_for_product = not self._snapshot.is_test(route.path)
            return route.path == origin.path, is_for_product, shared_folders(origin.path, route.path)

        most = max(map(nearness, routes), default=None)
        return [route for route in routes if nearness(route) == most]

    def _work_out(self) -> list[RouteRow]:
        rows: set[RouteRow] = set()
        for framework in self._snapshot.frameworks.having("routes"):
            with self._snapshot.frameworks.guarding(framework.name):
                routes = framework.routes(self._code) if framework.routes else ()
                rows.update(_row(route, framework.name, self._test_around(route)) for route in routes)
        return sorted(rows)

    def _test_around(self, route: Route) -> tuple[int, int]:
        unit = self._snapshot.unit(route.path) if self._snapshot.is_test(route.path) else None
        if unit is None:
            return 0, 0
        symbol = unit.around(route.line)
        while symbol.index and (not symbol.is_test_case or symbol is route.handler):
            symbol = symbol.parent
        if symbol.index:
            return symbol.definition.start, symbol.definition.end
        return 0, 0

    @cached_property
    def _by_handler(self) -> dict[tuple[str, int], list[RouteRow]]:
        return _grouped(((route.handler_path, route.handler_index), route) for route in self.rows)

    @cached_property
    def _by_path(self) -> dict[str, list[RouteRow]]:
        return _grouped((route.path, route) for route in self.rows)

    @cached_property
    def _by_name(self) -> dict[str, list[RouteRow]]:
        return _grouped((route.name, route) for route in self.rows if route.name)

    @cached_property
    def _by_key(self) -> dict[str, list[RouteRow]]:
        return _grouped((route_key(route.pattern), route) for route in self.rows)


def _grouped(keyed: Iterable[tuple[Key, RouteRow]]) -> dict[Key, list[RouteRow]]:
    groups = defaultdict(list)
    for key, route in keyed:
        groups[key].append(route)
    return dict(groups)


def _allows(route: RouteRow, method: str) -> bool:
    return not method or route.method in ("", method) or (method, route.method) == ("HEAD", "GET")


def _row(route: Route, framework: str, test_lines: tuple[int, int]) -> RouteRow:
    handler = route.handler
    return RouteRow(
        path=route.path,
        line=route.line,
        pattern=route.pattern,
        method=route.method,
        name=route.name,
        middleware=tuple(route.middleware),
        framework=framework,
        handler_path=handler.path if handler else "",
        handler_index=handler.index if handler else 0,
        test_lines=test_lines,
    )
