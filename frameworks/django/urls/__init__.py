"""Django's routes, with those of its REST framework, and the code that names them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tokendiet.core.plugins.framework import Framework, Mark, Match, line_of, route_name_mark
from tokendiet.frameworks.django.urls import rest_routers
from tokendiet.frameworks.django.urls.url_lists import read_module
from tokendiet.frameworks.django.urls.url_tree import all_routes
from tokendiet.frameworks.django.urls.view_hooks import VIEW_HOOKS, read_hook_caller
from tokendiet.frameworks.python_web.syntax import argument_of
from tokendiet.frameworks.python_web.views import VIEW_QUERY, VIEW_READERS
from tokendiet.frameworks.shared.strings import plain_string

_route_name = re.compile(r"[^/?#]+")


def read_name(match: Match) -> Iterator[Mark]:
    """`reverse("orders:detail")`. `redirect` also takes a URL."""
    named = argument_of(match.node, 0, "viewname", "to")
    name = plain_string(named)
    if named and name and _route_name.fullmatch(name):
        yield route_name_mark(line_of(named), name)


DJANGO_URLS = Framework(
    name="django_urls",
    queries={"python": (Path(__file__).with_name("urls.scm"),)},
    markers=("urlpatterns", "django", "rest_framework", "router.register("),
    # The search is quick only if each option starts with a plain character.
    marker_pattern=r"urlpatterns|Router\(|\.register\(|\((?:(?<=[\s\[(]path\()|(?<=[\s\[(]re_path\()|(?<=[\s\[(]url\())",
    readers={
        "module": read_module,
        "router": rest_routers.read_router,
        "registration": rest_routers.read_registration,
        "adoption": rest_routers.read_adoption,
    },
    routes=all_routes,
)
DJANGO_VIEWS = Framework(
    name="django_views",
    queries={"python": (Path(__file__).with_name("views.scm"), VIEW_QUERY)},
    markers=("django", "rest_framework"),
    marker_pattern=r"View|\n@|@\w*(?:action|decorator)|(?:reverse|reverse_lazy|redirect|resolve_url)\(",
    readers={
        "action": rest_routers.read_action,
        "mapped-action": rest_routers.read_mapped_action,
        "name": read_name,
        "hook-caller": read_hook_caller,
        **VIEW_READERS,
    },
    conventions=(VIEW_HOOKS,),
)


def tokendiet_frameworks() -> Sequence[Framework]:
    return [DJANGO_URLS, DJANGO_VIEWS]
