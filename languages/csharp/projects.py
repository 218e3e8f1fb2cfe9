"""Which project a file belongs to, and the namespaces that a project opens for all its files."""

import posixpath
import re
from collections.abc import Collection, Sequence
from functools import cached_property

from tokendiet.core.plugins.language import (
    Candidate,
    Modules,
    SourceTree,
    files_matching,
    folders_above,
    join,
    manifests_above,
    nearest,
)

PROJECT_FILES = ("*.csproj",)
SHARED_FILES = ("Directory.Build.props", "Directory.Build.targets")  # they apply to all the projects below

# Reading every file for its global usings would cost more than a question may. These are where they are kept.
_holds_usings = re.compile(r"(?i)(using|global|imports|assemblyinfo|/program)[^/]*\.cs$")
_global_using = re.compile(r"(?m)^\s*global\s+using\s+(?:static\s+)?(?:global::)?([\w.]+)\s*;")
_using_item = re.compile(r"""<Using\s+Include\s*=\s*["']([\w.]+)["'](?![^>]*\bAlias\b)""")
PACKAGE_NAME = r"<(?:PackageId|AssemblyName)>\s*([\w.-]+)"
REFERENCE = r"""<(?:Package|Project)?Reference\b[^<>]*?\bInclude\s*=\s*["']([^"',]+)"""
XML_COMMENT = r"(?s)<!--.*?(?:-->|\Z)"


class Projects(Modules):
    def __init__(self, tree: SourceTree) -> None:
        super().__init__(tree)
        self._projects: dict[str, str] = {}
        self._implicit: dict[str, list[str]] = {}

    def of(self, path: str) -> str:
        """The nearest project file, or the empty string."""
        folder = posixpath.dirname(path)
        if folder not in self._projects:
            self._projects[folder] = next(manifests_above(path, self.tree, PROJECT_FILES), "")
        return self._projects[folder]

    def implicit(self, origin: str) -> Sequence[str]:
        project = self.of(origin)
        if project not in self._implicit:
            manifests = [project, *(join(folder, name) for folder in folders_above(project) for name in SHARED_FILES)]
            found = [name for path in manifests for name in _using_item.findall(self.tree.read(path))]
            sources = [path for path in self._with_usings if self.of(path) == project]
            found += [name for path in sources for name in _global_using.findall(self.tree.read(path))]
            self._implicit[project] = list(dict.fromkeys(found))
        return self._implicit[project]

    def choose(self, origin: str, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        visible = [each for each in candidates if not each.private or each.path == origin]
        own = [each for each in visible if self.of(each.path) == self.of(origin)]
        projects = {self.of(each.path) for each in own or nearest(origin, visible)}
        return [each for each in visible if self.of(each.path) in projects]

    def published(self) -> Collection[str]:
        projects = files_matching(self.tree, PROJECT_FILES)
        declared = [name for path in projects for name in re.findall(PACKAGE_NAME, self.tree.read(path))]
        return declared + list(map(_project_name, projects))

    def required(self) -> Collection[str] | None:
        manifests = files_matching(self.tree, (*PROJECT_FILES, *SHARED_FILES))
        if not manifests:
            return None
        texts = [re.sub(XML_COMMENT, "", self.tree.read(path)) for path in manifests]
        return [_project_name(reference) for text in texts for reference in re.findall(REFERENCE, text)]

    @cached_property
    def _with_usings(self) -> list[str]:
        return sorted(path for path in self.tree.paths if _holds_usings.search(f"/{path}"))


def _project_name(reference: str) -> str:
    """Of a package's name, or the path of a project file."""
    return posixpath.basename(reference.replace("\\", "/")).removesuffix(".csproj")
