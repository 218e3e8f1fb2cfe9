"""What a piece of work read of the index. While all of that stays the same, so does its result."""

import msgspec

from tokendiet.core.graph.snapshot import Snapshot
from tokendiet.core.index.build.file_reading import digest_of
from tokendiet.core.index.store.rows import File, SymbolRow


class Reads(msgspec.Struct):
    """Only the ways in which resolution and frameworks read are covered, not those of searches."""

    paths: list[str]  # of files whose facts or text it read
    defined: list[str]  # names whose definitions it looked for
    mentioned: list[tuple[str, ...]]  # names whose files it looked for
    present: list[str]  # names of which it asked whether any file has them


def reads_of(snapshot: Snapshot) -> Reads:
    """All that a snapshot has been asked since it was made."""
    return Reads(
        sorted(snapshot.paths_read),
        sorted(snapshot.definitions.names_asked),
        sorted(snapshot.mentions.files_asked),
        sorted(snapshot.mentions.presence_asked),
    )


def fingerprint(snapshot: Snapshot, reads: Reads) -> bytes:
    """Of what those reads give now. Any work may look at the list of files, so that always counts."""
    files = snapshot.all_files
    given = (
        snapshot.frameworks.stamp,
        list(snapshot.repositories.members),
        [_as_listed(files[path]) for path in sorted(files)],
        [files[path].digest for path in reads.paths if path in files],
        sorted(snapshot.definitions.extended_names),
        [list(map(_without_file_id, snapshot.definitions.named(name))) for name in reads.defined],
        [sorted(file.path for file in snapshot.mentions.files_with(*names)) for names in reads.mentioned],
        list(map(snapshot.mentions.has, reads.present)),
    )
    return digest_of(msgspec.msgpack.encode(given))


def _as_listed(file: File) -> tuple[object, ...]:
    link_stamp = 0 if file.digest else file.stamp  # a link has no digest, and may be pointed elsewhere
    return file.path, file.language, file.pack, file.skipped, file.namespaces, link_stamp


def _without_file_id(row: SymbolRow) -> tuple[object, ...]:
    _, *fields = msgspec.structs.astuple(row)
    return row.file.path, *fields
