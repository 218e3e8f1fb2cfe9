"""How a command ends when it is cut short. The codes are those of a shell."""

import os
import sys

INTERRUPTED = 130
BROKEN_PIPE = 141


def after_broken_pipe() -> int:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
    return BROKEN_PIPE
