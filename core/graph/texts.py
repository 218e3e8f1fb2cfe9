"""Every text file of the repository, whether or not it is source.

Only questions about text pay for it: the first search checks the files' stamps, and opens the index of their text.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tokendiet.core.base.repository import Repository
from tokendiet.core.index.build.text_freshness import TextFreshness
from tokendiet.core.index.files.text_reading import UnsearchableError, read_text
from tokendiet.core.index.store import location
from tokendiet.core.index.store.rows import File

if TYPE_CHECKING:
    from tokendiet.core.index.build.text_index import TextIndex

FEW_FILES = 400  # it is cheap to search that many without the index
HOOK_SECONDS = 0.03  # that a question which cannot wait spends on indexing
LEAST_SECONDS = 0.1  # that another does
SECONDS_PER_FILE = 0.00002  # or this for each file in the repository: about as long as it takes to search them all


class Texts:
    def __init__(self, repository: Repository, freshness: TextFreshness, *, is_lasting: bool) -> None:
        """A process that `is_lasting` builds the index in the background. In another, questions each build a part."""
        self.version = object()  # another whenever a text may have changed since a question used any
        self._repository = repository
        self._freshness = freshness
        self._is_lasting = is_lasting
        self._index: TextIndex | None = None
        self._is_used = False
        self._has_changed = False  # since `version` was made
        # These are of the current question.
        self._indexed: Mapping[str, File] = {}
        self._can_wait = True
        self._is_checked = False
        self._has_caught_up = False

    @property
    def paths(self) -> Sequence[str]:
        """Sorted. Some may turn out to be binary."""
        self._is_used = True
        return self._freshness.listed.in_order

    def has(self, path: str) -> bool:
        self._is_used = True
        return self._freshness.listed.has(path)

    def read(self, path: str) -> str | None:
        """None for a file that is not listed, or is binary, too large or unreadable."""
        if self.has(path):
            with suppress(UnsearchableError):
                return self.read_listed(path)
        return None

    def read_listed(self, path: str) -> str | None:
        """For one of `paths`. None for a binary file; one that is too large or unreadable raises UnsearchableError."""
        return read_text(self._freshness.root + path)

    def may_contain(self, text: str) -> Sequence[str]:
        """The paths of all the files that have the text, in any letter case, and maybe of others."""
        return sorted(self._caught_up().candidates(text))

    def is_cheap(self) -> bool:
        """Whether a search would read few files besides those that have its text. A hook asks this first."""
        return not self.lacks_index() and len(self._caught_up().backlog) <= FEW_FILES

    def lacks_index(self) -> bool:
        """Whether the repository is large enough to need an index of its text, and none has been started."""
        return not self._index_file().exists() and len(self._freshness.listed.paths) > FEW_FILES

    def prepare(self) -> None:
        """Starts on the first index of a large repository, so that hooks will have one. No answer rests on this."""
        if self.lacks_index():
            was_used = self._is_used
            self._caught_up()
            self._is_used = was_used

    def index_all(self) -> None:
        """For a process that nobody waits for."""
        if len(self._freshness.listed.paths) > FEW_FILES:
            self._caught_up().catch_up(float("inf"))

    # For the workspace

    def start_question(self, indexed: Mapping[str, File], *, can_wait: bool) -> None:
        """`indexed` has just been compared with the disk."""
        self._indexed = indexed
        self._can_wait = can_wait
        self._is_checked = False
        self._has_caught_up = False
        if self._is_used:
            self._check()
        if self._has_changed:
            self._has_changed = False
            self.version = object()

    def drop_index(self) -> None:
        self.close()
        location.remove_database(self._index_file())

    def close(self) -> None:
        if self._index:
            self._index.close()
        self._index = None

    def _check(self) -> None:
        changed = self._freshness.check(self._indexed)
        self._is_used = True
        self._is_checked = True
        if self._index:
            self._index.note_changes(changed)
        self._has_changed |= bool(changed)

    def _caught_up(self) -> TextIndex:
        if not self._is_checked:
            self._check()
        if self._index is None:
            from tokendiet.core.index.build.text_index import TextIndex

            self._index = TextIndex(self._index_file(), self._freshness.root, self._freshness.stamps)
        if self._index.backlog and not self._has_caught_up:
            self._has_caught_up = True
            is_first_search = self.lacks_index()
            self._index.load()
            self._catch_up(self._index, is_first_search=is_first_search)
        return self._index

    def _catch_up(self, index: TextIndex, *, is_first_search: bool) -> None:
        is_far_behind = len(index.backlog) > FEW_FILES
        if not self._can_wait:
            if not is_far_behind:
                index.catch_up(HOOK_SECONDS)
        elif self._is_lasting and is_far_behind:
            index.catch_up_in_background()
        elif not is_first_search:  # the first is slow enough, and a resident process usually does the rest
            index.catch_up(max(LEAST_SECONDS, SECONDS_PER_FILE * len(self._freshness.stamps)))

    def _index_file(self) -> Path:
        return location.index_file(self._repository).with_suffix(".trigrams")
