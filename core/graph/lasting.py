"""Keeps a result beside the index with a record of what the work read. While all of that stays the same, so does it."""

from collections.abc import Callable
from typing import TypeVar

import msgspec

from tokendiet.core.graph.snapshot import Snapshot
from tokendiet.core.index.build.file_reading import digest_of
from tokendiet.core.index.store import derived
from tokendiet.core.index.store.reads import Reads
from tokendiet.core.index.store.rows import File, SymbolRow

T = TypeVar("T")


class KeptResult(msgspec.Struct):
    encoded: bytes
    inputs: bytes  # a digest of all that it rests on besides the index's files
    reads: Reads
    fingerprint: bytes  # of what the reads gave
    version: str  # of the index, when that was last seen to hold


def lasting(snapshot: Snapshot, name: str, shape: type[T], inputs: object, work: Callable[[Snapshot], T]) -> T:
    """`work` gets a snapshot that has read nothing yet. `inputs` is whatever else decides its result, as plain data."""
    if not snapshot.is_current:
        return work(snapshot)
    version = str(snapshot.store.version())
    given = _digest([inputs, snapshot.frameworks.stamp, list(snapshot.repositories.members)])
    kept = derived.load(snapshot.store.file, name, KeptResult)
    if kept is None or kept.inputs != given or not _holds(kept, snapshot, version):
        fresh = snapshot.afresh()
        encoded = msgspec.msgpack.encode(work(fresh))
        snapshot.frameworks.failures.update(fresh.frameworks.failures)
        kept = KeptResult(encoded, given, fresh.reads, _fingerprint(fresh, fresh.reads), version="")
    if kept.version != version and not snapshot.frameworks.failures:
        derived.save(snapshot.store.file, name, msgspec.structs.replace(kept, version=version))
    snapshot.reads.include(kept.reads)  # it may be wanted for another lasting result
    return msgspec.msgpack.decode(kept.encoded, type=shape)


def _holds(kept: KeptResult, snapshot: Snapshot, version: str) -> bool:
    return kept.version == version or kept.fingerprint == _fingerprint(snapshot, kept.reads)


def _fingerprint(snapshot: Snapshot, reads: Reads) -> bytes:
    """Of what those reads give now. Any work may look at the list of files, so that always counts."""
    files = snapshot.all_files
    given = (
        [_as_listed(files[path]) for path in sorted(files)],
        [files[path].digest for path in sorted(reads.paths) if path in files],
        sorted(snapshot.definitions.extended_names),
        [list(map(_without_file_id, snapshot.definitions.named(name))) for name in sorted(reads.defined)],
        [sorted(file.path for file in snapshot.mentions.files_with(*names)) for names in sorted(reads.mentioned)],
        list(map(snapshot.mentions.has, sorted(reads.present))),
    )
    return _digest(given)


def _digest(data: object) -> bytes:
    return digest_of(msgspec.msgpack.encode(data))


def _as_listed(file: File) -> tuple[object, ...]:
    link_stamp = 0 if file.digest else file.stamp  # a link has no digest, and may be pointed elsewhere
    return file.path, file.language, file.pack, file.skipped, file.namespaces, link_stamp


def _without_file_id(row: SymbolRow) -> tuple[object, ...]:
    _, *fields = msgspec.structs.astuple(row)
    return row.file.path, *fields
