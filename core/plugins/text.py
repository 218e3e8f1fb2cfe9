"""Files as text."""

import io
import json

_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def decode(data: bytes) -> str:
    """The text of a UTF-8, UTF-16 or UTF-32 file, with LF line ends and no BOM. Other bytes become U+FFFD."""
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors="replace").read()


def blank(source: bytes) -> bytes:
    """Spaces in place of everything but the line ends, so that offsets and line numbers stay."""
    return source.translate(_SPACES)
