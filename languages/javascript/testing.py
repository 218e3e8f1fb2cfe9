"""The command that runs given JavaScript tests."""

import posixpath
from collections.abc import Sequence

from tokendiet.core.plugins.language import SourceTree, Test, folders_above, join
from tokendiet.languages.javascript.manifests import read_json, table

RUNNERS = {
    "vitest": ["npx", "vitest", "run"],
    "jest": ["npx", "jest"],
    "mocha": ["npx", "mocha"],
    "ava": ["npx", "ava"],
    "@playwright/test": ["npx", "playwright", "test"],
}


def test_commands(tests: Sequence[Test], tree: SourceTree) -> list[list[str]]:
    by_runner: dict[tuple[str, ...], list[str]] = {}
    for path in dict.fromkeys(test.path for test in tests):
        by_runner.setdefault(_runner(path, tree), []).append(posixpath.join(".", path) if path[0] == "-" else path)
    return [[*runner, *paths] for runner, paths in by_runner.items()]


def _runner(path: str, tree: SourceTree) -> tuple[str, ...]:
    for folder in folders_above(path):
        manifest = read_json(tree.read(join(folder, "package.json")))
        installed = table(manifest.get("devDependencies")) | table(manifest.get("dependencies"))
        for package, command in RUNNERS.items():
            if package in installed:
                return tuple(command)
    return ("npm", "test", "--")
