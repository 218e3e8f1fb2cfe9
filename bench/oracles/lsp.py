"""As much of a Language Server Protocol client as it takes to ask where names are defined."""

import json
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlparse

CONTENT_MODIFIED = -32801  # the server was reloading, so the request is sent again
BATCH = 100  # requests in flight: few enough to fit a pipe's buffer

Message = dict[str, Any]


class Position(NamedTuple):
    file: Path
    line: int  # from 1
    column: int  # from 0, in UTF-16 code units


class LanguageServerError(Exception):
    """The server refused a request, or ended."""


def utf16_column(line: bytes, byte_offset: int) -> int:
    return len(line[:byte_offset].decode(errors="replace").encode("utf-16-le")) // 2


class LanguageServer:
    """A server that runs in `root` until `close`. `parameters` are added to those of `initialize`."""

    def __init__(self, command: Sequence[str], root: Path, parameters: Mapping[str, object]) -> None:
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root)
        assert self._process.stdin and self._process.stdout
        self._input = self._process.stdin
        self._output = self._process.stdout

        folders = [{"uri": root.as_uri(), "name": root.name}]
        workspace = {"processId": None, "rootUri": root.as_uri(), "workspaceFolders": folders}
        self._request_batch("initialize", [{**workspace, **parameters}])
        self._send(method="initialized", params={})

    def close(self) -> None:
        self._process.terminate()
        self._process.wait()

    def open(self, file: Path, language: str, text: str) -> None:
        document = {"uri": file.as_uri(), "languageId": language, "version": 1, "text": text}
        self._send(method="textDocument/didOpen", params={"textDocument": document})

    def notification(self, method: str) -> Any:
        """Waits for the next notification of this method, and gives its parameters."""
        while True:
            message = self._receive()
            if message.get("method") == method:
                return message.get("params")

    def ask(self, question: str, positions: Iterable[Position]) -> list[Any]:
        """The result of `textDocument/QUESTION` at each position."""
        requests = [
            {"textDocument": {"uri": at.file.as_uri()}, "position": {"line": at.line - 1, "character": at.column}}
            for at in positions
        ]
        results = []
        for start in range(0, len(requests), BATCH):
            results += self._request_batch(f"textDocument/{question}", requests[start : start + BATCH])
        return results

    def locations(self, question: str, positions: Iterable[Position]) -> list[list[Position]]:
        """Where a question such as `definition` or `declaration` leads from each position."""
        return [[_start_of(location) for location in found or []] for found in self.ask(question, positions)]

    def _request_batch(self, method: str, requests: Sequence[Message]) -> list[Any]:
        for number, parameters in enumerate(requests):
            self._send(id=number, method=method, params=parameters)

        results: dict[int, Any] = {}
        while len(results) < len(requests):
            reply = self._receive()
            if "method" in reply:
                continue
            number = reply["id"]
            if "error" not in reply:
                results[number] = reply.get("result")
            elif reply["error"]["code"] == CONTENT_MODIFIED:
                self._send(id=number, method=method, params=requests[number])
            else:
                raise LanguageServerError(reply["error"]["message"])
        return [results[number] for number in range(len(requests))]

    def _send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._input.flush()

    def _receive(self) -> Message:
        length = None
        while header := self._output.readline().strip():
            name, _, value = header.partition(b":")
            if name.lower() == b"content-length":
                length = int(value)
        if length is None:
            raise LanguageServerError("the language server ended")

        message: Message = json.loads(self._output.read(length))
        if "method" in message and "id" in message:  # a request of the server's, which waits for a reply
            self._send(id=message["id"], result=None)
        return message


def _start_of(location: Message) -> Position:
    start = location["range"]["start"]
    return Position(Path(unquote(urlparse(location["uri"]).path)), start["line"] + 1, start["character"])
