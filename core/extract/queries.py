"""Compiles a pack's queries, and reads what each pattern is for."""

import re
import signal
import sys
import time
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

import msgspec
from tree_sitter import Language as Grammar
from tree_sitter import Query

from tokendiet.core import facts as f
from tokendiet.core.base.text import decode
from tokendiet.core.extract.query_vocabulary import MARK, is_role_like
from tokendiet.core.extract.word_scan import words_in
from tokendiet.core.interfaces.language import Language

MAX_PATTERNS = 1 << 16  # in one query, as tree-sitter counts them

PatternSettings: TypeAlias = dict[str, str | None]  # what `#set!` gives

_comment_line = re.compile(r"(?m)^\s*;.*")
_capture = re.compile(r"@([\w-]+(?:\.[\w-]+)?)(?![\w.-])")
_required_words = re.compile(r'\(#(?:eq|any-of)\? @[\w.]+((?:\s+"[\w.]+")+)\)')


class Pattern(msgspec.Struct, frozen=True):
    role: str  # empty if it has none
    order: int  # where several patterns match one node, the first in the query wins, and a framework's over the pack's
    settings: PatternSettings
    flags: f.Flags
    needs: frozenset[bytes]  # it can match only in a file that has one of these words


class CompiledPack(NamedTuple):
    language: Language
    grammar: Grammar
    query: Query
    patterns: list[Pattern]
    needs: frozenset[bytes]  # of all its patterns
    text: str  # of the query
    seconds: float  # that it took to compile

    def idle_patterns(self, source: bytes) -> list[int]:
        """Those that this file cannot satisfy. A predicate costs as much as a match, so they are switched off."""
        present = words_in(source, self.needs)
        return [at for at, pattern in enumerate(self.patterns) if pattern.needs and pattern.needs.isdisjoint(present)]

    def query_for(self, source: bytes) -> Query:
        return without_patterns(self.query, tuple(self.idle_patterns(source)))


def compile_pack(language: Language) -> CompiledPack:
    return _compile(language, language.load_grammar(), language.queries, first_order=0)


def compile_additions(pack: CompiledPack, files: Sequence[Path]) -> CompiledPack:
    """A framework's queries for the pack's language."""
    return _compile(pack.language, pack.grammar, files, first_order=-MAX_PATTERNS)


def compile_query(grammar: Grammar, source: str) -> Query:
    """This can take seconds, and is no fault of the file that first needs it. So a worker's deadline stands still."""
    if sys.platform == "win32":
        return Query(grammar, source)
    time_left = signal.setitimer(signal.ITIMER_PROF, 0)
    try:
        return Query(grammar, source)
    finally:
        signal.setitimer(signal.ITIMER_PROF, *time_left)


def _compile(language: Language, grammar: Grammar, files: Sequence[Path], first_order: int) -> CompiledPack:
    source = _comment_line.sub("", "\n".join(decode(file.read_bytes()) for file in files))
    began = time.process_time()
    query = compile_query(grammar, source)
    seconds = time.process_time() - began
    encoded = source.encode()
    patterns = []
    for order in range(query.pattern_count):
        text = encoded[query.start_byte_for_pattern(order) : query.end_byte_for_pattern(order)].decode()
        settings = query.pattern_settings(order)
        patterns.append(Pattern(_role(text), first_order + order, settings, _flags(settings), _needs(text, settings)))
    needs = frozenset(word for pattern in patterns for word in pattern.needs)
    return CompiledPack(language, grammar, query, patterns, needs, source, seconds)


def _role(pattern_text: str) -> str:
    """A supertype is part of a definition, unless the pattern has no other role."""
    captures = _capture.findall(pattern_text)
    if marks := [capture for capture in captures if capture.startswith(MARK)]:  # whose parts may have any names
        return str(marks[0])
    roles = filter(is_role_like, captures)
    return min(roles, key=lambda role: role == "supertype", default="")


def _flags(settings: PatternSettings) -> f.Flags:
    flags = 0
    for key in settings:
        flags |= f.FLAGS.get(key, 0)
    return flags


def _needs(pattern_text: str, settings: PatternSettings) -> frozenset[bytes]:
    if words := settings.get("needs"):
        return frozenset(words.encode().split())
    if required := _required_words.search(pattern_text):
        return frozenset(required[1].replace('"', " ").encode().split())
    return frozenset()


@lru_cache(maxsize=32)  # each copy is large
def without_patterns(query: Query, patterns: tuple[int, ...]) -> Query:
    reduced = query.copy()
    for pattern in patterns:
        reduced.disable_pattern(pattern)
    return reduced
