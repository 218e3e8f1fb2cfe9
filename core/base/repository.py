"""The working tree that a command is about, and where its data lives."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tokendiet.core.base.errors import UserError
from tokendiet.core.base.files import make_folder
from tokendiet.core.base.ownership import ROOT, user_id

if TYPE_CHECKING:
    from tokendiet.core.base.git import Git

INDEX_FOLDER = ".tokendiet"
DATA_FOLDER = "tokendiet"
SHARED_CONFIG = "tokendiet.toml"
KEY_NAME_LENGTH = 40  # how much of its folder's name a key starts with


class Repository(NamedTuple):
    root: Path
    git_dir: Path | None = None  # this working tree's own
    common_dir: Path | None = None  # shared by all its worktrees

    @property
    def data_dir(self) -> Path:
        """The folder for the user's data, which outlives `git clean` and removed worktrees. It may not exist yet."""
        folder = self.own_data_dir
        if _can_enter(folder):
            return folder
        # Data from before `git init` stays in use until it has been moved, which a read-only git folder prevents.
        earlier = data_without_git() / self.key
        if earlier.exists() or self.is_locked_out:
            return earlier
        return folder

    @property
    def own_data_dir(self) -> Path:
        """Where the data belongs."""
        # A server may have been running since before `git init`.
        common_dir = self.common_dir or _common_dir(git_dir_of(self.root))
        if common_dir:
            return data_folder_in(common_dir)
        return data_without_git() / self.key

    @property
    def is_locked_out(self) -> bool:
        """Whether another user's permissions keep this one from the folder where the data belongs."""
        folder = self.own_data_dir
        if folder.exists():
            return not _can_enter(folder)
        return folder.name != DATA_FOLDER and not os.access(folder.parent, os.W_OK)

    def make_data_dir(self) -> Path:
        """Creates it for the user alone."""
        return make_folder(self.data_dir)

    @property
    def key(self) -> str:
        """A file name that is unique to this working tree."""
        import hashlib

        digest = hashlib.sha256(os.fsencode(self.root)).hexdigest()
        return f"{self.root.name[:KEY_NAME_LENGTH]}-{digest[:16]}"

    @property
    def git(self) -> "Git | None":
        """None for a folder that is in no repository."""
        from tokendiet.core.base.git import Git

        if self.git_dir is None:
            return None
        return Git(self.root)


def data_folder_in(git_dir: Path) -> Path:
    """The data is private, so a second user has a folder of their own. Root works in that of the checkout's owner."""
    usual = git_dir / DATA_FOLDER
    user = user_id()
    if user is None or not git_dir.exists():
        return usual
    owner = git_dir.stat().st_uid
    if user == ROOT:
        user = owner
    personal = git_dir / f"{DATA_FOLDER}-{user}"
    if personal.exists():  # the checkout may have become theirs since
        return personal
    if user == owner:
        return usual
    if usual.exists():
        may_use_usual = _can_enter(usual)
    else:
        from tokendiet.core.base.mounts import is_on_shared_mount

        may_use_usual = is_on_shared_mount(git_dir)  # such a mount makes its owners up
    if may_use_usual:
        return usual
    return personal


def _can_enter(folder: Path) -> bool:
    return os.access(folder, os.R_OK | os.X_OK)


def data_without_git() -> Path:
    """Holds the data of all folders that are in no repository."""
    import platformdirs

    return platformdirs.user_data_path("tokendiet") / "repositories"


def find_repository(start: str | Path = ".") -> Repository:
    """The git working tree around `start`; without git, the nearest folder that tokendiet knows, else `start`."""
    start = Path(start).resolve()
    if not start.is_dir():
        raise UserError(f"{start} is not a folder. Pass the repository's folder with -C.")
    home = Path.home().resolve()
    candidates = [folder for folder in (start, *start.parents) if not home.is_relative_to(folder)]
    if not candidates or start.parent == start:
        raise UserError(f"{start} is too broad to index. Run tokendiet inside a project, or pass one with -C.")
    for folder in candidates:
        if git_dir := git_dir_of(folder):
            return Repository(folder, git_dir, _common_dir(git_dir))
    for folder in candidates:
        if (folder / INDEX_FOLDER).is_dir() or (folder / SHARED_CONFIG).is_file():
            return Repository(folder)
    return Repository(start)


def repository_at(top: Path) -> Repository:
    """The folder itself, with or without git."""
    git_dir = git_dir_of(top)
    return Repository(top, git_dir, _common_dir(git_dir))


def git_dir_of(folder: Path) -> Path | None:
    """The git directory of a working tree's top folder."""
    git_dir = folder / ".git"
    if git_dir.is_file():  # in a worktree or a submodule
        git_dir = _follow(git_dir)
    return git_dir if (git_dir / "HEAD").is_file() else None


def _common_dir(git_dir: Path | None) -> Path | None:
    if git_dir and (git_dir / "commondir").is_file():
        return _follow(git_dir / "commondir")
    return git_dir


def _follow(pointer: Path) -> Path:
    target = os.fsdecode(pointer.read_bytes()).removeprefix("gitdir:").strip()
    return (pointer.parent / target).resolve()
