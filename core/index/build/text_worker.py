"""The process in which a server has a large backlog of text indexed. A thread would slow the server's answers down."""

import os
import pickle
import sys
from contextlib import closing
from pathlib import Path

from tokendiet.core.base.interpreter import module_command
from tokendiet.core.index.build.text_digests import digested_batches
from tokendiet.core.index.store.trigrams import TrigramStore

BUSY_SECONDS = 10
NICENESS = 10


class TextWorker:
    def __init__(self, file: Path, root: str, stamps: dict[str, int]) -> None:
        import subprocess
        import tempfile

        with tempfile.TemporaryFile() as job:  # a pipe would make us wait until the process has started
            pickle.dump((file, root, stamps), job)
            job.seek(0)
            self._process = subprocess.Popen(
                module_command(__name__),
                stdin=job,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )

    def is_running(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        self._process.kill()
        self._process.communicate()


def _store_all(file: Path, root: str, stamps: dict[str, int]) -> None:
    if not file.exists():  # it has been removed meanwhile, and is not to come back
        return
    with closing(TrigramStore(file, BUSY_SECONDS)) as store:
        for batch in digested_batches(root, stamps):
            os.write(sys.stdout.fileno(), b".")  # fails, and so ends this process, once the server has gone
            with store.transaction(write=True):
                for text in batch:
                    if not store.has(text.path, text.stamp):
                        store.add(text)
                store.renew_version()


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(NICENESS)
    _store_all(*pickle.load(sys.stdin.buffer))
