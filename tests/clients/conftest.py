import os

import pytest

from tests.clients.harness import Client, missing


@pytest.fixture
def client(project, home):
    """Makes a real client for `project`, or skips the test where that client cannot run."""

    def make(agent, **options):
        if reason := missing(agent):
            (pytest.fail if os.environ.get("TOKENDIET_REQUIRE_CLIENTS") else pytest.skip)(reason)
        return Client(agent, project.root, home, **options)

    return make
