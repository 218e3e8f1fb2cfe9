"""Which source sets of a multiplatform project a file sees, going by their conventional names."""

import re
from collections.abc import Sequence

from tokendiet.core.plugins.language import Candidate, nearest, shared_folders
from tokendiet.languages.java.artifacts import JvmModules

_source_set = re.compile(r"(?:^|/)src/(\w+)(?:Main|Test)/")
# For each family of platforms, how the names of its source sets start. Any other set is taken to be shared.
FAMILIES = {
    "jvm": ("jvm", "android", "desktop"),
    "web": ("js", "wasm", "web"),
    "apple": ("native", "unix", "posix", "apple", "darwin", "ios", "macos", "tvos", "watchos"),
    "other": ("native", "unix", "posix", "linux", "mingw", "windows"),
}
MAX_FOLDERS = 100  # in a path


class SourceSets(JvmModules):
    def distance(self, origin: str, path: str) -> int | None:
        """An `actual` is for fewer platforms than its `expect`, and comes before it."""
        platforms = _platforms(path)
        if not _platforms(origin) <= platforms:
            return None
        return len(platforms) * MAX_FOLDERS - shared_folders(origin, path)

    def choose(self, origin: str, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        """All functions that are reached, since they may be overloads, and of the rest the nearest."""
        visible = [each for each in candidates if not each.private or each.path == origin]
        reached = {each: far for each in visible if (far := self.distance(origin, each.path)) is not None}
        if not reached:
            return nearest(origin, visible)
        least = min((far for each, far in reached.items() if not each.function), default=0)
        return [each for each in sorted(reached, key=reached.__getitem__) if each.function or reached[each] == least]


def _platforms(path: str) -> set[str]:
    """Those that the file is compiled for."""
    found = _source_set.search(path)
    if found is None:
        return {"jvm"} if "src/main/" in path or "src/test/" in path else set(FAMILIES)
    name = found[1].lower()
    named = {family for family, prefixes in FAMILIES.items() if name.removeprefix("non").startswith(prefixes)}
    if name.startswith("non"):
        return set(FAMILIES) - named
    return named or set(FAMILIES)
