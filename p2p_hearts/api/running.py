"""What a `Table` and a `Party` share: one person's handle on a running machine."""

import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Self

from p2p_hearts.api.seat import SeatOptions
from p2p_hearts.bots import Engine
from p2p_hearts.errors import Error
from p2p_hearts.peer.commands import Leave
from p2p_hearts.peer.view import Announcement
from p2p_hearts.runtime.node import AnyCommand, Node
from p2p_hearts.runtime.workers import Errands, Priority, Workers
from p2p_hearts.system import LONGEST_WAIT_S

_log = logging.getLogger(__name__)
_CALLBACK_FAILED = "A callback failed; the game goes on."


class Running:
    """What a running party and a running table have in common.

    Any thread may send; one should read. `seat` narrows it to one of the person's games.
    """

    def __init__(self, node: Node, options: SeatOptions, member: int, seat: bytes | None) -> None:
        self.options = options
        self._node, self._member, self._seat = node, member, seat
        self._ended = threading.Event()
        self._on_change: Callable[[], None] = lambda: None
        self._engine: Engine | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def error(self) -> Error | None:
        """What stopped this machine, if anything did."""
        return self._node.failure

    @property
    def workers(self) -> Workers:
        """The machine's, for slow jobs beside the game. They take jobs after its end too."""
        return self._node.workers

    @property
    def coach_worker(self) -> Executor:
        """Those workers, for a screen's coach, whose jobs come after all others."""
        return Errands(self.workers, Priority.COACH)

    def send(self, command: AnyCommand) -> None:
        """Queue a command, without blocking. One that does not apply just now is ignored."""
        self._node.send(self._member, command, self._seat)

    def on_change(self, callback: Callable[[], None]) -> None:
        """Have this called, on the machine's thread, when there is an update. It must not block."""
        self._on_change = callback

    def leave(self, for_good: bool = False) -> None:
        """Ask to leave. Unless `for_good`, one can come back. A signal handler may call this."""
        self.send(Leave(for_good))

    def close(self) -> None:
        """Leave, and end whatever threads and sockets only this needed. Harmless to repeat."""
        self.leave()
        if self._node.is_own_thread:
            return
        while not (self._ended.wait(LONGEST_WAIT_S) or self._node.has_ended.is_set()):
            pass
        if self._member == 0 and self._seat is None:
            self._node.join()

    def _seat_engine(self, node: Node) -> None:
        """Puts the outside program, if there is one, in this person's seat."""
        if command := self.options.get("engine"):
            tell = node.surroundings.tell
            self._engine = Engine(
                command, lambda text: node.post(partial(tell, Announcement(text)))
            )
            person = node.members[self._member]
            person.setup = replace(person.setup, bots=replace(person.setup.bots, own=self._engine))

    def _tell_reader(self, tell: Callable[[], None], is_last: bool) -> None:
        """Hand over an update. Neither the reader's fault nor the engine's stops anything else."""
        if is_last and self._engine:
            _try_and_log(self._engine.close, "The engine could not be closed.")
        _try_and_log(tell, _CALLBACK_FAILED)
        _try_and_log(self._on_change, _CALLBACK_FAILED)
        if is_last:
            self._ended.set()

    def _wait_for_the_end(self, timeout_s: float | None, what: str) -> None:
        deadline = time.monotonic() + (math.inf if timeout_s is None else timeout_s)
        while not self._ended.wait(min(LONGEST_WAIT_S, deadline - time.monotonic())):
            if time.monotonic() >= deadline:
                raise TimeoutError(f"The {what} is still on after {timeout_s} s.")
        self.close()


def _try_and_log(call: Callable[[], None], complaint: str) -> None:
    try:
        call()
    except BaseException:
        _log.exception(complaint)
