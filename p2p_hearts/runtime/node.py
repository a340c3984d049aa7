"""The one loop of a running machine: its network, its room, its seats and its files.

Everything here happens on the loop's thread. Other threads only `post`, and workers hand their
results back in the same way.
"""

import logging
import queue
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from p2p_hearts.errors import BotFailed, Error, FileTrouble
from p2p_hearts.evening import commands as room_commands
from p2p_hearts.evening.view import PartyUpdate
from p2p_hearts.peer import commands
from p2p_hearts.peer.effects import Ask
from p2p_hearts.peer.view import Announcement, Ended, Event, Outcome, Update
from p2p_hearts.runtime.seat import TICK_S, RunningSeat, Stepped
from p2p_hearts.runtime.setup import Setup
from p2p_hearts.runtime.store import RETRY_EVERY_S, Store
from p2p_hearts.runtime.workers import Bots, Priority
from p2p_hearts.table.proven import Proven

LAST_TRIES_S = 1.5  # for which a seat that has ended waits for a file that cannot be written
LAST_MOVE_S = 5  # for which closing waits for a bot that is in the middle of a move
LAST_FILE_S = 30  # for which it waits for a file that a worker is making

AnyCommand = commands.Command | room_commands.Command
_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)


@dataclass
class Participant:
    """One person on this machine. The callbacks run on the loop's thread, and must not block."""

    setup: Setup
    on_room: Callable[[PartyUpdate], None] = lambda update: None
    on_table: Callable[[bytes, Update], None] = lambda seat, update: None


class Surroundings(Protocol):
    """What a node's seats sit in: a room, or nothing but the one table."""

    @property
    def code(self) -> str | None: ...

    @property
    def port(self) -> int | None: ...

    @property
    def has_ended(self) -> bool: ...

    def wake(self) -> None:
        """Ends the current or the next `listen` early. Safe from any thread or a signal handler."""

    def listen(self, wait_s: float) -> None: ...

    def turn(self, now: float) -> None:
        """Acts on all that has arrived."""

    def command(self, member: int, command: AnyCommand, seat: RunningSeat | None) -> None:
        """Carry out a member's command.

        `seat` is the table that the command was given at, if any.
        """

    def stepped(self, seat: RunningSeat, stepped: Stepped) -> None: ...

    def seat_ended(self, seat: RunningSeat, ended: Ended) -> Ended:
        """Returns the ending as its screen is to be told it."""

    def tell(self, note: Announcement) -> None: ...

    def close(self) -> Ended:
        """Releases the network and the files, and says how it all ended."""

    def tell_the_end(self, ended: Ended) -> None:
        """Gives everybody their last update."""


class Node:
    """The one loop of a machine, with its members and their seats.

    Member 0 is the machine's own person. When they go, so does everybody on the machine.
    """

    def __init__(self, owner: Participant, surroundings: Callable[["Node"], Surroundings]) -> None:
        self.platform = platform = owner.setup.platform
        self.members = {0: owner}
        self.seats: dict[bytes, RunningSeat] = {}
        self.store, self.proven = Store(platform.disk), Proven()
        self.failure: Error | None = None
        self.is_stopping = False
        self.has_ended = threading.Event()
        self.workers, self._bots = platform.workers(), Bots()
        # Unlike a lock or an Event, a SimpleQueue can be used by a signal handler that
        # interrupts another use of it.
        self._mail: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._asks: deque[tuple[RunningSeat, Ask]] = deque()  # the first is being answered
        self._timed: list[tuple[float, Callable[[], None]]] = []
        self._files_in_making = 0
        self._done_at: float | None = None
        self._thread: threading.Thread | None = None
        self.surroundings = surroundings(self)

    @property
    def is_own_thread(self) -> bool:
        return self._thread is threading.current_thread()

    def start(self) -> None:
        self._thread = self.platform.start(self)

    def post(self, action: Callable[[], None]) -> None:
        """Has the loop do this. From any thread, or a signal handler."""
        self._mail.put(action)
        self.surroundings.wake()

    def send(self, member: int, command: AnyCommand, seat: bytes | None = None) -> None:
        """Queue a member's command, from any thread.

        With `seat`, it is for that table, and is dropped if that has ended.
        """
        self.post(partial(self._obey, member, command, seat))

    def join(self) -> None:
        """Waits until the loop and its workers have ended, unless this is one of them."""
        if self._thread and not self.is_own_thread:
            self._thread.join()
            self.workers.join(LAST_MOVE_S)

    def run(self) -> None:
        self._thread = threading.current_thread()
        while self.step():
            pass

    def wait_s(self) -> float:
        """The time until the next step is due, if nothing arrives."""
        now = self.platform.clock()
        waits = [seat.wait_s(now) for seat in self.seats.values()]
        waits += [at - now for at, _ in self._timed]
        if self.store.troubles:
            waits.append(RETRY_EVERY_S)
        return 0 if not self._mail.empty() else max(0, min([TICK_S, *waits]))

    def step(self, wait_s: float | None = None) -> bool:
        """One turn of the loop; False after the last. No exception escapes it.

        It first listens for that long, or else until the next step is due.
        """
        try:
            self.surroundings.listen(self.wait_s() if wait_s is None else wait_s)
            if self._turn(self.platform.clock()):
                return True
        except BaseException as error:
            self.failure = self.failure or _as_failure(error)
        self._close()
        return False

    def at(self, when: float, action: Callable[[], None]) -> None:
        self._timed.append((when, action))

    def work(
        self,
        job: Callable[[], _Result],
        then: Callable[[_Result | Error], None],
        priority: Priority = Priority.TABLE,
    ) -> None:
        """Has a worker do the job, and the loop take its result, or else what it raised."""

        def attempt() -> None:
            result: _Result | Error
            try:
                result = job()
            except BaseException as error:
                result = Error("Stopped.") if self.is_stopping else _as_failure(error)
            self.post(partial(then, result))

        self.workers.run(attempt, priority)

    def make_file(self, path: Path, make: Callable[[], bytes], what: str) -> None:
        """Has a worker make a file and the store write it, and tells the player how that went."""

        def tell(text: str) -> None:
            self.surroundings.tell(Announcement(f"{what} {text}"))

        def keep(made: bytes | Error) -> None:
            self._files_in_making -= 1
            if isinstance(made, Error):
                tell(f"could not be made. {made}")
            else:
                self.store.write(path, made, then=partial(tell, "is ready to send."))

        self._files_in_making += 1
        self.work(make, keep, Priority.FILES)

    def flush(self, now: float) -> None:
        """Writes what the store holds, and tells the player of a file that has just failed."""
        for trouble in self.store.flush(now)[:1]:
            self.surroundings.tell(Announcement(f"{trouble} The game goes on."))

    def fail(self, failure: Error) -> None:
        """Everybody leaves for now, so that all can be resumed."""
        self.failure = self.failure or failure
        self.surroundings.command(0, commands.Leave(for_good=False), None)

    def show(self, seat: RunningSeat, told: Update | Event) -> None:
        update = seat.show(told if isinstance(told, Update) else Update(told))
        self.members[seat.member].on_table(seat.name, replace(update, code=self.surroundings.code))

    def seat_of(self, member: int) -> RunningSeat | None:
        return next((seat for seat in self.seats.values() if seat.member == member), None)

    def _turn(self, now: float) -> bool:
        for _ in range(self._mail.qsize()):
            self._mail.get()()
        due = [action for at, action in self._timed if at <= now]
        self._timed = [each for each in self._timed if each[0] > now]
        for action in due:
            action()
        self.surroundings.turn(now)
        for seat in list(self.seats.values()):
            if not seat.wait_s(now):
                self._step_seat(seat, now)
        self.flush(now)
        for seat in list(self.seats.values()):
            is_written = not seat.transcript.trouble or now - seat.ended_at > LAST_TRIES_S
            if seat.ended and is_written and not seat.is_stepping:
                self._end_seat(seat, seat.ended)
        if not self.surroundings.has_ended:
            return True
        self._done_at = self._done_at or now
        self.store.flush(now)
        if self._files_in_making and now - self._done_at <= LAST_FILE_S:
            return True
        return bool(self.store.unwritten()) and now - self._done_at <= LAST_TRIES_S

    def _obey(self, member: int, command: AnyCommand, name: bytes | None) -> None:
        seat = self.seat_of(member)
        is_there = seat is not None and seat.name == name
        if is_there or name is None or not isinstance(command, commands.Command):
            self.surroundings.command(member, command, seat if is_there else None)

    def _step_seat(self, seat: RunningSeat, now: float) -> None:
        step = partial(seat.step, now, *seat.take_mail())
        if seat.peer.machine.has_long_work:
            seat.is_stepping = True
            self.work(step, partial(self._take_step, seat))
            return
        stepped: Stepped | Error
        try:
            stepped = step()
        except Exception as error:
            stepped = _as_failure(error)
        self._take_step(seat, stepped)

    def _take_step(self, seat: RunningSeat, stepped: Stepped | Error) -> None:
        seat.is_stepping = False
        if isinstance(stepped, Error):
            self._stop_seat(seat, stepped)
            return
        if stepped.records:
            seat.transcript.write(stepped.records, seat.file_names, final=bool(stepped.ended))
        seat.places = stepped.places or seat.places
        self.surroundings.stepped(seat, stepped)
        for ask in stepped.effects.asks:
            self._asks.append((seat, ask))
            if len(self._asks) == 1:
                self._ask_a_bot()
        for update in stepped.effects.updates:
            if update.game or update.event:
                self.show(seat, update)
        if stepped.ended:
            seat.ended, seat.ended_at = seat.ended or stepped.ended, self.platform.clock()

    def _stop_seat(self, seat: RunningSeat, failure: Error) -> None:
        seat.is_paused = True
        seat.ended = seat.ended or Ended(Outcome.STOPPED, str(failure))
        self.fail(failure)

    def _ask_a_bot(self) -> None:
        while self._asks and self._asks[0][0].ended:
            self._asks.popleft()
        if self._asks:
            seat, ask = self._asks[0]
            job = partial(self._bots.answer, ask, self.members[seat.member].setup.bots)
            self.work(job, partial(self._take_answer, self.platform.clock()))

    def _take_answer(
        self, asked_at: float, answered: tuple[commands.Answer | commands.ChooseMoon, float] | Error
    ) -> None:
        seat, _ = self._asks.popleft()
        if isinstance(answered, Error):
            self._stop_seat(seat, answered)
        elif answered[1] and self.surroundings.code:
            self.at(asked_at + answered[1], partial(seat.command, answered[0]))
        else:
            seat.command(answered[0])
        self._ask_a_bot()

    def _end_seat(self, seat: RunningSeat, ended: Ended) -> None:
        del self.seats[seat.name]
        path, trouble = seat.transcript.path, seat.transcript.trouble
        text = f"{ended.text} {trouble}" if trouble else ended.text
        ended = replace(ended, text=text, transcript=str(path) if path else None)
        self.show(seat, self.surroundings.seat_ended(seat, ended))

    def _close(self) -> None:
        """Each part is tried whatever became of the others, so that closing always returns."""
        self.is_stopping = True
        self._try(self.workers.stop)
        if any(seat.is_stepping for seat in self.seats.values()):
            self._try(partial(self.workers.join, LAST_MOVE_S))
        for seat in list(self.seats.values()):
            seat.is_paused = True
            self._try(partial(self._end_seat, seat, Ended(Outcome.STOPPED, str(self.failure))))
        ended = self._try(self.surroundings.close) or Ended(Outcome.STOPPED, str(self.failure))
        self._try(partial(self.surroundings.tell_the_end, ended))
        self.has_ended.set()

    def _try(self, part: Callable[[], _Result]) -> _Result | None:
        try:
            return part()
        except BaseException as error:
            self.failure = self.failure or _as_failure(error)
            return None


def _as_failure(error: BaseException) -> Error:
    if isinstance(error, BotFailed | FileTrouble):
        _log.info("The seat stopped.", exc_info=error)
        return error
    _log.error("The seat stopped.", exc_info=error)
    failure = Error(f"Stopped by a fault in p2p-hearts itself ({type(error).__name__}).")
    failure.__cause__ = error
    return failure
