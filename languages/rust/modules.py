"""Rust's modules and crates."""

import posixpath
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

from tokendiet.core.plugins.language import Module, Modules, folders_above, join, package_key
from tokendiet.languages.rust.manifests import dependencies_in, read_manifest, string_at

FOLDER_FILES = ("mod.rs", "lib.rs", "main.rs")
TARGET_FOLDERS = ("tests", "examples", "benches", "bin")  # each file directly in one is a crate


class RustModules(Modules):
    def find(self, name: str, origin: str, nesting: Sequence[str]) -> Module | None:
        if name.startswith(("mod ", "path ")):
            return self._declared(name, origin, nesting)
        if name == "self":
            return Module((origin,), tuple(nesting))
        if name == "super":
            return self._super(origin, nesting)
        if name == "crate":
            return self._crate(origin)
        if not name:
            return Module()
        return self.root(name, origin)

    def submodule(self, module: Module, name: str) -> Module | None:
        if not module.files:
            return None
        if name == "super":
            return self._parent(module.files[0])
        return self._at(join(self._folder(module.files[0]), name))

    def root(self, name: str, origin: str) -> Module | None:
        if library := self._libraries.get(name):
            return Module((library,))
        # Paths of the 2015 edition start at the crate.
        if name.islower() and (module := self.submodule(self._crate(origin), name)):
            return module
        if self.ask_others is None:
            return None
        return next(iter(self.elsewhere(self._dependencies.get(name, name))), None)

    def published(self) -> Collection[str]:
        return self._packages.keys()

    def required(self) -> Collection[str] | None:
        return self._dependencies.values()

    def offered(self, name: str, packages: Collection[str]) -> Module | None:
        """By the name of the library, or of its package."""
        for package, library in self._packages.items():
            if package_key(package) in packages and name in (package, library):
                return Module((self._libraries[library],))
        return None

    def _declared(self, declaration: str, origin: str, nesting: Sequence[str]) -> Module | None:
        """For `mod unix;` the queries give "mod unix", and for `#[path = "unix.rs"] mod imp;` "path unix.rs"."""
        keyword, _, name = declaration.partition(" ")
        if keyword == "mod":
            return self._at(join(self._folder(origin), *nesting, name))
        folder = join(self._folder(origin), *nesting) if nesting else posixpath.dirname(origin)
        file = join(folder, name)
        return Module((file,)) if file in self.tree.paths else None

    def _super(self, origin: str, nesting: Sequence[str]) -> Module | None:
        if nesting:
            return Module((origin,), tuple(nesting[:-1]))
        return self._parent(origin)

    def _at(self, path: str) -> Module | None:
        return next((Module((file,)) for file in (f"{path}.rs", f"{path}/mod.rs") if file in self.tree.paths), None)

    def _is_root(self, file: str) -> bool:
        folder, name = posixpath.split(file)
        parent, last = posixpath.split(folder)
        is_target = last in TARGET_FOLDERS and (last == "bin" or join(parent, "Cargo.toml") in self.tree.paths)
        is_script = name == "build.rs" and join(folder, "Cargo.toml") in self.tree.paths
        return is_target or is_script or name in ("lib.rs", "main.rs") or file in self._libraries.values()

    def _folder(self, file: str) -> str:
        """Where the file's submodules are."""
        if file.endswith("/mod.rs") or self._is_root(file):
            return posixpath.dirname(file)
        return file.removesuffix(".rs")

    def _parent(self, file: str) -> Module | None:
        if self._is_root(file):
            return None
        inline: tuple[str, ...] = ()  # the modules between, as in `mod shop { mod cart; }`
        for folder in folders_above(self._folder(file)):
            options = [f"{folder}.rs", *(join(folder, name) for name in FOLDER_FILES)]
            options += [library for library in self._libraries.values() if posixpath.dirname(library) == folder]
            if parent := next((each for each in options if each in self.tree.paths and each != file), None):
                return Module((parent,), inline)
            if join(folder, "Cargo.toml") in self.tree.paths:
                break
            inline = (posixpath.basename(folder), *inline)
        return None

    def _crate(self, origin: str) -> Module:
        module = Module((origin,))
        for _ in folders_above(origin):
            module = self._parent(module.files[0]) or module
        return Module(module.files)

    @cached_property
    def _libraries(self) -> dict[str, str]:
        """Each library crate's root file, by the name that code uses for it."""
        found = {}
        for path, manifest in self._manifests.items():
            name = _library_name(manifest)
            root = join(posixpath.dirname(path), string_at(manifest, "lib", "path") or "src/lib.rs")
            if name and root in self.tree.paths:
                found[name] = root
        return found

    @cached_property
    def _packages(self) -> dict[str, str]:
        """The name of each package that has a library, with the library's."""
        names = {string_at(each, "package", "name"): _library_name(each) for each in self._manifests.values()}
        return {package: library for package, library in names.items() if library in self._libraries}

    @cached_property
    def _dependencies(self) -> dict[str, str]:
        """Each one's package, by the name that code uses for it."""
        found: dict[str, str] = {}
        for manifest in self._manifests.values():
            for name, package in dependencies_in(manifest):
                if package != name or name.replace("-", "_") not in found:  # a member repeats its workspace's name
                    found[name.replace("-", "_")] = package
        return found

    @cached_property
    def _manifests(self) -> dict[str, dict[str, Any]]:
        return {path: read_manifest(self.tree.read(path)) for path in self.tree.named("Cargo.toml")}


def _library_name(manifest: dict[str, Any]) -> str:
    name = string_at(manifest, "lib", "name") or string_at(manifest, "package", "name")
    return name.replace("-", "_")
