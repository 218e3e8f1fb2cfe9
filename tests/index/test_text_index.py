"""The index of text saves time, and no state of it changes what is found."""

import json
import os
import sqlite3
import time
from contextlib import closing

import pytest

from tests.index.support import ask, paths
from tokendiet.core.answers import tools
from tokendiet.core.graph.texts import FEW_FILES
from tokendiet.core.index.store import location
from tokendiet.core.search.grep import grep, literal
from tokendiet.core.workspace import BuildingError, Patience, Workspace

HOOK = Patience(files=24, seconds=0.5, parsing=1)


def files_with(text, **options):
    return lambda graph: [hits.path for hits in grep(graph, [literal(text)], **options)]


def settled(project, files):
    project.write(files)
    time.sleep(0.05)
    return project


def trigram_file(project):
    return location.index_file(project.repository).with_suffix(".trigrams")


def test_only_a_search_builds_it_and_then_it_rules_files_out(project):
    settled(project, {"a.txt": "Needle", "b.txt": "hay", "c.py": "x = 1\n"})
    assert ask(project, lambda graph: graph.texts.read("a.txt")) == "Needle"
    assert not trigram_file(project).exists()
    assert ask(project, lambda graph: graph.texts.may_contain("eedl")) == ["a.txt"]


def test_commands_build_a_large_one_in_parts_but_the_first_only_answers(project):
    settled(project, {f"{number}.txt": f"page{number}." for number in range(FEW_FILES + 1)})

    def candidates():
        return ask(project, lambda graph: graph.texts.may_contain("page7."))

    assert len(candidates()) > FEW_FILES
    assert any(candidates() == ["7.txt"] for _ in range(FEW_FILES))


def test_a_damaged_one_is_built_again(project):
    settled(project, {"a.txt": "needle", "b.txt": "hay"})
    ask(project, files_with("needle"))
    trigram_file(project).write_bytes(b"rubbish" * 1000)
    assert ask(project, files_with("needle")) == ["a.txt"]
    assert ask(project, lambda graph: graph.texts.may_contain("needle")) == ["a.txt"]


def test_a_locked_one_is_not_waited_for(project):
    ask(settled(project, {"a.txt": "hay"}), files_with("needle"))
    with closing(sqlite3.connect(trigram_file(project))) as other:
        other.execute("BEGIN IMMEDIATE")
        assert ask(settled(project, {"a.txt": "needle"}), files_with("needle")) == ["a.txt"]


def test_a_hook_builds_no_large_index_but_uses_the_server_s(project):
    settled(project, {f"{number}.txt": f"page{number}." for number in range(FEW_FILES + 1)})
    cheaply = files_with("page7.", only_if_cheap=True)
    with closing(Workspace(project.repository)) as hook, closing(Workspace(project.repository, watch=True)) as server:
        with pytest.raises(BuildingError):
            hook.ask(cheaply, HOOK)
        assert server.ask(files_with("page7.")) == ["7.txt"]
        deadline = time.monotonic() + 30
        while not hook.ask(lambda graph: graph.texts.is_cheap(), HOOK) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert hook.ask(cheaply, HOOK) == ["7.txt"]


def test_the_first_session_of_a_repository_with_much_text_has_it_indexed_for_its_briefs(project):
    settled(project, {f"{number}.txt": f"page{number}." for number in range(FEW_FILES + 1)})
    payload = {"hook_event_name": "SessionStart", "source": "startup", "session_id": "s", "cwd": str(project.root)}
    project.run("hook", "--via", "claude", stdin=json.dumps(payload))
    with closing(Workspace(project.repository)) as hook:
        deadline = time.monotonic() + 30
        while not hook.ask(lambda graph: graph.texts.is_cheap(), HOOK) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert hook.ask(files_with("page7.", only_if_cheap=True), HOOK) == ["7.txt"]


def test_it_answers_where_nothing_can_be_written(project, monkeypatch, tmp_path):
    settled(project, {"a.py": "def needle(): ...\n", "b.txt": "needle", ".tokendiet": "not a folder"})
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert ask(project, files_with("needle")) == ["a.py", "b.txt"]
    assert ask(project, lambda graph: [symbol.path for symbol in graph.named("needle")]) == ["a.py"]


@pytest.mark.parametrize("name", ["main.py", "notes.txt"])
@pytest.mark.parametrize("is_linked_later", [True, False])
def test_a_server_sees_an_edit_through_a_hard_link(project, tmp_path, name, is_linked_later):
    settled(project, {name: "first = 1\n"})
    link = tmp_path / "link"
    if not is_linked_later:
        os.link(project.root / name, link)
    with closing(Workspace(project.repository, watch=True)) as workspace:

        def find_second():
            return tools.call(workspace, "find_symbol", {"query": "second"}, via="tool", recorded=False).text

        for _ in range(3):
            time.sleep(0.03)
            assert name not in find_second()
        if is_linked_later:
            os.link(project.root / name, link)
        link.write_text("second = 2\n")
        assert name in find_second()


def test_a_folder_with_a_virtual_environment_counts_once_git_tracks_files_in_it(project):
    project.write({"app/pyvenv.cfg": "", "app/lib.py": "x = 1\n", "app/lib/site-packages/other.py": "x = 1\n"})
    assert ask(project, paths) == []
    project.git("add", "app/lib.py")
    assert ask(project, paths) == ["app/lib.py"]
