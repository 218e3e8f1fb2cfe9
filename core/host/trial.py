"""Tries a third party's plugin in a process of its own, since a crash or a hang cannot be caught in ours."""

import faulthandler
import os
import subprocess
import sys
from contextlib import suppress

from tokendiet.core.base.interpreter import module_command
from tokendiet.core.host.catalog import HOOK_PREFIX, import_plugin
from tokendiet.core.interfaces.language import Language

SECONDS = 10
MARK = "TOKENDIET_TRIAL"  # a plugin that asks for the other plugins must not start trials of its own


def try_plugin(target: str) -> None:
    """Raises TimeoutError or ChildProcessError. An exception in the plugin is left for the real load to report."""
    if MARK in os.environ:
        return
    try:
        subprocess.run(
            [*module_command(__name__), target],
            env=os.environ | {MARK: "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=True,
            timeout=SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError(f"it was still loading after {SECONDS} seconds") from None
    except subprocess.CalledProcessError as error:
        raise ChildProcessError(f"it crashed the interpreter (exit code {error.returncode})") from None


def _load(target: str) -> None:
    plugin = import_plugin(target)
    for hook in (name for name in dir(plugin) if name.startswith(HOOK_PREFIX)):
        with suppress(Exception):
            for item in getattr(plugin, hook)():
                if isinstance(item, Language) and not item.syntax.scan:
                    item.load_grammar()


if __name__ == "__main__":
    faulthandler.dump_traceback_later(2 * SECONDS, exit=True)  # in case the process that waits for us is killed
    with suppress(Exception, SystemExit):
        _load(sys.argv[1])
