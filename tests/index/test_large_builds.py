"""The shortcuts that only a large build takes give the same index."""

import sqlite3
import time
from contextlib import closing

import pytest

from tests.index.support import ask, paths
from tokendiet.core.extract import joint_query
from tokendiet.core.extract.captures import compiled
from tokendiet.core.extract.pipeline import extract
from tokendiet.core.index.build import update
from tokendiet.core.index.store import location
from tokendiet.core.workspace import BuildingError, Patience, Workspace

SOURCES = {
    "python": [
        'from fastapi import FastAPI\napp = FastAPI()\n@app.get("/cart")\ndef show(): return copy(app)\n',
        "from django.db import models\nclass Cart(models.Model):\n    total = models.IntegerField()\n"
        "Cart.objects.filter(total=1)[:2].save()\n",
        'import pytest\n@pytest.fixture\ndef client(): yield 1\ndef test_cart(client): client.get("/cart")\n',
        'def plain(table): return table.filter(total=1)[:2].get("/cart").save()\n',
    ],
    "rust": [
        'use axum::Router;\nfn app() { Router::new().route("/a", get(show)); wrap!(app().route("/b", get(show))); }',
        "fn plain() { assert!(total() > 0); }\n",
    ],
}


@pytest.mark.parametrize("language", SOURCES)
def test_one_query_for_all_frameworks_finds_what_each_does(language, monkeypatch):
    monkeypatch.setattr(joint_query, "_by_pack", {})
    apart = [extract(compiled(language), source) for source in SOURCES[language]]
    assert [bool(facts.marks) for facts in apart] == [True] * (len(apart) - 1) + [False]
    joint_query.joint_query_for(compiled(language)).join()
    assert [extract(compiled(language), source) for source in SOURCES[language]] == apart


def has_name_index(project):
    with closing(sqlite3.connect(location.index_file(project.repository))) as db:
        return bool(db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'symbols_by_name'").fetchone())


def test_names_are_indexed_once_an_interrupted_build_is_finished(project, monkeypatch):
    monkeypatch.setattr(update, "MANY_FILES", 10)
    monkeypatch.setattr(update, "FILES_PER_COMMIT", 4)
    project.write({f"part{number}.py": f"def part{number}(): pass\n" for number in range(12)})

    def interrupt(done, total):
        if done == 10:
            raise KeyboardInterrupt

    with closing(Workspace(project.repository)) as workspace, pytest.raises(KeyboardInterrupt):
        workspace.refresh(interrupt)
    assert not has_name_index(project)
    assert ask(project, lambda graph: [each.path for each in graph.named("part9")]) == ["part9.py"]
    assert has_name_index(project)


def test_a_server_answers_again_after_many_files_were_touched_but_not_changed(project):
    files = {f"part{number}.py": f"def part{number}(): pass\n" for number in range(30)}
    project.write(files)
    with closing(Workspace(project.repository, watch=True)) as server:
        server.refresh()
        project.write(files)
        time.sleep(0.05)
        with pytest.raises(BuildingError):
            server.ask(paths, Patience(files=10))
        ask(project, paths)  # as the server's thread for long builds does
        assert len(server.ask(paths, Patience(files=10))) == 30
