"""Finds the names that a declaration binds: one for `cart = ...`, and two for `cart, total = ...`."""

import msgspec
from tree_sitter import Node

from tokendiet.core.extract.captures import Captures, QueryMatch, one
from tokendiet.core.extract.draft import Draft
from tokendiet.core.extract.nodes import NodeId, Offset
from tokendiet.core.extract.projections import ByCast, ByKey, ByPosition, ByProtocol, ByVariant, Projections
from tokendiet.core.extract.queries import PatternSettings
from tokendiet.core.extract.scopes import Binding

PATTERN_ROLES = ("pattern.tuple", "pattern.variant", "pattern.key", "pattern.same")  # the first to match a node wins


class ProjectedName(msgspec.Struct):
    name: Node
    projections: Projections


class BoundName(msgspec.Struct):
    name: Node
    binding: Binding


class Destructuring:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._identifiers = draft.language.syntax.identifiers
        self._patterns: dict[NodeId, QueryMatch] = {}
        for role in PATTERN_ROLES:
            for match in draft.matches[role]:
                self._patterns.setdefault(match.node.id, match)

    def is_pattern(self, node: Node) -> bool:
        return node.id in self._patterns

    def bindings(self, target: Node, since: Offset, captures: Captures, settings: PatternSettings) -> list[BoundName]:
        """Claims each name in the target, and makes it a binding that is in no scope yet."""
        declared_type = one(captures, "type")
        value = one(captures, "value")
        projections: Projections = ()
        if declared_type:
            if given := value or one(captures, "default"):
                self._draft.declared_type_of[given.id] = declared_type
        # for cart in carts
        elif via := settings.get("via"):
            projections = tuple(map(ByProtocol, via.split()))
        bound = []
        for part in self.names_in(target, projections):
            self._draft.claimed.add(part.name.start_byte)
            binding = Binding(since, type=declared_type, value=value, projections=part.projections)
            bound.append(BoundName(part.name, binding))
        return bound

    def names_in(self, node: Node, projections: Projections = ()) -> list[ProjectedName]:
        match = self._patterns.get(node.id)
        if match is None:
            if node.type in self._identifiers or _is_other_identifier(node):
                return [ProjectedName(node, projections)]
            return []
        role = match.pattern.role
        named_type = one(match.captures, "type")
        parts = match.captures.get("name") or [item for item in _items_and_wildcards(node) if item != named_type]
        projections = self._shared_projections(match, projections)
        is_parenthesised = len(parts) == 1 and "unwrap" in match.pattern.settings
        names = []
        for position, part in enumerate(parts):
            # Some(cart)
            if role == "pattern.variant" and named_type:
                names += self.names_in(part, (*projections, ByVariant(named_type, position)))
            # (cart, total)
            elif role == "pattern.tuple" and not is_parenthesised:
                names += self.names_in(part, (*projections, ByPosition(position)))
            # {total}: one token is both the pattern and its name
            elif part == node:
                names.append(ProjectedName(node, projections))
            else:
                names += self.names_in(part, projections)
        return names

    def _shared_projections(self, match: QueryMatch, outer: Projections) -> Projections:
        """Those that lead to every part of a pattern."""
        # {total: sum}
        if match.pattern.role == "pattern.key":
            return (*outer, ByKey(self._draft.text(match.captures["key"][0])))
        # [first, ...rest]
        if "unknown" in match.pattern.settings:
            return (*outer, ByProtocol("unknown"))
        # cart: Cart
        if match.pattern.role == "pattern.same" and "type" in match.captures:
            return (ByCast(match.captures["type"][0]),)
        return outer


def _items_and_wildcards(pattern: Node) -> list[Node]:
    """The `_` of `(_, total)` takes up a position, though a grammar may count it as punctuation."""
    return [child for child in pattern.children if (child.is_named and not child.is_extra) or child.type == "_"]


def _is_other_identifier(node: Node) -> bool:
    """Such as a `field_identifier`, or a string's content, which can be declared though it is no expression."""
    return node.named_child_count == 0 and node.type.endswith(("identifier", "string_content"))
