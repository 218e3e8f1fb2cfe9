"""Runs one of our modules in another process."""

import sys


def module_command(module: str) -> list[str]:
    """-P keeps a repository's modules from shadowing ours. So does -E, which pipx gives us, against PYTHONPATH."""
    flags = ["-P"]
    if sys.flags.ignore_environment:
        flags.append("-E")
    return [sys.executable, *flags, "-m", module]
