"""Parses what changed and stores it. The caller holds the writer's lock."""

import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from tokendiet.core.index.build.file_reading import read_job
from tokendiet.core.index.build.freshness import PendingChanges
from tokendiet.core.index.build.limits import POSTPONED
from tokendiet.core.index.files.packs import Packs
from tokendiet.core.index.store.database import Store
from tokendiet.core.index.store.file_table import FileTable
from tokendiet.core.index.store.rows import Job, Parsed

Progress = Callable[[int, int], None]  # files done, files in all

FEW_FILES = 24  # up to here, starting more workers costs more than it saves
FILES_PER_COMMIT = 500
MANY_FILES = 5000  # from here, the index of names outgrows SQLite's cache


def apply(
    store: Store,
    root: str,
    files: FileTable,
    packs: Packs,
    changes: PendingChanges,
    progress: Progress | None,
    seconds: float = math.inf,
) -> int:
    """Keeps `files` equal to the store. Returns how many jobs were done: all, unless that takes over `seconds`.

    Until all are done, the store says that its build is unfinished.
    """
    total = len(changes.jobs)
    done = 0
    removed = changes.removed
    is_large_build = sum(not job.known_digest for job in changes.jobs) > max(MANY_FILES, len(files.by_path))
    with closing(_parse(root, changes.jobs, packs, seconds)) as results:
        for batch in _batches(results, total, progress, seconds):
            done += len(batch)
            with store.transaction(write=True):
                if is_large_build and batch:
                    store.postpone_name_index()
                _store(store, files, packs, batch, removed)
                store.record_progress(done, total)
            removed = []
    return done


def _batches(
    results: Iterator[Parsed], total: int, progress: Progress | None, seconds: float
) -> Iterator[list[Parsed]]:
    """At least one, which may be empty."""
    batch = []
    end = time.monotonic() + seconds
    grace = seconds  # one slow file does not cost a hook all the others
    for done, parsed in enumerate(results, 1):
        batch.append(parsed)
        if progress:
            progress(done, total)
        if parsed.skipped == POSTPONED:
            end += grace
            grace = 0
        if time.monotonic() > end:
            break
        if len(batch) == FILES_PER_COMMIT:
            yield batch
            batch = []
    yield batch


def _store(store: Store, files: FileTable, packs: Packs, batch: list[Parsed], removed: list[str]) -> None:
    outdated = removed + [parsed.job.path for parsed in batch if not parsed.unchanged]
    if outdated:
        store.remove([files.by_path[path] for path in outdated if path in files.by_path])
        store.renew_version()
    for path in removed:
        files.drop(path)
    for parsed in batch:
        if parsed.unchanged:
            store.restamp(files.by_path[parsed.job.path], parsed.stamp)
        else:
            files.put(store.add(parsed, packs.stamp(parsed.job.language)))


def _parse(root: str, jobs: list[Job], packs: Packs, seconds: float) -> Generator[Parsed, None, None]:
    if len(jobs) > FEW_FILES:
        from tokendiet.core.index.build.pool import parse_in_parallel

        yield from parse_in_parallel(root, jobs, seconds)
        return
    for job in jobs:
        source = read_job(root, job)
        if isinstance(source, Parsed):
            yield source
        else:
            from tokendiet.core.index.build.pool import standby

            yield standby.parse(source, packs, seconds)
