"""Go's packages: import paths, and the files that the default build takes."""

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from tokendiet.core.plugins.language import Candidate, Module, Modules, join

DEFAULT_TAGS = re.compile(r"linux|unix|amd64|cgo|gc|go1\.\d+")
OTHER_TARGETS = re.compile(
    r"_(aix|android|darwin|dragonfly|freebsd|illumos|ios|js|netbsd|openbsd|plan9|solaris|wasip1|windows|zos"
    r"|386|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)(_amd64)?(_test)?\.go$"
)


def package_name(import_path: str) -> str:
    """The name that a package most likely declares: `yaml` for `gopkg.in/go-yaml.v2`."""
    last = re.sub(r"[/.]v\d+$", "", import_path).rpartition("/")[2]
    return last.removeprefix("go-").removesuffix("-go").removesuffix(".go")


class GoModules(Modules):
    def find(self, name: str, origin: str, nesting: Sequence[str]) -> Module | None:
        for prefix, root in self._roots:
            if f"{name}/".startswith(f"{prefix}/"):
                return self._package(join(root, "." + name.removeprefix(prefix)))
        if name.startswith("."):
            return self._package(join(posixpath.dirname(origin), name))
        if self._roots or "." not in name.partition("/")[0]:
            return None
        # Without a go.mod, the repository is some tail of the import path.
        parts = name.split("/")
        return next(filter(None, (self._package("/".join(parts[start:])) for start in range(len(parts)))), None)

    def siblings(self, origin: str) -> Module | None:
        package, is_test = self.tree.package(origin), origin.endswith("_test.go")
        files = self._files(posixpath.dirname(origin), with_tests=is_test)
        return Module(tuple(path for path in files if self.tree.package(path) == package))

    def root(self, name: str, origin: str) -> Module | None:
        """A package whose name differs from its folder's."""
        for imported in self.tree.imports(origin) if name in self._package_names else ():
            if (module := self.find(imported, origin, ())) and self.tree.package(module.files[0]) == name:
                return module
        return None

    def choose(self, origin: str, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        return [each for each in candidates if self._is_built(each.path)] or candidates

    def _is_built(self, path: str) -> bool:
        constraint = re.search(r"(?m)^//go:build (.*)", self.tree.read(path))
        return not OTHER_TARGETS.search(path) and (constraint is None or _holds(constraint[1]))

    def _package(self, folder: str) -> Module | None:
        files = self._files(folder, with_tests=False)
        return Module(files) if files else None

    def _files(self, folder: str, *, with_tests: bool) -> tuple[str, ...]:
        paths = [path for path in self.tree.files_in(folder) if path.endswith(".go")]
        return tuple(path for path in paths if with_tests or not path.endswith("_test.go"))

    @cached_property
    def _package_names(self) -> set[str]:
        return {self.tree.package(path) for path in self.tree.paths if path.endswith(".go")}

    @cached_property
    def _roots(self) -> list[tuple[str, str]]:
        """Each module's import path and folder, the longest path first."""
        declared = {
            path: re.search(r'(?m)^\s*module\s+"?([^\s"]+)', self.tree.read(path)) for path in self.tree.named("go.mod")
        }
        roots = [(module[1], posixpath.dirname(path)) for path, module in declared.items() if module]
        return sorted(roots, key=lambda root: -len(root[0]))


def _holds(constraint: str) -> bool:
    text = re.sub(r"[\w.]+", lambda tag: "1" if DEFAULT_TAGS.fullmatch(tag[0]) else "0", constraint[:500]).replace(
        " ", ""
    )
    for _ in text:  # each round reduces what binds tightest
        for pattern, value in (
            (r"!0|\(1\)", "1"),
            (r"!1|\(0\)", "0"),
            (r"1&&1", "1"),
            (r"[01]&&[01]", "0"),
            (r"(?<![&!])0\|\|0(?!&)", "0"),
            (r"(?<![&!])[01]\|\|[01](?!&)", "1"),
        ):
            text, count = re.subn(pattern, value, text)
            if count:
                break
    return text == "1"
