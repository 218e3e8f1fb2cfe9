"""Files as text."""

import io
import json


def decode(data: bytes) -> str:
    """The text of a UTF-8, UTF-16 or UTF-32 file, with LF line ends and no BOM. Other bytes become U+FFFD."""
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors="replace").read()
