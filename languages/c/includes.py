"""Which header an include means, and which definition of a global name a file sees."""

import posixpath
import re
from collections.abc import Collection, Sequence

from tokendiet.core.plugins.language import (
    Candidate,
    Module,
    Modules,
    SourceTree,
    files_matching,
    join,
    nearest,
    shared_folders,
)
from tokendiet.languages.c.library import is_library_function

MAX_INCLUDED = 300
MAX_INCLUDERS = 8
BUILD_SCRIPTS = ("CMakeLists.txt", "meson.build", "Makefile", "Makefile.am", "MODULE.bazel", "WORKSPACE")
HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".cuh")

_other_platform = re.compile(
    r"(?i)(^|[/_-])(win(32|64|dows)?|darwin|mac(os)?|\w*bsd|sunos|solaris|aix|os390|qnx|haiku|cygwin)([/_.-]|$)"
)
LIBRARY_NAME = r"""(?i)\b(?:project|add_library|(?:static_|shared_)?library)\s*\(\s*["']?([\w.-]+)"""
LINKING = r"(?i)\b(?:target_link_libraries|find_package|FetchContent_Declare|dependency|bazel_dep)\s*\(([^()]*)"
FLAG_OR_PATH = r"(?:(?<!\S)-l|\.\./)(\w[\w.-]*)"


class Includes(Modules):
    def __init__(self, tree: SourceTree) -> None:
        super().__init__(tree)
        self._included: dict[str, set[str]] = {}
        self._direct: dict[str, list[str]] = {}

    def find(self, name: str, origin: str, nesting: Sequence[str]) -> Module | None:
        if name in ("", "::"):
            return Module()
        beside = join(posixpath.dirname(origin), name)
        if beside in self.tree.paths:
            return Module((beside,))
        # The compiler's search path is not known, so any file with that ending may be meant.
        options = [path for path in self.tree.named(posixpath.basename(name)) if f"/{path}".endswith(f"/{name}")]
        if not options:
            return next(iter(self.elsewhere(name)), None)
        return Module((min(options, key=lambda path: (-shared_folders(origin, path), len(path))),))

    def choose(self, origin: str, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        visible = self._visible(origin, candidates)
        if visible and is_library_function(visible[0].name):
            visible = self._replacing_library(origin, visible)
        if len(visible) < 2:
            return visible
        bodies = [each for each in visible if not each.declaration] or nearest(origin, visible)[:1]
        if own := [each for each in bodies if each.path == origin]:
            return own
        if len(bodies) > 1 and any(each.path.endswith(HEADERS) for each in bodies):
            included = self._reach(origin)
            linked = [each for each in bodies if not each.path.endswith(HEADERS)]
            if in_reach := [each for each in bodies if each.path in included]:
                bodies = in_reach
            elif linked:
                bodies = linked
        return _portable(nearest(origin, bodies))

    def published(self) -> Collection[str]:
        return [name for script in self._build_scripts() for name in re.findall(LIBRARY_NAME, script)]

    def required(self) -> Collection[str] | None:
        scripts = self._build_scripts()
        if not scripts:
            return None
        text = "\n".join(scripts)
        linked = re.findall(r"[\w.-]+", " ".join(re.findall(LINKING, text)))
        return linked + re.findall(FLAG_OR_PATH, text)

    def offered(self, name: str, packages: Collection[str]) -> Module | None:
        """A public header. One of a library that is linked may be at its top, or among its sources."""
        folders = ("include", "", "src") if packages else ("include",)
        paths = (join(folder, name) for folder in folders if ".." not in name)
        return next((Module((path,)) for path in paths if path in self.tree.paths), None)

    def _build_scripts(self) -> list[str]:
        return [self.tree.read(path) for path in files_matching(self.tree, BUILD_SCRIPTS)]

    def _visible(self, origin: str, candidates: Sequence[Candidate]) -> list[Candidate]:
        visible = [each for each in candidates if not each.private or self._sees_private(origin, each.path)]
        if not visible:
            visible = self._of_includers(origin, candidates)
        if not is_port(origin):
            visible = [each for each in visible if not _is_for_other_platform_only(each)]
        return [each for each in visible if not each.conditional] or visible

    def _sees_private(self, origin: str, path: str) -> bool:
        return path == origin or path.endswith(HEADERS) or path in self._includes(origin)

    def _of_includers(self, origin: str, candidates: Sequence[Candidate]) -> list[Candidate]:
        """A file that is included in the middle of another sees that one's statics."""
        return [each for each in nearest(origin, candidates)[:MAX_INCLUDERS] if origin in self._includes(each.path)]

    def _replacing_library(self, origin: str, candidates: list[Candidate]) -> list[Candidate]:
        """A prototype alone is still the library's function, and a header counts only where it is included."""
        bodies = [each for each in candidates if not each.declaration]
        if not any(each.path.endswith(HEADERS) for each in bodies):
            return bodies
        included = self._reach(origin)
        if len(included) >= MAX_INCLUDED:  # the search was cut short, so it rules nothing out
            return bodies
        return [each for each in bodies if each.path in included or not each.path.endswith(HEADERS)]

    def _reach(self, origin: str) -> set[str]:
        if origin not in self._included:
            order = [origin]
            seen = {origin}
            for path in order:
                if len(order) < MAX_INCLUDED:
                    order += [each for each in self._includes(path) if each not in seen]
                    seen.update(self._includes(path))
            self._included[origin] = seen
        return self._included[origin]

    def _includes(self, path: str) -> list[str]:
        if path not in self._direct:
            found = (self.find(name, path, ()) for name in self.tree.imports(path))
            self._direct[path] = [file for module in found if module for file in module.files]
        return self._direct[path]


class OverloadedIncludes(Includes):
    def choose(self, origin: str, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        """Every overload that the file declares or includes, with the bodies that they may have elsewhere."""
        visible = self._visible(origin, candidates)
        if len(visible) < 2:
            return super().choose(origin, visible)
        declared = [each for each in visible if each.path in self._reach(origin)]
        if not declared:
            return super().choose(origin, visible)
        if not any(each.declaration for each in declared):
            return declared
        linked = [each for each in visible if not (each.declaration or each.path.endswith(HEADERS))]
        return declared + nearest(origin, _portable([each for each in linked if each.path != origin]))


def is_port(path: str) -> bool:
    """Whether the file is for another system than Linux."""
    return bool(_other_platform.search(path))


def _is_for_other_platform_only(candidate: Candidate) -> bool:
    """A port's own functions may be called from shared code, under a condition. Its headers and stand-ins are not."""
    is_local = candidate.path.endswith(HEADERS) or is_library_function(candidate.name)
    return is_local and is_port(candidate.path)


def _portable(candidates: list[Candidate]) -> list[Candidate]:
    return [each for each in candidates if not is_port(each.path)] or candidates
