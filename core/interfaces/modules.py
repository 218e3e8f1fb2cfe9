"""How a language's module names map to files."""

from __future__ import annotations

import fnmatch
import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple, Protocol


class SourceTree(Protocol):
    """What a pack may know of the repository. Paths are relative to its root, with forward slashes."""

    @property
    def paths(self) -> Collection[str]:
        """Every source file and manifest."""

    def files_in(self, folder: str) -> Sequence[str]:
        """The paths directly in a folder. The root is the empty string."""

    def is_folder(self, path: str) -> bool: ...

    def named(self, file_name: str) -> Sequence[str]:
        """The paths whose last part is this."""

    def read(self, path: str) -> str:
        """A file's text, or the empty string if there is none."""

    def package(self, path: str) -> str:
        """The package that a file declares."""

    def imports(self, path: str) -> Sequence[str]:
        """The module names that a file imports, as written."""


class Module(NamedTuple):
    """What a module name stands for: the top level of `files` (none: the root namespace), then the names in `path`."""

    files: tuple[str, ...] = ()
    path: tuple[str, ...] = ()
    folder: str | None = None  # where its submodules are


class Candidate(NamedTuple):
    """One of several definitions that a global name may mean."""

    name: str
    path: str
    private: bool
    declaration: bool
    conditional: bool  # only builds for other platforms have it
    function: bool = False  # others of its name may be its overloads


class Modules:
    """How module names map to files. As it stands it serves languages with declared namespaces.

    An instance lives only while no file changes, so it may cache freely.
    """

    ask_others: Callable[[str], Sequence[Module]] | None = None  # core sets it in a folder of several repositories

    def __init__(self, tree: SourceTree) -> None:
        self.tree = tree

    def find(self, name: str, origin: str, nesting: Sequence[str]) -> Module | None:
        """The module that the file `origin` imports as `name`, inside the namespaces `nesting`. None if external."""
        return Module(path=split_name(name))

    def submodule(self, module: Module, name: str) -> Module | None:
        return None

    def looks_own(self, name: str, origin: str) -> bool:
        """Whether a name that `find` gave nothing for seems to mean the repository's own code all the same."""
        return False

    def siblings(self, origin: str) -> Module | None:
        """The files whose top-level names `origin` sees without an import."""
        return None

    def providers(self, origin: str) -> Sequence[str]:
        """The files, nearest first, whose providers a framework passes to the parameters of `origin`."""
        return ()

    def implicit(self, origin: str) -> Sequence[str]:
        """The modules whose every name `origin` sees without importing them itself."""
        return ()

    def root(self, name: str, origin: str) -> Module | None:
        """The module that a name means when nothing binds it."""
        return None

    def choose(self, origin: str, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        """Which definitions of a global name `origin` can mean."""
        return nearest(origin, [each for each in candidates if not each.private or each.path == origin])

    def distance(self, origin: str, path: str) -> int | None:
        """Of equal methods, `origin` means the one at the least distance. None if its build lacks the file."""
        return -shared_folders(origin, path)

    # In a folder of several repositories, each has an instance and a tree of its own.

    def published(self) -> Collection[str]:
        """The names of the packages that the repository's manifests declare."""
        return ()

    def required(self) -> Collection[str] | None:
        """The names of the packages that its manifests depend on. None if it has no manifest."""
        return None

    def offered(self, name: str, packages: Collection[str]) -> Module | None:
        """The module that another repository gets by importing `name`.

        `packages` are those of ours that it depends on, each as its `package_key`. There may be none.
        """
        return None

    def elsewhere(self, name: str) -> Sequence[Module]:
        """What the other repositories offer under a name, the likeliest first. Their paths start with `../`."""
        if self.ask_others is None:
            return ()
        return self.ask_others(name)


class ModuleRules:
    """What a framework adds to a language's `Modules`. It is asked first, and gives nothing where it has no rule."""

    def __init__(self, tree: SourceTree, pack: Modules) -> None:
        self.tree = tree
        self.pack = pack

    def find(self, name: str, origin: str, nesting: Sequence[str]) -> Module | None:
        return None

    def root(self, name: str, origin: str) -> Module | None:
        return None

    def providers(self, origin: str) -> Sequence[str]:
        return ()

    def implicit(self, origin: str) -> Sequence[str]:
        return ()


def package_key(name: str) -> str:
    """The same for all spellings of a package's name."""
    return re.sub(r"[-_.]+", "-", name).lower()


def files_matching(tree: SourceTree, names: Sequence[str]) -> list[str]:
    """The paths whose last part is one of the names, which may be glob patterns."""
    pattern = re.compile("|".join(map(fnmatch.translate, names)))
    return [path for path in tree.paths if pattern.match(path, path.rfind("/") + 1)]


def split_name(name: str) -> tuple[str, ...]:
    """The parts of `a.b`, `a::b` or `a\\b`."""
    return tuple(name.replace("::", " ").replace("\\", " ").replace(".", " ").split())


def nearest(origin: str, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that share the most folders with `origin`."""
    shared = [shared_folders(origin, each.path) for each in candidates]
    most = max(shared, default=0)
    return [each for each, count in zip(candidates, shared, strict=True) if count == most]


def shared_folders(first: str, second: str) -> int:
    return posixpath.commonprefix([first, second]).count("/")


def folders_above(path: str) -> list[str]:
    """From the file's own folder up to the root, which is the empty string."""
    parts = path.split("/")
    return ["/".join(parts[:count]) for count in range(len(parts) - 1, -1, -1)]


def manifests_above(path: str, tree: SourceTree, names: Sequence[str]) -> Iterator[str]:
    """The files with such names, which may be glob patterns: those beside `path` first, then up to the root."""
    patterns = [re.compile(fnmatch.translate(name)) for name in names]
    for folder in folders_above(path):
        name_start = len(folder) + 1 if folder else 0
        for pattern in patterns:
            yield from (file for file in tree.files_in(folder) if pattern.match(file, name_start))


def join(*parts: str) -> str:
    """A normalised path. The root is the empty string."""
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path
