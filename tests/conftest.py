import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs
import pytest
from hypothesis import HealthCheck, settings

from tokendiet.core.plugins.repository import find_repository

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")

TOKENDIET = str(Path(sys.executable).with_name("tokendiet.exe" if os.name == "nt" else "tokendiet"))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets a scratch HOME. The plugin cache is shared, since filling it is slow."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(
            ("XDG_", "GIT_", "CLAUDE", "CODEX", "COPILOT", "GEMINI", "CURSOR", "PI_", "ANTHROPIC", "OPENCODE")
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (folder / ".gitconfig").write_text(
        "[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
    )
    return folder


@pytest.fixture(autouse=True)
def runtime_folder(home, tmp_path_factory, monkeypatch):
    """Where resident processes have their sockets. They end once those are gone."""
    folder = tmp_path_factory.getbasetemp() / "run"
    folder.mkdir(exist_ok=True)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(folder))
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture(autouse=os.name == "nt")
def windows_home(home, tmp_path_factory, monkeypatch):
    """Windows has other variables. It keeps caches beside the user's data, so the plugin cache is handed on."""
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home / "AppData/Local"))  # platformdirs reads these
    monkeypatch.setenv("WIN_PD_OVERRIDE_APPDATA", str(home / "AppData/Roaming"))
    own = platformdirs.user_cache_path("tokendiet")
    shared = tmp_path_factory.getbasetemp() / "cache"
    _copy_plugin_cache(shared, own)
    yield
    _copy_plugin_cache(own, shared)


@pytest.fixture(autouse=os.name == "nt")
def skip_without_links(home, tmp_path, monkeypatch):
    """Windows makes symbolic links only with privileges, and Wine only pretends to.

    The scratch folders come first, since pytest tries to link to each.
    """
    symlink = os.symlink

    def link_or_skip(target, link, *arguments, **options):
        with suppress(OSError):
            symlink(target, link, *arguments, **options)
        if not os.path.islink(link):
            pytest.skip("symbolic links cannot be made here")

    monkeypatch.setattr(os, "symlink", link_or_skip)


def _copy_plugin_cache(source, target):
    for file in source.glob("plugins-*.json"):
        target.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, target)


class Project:
    """A scratch working tree."""

    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    @property
    def repository(self):
        return find_repository(self.root)

    def write(self, files):
        for name, content in files.items():
            file = self.root / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def git(self, *arguments):
        return subprocess.run(["git", *arguments], cwd=self.root, check=True, capture_output=True, text=True).stdout

    def commit(self, message="change"):
        self.git("add", "-A")
        self.git("commit", "-qm", message, "--allow-empty")
        return self

    def run(self, *arguments, stdin="", code=0, cwd="."):
        """Run the installed command and check its exit code."""
        done = subprocess.run(
            [TOKENDIET, *arguments], cwd=self.root / cwd, input=stdin, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "project")
    project.git("init", "-q")
    return project
