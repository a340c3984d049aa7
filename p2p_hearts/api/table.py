"""One seat at one table, running in this process: views out, commands in."""

import queue
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from p2p_hearts.api.events import Event
from p2p_hearts.api.narration import Narrator
from p2p_hearts.api.running import Running
from p2p_hearts.api.seat import SeatOptions
from p2p_hearts.errors import Error, NoGame
from p2p_hearts.evening import view as room
from p2p_hearts.evening.commands import Leave, PlayNext
from p2p_hearts.peer import commands
from p2p_hearts.peer.view import (
    Announcement,
    Ended,
    GameView,
    Outcome,
    Question,
    TableOpened,
    Update,
)
from p2p_hearts.rules import Card, SeatView, timer_moon
from p2p_hearts.runtime.node import AnyCommand, Node
from p2p_hearts.system import LONGEST_WAIT_S


@dataclass(frozen=True)
class Result:
    """How a game ended for one seat.

    `players` and `totals` go by seat, and are empty if no game began. `winner` is a seat.
    """

    outcome: Outcome
    reason: str
    players: tuple[str, ...] = ()
    seat: int | None = None
    totals: tuple[int, ...] = ()
    winner: int | None = None
    transcript: Path | None = None
    error: Error | None = None  # what `Table.wait` raises
    winners: tuple[int, ...] = ()  # `winner`, and any partner

    @property
    def finished(self) -> bool:
        return self.outcome is Outcome.FINISHED


class Table(Running):
    """One seat at a running table: views out, commands in.

    Iterating, `updates`, `next_update` and `questions` all take from one queue, so use one.
    """

    def __init__(
        self,
        node: Node,
        options: SeatOptions,
        member: int = 0,
        seat: bytes | None = None,
        watching: bool = False,
    ) -> None:
        super().__init__(node, options, member, seat)
        self.code, self.port = node.surroundings.code, node.surroundings.port
        """Both are None for a game without a network."""
        self.latest = Update(code=self.code)
        self.result: Result | None = None
        self._patience_s = node.members[member].setup.mode.patience_s
        self._unread: queue.SimpleQueue[Update] = queue.SimpleQueue()
        self._all_read = False
        self._untold: deque[Event] = deque()
        self._narrator = Narrator(watching)

    def answer(self, question: Question, cards: Card | str | Iterable[Card | str]) -> None:
        """Pass or play these cards.

        Raises `IllegalMove` with the reason, and the question then stays open.
        """
        given = [cards] if isinstance(cards, Card | str) else cards
        chosen = tuple(Card.parse(card) if isinstance(card, str) else card for card in given)
        question.check(chosen)
        self.send(commands.Answer(question.number, chosen))

    def next_update(self, timeout_s: float | None = None) -> Update | None:
        """Take the next update.

        None if nothing came in time, or the last update, whose event is `Ended`, was taken.
        """
        try:
            update = self._unread.get(not self._all_read, timeout_s)
        except queue.Empty:
            return None
        self._all_read |= isinstance(update.event, Ended)
        return update

    def updates(self) -> Iterator[Update]:
        while self._has_more():
            if update := self.next_update(LONGEST_WAIT_S):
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
        answered, calm_at = None, time.monotonic()
        while self._has_more():
            update = self.next_update(LONGEST_WAIT_S) or self.latest
            if not update.room.poll:
                calm_at = time.monotonic()
            for command in _consents(update, time.monotonic() - calm_at >= self._patience_s):
                self.send(command)
            asked = update.game and update.game.asked
            if asked and asked.number != answered and self.result is None:
                answered = asked.number
                if asked.wants_cards:
                    yield asked
                else:
                    self.send(commands.ChooseMoon(asked.number, choose_moon(asked.view)))
        self.wait()

    def wait(self, timeout_s: float | None = None) -> Result:
        """Wait for the game's result.

        Raises `TimeoutError`, or the `Error` that stopped the seat or kept it from a game.
        """
        self._wait_for_the_end(timeout_s, "game")
        assert self.result
        if self.result.error:
            raise self.result.error
        return self.result

    def receive(self, update: Update) -> None:
        """Takes the machine's next update, on its thread."""
        self.latest = update
        if isinstance(update.event, Ended):
            self.result = _result_of(update.event, update.game, self.error)
        deliver = self.options.get("on_update") or self._unread.put
        self._tell_reader(partial(deliver, update), is_last=self.result is not None)

    def _has_more(self) -> bool:
        if self.options.get("on_update"):
            raise RuntimeError("This table's updates go to on_update, so none can be read here.")
        return not self._all_read


class WholeMachine(Table):
    """A table that has the machine to itself: a lone one, or the first game of a room.

    Until that game begins the room is its lobby, and it ends when the machine does.
    """

    def __init__(self, node: Node, options: SeatOptions, in_a_room: bool) -> None:
        owner = node.members[0]
        super().__init__(node, options, watching=owner.setup.mode.watching)
        self._in_a_room = in_a_room
        self._game_ended: Ended | None = None
        self._sitting: bytes | None = None
        owner.on_room, owner.on_table = self._room_changed, self._table_changed
        self._seat_engine(node)
        node.start()

    def send(self, command: AnyCommand) -> None:
        self._node.send(0, command, None if isinstance(command, Leave) else self._sitting)

    def _table_changed(self, seat: bytes, update: Update) -> None:
        self._sitting = seat
        if not isinstance(update.event, Ended):
            self.receive(update)
        elif update.game or not self._in_a_room:  # else it did not gather, and we are seated again
            self._game_ended, self.latest = update.event, replace(update, event=None)
        else:
            self._sitting = None

    def _room_changed(self, update: room.PartyUpdate) -> None:
        shown = self.latest
        if shown.game is None and update.view.people:
            shown = replace(shown, lobby=update.view)
        match update.event:
            case Ended() as ended:
                if self._game_ended:
                    ended = replace(self._game_ended, way_back=ended.way_back)
                self.receive(replace(shown, event=ended))
            case room.Opened(code, port):
                self.receive(replace(shown, event=TableOpened(code, port)))
            case Announcement() as note:
                self.receive(replace(shown, event=note))
            case _ if shown.lobby != self.latest.lobby:
                self.receive(replace(shown, event=None))


def _consents(update: Update, has_waited: bool) -> Iterator[AnyCommand]:
    """What a bot would say yes to."""
    table = update.room
    if update.lobby and update.lobby.must_agree:
        yield PlayNext(True, update.lobby.agenda.rules)
    if table.elsewhere and table.elsewhere.is_real:
        yield commands.Rejoin(table.elsewhere.game)
    if table.poll and not table.poll.agreed and has_waited:
        yield commands.GoOn(poll=table.poll.number)


def _result_of(ended: Ended, game: GameView | None, failure: Error | None) -> Result:
    if game is None:
        refused = NoGame(ended.full_text) if ended.outcome is Outcome.STOPPED else None
        return Result(ended.outcome, ended.full_text, error=failure or refused)
    return Result(
        ended.outcome,
        ended.full_text,
        tuple(player.name for player in game.players),
        game.seat,
        game.totals,
        game.winner,
        Path(ended.transcript) if ended.transcript else None,
        failure,
        () if game.winner is None else game.public.rules.side(game.winner),
    )
