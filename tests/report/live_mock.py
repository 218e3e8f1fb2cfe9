"""Runs inside a network namespace: bench.live_ab with a real client and the mock model."""

import json
import os
import subprocess
import sys
from pathlib import Path

from bench.live_ab.__main__ import main
from tests.clients.launches import LAUNCHES, Launch
from tests.clients.mock_model import MockModel

if __name__ == "__main__":
    agent, steps, *arguments = sys.argv[1:]
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    model = MockModel(agent, json.loads(steps), Path())
    work = Path(arguments[arguments.index("--work") + 1])
    os.environ.update(LAUNCHES[agent](Launch(Path.home(), work, model.url, "", False, []))[0])
    sys.exit(main([*arguments, "--agent", agent]))
