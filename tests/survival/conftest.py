from tests.learning.conftest import cli, sessions

__all__ = ["cli", "sessions"]
