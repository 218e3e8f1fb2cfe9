"""Runs tools as their users would, with an empty environment and a scratch HOME."""

import itertools
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

TOKENDIET = str(Path(sys.executable).with_name("tokendiet"))
SAMPLE_SECONDS = 0.1
IDLE_SECONDS = 1
IDLE_SHARE = 0.02  # of a core
MEGABYTE = 1e6


class CallError(Exception):
    """An error that would have reached the agent."""


class Place(NamedTuple):
    repository: Path
    home: Path

    @property
    def environment(self) -> dict[str, str]:
        private = {"DO_NOT_TRACK": "1", "CODEGRAPH_TELEMETRY": "0", "CODEGRAPH_NO_DOWNLOAD": "1"}
        tools = {"CODEGRAPH_MCP_TOOLS": "explore,node,search,callers,impact"}
        return {"HOME": str(self.home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", **private, **tools}

    def start(self, command: Sequence[str], **streams: Any) -> "subprocess.Popen[bytes]":
        quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        return subprocess.Popen(command, cwd=self.repository, env=self.environment, **(quiet | streams))

    def output(self, *command: str, stdin: str = "") -> str:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = self.start(command, **pipes)
        output, errors = process.communicate(stdin.encode())
        if process.returncode:
            raise CallError(f"{' '.join(command)}: exit {process.returncode}: {errors.decode()[-1000:]}")
        return output.decode()

    def seconds(self, *command: str, stdin: str = "") -> float:
        began = time.perf_counter()
        self.output(*command, stdin=stdin)
        return time.perf_counter() - began

    def processes(self) -> list[psutil.Process]:
        """Everything that runs with this HOME, daemons included."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("HOME") == str(self.home) and process.status() != psutil.STATUS_ZOMBIE:
                    found.append(process)
        return found

    def megabytes(self) -> float:
        total = 0
        for process in self.processes():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total / MEGABYTE

    def peak_megabytes(self, *command: str) -> float:
        worker = threading.Thread(target=self.output, args=command)
        worker.start()
        peak = 0.0
        while worker.is_alive():
            peak = max(peak, self.megabytes())
            worker.join(SAMPLE_SECONDS)
        return peak

    def cpu_seconds(self) -> float:
        total = 0.0
        for process in self.processes():
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:2])
        return total

    def wait_until_idle(self) -> None:
        """Until the work in the background is done."""
        before = -1.0
        while abs((now := self.cpu_seconds()) - before) > IDLE_SHARE * IDLE_SECONDS:
            before = now
            time.sleep(IDLE_SECONDS)

    def stop_everything(self) -> None:
        while processes := self.processes():
            for process in processes:
                with suppress(psutil.Error):
                    process.kill()


class Server:
    """A minimal MCP client, so that timings hold the server's cost and not a client's."""

    def __init__(self, place: Place, command: Sequence[str]) -> None:
        self.process = place.start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._ids = itertools.count()
        client = {"name": "bench", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self._send({"method": "notifications/initialized"})
        self.request("tools/list", {})

    def call(self, tool: str, **arguments: object) -> str:
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        text = "".join(part["text"] for part in result["content"])
        if result.get("isError"):
            raise CallError(text)
        return text

    def request(self, method: str, parameters: dict[str, object]) -> Any:
        number = next(self._ids)
        self._send({"id": number, "method": method, "params": parameters})
        for line in self.process.stdout or ():
            reply = json.loads(line)
            if reply.get("id") == number and "method" not in reply:
                if "error" in reply:
                    raise CallError(reply["error"])
                return reply["result"]
        raise CallError("the server ended")

    def close(self) -> None:
        self.process.communicate(timeout=60)

    def _send(self, message: dict[str, object]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()


def hook_payload(place: Place, event: str, **fields: object) -> str:
    """As Claude Code sends it, from a session not seen before."""
    session = os.urandom(8).hex()
    common = {
        "session_id": session,
        "transcript_path": str(place.home / f"{session}.jsonl"),
        "cwd": str(place.repository),
    }
    return json.dumps({**common, "hook_event_name": event, **fields})
