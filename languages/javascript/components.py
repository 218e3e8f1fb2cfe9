"""Single-file components."""

import re

from tokendiet.core.plugins.text import blank

_script = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<script\b(?:[^>"']|"[^"]*"|'[^']*')*+>(.*?)(?:</script\s*>|\Z)""", re.DOTALL | re.IGNORECASE
)


def script_blocks(source: bytes) -> bytes:
    """The file with everything outside its script blocks blanked."""
    kept = bytearray(blank(source))
    for block in _script.finditer(source):
        if block[1]:
            kept[block.start(1) : block.end(1)] = block[1]
    return bytes(kept)
