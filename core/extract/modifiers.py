"""What keywords, attributes and `#if` lines say of the definitions beside them."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from tree_sitter import Node

from tokendiet.core import facts as f
from tokendiet.core.extract.captures import MatchesByRole, QueryMatch, one
from tokendiet.core.extract.nodes import NodeId, Offset


class ByteRange(NamedTuple):
    start: Offset
    end: Offset


class Modifiers:
    def __init__(self, matches: MatchesByRole) -> None:
        self._item_after: dict[NodeId, Node | None] = {}  # by attribute
        self._flags: dict[NodeId, f.Flags] = {}  # by definition
        for match in matches["modifier"]:
            if modified := self._modified(match):
                self._flags[modified.id] = self._flags.get(modified.id, 0) | match.pattern.flags

        conditional = sorted(self._all_conditional_ranges(matches["conditional"]))
        self._conditional_starts = [each.start for each in conditional]
        self._furthest_ends = list(accumulate((each.end for each in conditional), max))

    def flags_of(self, definition: Node) -> f.Flags:
        flags = self._flags.get(definition.id, 0)
        if self._conditional_starts and self.is_conditional(definition.start_byte):
            flags |= f.CONDITIONAL
        return flags

    def is_conditional(self, offset: Offset) -> bool:
        started = bisect_right(self._conditional_starts, offset)
        return started > 0 and offset < self._furthest_ends[started - 1]

    def _modified(self, match: QueryMatch) -> Node | None:
        # #[test] fn total() {}
        if "before" in match.pattern.settings:
            return self._attributed(match.node, match.pattern.settings["before"])
        # static int total() {}
        return match.node.parent

    def _all_conditional_ranges(self, matches: list[QueryMatch]) -> list[ByteRange]:
        ranges = []
        marks = []  # they start and end a range by turns, where the grammar has no node for what is between them
        for match in matches:
            if "paired" in match.pattern.settings:
                marks.append(match.node.start_byte)
            else:
                ranges += self._conditional_ranges(match)
        marks.sort()
        return ranges + list(map(ByteRange, marks[::2], marks[1::2]))

    def _conditional_ranges(self, match: QueryMatch) -> list[ByteRange]:
        settings = match.pattern.settings
        # #ifdef _WIN32 ... #else
        regions = match.captures["conditional"]
        # #[cfg(windows)] fn total() {}
        if "before" in settings:
            regions = [item for node in regions if (item := self._attributed(node, settings["before"]))]
        if until := one(match.captures, "until"):
            return [ByteRange(region.start_byte, until.start_byte) for region in regions]
        return [ByteRange(region.start_byte, region.end_byte) for region in regions]

    def _attributed(self, attribute: Node, item_type: str | None) -> Node | None:
        """`fn a() {}` in `#[test] #[ignore] fn a() {}`, if it has that node type or none is asked for."""
        if attribute.id not in self._item_after and attribute.parent:
            following = None
            for sibling in reversed(attribute.parent.named_children):
                if sibling.type == attribute.type:
                    self._item_after[sibling.id] = following
                elif not sibling.is_extra:
                    following = sibling
        item = self._item_after.get(attribute.id)
        if item and item_type in (None, item.type):
            return item
        return None
