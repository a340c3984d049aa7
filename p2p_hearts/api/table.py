"""One seat at one table, running in this process: views out, commands in."""

import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Self

from p2p_hearts.api.events import Event
from p2p_hearts.api.narration import Narrator
from p2p_hearts.api.result import Result, result_of
from p2p_hearts.api.seat import SeatOptions
from p2p_hearts.bots import Engine
from p2p_hearts.peer import commands
from p2p_hearts.peer.view import Ended, Note, Question, Update
from p2p_hearts.rules import Card, SeatView, timer_moon
from p2p_hearts.runtime.session import Session

_log = logging.getLogger(__name__)
_LONGEST_WAIT_S = 0.5  # on Windows, Ctrl-C does not interrupt a wait
_LAST_MOVE_S = 5  # how long closing waits for a bot that is in the middle of a move


class Table:
    """Starts the session that it is given. Any thread may send; one should read.

    Iterating, `updates`, `next_update` and `questions` all take from one queue, so use one of them.
    """

    def __init__(self, session: Session, options: SeatOptions) -> None:
        self.session, self.options = session, options
        self.latest = Update(code=session.code)
        self.result: Result | None = None
        self._unread: queue.SimpleQueue[Update] = queue.SimpleQueue()
        self._all_read = False
        self._untold: deque[Event] = deque()
        self._narrator = Narrator(session.peer.machine.conduct.watching)
        self._ended = threading.Event()
        self._on_change: Callable[[], None] = lambda: None
        bot, command = options.get("bot"), options.get("engine")
        self._engine = Engine(command, lambda text: session.tell(Note(text))) if command else None
        session.bots.own_bot = self._engine or (None if isinstance(bot, str) else bot)
        session.start(self._receive)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def code(self) -> str | None:
        """None for a game without a network."""
        return self.session.code

    @property
    def port(self) -> int | None:
        return self.session.link.port if self.session.link else None

    def send(self, command: commands.Command) -> None:
        """Never blocks. A command that does not apply just now is ignored."""
        self.session.send(command)

    def on_change(self, callback: Callable[[], None]) -> None:
        """Have this called, on the table's thread, when there is an update. It must not block."""
        self._on_change = callback

    def answer(self, question: Question, cards: Card | str | Iterable[Card | str]) -> None:
        """Raises `IllegalMove` with the reason, and the question then stays open."""
        given = [cards] if isinstance(cards, Card | str) else cards
        chosen = tuple(Card.parse(card) if isinstance(card, str) else card for card in given)
        question.check(chosen)
        self.send(commands.Answer(question.number, chosen))

    def next_update(self, timeout_s: float | None = None) -> Update | None:
        """None if nothing came in time, or the last update, whose event is `Ended`, was taken."""
        try:
            update = self._unread.get(not self._all_read, timeout_s)
        except queue.Empty:
            return None
        self._all_read |= isinstance(update.event, Ended)
        return update

    def updates(self) -> Iterator[Update]:
        while self._has_more():
            if update := self.next_update(_LONGEST_WAIT_S):
                yield update

    def __iter__(self) -> Iterator[Event]:
        """Goes on where the last loop stopped. After the last event it raises what `wait` does."""
        updates = self.updates()
        while True:
            while self._untold:
                yield self._untold.popleft()
            if (update := next(updates, None)) is None:
                break
            self._untold += self._narrator.tell(update)
        self.wait()

    def questions(self, choose_moon: Callable[[SeatView], bool] = timer_moon) -> Iterator[Question]:
        """Each pass and play that this seat owes. All else gets a yes, as it would from a bot.

        Under `moon=choose`, `choose_moon` says whether this seat's moon subtracts.
        """
        patience_s = self.session.peer.machine.conduct.patience_s
        asked, calm_at = None, time.monotonic()
        while self._has_more():
            update = self.next_update(_LONGEST_WAIT_S) or self.latest
            room, question = update.room, update.game and update.game.question
            if update.lobby and update.lobby.must_agree:
                self.send(commands.Agree(update.lobby.rules))
            if room.can_sit and not room.wants_seat:
                self.send(commands.TakeSeat())
            if room.elsewhere and room.elsewhere.is_real:
                self.send(commands.Rejoin(room.elsewhere.game))
            if not room.poll:
                calm_at = time.monotonic()
            elif not room.poll.agreed and time.monotonic() - calm_at >= patience_s:
                self.send(commands.GoOn(poll=room.poll.number))
            if (
                (moon := update.game and update.game.asked)
                and not question
                and moon.number != asked
            ):
                asked = moon.number
                self.send(commands.ChooseMoon(moon.number, choose_moon(moon.view)))
            if question and question.number != asked and self.result is None:
                asked = question.number
                yield question
        self.wait()

    def wait(self, timeout_s: float | None = None) -> Result:
        """Raises `TimeoutError`, or the `Error` that stopped the seat or kept it from a game."""
        deadline = time.monotonic() + (float("inf") if timeout_s is None else timeout_s)
        while not self._ended.wait(min(_LONGEST_WAIT_S, deadline - time.monotonic())):
            if time.monotonic() >= deadline:
                raise TimeoutError(f"The game is still on after {timeout_s} s.")
        self.close()
        assert self.result
        if self.result.error:
            raise self.result.error
        return self.result

    def leave(self, for_good: bool = False) -> None:
        """Only asks, so a signal handler may call it. Unless `for_good`, the others will wait."""
        self.send(commands.Leave(for_good))

    def close(self) -> None:
        """Leave if the game is still on, and end every thread and socket. Harmless to repeat."""
        self.session.stop()
        if self.session.has_ended:  # else this is the session's own thread, in `on_update`
            self.session.bots.join(_LAST_MOVE_S)

    def _has_more(self) -> bool:
        if self.options.get("on_update"):
            raise RuntimeError("This table's updates go to on_update, so none can be read here.")
        return not self._all_read

    def _receive(self, update: Update) -> None:
        self.latest = update
        if ended := update.event if isinstance(update.event, Ended) else None:
            if self._engine:
                self._engine.close()
            self.result = result_of(ended, update.game, self.session.failure)
        try:
            (self.options.get("on_update") or self._unread.put)(update)
            self._on_change()
        except Exception:
            _log.exception("on_update failed; the game goes on.")
        if ended:
            self._ended.set()
