"""The time that a query takes to compile is not taken from a file's time to parse."""

import signal
import time

import pytest

from tokendiet.core.extract.captures import compiled
from tokendiet.core.extract.joint_query import JointQuery


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a processor timer")
def test_the_deadline_stands_still_while_queries_are_joined_and_then_goes_on():
    joint = JointQuery(compiled("csharp"))
    allowed = 1000
    began = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, allowed)
    try:
        joint.join()
    finally:
        left, _ = signal.setitimer(signal.ITIMER_PROF, 0)
    assert allowed - left < (time.process_time() - began) / 2
