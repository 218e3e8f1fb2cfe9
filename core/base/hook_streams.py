"""A hook's standard input and output. No fault in either may make it fail."""

import sys
from contextlib import suppress

PAYLOAD_BYTES = 32 << 20


def read_from_agent() -> bytes | None:
    """None if nobody sends anything. Of too long a payload, one byte more than the limit is read."""
    with suppress(OSError, KeyboardInterrupt):
        if sys.stdin is not None and not sys.stdin.isatty():
            return sys.stdin.buffer.read(PAYLOAD_BYTES + 1)
    return None


def write_to_agent(output: bytes) -> None:
    with suppress(Exception), open(sys.stdout.fileno(), "wb", closefd=False) as stream:
        stream.write(output)
