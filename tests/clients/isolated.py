"""Runs inside the network namespace: starts the mock and the client. Takes a job on stdin and prints the result."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile

from tests.clients.launches import LAUNCHES, Launch
from tests.clients.mock_model import MockModel

TIMED_OUT = 124


def main() -> None:
    job = json.load(sys.stdin)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    root = Path(job["root"])
    model = MockModel(job["agent"], job["steps"], root, job["earlier"])
    launch = Launch(Path(job["environment"]["HOME"]), root, model.url, job["prompt"], job["ask"], job["flags"])
    environment, arguments = LAUNCHES[job["agent"]](launch)
    # Files, not pipes: a process that the client leaves behind would hold a pipe open.
    with TemporaryFile("w+") as stdout, TemporaryFile("w+") as stderr:
        client = subprocess.Popen(
            [job["agent"], *(job["arguments"] or arguments)],
            cwd=root / job["cwd"],
            env=environment | job["environment"],
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
        try:
            code = client.wait(job["timeout"])
        except subprocess.TimeoutExpired:
            os.killpg(client.pid, signal.SIGKILL)
            code = TIMED_OUT
        stdout.seek(0)
        stderr.seek(0)
        json.dump([code, stdout.read(), stderr.read(), model.requests], sys.stdout)


if __name__ == "__main__":
    main()
