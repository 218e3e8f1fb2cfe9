"""Python's module names."""

from collections.abc import Sequence
from functools import cached_property

from tokendiet.core.plugins.language import Module, Modules, folders_above, join, shared_folders

SOURCE_FOLDERS = ("", "src", "lib")


class PythonModules(Modules):
    def find(self, name: str, origin: str, nesting: Sequence[str]) -> Module | None:
        parts = name.lstrip(".").split(".")
        folders = folders_above(origin)
        if dots := len(name) - len(name.lstrip(".")):
            return self._at(join(folders[dots - 1], *parts)) if dots <= len(folders) else None
        # A script's own folder is on the path, and so is the folder that holds the package around it.
        roots = [join(folder, inner) for folder in folders if not self._is_package(folder) for inner in SOURCE_FOLDERS]
        roots += sorted(self._package_roots.get(parts[0], ()), key=lambda root: -shared_folders(f"{root}/", origin))
        found = [module for root in ("", *roots)[bool(roots) :] if (module := self._at(join(root, *parts)))]
        return next((module for module in found if module.files), found[0] if found else None)

    def submodule(self, module: Module, name: str) -> Module | None:
        return None if module.folder is None else self._at(join(module.folder, name))

    def providers(self, origin: str) -> Sequence[str]:
        return [path for folder in folders_above(origin) if (path := join(folder, "conftest.py")) in self.tree.paths]

    def _at(self, path: str) -> Module | None:
        for suffix in (".py", ".pyi"):
            if (init := join(path, f"__init__{suffix}")) in self.tree.paths:
                return Module((init,), folder=path)
            if path + suffix in self.tree.paths:
                return Module((path + suffix,))
        return Module(folder=path) if self.tree.is_folder(path) else None

    def _is_package(self, folder: str) -> bool:
        return bool(folder) and f"{folder}/__init__.py" in self.tree.paths

    @cached_property
    def _package_roots(self) -> dict[str, list[str]]:
        """Where each top-level package is, wherever the repository keeps it."""
        roots: dict[str, list[str]] = {}
        for init in self.tree.named("__init__.py"):
            package, *above = folders_above(init)
            if above and not any(map(self._is_package, above)):
                roots.setdefault(package.rpartition("/")[2], []).append(above[0])
        return roots
