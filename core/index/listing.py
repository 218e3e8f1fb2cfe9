"""Which files belong to the repository. Folders are listed again only when they or the ignore rules change."""

import os
import re
import stat
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from tokendiet.core.index.packs import Packs
from tokendiet.core.plugins.errors import UserError
from tokendiet.core.plugins.language import join
from tokendiet.core.plugins.repository import INDEX_FOLDER, Repository, git_dir_of
from tokendiet.core.plugins.text import decode
from tokendiet.core.settings import Settings

IGNORE_FILE = ".gitignore"
NEVER = frozenset({".git", ".hg", ".svn", ".jj", INDEX_FOLDER})
DEPENDENCY_FOLDERS = frozenset({"node_modules", "bower_components", "site-packages", "__pycache__"})
UNSETTLED = 0  # the stamp of something changed so lately that another change could go unseen
MISSING = 1
FINE_TICK_NS = 20_000_000
COARSE_TICK_NS = 2_000_000_000

UNNAMEABLE = re.compile("[\0-\x1f\ud800-\udfff]")  # control characters, and bytes that are not text


def stamp_of(path: str) -> int:
    try:
        status = os.lstat(path)
    except OSError:
        return MISSING
    changed = max(status.st_mtime_ns, status.st_ctime_ns)
    if 0 <= time.time_ns() - changed < (FINE_TICK_NS if changed % 1_000_000_000 else COARSE_TICK_NS):
        return UNSETTLED
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))


class Folder(msgspec.Struct, array_like=True, gc=False):
    stamp: int
    rules: int  # the stamp of its ignore file
    files: list[str]
    folders: list[str]


class Listing(msgspec.Struct, array_like=True):
    key: list[object] = []  # everything outside the tree that decides what is listed
    folders: dict[str, Folder] = {}  # each ends in a slash, but the root is ""
    git_stamp: int = MISSING
    tracked: list[str] = []  # files that git tracks although they match an ignore rule

    def paths(self) -> set[str]:
        return {path + name for path, folder in self.folders.items() for name in folder.files}.union(self.tracked)


class Lister:
    def __init__(self, repository: Repository, packs: Packs, settings: Settings, watch: Callable[[str], None]) -> None:
        self.repository = repository
        self.root = os.path.join(repository.root, "")
        self.packs = packs
        self.include: list[str] = settings["index.include"]
        self.exclude: list[str] = settings["index.exclude"]
        self.unignore: list[str] = [join(folder) for folder in settings["index.unignore"]]
        self.watch = watch  # told of each folder before it is read

    def update(self, listing: Listing, suspects: Iterable[str] | None) -> set[str] | None:
        """Returns the paths that came or went, or None if nothing changed. `suspects` are the folders to check."""
        key = self._key()
        stale, rules_changed = set(), key != listing.key
        for path in listing.folders if suspects is None else suspects:
            if folder := listing.folders.get(path):
                if folder.stamp == UNSETTLED or folder.stamp != stamp_of(self.root + path):
                    stale.add(path)
                elif folder.rules == MISSING:
                    continue
                if folder.rules == UNSETTLED or folder.rules != stamp_of(self.root + path + IGNORE_FILE):
                    rules_changed = True
        moved: set[str] = set()
        if rules_changed:
            before, listing.key, listing.folders = listing.paths(), key, {}
            self._relist(listing, {""})
            moved = before ^ listing.paths()
        elif stale:
            moved = self._relist(listing, stale)
        git_stamp = stamp_of(str(self.repository.git_dir / "index")) if self.repository.git_dir else MISSING
        if rules_changed or git_stamp == UNSETTLED or git_stamp != listing.git_stamp:
            tracked = self._tracked_but_ignored()
            moved |= set(tracked) ^ set(listing.tracked)
            listing.git_stamp, listing.tracked = git_stamp, tracked
        elif not stale:
            return None
        return moved

    def _key(self) -> list[object]:
        config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        rules = [f"{config}/git/ignore", f"{config}/git/config", os.path.expanduser("~/.gitconfig")]
        if self.repository.common_dir:
            rules.append(f"{self.repository.common_dir}/info/exclude")
        stamps = [os.stat(path).st_mtime_ns for path in rules if os.path.exists(path)]
        return [self.include, self.exclude, self.unignore, self.packs.key, stamps]

    def _relist(self, listing: Listing, stale: set[str]) -> set[str]:
        """Reads the stale folders, the way to them, and any new ones inside."""
        known, root, chosen = listing.folders, self.root, self._chooser()
        on_the_way = {path[: index + 1] for path in stale for index, letter in enumerate(path) if letter == "/"}
        found: dict[str, Folder] = {}

        misread: dict[str, Callable[[str], bool]] = {}

        def enter(path: str) -> None:
            self.watch(path)
            found[path] = Folder(stamp_of(root + path), stamp_of(root + path + IGNORE_FILE), [], [])
            if found[path].rules != MISSING and (ignores := _rules_if_misread(root + path + IGNORE_FILE)):
                misread[path] = ignores

        def visit(entry: Path) -> bool:
            """Records the entry, and says whether the walk should pass it by."""
            full = str(entry)
            path = full[len(root) :].replace(os.sep, "/")
            parent, name = path[: path.rfind("/") + 1], path[path.rfind("/") + 1 :]
            if parent not in found or UNNAMEABLE.search(path):
                return bool(path)
            wanted = self.packs.language_of(name) is not None
            try:
                mode = os.lstat(full).st_mode
            except OSError:
                return True
            ending = "/" if stat.S_ISDIR(mode) else ""
            if any(path.startswith(top) and ignores(path[len(top) :] + ending) for top, ignores in misread.items()):
                return True
            if not ending:
                if (wanted or (stat.S_ISLNK(mode) and os.path.isdir(full))) and chosen(path):
                    found[parent].files.append(name)
                return True
            path += "/"
            if path in known and path not in on_the_way:
                found[parent].folders.append(path)
                return True
            if foreign(full, name, self.exclude):
                return True
            found[parent].folders.append(path)
            enter(path)
            return False

        enter("")
        self._walk(self.repository.root, visit)
        for folder in sorted(self.unignore):
            parent = found.get(folder[: folder.rfind("/") + 1])
            is_unseen = parent and f"{folder}/" not in parent.folders and folder not in ("", "..")
            if is_unseen and os.path.isdir(root + folder) and not visit(Path(root + folder)):
                self._walk(Path(root + folder), visit)
        return _merge(listing, found)

    def _walk(self, top: Path, visit: Callable[[Path], bool]) -> None:
        import rignore

        entries = rignore.walk(
            top,
            ignore_hidden=False,
            read_ignore_files=False,
            read_parents_ignores=False,
            require_git=self.repository.git_dir is not None and top == self.repository.root,
            should_exclude_entry=visit,
        )
        while True:
            with suppress(OSError):  # a folder that cannot be read does not end the walk
                if next(entries, None) is None:
                    return

    def _tracked_but_ignored(self) -> list[str]:
        output = self.repository.git("ls-files", "-z", "--cached", "--ignored", "--exclude-standard") or b""
        chosen = self._chooser()
        return [
            path
            for path in os.fsdecode(output).split("\0")
            if self.packs.language_of(path) is not None
            and not UNNAMEABLE.search(path)
            and (NEVER | DEPENDENCY_FOLDERS).isdisjoint(path.split("/"))
            and os.path.realpath(self.root + path) == os.path.normpath(self.root + path)
            and chosen(path)
        ]

    def _chooser(self) -> Callable[[str], bool]:
        if not self.include and not self.exclude:
            return lambda _: True
        from pathspec import GitIgnoreSpec

        include, exclude = GitIgnoreSpec.from_lines(self.include or ["*"]), GitIgnoreSpec.from_lines(self.exclude)
        # Imports cannot be followed without the manifests, wherever they are.
        return lambda path: (
            (self.packs.language_of(path) == "" or include.match_file(path)) and not exclude.match_file(path)
        )


def foreign(folder: str, name: str, exclude: list[str]) -> str:
    """Why a folder is no part of the repository's own code, if it is not."""
    if name in NEVER:
        return "never indexed"
    if name in DEPENDENCY_FOLDERS or os.path.exists(f"{folder}/pyvenv.cfg"):
        is_wanted = any(pattern.strip("/") == f"!{name}" for pattern in exclude)
        return "" if is_wanted else f'a folder of installed dependencies; "!{name}" in index.exclude brings it in'
    git_dir = os.path.isfile(f"{folder}/.git") and git_dir_of(Path(folder))
    return "a linked worktree, which has its own index" if git_dir and (git_dir / "commondir").exists() else ""


def _rules_if_misread(file: str) -> Callable[[str], bool] | None:
    """The walker drops every rule after a byte that is not UTF-8, which would expose ignored files."""
    if os.path.exists(file) and not os.path.isfile(file) and not os.path.isdir(file):
        raise UserError(f"{file} is a device or a pipe, so reading it might never end. Remove it.")
    data = Path(file).read_bytes() if os.path.isfile(file) and os.access(file, os.R_OK) else b""
    if data.decode(errors="ignore").encode() == data:
        return None
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(decode(data).split("\n")).match_file


def _merge(listing: Listing, found: dict[str, Folder]) -> set[str]:
    moved: set[str] = set()
    gone: list[str] = []
    for path, folder in found.items():
        before = listing.folders.get(path) or Folder(0, 0, [], [])
        moved.update(path + name for name in set(before.files) ^ set(folder.files))
        gone += set(before.folders) - set(folder.folders)
        listing.folders[path] = folder
    while gone:
        path = gone.pop()
        folder = listing.folders.pop(path)
        moved.update(path + name for name in folder.files)
        gone += folder.folders
    return moved
