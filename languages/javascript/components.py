"""Single-file components."""

import re

_script = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<script\b(?:[^>"']|"[^"]*"|'[^']*')*+>(.*?)(?:</script\s*>|\Z)""", re.DOTALL | re.IGNORECASE
)
_BLANK = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def script_blocks(source: bytes) -> bytes:
    """The file with everything outside its script blocks blanked."""
    kept = bytearray(source.translate(_BLANK))
    for block in _script.finditer(source):
        if block[1]:
            kept[block.start(1) : block.end(1)] = block[1]
    return bytes(kept)
