"""Rewrites tags as TypeScript, with every type and name where it was.

Only the shape matters, since the text of a node is read from the file.

    @typedef {Object} Order @property {?Cart} [cart] */
    ;{                xxxxx ;0 as       Cart,  xxxx  }
"""

import re

from tokendiet.core.plugins.text import blank
from tokendiet.languages.javascript.jsdoc.tags import DEFINING, Comment, Span, Tag

CARRIER = b"0 as"
UNKNOWN = b"*"

_margin = re.compile(rb"\n[ \t]*+\*(?!/)")
# `?Cart`, `!Cart`, `...Cart`, `Cart=` and the dot of `Array.<Cart>`
_closure_mark = re.compile(rb"(?:^|(?<=[<(|,]))\s*+[?!](?=[\w({])|^\s*+\.\.\.|[=?!]\s*+$|\.(?=<)")
_not_typescript = re.compile(rb"\bfunction\s*+\(|\s(?:is|asserts)\s|^\s*+(?:const|\?|)\s*+$")
# A text, or a type's name that has no arguments and is no key
_type_name = re.compile(rb"""'[^']*+'|"[^"]*+"|(?<![\w$.])((?:[A-Z]|object\b)[\w$.]*+)(?!\s*+(?:<|\(|\??:|in\b))""")
_capitalised = re.compile(rb"[A-Z][\w$]*+")
_built_in = re.compile(
    rb"Array|(?:Weak)?(?:Map|Set)|Promise|RegExp|Date|\w*Error|String|Number|Boolean|Buffer|URL|\w+\dArray"
    rb"|(?:HTML|SVG)\w*Element"
)


def as_code(source: bytes, comments: list[Comment]) -> bytes:
    rewriter = _Rewriter(source, _known_names(source, comments))
    for comment in comments:
        rewriter.write_comment(comment)
    return bytes(rewriter.code)


def has_block(tag: Tag) -> bool:
    return bool(tag.names and (tag.members or tag.kind == "callback"))


def has_own_scope(comment: Comment) -> bool:
    """Such a comment is put in a block, where the type parameters of the code after it are visible."""
    return bool(comment.all("template")) and not comment.all("import", *DEFINING)


def _known_names(source: bytes, comments: list[Comment]) -> set[bytes]:
    """Those that the file may bind. JSDoc that no checker reads often names types that it does not import."""
    parts = []
    end = 0
    for comment in comments:
        parts.append(source[end : comment.span.start])
        end = comment.span.end
        parts += [name.of(source) for tag in comment.all("template", *DEFINING) for name in tag.names]
        parts += [tag.type.of(source) for tag in comment.all("import") if tag.type]
    parts.append(source[end:])
    return set(_capitalised.findall(b" ".join(parts))) - {b"Object", b"Function"}


class _Rewriter:
    def __init__(self, source: bytes, known: set[bytes]) -> None:
        self.code = bytearray(blank(source))
        self._source = source
        self._known = known

    def write_comment(self, comment: Comment) -> None:
        """Each tag ends the one before it, in place of its `@`."""
        ending = b";"
        if has_own_scope(comment):
            self._put(comment.span.start, b"{")
        for tag in comment.tags:
            self._put(tag.start + 1 - len(ending), ending)
            if has_block(tag):
                ending = self._write_block(tag)
            else:
                self._write_tag(tag)
                ending = b";"
        if has_own_scope(comment):
            ending += b"}"
        self._put(comment.span.end - len(ending), ending)

    def _write_block(self, tag: Tag) -> bytes:
        """Gives what closes it."""
        self._put(tag.start + 1, b"{")
        self._write_name(tag.names[0])
        for member in tag.members:
            self._put(member.start, b";")
            self._write_tag(member)
        if tag.kind != "callback" or not tag.members:
            return b"}"
        self._put(tag.members[0].start - 1, b";{")
        return b"}}"

    def _write_tag(self, tag: Tag) -> None:
        if tag.kind == "import":
            if tag.type:
                self._put(tag.start + 1, b"import")
                self._put(tag.type.start, _margin.sub(_blanked, tag.type.of(self._source)))
            return
        if tag.type and tag.type.start < tag.type.end:
            self._put(tag.start + 1, CARRIER)
            self._put(tag.type.start, self._as_typescript(tag.type.of(self._source)))
            if tag.names:
                self._put(tag.type.end, b",")
        for name in tag.names:
            self._write_name(name)
        for name in tag.names[:-1]:
            self._put(name.end, b",")

    def _write_name(self, name: Span) -> None:
        """It may be a keyword."""
        self._put(name.start, b"x" * (name.end - name.start))

    def _as_typescript(self, written: bytes) -> bytes:
        written = _closure_mark.sub(_blanked, _margin.sub(_blanked, written))
        if _not_typescript.search(written):
            return _unknown(written)
        return _type_name.sub(self._known_or_not, written)

    def _known_or_not(self, found: re.Match[bytes]) -> bytes:
        name = found[1]
        if name is None or name.partition(b".")[0] in self._known or _built_in.fullmatch(name):
            return found[0]
        return _unknown(name)

    def _put(self, offset: int, code: bytes) -> None:
        self.code[offset : offset + len(code)] = code


def _blanked(found: re.Match[bytes]) -> bytes:
    return blank(found[0])


def _unknown(written: bytes) -> bytes:
    return blank(written).replace(b" ", UNKNOWN, 1)
