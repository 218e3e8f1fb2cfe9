"""The table of routes outlives the edits that cannot change it, and no others."""

import random
from contextlib import closing

from tests.index.support import ask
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
