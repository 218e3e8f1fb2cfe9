"""The process in which files are parsed.

A grammar or a query can crash, or run for minutes in C code that nothing interrupts and that holds Python's lock. So
none runs in a process that answers. The worker sets itself a deadline for each file, and the system ends it there.
"""

import faulthandler
import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import IO, NoReturn

import msgspec

from tokendiet.core.base.errors import UserError
from tokendiet.core.base.interpreter import module_command
from tokendiet.core.index.build.file_reading import MAX_BYTES, read_job
from tokendiet.core.index.build.limits import LEAST_SECONDS, MOST_SECONDS
from tokendiet.core.index.build.parsing import ParseRequest, Task, load_pack, with_facts
from tokendiet.core.index.store.rows import Job, Parsed

CLOCK_FACTOR = 5  # for a pack that waits, and so uses no processor time
HAS_PROCESSOR_TIMER = hasattr(signal, "setitimer")
PIPE_BYTES = 1 << 20
READY = "ready"

_reply_decoder = msgspec.msgpack.Decoder(Parsed)  # pickle is slow with thousands of named tuples


class WorkerDiedError(Exception):
    def __init__(self, *, timed_out: bool) -> None:
        self.timed_out = timed_out  # False where that is not certain


class Worker:
    """For one thread at a time."""

    def __init__(self) -> None:
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        self._wait: Callable[[], int]  # gives the exit code
        self._pid = 0
        self._is_ready = False
        if can_fork:
            self._fork()
        else:
            self._spawn()

    def parse(self, root: str, tasks: Sequence[Task], seconds: float) -> Iterator[Parsed]:
        """A result for each task, unless WorkerDiedError comes first. No file gets more than `seconds`."""
        try:
            if not self._is_ready:
                self._is_ready = pickle.load(self._replies) == READY
            _send(self._requests, ParseRequest(root, tasks, seconds))
            for _ in tasks:
                yield _reply_decoder.decode(pickle.load(self._replies))
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            code = self.stop()
            if not self._is_ready:
                raise UserError(f"The process that parses files did not start (exit code {code}).") from None
            raise WorkerDiedError(timed_out=HAS_PROCESSOR_TIMER and code == -signal.SIGPROF) from None

    def interrupt(self) -> None:
        """Any thread may call this."""
        if self._pid:
            with suppress(OSError):
                os.kill(self._pid, getattr(signal, "SIGKILL", signal.SIGTERM))

    def stop(self) -> int:
        """Returns the exit code; 0 if it was stopped before."""
        if not self._pid:
            return 0
        self.interrupt()
        self._pid = 0
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()
        return self._wait()

    def _fork(self) -> None:
        """Much quicker than starting Python, but safe only without threads."""
        requests_in, requests_out = os.pipe()
        replies_in, replies_out = os.pipe()
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):  # so that the worker goes on while this process is busy storing
                fcntl.fcntl(replies_out, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        pid = os.fork()
        if pid == 0:
            try:
                gc.freeze()  # the parent's objects must never be finalised here
                os.dup2(requests_in, 0)
                os.dup2(replies_out, 1)
                os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)  # such as the writer's lock
                _serve()
            finally:
                os._exit(1)
        os.close(requests_in)
        os.close(replies_out)
        self._pid = pid
        self._requests: IO[bytes] = os.fdopen(requests_out, "wb")
        self._replies: IO[bytes] = os.fdopen(replies_in, "rb")
        self._wait = lambda: os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _spawn(self) -> None:
        import subprocess

        process = subprocess.Popen(
            module_command(__name__),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert process.stdin and process.stdout
        self._pid = process.pid
        self._requests = process.stdin
        self._replies = process.stdout
        self._wait = process.wait


def _serve() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if HAS_PROCESSOR_TIMER:
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
    faulthandler.disable()
    incoming = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):  # nothing that a pack prints may reach the pipes
        os.dup2(nowhere, stream)
    requests: SimpleQueue[ParseRequest] = SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests.put), daemon=True).start()
    gc.disable()  # a large file makes many objects, and none is garbage until it is done
    _send(replies, READY)
    while True:
        request = requests.get()
        for task in request.tasks:
            _send(replies, msgspec.msgpack.encode(_parse(request.root, task, request.seconds)))
            gc.collect(0)  # its cycles hold the syntax tree, whose size the collector cannot see


def _listen(incoming: IO[bytes], deliver: Callable[[ParseRequest], None]) -> NoReturn:
    """Ends the process when its parent has gone, even in the middle of a file."""
    try:
        while True:
            deliver(pickle.load(incoming))
    finally:
        os._exit(0)


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _parse(root: str, task: Task, seconds: float) -> Parsed:
    with _deadline(MOST_SECONDS):
        source = read_job(root, task) if isinstance(task, Job) else task
        if isinstance(source, Parsed):
            return source
        load_pack(source.parsed.job.language)  # which is no fault of this file's
        allowed = LEAST_SECONDS + (MOST_SECONDS - LEAST_SECONDS) * len(source.text) / MAX_BYTES
        _end_after(min(seconds, allowed))
        return with_facts(source)


@contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    _end_after(seconds)
    yield
    _end_after(0)


def _end_after(seconds: float) -> None:
    """0 cancels it. Processor time is preferred, since a busy or suspended machine does not use it up."""
    if HAS_PROCESSOR_TIMER:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, seconds * CLOCK_FACTOR)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, file=2, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _serve()
