"""Valid TypeScript that the grammar cannot parse, rewritten in place."""

import re

_opens_generics = re.compile(rb"[ \t]+<(?:[A-Za-z_]|$)")
_ends_type = re.compile(rb"(?:[\w\])}'\"]|(?<!=)>)$")


def end_signatures(source: bytes) -> bytes:
    """Without a semicolon, the `<T>` that starts a call signature is read as part of the result type above it."""
    if b" <" not in source and b"\t<" not in source:
        return source
    lines = source.split(b"\n")
    above = b""
    for index, line in enumerate(lines):
        code = line.strip()
        if _opens_generics.match(line) and _ends_type.search(above[-2:]):
            lines[index] = b";" + line[1:]
        if code and not code.startswith((b"//", b"/*", b"*")):
            above = code
    return b"\n".join(lines)
