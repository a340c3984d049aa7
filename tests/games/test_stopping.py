"""Signals, and standard streams that are closed."""

import os
import subprocess
import sys

import pytest

from tests.processes import DEADLINE_S, PROGRAM

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and descriptors")

# Runs a handler at every line that closing a table executes, which is where one deadlocked.
_SIGNALS_EVERYWHERE = """
import signal, sys
import p2p_hearts as hearts
from p2p_hearts.cli.process import running

signal.signal(signal.SIGHUP, signal.SIG_DFL)  # which `nohup pytest` would leave ignored

def hang_up(frame, event, argument):
    signal.raise_signal(signal.SIGHUP)
    return hang_up

with running(table := hearts.solo()):
    next(table.questions())
    sys.settrace(hang_up)
    table.close()
    sys.settrace(None)
"""


@posix_only
def test_hang_ups_in_the_middle_of_stopping_end_the_program_and_free_the_seat(start):
    done = subprocess.run([sys.executable, "-c", _SIGNALS_EVERYWHERE], timeout=DEADLINE_S)
    assert done.returncode == 3
    start("resume").wait("start")


@posix_only
@pytest.mark.parametrize("closed", [(0,), (1,), (0, 1, 2)])
def test_a_closed_stream_changes_no_status(closed):
    def close():
        for descriptor in closed:
            os.close(descriptor)

    done = subprocess.run([*PROGRAM, "rules"], preexec_fn=close, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(("command", "status"), [("rules", 141), ("play --auto --json", 3)])
def test_a_reader_that_quits_is_no_traceback(command, status):
    reader, writer = os.pipe()
    os.close(reader)
    argv = [*PROGRAM, *command.split()]
    done = subprocess.run(argv, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert done.returncode == status and len(done.stderr.splitlines()) <= 1, done.stderr
