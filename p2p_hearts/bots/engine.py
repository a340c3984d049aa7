"""An outside program in a seat. Whatever it does, the game goes on."""

import contextlib
import queue
import shutil
import subprocess
import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from p2p_hearts.bots.dialogue import MAX_LINE_BYTES, Nonsense, read_answer, read_moon, write_request
from p2p_hearts.bots.programs import Program, split
from p2p_hearts.rules import Card, Rules, SeatView, timer_moon, timer_pass, timer_play

FAULTS_IN_A_ROW = 3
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
    """One run of the program. Its pipes are used only on threads, so that it can hang alone."""

    def __init__(self, command: str) -> None:
        try:
            self._program = Program(engine_arguments(command))
        except OSError as error:
            raise EngineFault(f"The engine cannot be started: {error.strerror}.") from error
        self._child = self._program.process
        self._last_words = ""
        self._requests: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        self._speaker = threading.Thread(target=self._converse, daemon=True)
        self._speaker.start()

    def _converse(self) -> None:
        to_child, from_child = self._child.stdin, self._child.stdout
        assert to_child and from_child
        with contextlib.suppress(OSError), from_child, to_child:
            while request := self._requests.get():
                to_child.write(request.encode() + b"\n")
                to_child.flush()
                self._answers.put(from_child.readline(MAX_LINE_BYTES + 1))
        self._answers.put(b"")

    def _listen(self) -> None:
        """Keep the last line of the engine's standard error, which may explain its death."""
        assert self._child.stderr
        with self._child.stderr as errors:
            while line := errors.readline(200):
                self._last_words = line.decode(errors="replace").strip() or self._last_words

    def ask(self, request: str, limit_s: float) -> bytes:
        self._requests.put(request)
        try:
            line = self._answers.get(timeout=limit_s)
        except queue.Empty:
            raise EngineFault(f"The engine gave no answer in {limit_s} s.") from None
        if not line:
            self._listener.join(1)
            saying = f", saying {self._last_words!r}" if self._last_words else ""
            raise EngineFault(f"The engine stopped{saying}.")
        return line

    def end(self, grace_s: float) -> None:
        self._requests.put(None)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(grace_s)
        self._program.kill()
        self._child.wait()
        for thread in (self._listener, self._speaker):
            thread.join(1)  # longer only if something that escaped still holds a pipe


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
