"""The table of routes outlives the edits that cannot change it, and no others."""

import random
from contextlib import closing

from tests.index.support import ask
from tokendiet.core.answers.map import overview
from tokendiet.core.graph.frameworks.routes import Routes
from tokendiet.core.workspace import Workspace

URLS = "from django.urls import include, path\n"
VERSIONS = {
    "site/urls.py": [
        URLS + 'from shop.names import PREFIX\nurlpatterns = [path(PREFIX, include("shop.urls"))]\n',
        URLS + 'urlpatterns = [path("v2/", include("shop.urls"))]\n',
    ],
    "shop/names.py": ['PREFIX = "shop/"\n', 'PREFIX = "store/"\n'],
    "shop/urls.py": [URLS + 'from shop import views\nurlpatterns = [path("cart", views.Cart.as_view())]\n'],
    "shop/views.py": [
        "from shop.base import Page\nclass Cart(Page): ...\n",
        "from shop.base import Page\ndef first(): ...\nclass Cart(Page):\n    def post(self): ...\n",
        "from shop.moved import *\n",
    ],
    "shop/base.py": [
        "from django.views import View\nclass Page(View):\n    def get(self): ...\n",
        "from django.views import View\nclass Page(View):\n    def put(self): ...\n",
    ],
    "shop/moved.py": [None, "", "from shop.base import Page\nclass Cart(Page): ...\n"],
    "shop/prices.py": [
        "def total(): ...\n",
        "def total():\n    return 2\n",
        'from fastapi import FastAPI\napp = FastAPI()\n@app.get("/total")\ndef total(): ...\n',
        URLS + 'def total(): ...\nurlpatterns = [path("total", total)]\n',
    ],
}
FIRST = {path: versions[0] for path, versions in VERSIONS.items() if versions[0]}


def rows(graph):
    return graph.routes.rows


def test_after_any_edits_they_are_those_of_a_clean_build(project):
    project.write(FIRST)
    chance = random.Random(0)
    seen = set()
    with closing(Workspace(project.repository)) as workspace:
        for _ in range(80):
            path = chance.choice(list(VERSIONS))
            if (text := chance.choice(VERSIONS[path])) is None:
                (project.root / path).unlink(missing_ok=True)
            else:
                project.write({path: text})
            found = workspace.ask(rows)
            assert found == ask(project, lambda graph: graph.routes._work_out())
            seen.add(tuple(found))
    assert len(seen) > 10


def test_an_edit_elsewhere_does_not_work_them_out_again(project, monkeypatch):
    before = ask(project.write(FIRST), rows)
    assert [(route.method, route.pattern) for route in before] == [("GET", "/shop/cart")]
    monkeypatch.delattr(Routes, "_work_out")
    assert ask(project.write({"shop/prices.py": VERSIONS["shop/prices.py"][1]}), rows) == before


def test_the_ranking_of_the_map_lasts_in_the_same_way(project, monkeypatch):
    monkeypatch.setattr(overview, "WHOLE", overview.Effort(inside=300, outside=0, largest=1, counted=0))
    rankings = []
    rank = overview._rank
    monkeypatch.setattr(overview, "_rank", lambda *arguments: rankings.append(1) or rank(*arguments))
    chance = random.Random(0)

    def part(number):
        other = chance.randrange(12)
        body = "    x = 1\n" * chance.randrange(3) + f"    return part{other}()\n"
        return {f"part{number}.py": f"from part{other} import part{other}\ndef part{number}():\n{body}"}

    def afresh(graph):
        return overview.overview(graph, list(graph.files.values()), overview.WHOLE._replace(), overview.KEPT_LINES)

    for number in range(12):
        project.write(part(number))
    for _ in range(30):
        assert ask(project.write(part(chance.randrange(12))), overview.whole_overview) == ask(project, afresh)
    assert 30 + 5 < len(rankings) < 30 + 25
