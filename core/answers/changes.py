"""Which definitions differ from HEAD, or within a git range."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tokendiet.core.answers.past import Difference, How, compare
from tokendiet.core.graph.graph import Graph
from tokendiet.core.graph.snapshot import Symbol
from tokendiet.core.index import facts as f
from tokendiet.core.index.parsing import MAX_BYTES, Job, Parsed, digest_of, with_facts
from tokendiet.core.plugins.errors import UserError
from tokendiet.core.plugins.repository import Repository
from tokendiet.core.plugins.text import decode

MAX_FILES = 100
FILE_MODE = "100"  # how the mode of a regular file starts, unlike that of a link or a submodule

_range = re.compile(r"([^\s:-][^\s:]*?)?(\.\.\.?)([^\s:./-][^\s:]*)?")


class Change(NamedTuple):
    path: str
    name: str  # qualified; empty for the code outside all definitions
    how: How
    symbol: Symbol | None  # as it is now; None if it is gone
    old_position: int | None = None  # among the definitions of the earlier version


class Changes(NamedTuple):
    symbols: list[Change]
    other_files: list[str]  # changed, but not indexed as source
    unexamined: list[str]  # source files past the limit
    earlier: dict[str, Parsed]  # the earlier versions of the files that lost a definition


class Version(NamedTuple):
    parsed: Parsed
    facts: f.Facts
    lines: list[str]


def is_revision(repository: Repository, text: str) -> bool:
    """Whether it is a commit, or a range of them."""
    ends = _range.fullmatch(text)
    revisions = filter(None, (ends[1], ends[3])) if ends else [text]
    return text.strip(".") != "" and all(_commit(repository, each) for each in revisions)


def changed_symbols(graph: Graph, revisions: str = "", max_files: int = MAX_FILES) -> Changes:
    """What `git diff REVISIONS` covers, with new files; by default the uncommitted changes."""
    changes = Changes([], [], [], {})
    examined = 0
    for path, (old_blob, new_blob) in sorted(_changed_files(graph.repository, revisions).items()):
        language = graph.snapshot.packs.language_of(path)
        current = graph.file(path)
        if not language or (current is None and os.path.lexists(graph.repository.root / path)):
            changes.other_files.append(path)
        elif (examined := examined + 1) > max_files:
            changes.unexamined.append(path)
        else:
            old = _stored(graph.repository, Job(path, language), old_blob)
            new = (
                _current(graph, current)
                if new_blob is None
                else _stored(graph.repository, Job(path, language), new_blob)
            )
            found = [_change(path, each, new, current) for each in _differences(old, new)]
            changes.symbols.extend(found)
            if old and any(each.how == "removed" for each in found):
                changes.earlier[path] = old.parsed
    return changes


def _commit(repository: Repository, revision: str) -> str:
    found = repository.git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    return (found or b"").decode().strip()


def _changed_files(repository: Repository, revisions: str) -> dict[str, tuple[str, str | None]]:
    """Each path's old and new blob: "" if it has none, None for the file on disk."""
    if repository.git_dir is None:
        raise UserError("There is no git repository here, so changes cannot be told. Name the symbols or files.")
    ends = _range.fullmatch(revisions)
    if ends:
        span = _commit(repository, ends[1] or "HEAD") + ends[2] + _commit(repository, ends[3] or "HEAD")
    else:
        span = _commit(repository, revisions or "HEAD")
    files: dict[str, tuple[str, str | None]] = {}
    if not ends:  # before the first commit, everything is new
        new = repository.git("ls-files", "-z", "--others", "--exclude-standard", *([] if span else ["--cached"]))
        files = dict.fromkeys(os.fsdecode(new or b"").split("\x00")[:-1], ("", None))
    raw = (
        repository.git("diff", "--raw", "-z", "--no-renames", "--no-abbrev", "--no-ext-diff", span, "--")
        if span
        else b""
    )
    if raw is None:
        raise UserError("git could not list the changes. Run `git diff` to see why, or name the symbols or files.")
    fields = os.fsdecode(raw).split("\0")
    for header, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old, new_blob, _ = header[1:].split(" ")
        after = new_blob if new_mode.startswith(FILE_MODE) else ""
        files[path] = old if old_mode.startswith(FILE_MODE) else "", after if ends else None
    return files


@lru_cache(maxsize=32)
def _stored(repository: Repository, job: Job, blob: str) -> Version | None:
    # A partial clone would fetch a blob that it lacks.
    data = repository.git("-c", "protocol.allow=never", "cat-file", "blob", blob) if blob else None
    if data is None or len(data) > MAX_BYTES:
        return None
    text = decode(data)
    parsed = with_facts(Parsed(job, 0, digest_of(data)), text)
    return Version(parsed, f.unpack(parsed.facts), text.split("\n")) if parsed.facts else None


def _current(graph: Graph, file: Symbol | None) -> Version | None:
    if file is None:
        return None
    return Version(Parsed(Job(file.path, file.unit.file.language), 0), file.unit.facts, graph.lines(file.path))


def _differences(old: Version | None, new: Version | None) -> Iterator[Difference]:
    if old is None or new is None:
        for version, how in ((old, "removed"), (new, "added")):
            for each in compare(version.facts, version.facts) if version else ():
                yield (
                    Difference("removed", each.name, each.old, None) if how == "removed" else each._replace(how="added")
                )
        return
    before, after = _own_lines(old), _own_lines(new)
    for each in compare(old.facts, new.facts):
        if each.how != "changed" or before[each.old or 0] != after[each.new or 0]:
            yield each


def _own_lines(version: Version) -> list[list[str]]:
    """For each definition, its lines that are not blank and not wholly those of a definition inside it."""
    definitions = version.facts.definitions
    owners = [[0] for _ in version.lines]
    for index, each in enumerate(definitions):
        if index and each.name and not each.flags & f.HIDDEN:
            for number in range(each.start - 1, min(each.end, len(owners))):
                shared = owners[number]
                owners[number] = [
                    *(other for other in shared if other and _touches(definitions[other], number + 1)),
                    index,
                ]
    own: list[list[str]] = [[] for _ in definitions]
    for line, indexes in zip(version.lines, owners, strict=True):
        for index in indexes if line.strip() else ():
            own[index].append(line.rstrip())
    return own


def _touches(definition: f.Definition, line: int) -> bool:
    """A function owns what is nested in it. A class shares only its first line with its members."""
    return definition.kind not in f.TYPE_KINDS or line in (definition.line, definition.start)


def _change(path: str, difference: Difference, new: Version | None, current: Symbol | None) -> Change:
    symbol = None
    if current and new and difference.new is not None:
        unit = current.unit
        if new.facts is unit.facts:
            symbol = unit.symbol(difference.new)
        else:  # a range, whose end the working tree may have left behind
            signature = new.facts.definitions[difference.new].signature
            same = [unit.symbol(index) for index, name in enumerate(unit.qualified_names) if name == difference.name]
            symbol = min(same, key=lambda each: each.definition.signature != signature, default=None)
    return Change(path, difference.name, difference.how, symbol, difference.old)
