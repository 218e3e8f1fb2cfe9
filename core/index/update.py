"""Parses what changed and stores it. The caller holds the writer's lock."""

import os
from collections.abc import Callable, Generator
from contextlib import closing
from itertools import islice

from tokendiet.core.index.files import Files
from tokendiet.core.index.freshness import Changes
from tokendiet.core.index.packs import Packs
from tokendiet.core.index.parsing import Job, Parsed, parse_file
from tokendiet.core.index.store import Store

Progress = Callable[[int, int], None]  # files done, files in all

IN_PROCESS_FILES = 24  # below this, starting workers costs more than it saves
FILES_PER_COMMIT = 500


def apply(store: Store, root: str, files: Files, packs: Packs, changes: Changes, progress: Progress | None) -> None:
    """Keeps `files` equal to the store. Until the last commit, the store's `progress` marks it as incomplete."""
    total, done, removed = len(changes.jobs), 0, changes.removed
    with closing(_parse(store, root, changes.jobs)) as results:
        while True:
            batch = []
            for parsed in islice(results, FILES_PER_COMMIT):
                batch.append(parsed)
                done += 1
                if progress:
                    progress(done, total)
            with store.transaction(write=True):
                _store(store, files, packs, batch, removed)
                store.put("progress", f"{done} {total}" if done < total else None)
            if done == total:
                return
            removed = []


def _store(store: Store, files: Files, packs: Packs, batch: list[Parsed], removed: list[str]) -> None:
    if outdated := removed + [parsed.job.path for parsed in batch if not parsed.unchanged]:
        store.remove([files.by_path[path] for path in outdated if path in files.by_path])
        store.put("version", os.urandom(8))
    for path in removed:
        files.drop(path)
    for parsed in batch:
        if parsed.unchanged:
            store.restamp(files.by_path[parsed.job.path], parsed.stamp)
        else:
            files.put(store.add(parsed, packs.stamp(parsed.job.language)))


def _parse(store: Store, root: str, jobs: list[Job]) -> Generator[Parsed, None, None]:
    # If a process died while parsing, a grammar may have killed it. Workers find out which file did that.
    marker = store.file.with_suffix(".parsing")
    if len(jobs) > IN_PROCESS_FILES or marker.exists():
        from tokendiet.core.index.pool import parse_in_parallel

        marker.unlink(missing_ok=True)
        yield from parse_in_parallel(root, jobs)
    else:
        marker.touch()
        results = [parse_file(root, job) for job in jobs]
        marker.unlink(missing_ok=True)
        yield from results
