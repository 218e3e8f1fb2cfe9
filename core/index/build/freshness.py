"""Finds where the index differs from the disk."""

import os
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from tokendiet.core.base.repositories import Repositories
from tokendiet.core.base.repository import Repository
from tokendiet.core.index.build.limits import POSTPONED
from tokendiet.core.index.build.text_freshness import TextFreshness
from tokendiet.core.index.files.lister import Lister, Listing
from tokendiet.core.index.files.packs import MANIFEST, Packs, is_prelude, prelude_path
from tokendiet.core.index.files.stamps import MISSING, UNSETTLED, stamp_of
from tokendiet.core.index.files.watcher import Watcher
from tokendiet.core.index.store.database import Store
from tokendiet.core.index.store.rows import File, Job
from tokendiet.core.settings import Settings


class PendingChanges(NamedTuple):
    jobs: list[Job]
    removed: list[str]

    def __bool__(self) -> bool:
        return bool(self.jobs or self.removed)


class Freshness:
    def __init__(self, repository: Repository, *, watch: bool) -> None:
        self.repository = repository
        self.listed: set[str] = set()
        self.repositories = Repositories(repository)  # another object whenever one comes or goes
        self._root = os.path.join(repository.root, "")
        self._watcher = Watcher(repository.root, enabled=watch)
        self.texts = TextFreshness(self._root, self._watcher)
        self._listing: Listing | None = None
        self._unchecked: set[str] | None = None  # the paths that may differ; None for all

    def suspect(self, paths: Iterable[str] | None) -> None:
        """Those paths will be checked next time. None stands for all."""
        if paths is None:
            self._unchecked = None
        elif self._unchecked is not None:
            self._unchecked = self._unchecked.union(paths)

    def settled(self, files: dict[str, File]) -> None:
        """The changes last found are in the index. What a hook left unparsed is for the next caller that can wait."""
        checked = files.keys() if self._unchecked is None else filter(files.__contains__, self._unchecked)
        self._unchecked = {path for path in checked if files[path].skipped == POSTPONED}

    def close(self) -> None:
        self._watcher.close()

    def changes(
        self, store: Store, files: dict[str, File], packs: Packs, settings: Settings, *, can_wait: bool
    ) -> PendingChanges:
        """`can_wait` is for a caller that will parse what others have postponed."""
        self._relist(store, packs, settings)
        paths = self.listed.union(files) if self._unchecked is None else self._unchecked
        changes = PendingChanges([], [])
        languages = set()
        self._watcher.add_files(filter(self.listed.__contains__, paths))
        for path in paths:
            known = files.get(path)
            stamp = stamp_of(self._root + path) if path in self.listed else MISSING
            if stamp == MISSING:
                if known and not is_prelude(path):
                    changes.removed.append(path)
                continue
            language = packs.language_of(path) or MANIFEST
            languages.add(language)
            if known is None or _needs_parsing(known, language, packs, can_wait=can_wait):
                changes.jobs.append(Job(path, language))
            elif stamp != known.stamp or stamp == UNSETTLED:
                changes.jobs.append(Job(path, language, known.digest))
        for language in packs.with_preludes(languages):
            known = files.get(prelude_path(language))
            if known is None or known.pack != packs.stamp(language):
                changes.jobs.append(Job(prelude_path(language), language))
        changes.jobs.sort()
        return changes

    def _relist(self, store: Store, packs: Packs, settings: Settings) -> None:
        suspects = self._watcher.take()
        listing = self._listing
        self._listing = None  # a listing whose update fails is not used again
        if listing is None:
            listing = _stored_listing(store)
            self.listed = listing.paths()
            suspects = None
        lister = Lister(listing, self.repository, packs, settings, self._watcher.add)
        if suspects is None:
            self.suspect(None)
            self.texts.suspect(None)
            self._watcher.add_all(listing.folders)
            lister.update(None)
        else:
            self.suspect(suspects.files)
            self.texts.suspect(suspects.files)
            lister.update(suspects.folders)
        if lister.moved:
            self.suspect(lister.moved)
            self.listed = listing.paths()
        if listing.repository_prefixes() != self.repositories.prefixes:
            self.repositories = Repositories(self.repository, listing.repository_prefixes())
        self.texts.relist(listing, lister.moved)
        if lister.is_renewed and suspects is None:
            store.offer_listing(msgspec.msgpack.encode(listing))
        self._listing = listing


def _stored_listing(store: Store) -> Listing:
    stored = store.listing()
    if stored is None:
        return Listing()
    return msgspec.msgpack.decode(stored, type=Listing)


def _needs_parsing(known: File, language: str, packs: Packs, *, can_wait: bool) -> bool:
    """Even if its bytes have not changed."""
    if known.language != language or known.pack != packs.stamp(language):
        return True
    return can_wait and known.skipped == POSTPONED
