"""Reads the types that a language keeps in comments, with the grammar and the queries that read them in code.

The pack rewrites the comments as code, in place, and blanks the rest. That is parsed as a second tree, whose nodes have
their true offsets, so they can stand in a match beside nodes of the first.
"""

from functools import reduce
from operator import or_

from tree_sitter import Node

from tokendiet.core import facts as f
from tokendiet.core.extract.captures import MatchesByRole, QueryMatch, capture
from tokendiet.core.extract.queries import MAX_PATTERNS, CompiledPack, Pattern
from tokendiet.core.interfaces.syntax import Annotation

# Comments use no names, and what only carries a type in the second tree is no cast.
UNUSED_ROLES = frozenset({"reference", "reference.type", "reference.call", "cast"})


def add_annotations(pack: CompiledPack, source: bytes, root: Node, matches: MatchesByRole) -> None:
    read_annotations = pack.language.syntax.read_annotations
    annotations = read_annotations(source, root) if read_annotations else None
    if annotations is None:
        return
    commented = capture(pack, annotations.code)
    for role, found in commented.matches.items():
        if role not in UNUSED_ROLES:
            matches[role] += found
    for match in commented.matches["member"]:
        _add(Annotation("ignored", {"ignored": match.captures["name"][0]}), matches)
    for annotation in annotations.matches(commented.tree.root_node):
        _add(annotation, matches)


def _add(annotation: Annotation, matches: MatchesByRole) -> None:
    settings = dict(annotation.settings)
    flags = reduce(or_, (f.FLAGS.get(key, 0) for key in settings), 0)
    order = -MAX_PATTERNS if annotation.overrides else MAX_PATTERNS
    pattern = Pattern(annotation.role, order, settings, flags, needs=frozenset())
    match = QueryMatch(pattern, {name: [node] for name, node in annotation.captures.items()})
    if annotation.overrides:
        matches[annotation.role].insert(0, match)
    else:
        matches[annotation.role].append(match)
