"""Reads files for the index of text."""

import math
import time
from collections.abc import Iterator, Mapping

from tokendiet.core.index.files.text_reading import UnsearchableError, read_text
from tokendiet.core.index.store.trigrams import DigestedText, word_groups

CHARACTERS_PER_COMMIT = 1 << 20


def digested_batches(root: str, stamps: Mapping[str, int], end: float = math.inf) -> Iterator[list[DigestedText]]:
    """The stamps were taken before the files are read, so one that changes in between is read again later."""
    batch = []
    characters = 0
    for path, stamp in stamps.items():
        batch.append(_digested(root, path, stamp))
        characters += sum(map(len, batch[-1].groups))
        if time.monotonic() > end:
            break
        if characters > CHARACTERS_PER_COMMIT:
            yield batch
            batch = []
            characters = 0
    if batch:
        yield batch


def _digested(root: str, path: str, stamp: int) -> DigestedText:
    try:
        text = read_text(root + path)
    except UnsearchableError as error:
        return DigestedText(path, stamp, unsearchable=str(error))
    if not text:
        return DigestedText(path, stamp)
    return DigestedText(path, stamp, word_groups(text))
