"""An outside program in a seat. Whatever it does, the game goes on."""

import contextlib
import shutil
import subprocess
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from p2p_hearts.bots.dialogue import MAX_LINE_BYTES, Nonsense, read_answer, read_moon, write_request
from p2p_hearts.bots.programs import Program, read_now, split, write_now
from p2p_hearts.rules import Card, Rules, SeatView, timer_moon, timer_pass, timer_play

FAULTS_IN_A_ROW = 3
_LONGEST_PAUSE_S = 0.01
_COMPLAINT_BYTES, _LAST_WORDS_CHARS = 4096, 200
_Answer = TypeVar("_Answer")


class EngineFault(Exception):
    """The program is missing, dead or silent."""


def engine_arguments(command: str) -> list[str]:
    """Splits a command as this system's shell would, though no shell runs it."""
    try:
        words = split(command)
    except ValueError as error:
        raise EngineFault(f"The engine's command cannot be read: {str(error).lower()}.") from error
    if not words or not (program := shutil.which(words[0])):
        raise EngineFault(f"There is no program {''.join(words[:1])!r} to run as an engine.")
    return [program, *words[1:]]


class _Process:
    """One run of the program. No use of its pipes blocks, so it can hang alone."""

    def __init__(self, command: str) -> None:
        try:
            self._program = Program(engine_arguments(command))
        except OSError as error:
            raise EngineFault(f"The engine cannot be started: {error.strerror}.") from error
        child = self._child = self._program.process
        assert child.stdin and child.stdout and child.stderr
        self._input, self._output, self._errors = child.stdin, child.stdout, child.stderr
        self._unsent = self._heard = b""
        self._complaints = b""  # the end of its standard error, which may explain its death
        self._has_stopped = self._errors_ended = False
        self._using_pipes = threading.Lock()  # another thread may `end` it

    def ask(self, request: str, limit_s: float) -> bytes:
        self._unsent += request.encode() + b"\n"
        if not self._converse(lambda: self._has_answered or self._has_stopped, limit_s):
            raise EngineFault(f"The engine gave no answer in {limit_s} s.")
        if not self._heard:
            self._converse(lambda: self._errors_ended, 1)
            *_, last = "", *self._complaints.decode(errors="replace").strip().splitlines()
            saying = f", saying {last.strip()[-_LAST_WORDS_CHARS:]!r}" if last else ""
            raise EngineFault(f"The engine stopped{saying}.")
        size = self._heard.find(b"\n", 0, MAX_LINE_BYTES) + 1 or MAX_LINE_BYTES + 1
        line, self._heard = self._heard[:size], self._heard[size:]
        return line

    def end(self, grace_s: float) -> None:
        with self._using_pipes:
            self._has_stopped = self._errors_ended = True
            self._input.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(grace_s)
        self._program.kill()
        self._child.wait()
        self._output.close()
        self._errors.close()

    @property
    def _has_answered(self) -> bool:
        is_whole = b"\n" in self._heard or len(self._heard) > MAX_LINE_BYTES
        return is_whole and not self._unsent

    def _converse(self, is_done: Callable[[], bool], limit_s: float) -> bool:
        """Looks at the pipes, at pauses that grow with the wait. False if the time ran out."""
        began = time.monotonic()
        while True:
            with self._using_pipes:
                has_moved = self._exchange()
            if is_done():
                return True
            if (waited_s := time.monotonic() - began) > limit_s:
                return False
            if not has_moved:
                time.sleep(min(waited_s / 10, _LONGEST_PAUSE_S))

    def _exchange(self) -> bool:
        """Writes and reads what can be at once, and returns whether there was anything."""
        sent, said, complaint = 0, None, None
        if self._unsent and not self._has_stopped:
            try:
                sent = write_now(self._input, self._unsent)
            except OSError:
                self._has_stopped = True
            self._unsent = self._unsent[sent:]
        if len(self._heard) <= MAX_LINE_BYTES and not self._has_stopped:
            said = read_now(self._output)
            self._heard += said or b""
            self._has_stopped = said == b""
        if not self._errors_ended:
            complaint = read_now(self._errors)
            self._complaints = (self._complaints + (complaint or b""))[-_COMPLAINT_BYTES:]
            self._errors_ended = complaint == b""
        return bool(sent or said or complaint)


class Engine:
    """A fault goes to `report` as a sentence; the timer chooses, and the program starts afresh."""

    def __init__(self, command: str, report: Callable[[str], None]) -> None:
        self._command, self._report = command, report
        self._process: _Process | None = None
        self._faults, self._closed = 0, False
        self._lock = threading.Lock()
        # An early start gives a slow program time to load. If it fails, the first move says so.
        with contextlib.suppress(EngineFault):
            self._running()

    def choose_pass(self, view: SeatView) -> tuple[Card, ...]:
        return self._cards(view, passing=True) or timer_pass(view.cards)

    def choose_play(self, view: SeatView) -> Card:
        return (self._cards(view, passing=False) or (timer_play(view),))[0]

    def choose_moon(self, view: SeatView) -> bool:
        subtract = self._ask(view, False, read_moon)
        return timer_moon(view) if subtract is None else subtract

    def close(self) -> None:
        """May be called from any thread."""
        self._closed = True
        self._end(grace_s=1)

    def _running(self) -> _Process | None:
        with self._lock:
            if not self._process and not self._closed:
                self._process = _Process(self._command)
            return self._process

    def _end(self, grace_s: float) -> None:
        with self._lock:
            if self._process:
                self._process.end(grace_s)
            self._process = None

    def _cards(self, view: SeatView, passing: bool) -> tuple[Card, ...] | None:
        return self._ask(view, passing, partial(read_answer, view=view, passing=passing))

    def _ask(
        self, view: SeatView, passing: bool, read: Callable[[bytes], _Answer]
    ) -> _Answer | None:
        """Put a question to the engine and read its answer; None if the engine fails."""
        limit_s = view.rules.timer_s(passing) or Rules().timer_s(passing)
        try:
            if not (process := self._running()):
                return None
            answer = read(process.ask(write_request(view, passing), limit_s))
        except Nonsense as error:
            self._fail(f"The engine's answer was refused: {error}")
        except EngineFault as error:
            self._fail(str(error))
        else:
            self._faults = 0
            return answer
        return None

    def _fail(self, what: str) -> None:
        if self._closed:
            return
        self._faults += 1
        self._closed = self._faults == FAULTS_IN_A_ROW
        self._end(grace_s=0)
        self._report(f"{what} The timer chooses {'from now on' if self._closed else 'instead'}.")
