"""Runs a language pack on a file's text. Only a worker does this, since it may crash or never end."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tokendiet.core import facts as f
from tokendiet.core.index.build.file_reading import Unparsed, syntax_of
from tokendiet.core.index.build.tabulating import tabulate
from tokendiet.core.index.store.rows import Job, Parsed

MAX_REASON = 200  # characters

Task = Job | Unparsed  # a job's file has yet to be read


class ParseRequest(NamedTuple):
    root: str
    tasks: Sequence[Task]
    seconds: float  # the most that one task may take


def load_pack(language: str) -> None:
    """Does ahead of `with_facts` what is done once for a language. That reports any failure."""
    from tokendiet.core.extract.captures import compiled

    with suppress(Exception):
        if not syntax_of(language).scan:
            compiled(language)


def with_facts(source: Unparsed) -> Parsed:
    """If the pack fails, the result says why the file is skipped."""
    from tokendiet.core.extract.captures import SkippedError

    try:
        facts = _extract(source.parsed.job.language, source.text)
    except SkippedError as error:
        return source.parsed._replace(skipped=str(error))
    except Exception as error:
        reason = f"its language pack failed ({type(error).__name__}: {error})"
        return source.parsed._replace(skipped=reason[:MAX_REASON])
    return tabulate(source, facts)


def _extract(language: str, text: str) -> f.Facts:
    from tokendiet.core.extract.captures import compiled
    from tokendiet.core.extract.pipeline import extract
    from tokendiet.core.extract.scanning import scanned_facts

    if dialect_of := syntax_of(language).dialect:
        language = dialect_of(text) or language
    if scan := syntax_of(language).scan:
        return scanned_facts(language, scan, text)
    return extract(compiled(language), text)
