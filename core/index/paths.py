"""The indexed paths, by folder and by name. It lasts until a file is added or removed."""

from collections.abc import Iterable
from functools import cached_property

from tokendiet.core.index.packs import is_prelude


class Paths:
    def __init__(self, paths: Iterable[str]) -> None:
        self.all = set(paths)

    @cached_property
    def ordered(self) -> list[str]:
        return sorted(path for path in self.all if not is_prelude(path))

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        """With the folders that hold only other folders."""
        folders: dict[str, list[str]] = {}
        for path in self.ordered:
            folders.setdefault(path.rpartition("/")[0], []).append(path)
        for folder in list(folders):
            while folder and (folder := folder.rpartition("/")[0]) not in folders:
                folders[folder] = []
        return folders

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for path in self.ordered:
            names.setdefault(path.rpartition("/")[2], []).append(path)
        return names
