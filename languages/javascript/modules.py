"""JavaScript's module names: relative paths, tsconfig aliases, and the repository's own packages."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from tokendiet.core.plugins.language import Module, Modules, SourceTree, folders_above, join, shared_folders
from tokendiet.languages.javascript import nuxt
from tokendiet.languages.javascript.manifests import mapped, read_aliases, read_json, strings, table

SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ".svelte")
ENTRY_FIELDS = ("source", "types", "module", "main")
BUNDLER_CONFIGS = tuple(
    f"{tool}.config.{suffix}" for tool in ("svelte", "vite", "webpack") for suffix in ("js", "ts", "mjs")
)
MAX_EXTENDS = 10

_compiled_suffix = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_output_folder = re.compile(r"^(\./)?(dist|build|lib|out)(/(esm|cjs|es|types))?/")


class Aliases(NamedTuple):
    base: str | None
    paths: dict[str, Any]
    paths_folder: str


class JavaScriptModules(Modules):
    def __init__(self, tree: SourceTree) -> None:
        super().__init__(tree)
        self._manifests: dict[str, dict[str, Any]] = {}
        self._found: dict[tuple[str, str], Module | None] = {}
        self._automatic: dict[tuple[str, bool], dict[str, str]] = {}

    def find(self, name: str, origin: str, nesting: Sequence[str]) -> Module | None:
        if name == "exports":  # CommonJS code that uses what it exports
            return Module((origin,))
        key = (name, posixpath.dirname(origin))
        if key not in self._found:
            file = next(filter(None, map(self._file, self._places(name.partition("?")[0], origin))), None)
            self._found[key] = Module((file,)) if file else None
        return self._found[key]

    def root(self, name: str, origin: str) -> Module | None:
        project = nuxt.project_of(self.tree, origin) if self._has_nuxt else None
        if project is None:
            return None
        server = origin.startswith(join(project, "server") + "/")
        if (project, server) not in self._automatic:
            self._automatic[project, server] = nuxt.automatic_imports(self.tree, project, server=server)
        file = self._automatic[project, server].get(name)
        return Module((file,), (name,)) if file else None

    def _places(self, name: str, origin: str) -> Iterator[str]:
        folders = folders_above(origin)
        if name.startswith("."):
            place = join(folders[0], name)
            yield place
            yield from self._in_package(place, ".")
            return
        for folder in folders:
            for config in self._configs(folder):
                aliases = self._aliases(config, folder, 0)
                base = aliases.paths_folder if aliases.base is None else aliases.base
                yield from (_expand(target, base, folder) for target in mapped(aliases.paths, name))
                if aliases.base is not None:
                    yield join(aliases.base, name)
        for folder in folders:
            yield from (join(folder, target) for target in mapped(self._bundler_aliases.get(folder, {}), name))
        own = next((folder for folder in folders if join(folder, "package.json") in self.tree.paths), "")
        yield from (join(own, target) for target in mapped(table(self._package(own).get("imports")), name))
        if self._has_nuxt and (project := nuxt.project_of(self.tree, origin)) is not None:
            source = nuxt.source_folder(self.tree, project)
            starts = {"~": source, "@": source, "~~": project, "@@": project, "#shared": join(project, "shared")}
            alias, _, rest = name.partition("/")
            if alias in starts:
                yield join(starts[alias], rest)
        if name.startswith(("@/", "~/", "$lib")):  # conventions that bundlers set up outside any manifest
            yield join(own, "src", name[1:] if name[0] == "$" else name[2:])
        package = "/".join(name.split("/")[: 2 if name.startswith("@") else 1])
        for folder in sorted(self._packages.get(package, ()), key=lambda each: -shared_folders(f"{each}/", origin)):
            yield from self._in_package(folder, "." + name.removeprefix(package))

    def _in_package(self, folder: str, entry: str) -> Iterator[str]:
        manifest = self._package(folder)
        exports = manifest.get("exports")
        by_entry = exports if isinstance(exports, dict) and any(key[:1] == "." for key in exports) else {".": exports}
        targets = mapped(by_entry, entry)
        if entry == ".":
            targets += [text for field in ENTRY_FIELDS for text in strings(manifest.get(field))]
        # A manifest names built files, and we want what they are built from.
        for target in (*(_output_folder.sub("src/", target) for target in targets), *targets, f"src/{entry}", entry):
            yield join(folder, target)

    def _file(self, path: str) -> str | None:
        stem = _compiled_suffix.sub("", path)
        options = [path] if path.endswith(SUFFIXES) else []
        options += [name + suffix for name in (path, stem, join(path, "index")) for suffix in SUFFIXES]
        return next((option for option in options if option in self.tree.paths), None)

    def _configs(self, folder: str) -> list[str]:
        """The folder's main config first, then those that it may refer to, such as tsconfig.app.json."""
        configs = [path for path in self.tree.files_in(folder) if re.search(r"(^|/)[jt]sconfig[^/]*\.json$", path)]
        return sorted(configs, key=len)

    def _aliases(self, config: str, user: str, depth: int) -> Aliases:
        manifest, folder = self._manifest(config), posixpath.dirname(config)
        aliases = Aliases(None, {}, "")
        for parent in strings(manifest.get("extends")) if depth < MAX_EXTENDS else ():
            if found := self._extended(parent, folder):
                inherited = self._aliases(found, user, depth + 1)
                aliases = (inherited if inherited.paths else aliases)._replace(
                    base=aliases.base if inherited.base is None else inherited.base
                )
        options = table(manifest.get("compilerOptions"))
        for base in strings(options.get("baseUrl")):
            aliases = aliases._replace(base=_expand(base, folder, user))
        return aliases._replace(paths=table(options["paths"]), paths_folder=folder) if "paths" in options else aliases

    def _extended(self, name: str, folder: str) -> str | None:
        places = [join(folder, name)]
        for package, folders in self._packages.items():
            if f"{name}/".startswith(f"{package}/"):
                places += [join(each, "." + name.removeprefix(package)) for each in folders]
        options = (option for place in places for option in (place, f"{place}.json", join(place, "tsconfig.json")))
        return next((option for option in options if option in self.tree.paths), None)

    def _package(self, folder: str) -> dict[str, Any]:
        return self._manifest(join(folder, "package.json"))

    def _manifest(self, path: str) -> dict[str, Any]:
        if path not in self._manifests:
            self._manifests[path] = read_json(self.tree.read(path))
        return self._manifests[path]

    @cached_property
    def _bundler_aliases(self) -> dict[str, dict[str, Any]]:
        """By folder. The tsconfig that repeats them is often generated, and so is not in the repository."""
        found: dict[str, dict[str, Any]] = {}
        for path in (path for name in BUNDLER_CONFIGS for path in self.tree.named(name)):
            found.setdefault(posixpath.dirname(path), {}).update(read_aliases(self.tree.read(path)))
        return found

    @cached_property
    def _has_nuxt(self) -> bool:
        return any(map(self.tree.named, nuxt.CONFIGS))

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        """Any package in the repository can be a workspace member, whichever tool declares the workspace."""
        folders: dict[str, list[str]] = {}
        for path in self.tree.named("package.json"):
            for name in strings(self._manifest(path).get("name")):
                folders.setdefault(name, []).append(posixpath.dirname(path))
        return folders


def _expand(target: str, folder: str, config_folder: str) -> str:
    rest = target.removeprefix("${configDir}")
    return join(folder, target) if rest == target else join(config_folder, rest.lstrip("/"))
