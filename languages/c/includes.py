"""Which header an include means, and which definition of a global name a file sees."""

import posixpath
import re
from collections.abc import Sequence

from tokendiet.core.plugins.language import Candidate, Module, Modules, SourceTree, join, nearest, shared_folders

MAX_INCLUDED = 300
HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp")

_other_platform = re.compile(
    r"(?i)(^|[/_-])(win(32|64|dows)?|darwin|mac(os)?|\w*bsd|sunos|solaris|aix|os390|qnx|haiku|cygwin)([/_.-]|$)"
)


class Includes(Modules):
    def __init__(self, tree: SourceTree) -> None:
        super().__init__(tree)
        self._included: dict[str, set[str]] = {}
        self._direct: dict[str, list[str]] = {}

    def find(self, name: str, origin: str, nesting: Sequence[str]) -> Module | None:
        if not name:
            return Module()
        beside = join(posixpath.dirname(origin), name)
        if beside in self.tree.paths:
            return Module((beside,))
        # The compiler's search path is not known, so any file with that ending may be meant.
        options = [path for path in self.tree.named(posixpath.basename(name)) if f"/{path}".endswith(f"/{name}")]
        return Module((min(options, key=lambda path: (-shared_folders(origin, path), len(path))),)) if options else None

    def choose(self, origin: str, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        visible = [
            each for each in candidates if not each.private or each.path == origin or each.path.endswith(HEADERS)
        ]
        if not _other_platform.search(origin):
            visible = [
                each for each in visible if not (each.path.endswith(HEADERS) and _other_platform.search(each.path))
            ]
        visible = [each for each in visible if not each.conditional] or visible
        bodies = [each for each in visible if not each.declaration] or nearest(origin, visible)[:1]
        if own := [each for each in bodies if each.path == origin]:
            return own
        if len(bodies) > 1 and any(each.path.endswith(HEADERS) for each in bodies):
            included = self._reach(origin)
            linked = [each for each in bodies if not each.path.endswith(HEADERS)]
            bodies = [each for each in bodies if each.path in included] or linked or bodies
        bodies = nearest(origin, bodies)
        return [each for each in bodies if not _other_platform.search(each.path)] or bodies

    def _reach(self, origin: str) -> set[str]:
        if origin not in self._included:
            order, seen = [origin], {origin}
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
