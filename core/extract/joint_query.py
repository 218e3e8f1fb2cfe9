"""Runs a pack's query and its frameworks' queries over a tree.

Walking the tree is most of what a framework's query costs, so one query of all their patterns is quicker. But it is
slow to compile, which a few files do not repay. So each query walks by itself until that has cost as much.
"""

import time
from collections.abc import Sequence

from tree_sitter import Node, Query

from tokendiet.core.extract.captures import CapturesByPattern, run_query
from tokendiet.core.extract.queries import CompiledPack, compile_query, without_patterns


class JointQuery:
    """For one language."""

    def __init__(self, pack: CompiledPack) -> None:
        self._grammar = pack.grammar
        self._query = pack.query
        self._places = {pack.query: range(len(pack.patterns))}  # of each joined query's patterns
        self._seen = {pack.query: pack}
        self._seconds_apart = 0.0

    def run(self, packs: Sequence[CompiledPack], source: bytes, root: Node) -> list[CapturesByPattern]:
        """What each of them finds."""
        self._seen.update((pack.query, pack) for pack in packs)
        if self._seconds_apart > sum(pack.seconds for pack in self._seen.values()):
            self.join()
        joined = [pack for pack in packs if pack.query in self._places]
        together = run_query(without_patterns(self._query, self._idle_patterns(joined, source)), [root])
        found = []
        for pack in packs:
            if (place := self._places.get(pack.query)) is None:
                found.append(self._run_apart(pack, source, root))
            else:
                found.append(together[place.start : place.stop])
        return found

    def join(self) -> None:
        """Makes one query of all that have been run so far."""
        self._query = compile_query(self._grammar, "\n".join(pack.text for pack in self._seen.values()))
        start = 0
        for pack in self._seen.values():
            self._places[pack.query] = range(start, start + len(pack.patterns))
            start += len(pack.patterns)
        self._seconds_apart = 0

    def _idle_patterns(self, wanted: Sequence[CompiledPack], source: bytes) -> tuple[int, ...]:
        idle_by_query = {pack.query: pack.idle_patterns(source) for pack in wanted}
        idle: list[int] = []
        for query, place in self._places.items():
            if query in idle_by_query:
                idle += map(place.__getitem__, idle_by_query[query])
            else:
                idle += place
        return tuple(idle)

    def _run_apart(self, pack: CompiledPack, source: bytes, root: Node) -> CapturesByPattern:
        began = time.process_time()
        found = run_query(pack.query_for(source), [root])
        self._seconds_apart += time.process_time() - began
        return found


_by_pack: dict[Query, JointQuery] = {}


def joint_query_for(pack: CompiledPack) -> JointQuery:
    if pack.query not in _by_pack:
        _by_pack[pack.query] = JointQuery(pack)
    return _by_pack[pack.query]
