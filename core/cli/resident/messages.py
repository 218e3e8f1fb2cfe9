"""What a command and the resident process say to each other.

The process says READY, the command sends its request, and the process replies. An empty reply leaves the work to the
command. Both ends run the same Python for the same user, so `marshal` serves, and it takes no time to import.
"""

import marshal
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from socket import socket

READY = b"!"


class Request(NamedTuple):
    argv: list[str]
    folder: str
    environment: dict[str, str]
    is_terminal: bool  # of standard output
    payload: bytes | None  # only a hook has one


class Reply(NamedTuple):
    exit_code: int
    output: bytes
    errors: bytes


def send(connection: "socket", message: Request | Reply) -> None:
    connection.sendall(marshal.dumps(tuple(message)))


def receive(connection: "socket") -> Any:
    """The message's fields. Raises EOFError if the other end gave up."""
    with connection.makefile("rb") as stream:
        return marshal.load(stream)
