"""JSDoc's types, read as TypeScript's annotations are.

`tags` finds them, `rewriting` turns them into TypeScript that the grammar parses, and `matches` says what each types.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from tokendiet.core.plugins.language import Annotations
from tokendiet.languages.javascript.jsdoc.matches import matches_of
from tokendiet.languages.javascript.jsdoc.rewriting import as_code
from tokendiet.languages.javascript.jsdoc.tags import read_comments

if TYPE_CHECKING:
    from tree_sitter import Node


def read_jsdoc(source: bytes, root: Node) -> Annotations | None:
    comments = read_comments(source, root)
    if not comments:
        return None
    return Annotations(as_code(source, comments), partial(matches_of, source, root, comments))
