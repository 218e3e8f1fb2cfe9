"""Starlark, the language of Bazel."""

from collections.abc import Sequence
from pathlib import Path

from tokendiet.core.plugins.language import Language, Module, Modules, folders_above, join

WORKSPACE_FILES = ("MODULE.bazel", "WORKSPACE.bazel", "WORKSPACE")


class Labels(Modules):
    """`//lib:paths.bzl` starts at the workspace's root, and `:paths.bzl` beside the file that loads it."""

    def find(self, name: str, origin: str, nesting: Sequence[str]) -> Module | None:
        if name.startswith("@"):  # another repository
            return None
        start = self.workspace(origin) if name.startswith("//") else folders_above(origin)[0]
        path = join(start, *name.removeprefix("//").split(":"))
        return Module(files=(path,)) if path in self.tree.paths else None

    def workspace(self, origin: str) -> str:
        for folder in folders_above(origin):
            if any(join(folder, marker) in self.tree.paths for marker in WORKSPACE_FILES):
                return folder
        return ""


def tokendiet_languages() -> Sequence[Language]:
    return [
        Language(
            name="starlark",
            suffixes=(".bzl", ".bazel", ".star"),
            grammar="tree_sitter_starlark",
            queries=(Path(__file__).with_name("starlark.scm"),),
            modules=Labels,
            manifests=WORKSPACE_FILES,
            test_paths=r"(^|/)tests?/|_tests?\.bzl$",
            comments=("#",),
        )
    ]
