"""Pacing: the peer never waits, so its updates queue here and are shown at a human speed."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Protocol

from p2p_hearts.peer.commands import Answer, Command, Ready, ScoresShown, Shown
from p2p_hearts.peer.view import (
    Announcement,
    Countdown,
    Ended,
    Event,
    FraudProved,
    GameView,
    Outcome,
    PlayersChanged,
    Question,
    Said,
    Stage,
    Started,
    TableOpened,
    TableStatus,
    Update,
)
from p2p_hearts.present.moments import Moment
from p2p_hearts.rules import Card, PublicHand, Rules, Suit, Trick
from p2p_hearts.table.events import Dealt, PassesArrived, Played, Scored

# Tricks behind the peer at which the screen hurries, and at which it skips ahead.
_HURRY_TRICKS, _SKIP_TRICKS = 2, 14
# Added in turn, because a person does not take the same time twice.
_UNEVEN = (0.0, 0.5, 0.2, 0.7, 0.3)
CARD_S = 0.6
TRICK_S = 1.4
SWEEP_S = 0.3
SHEET_S = 5.0
_FRAME_S, _MOMENT_FRAME_S = 0.05, 0.08
# An answer that the peer has not taken by now was ignored, so the question is asked again.
_ANSWER_S = 2.0


class RunningTable(Protocol):
    """What a presenter needs of a seat at a table, such as the API's `Table`."""

    def send(self, command: Command) -> None: ...

    def next_update(self, timeout_s: float | None = None) -> Update | None: ...

    def on_change(self, callback: Callable[[], None]) -> None: ...


class _Backlog:
    """The updates that the peer has sent and the screen has yet to show."""

    def __init__(self) -> None:
        self._updates: deque[Update] = deque()
        self._plays = 0

    def __len__(self) -> int:
        return len(self._updates)

    @property
    def next_event(self) -> Event | None:
        return self._updates[0].event

    def add(self, update: Update) -> None:
        """Queue an update. It replaces a last one with no event, which was only a snapshot."""
        if self._updates and self._updates[-1].event is None:
            self._updates.pop()
        self._updates.append(update)
        self._plays += isinstance(update.event, Played)

    def take(self) -> Update:
        update = self._updates.popleft()
        self._plays -= isinstance(update.event, Played)
        return update

    def haste(self, seats: int) -> float:
        """What every pause is multiplied by, so that the screen catches up: 1, a third, or 0."""
        behind = self._plays / seats
        return 0.0 if behind > _SKIP_TRICKS else 1 / 3 if behind > _HURRY_TRICKS else 1.0


def pondering(public: PublicHand) -> float:
    """How long a bot seems to think over the next card, as a multiple of the shortest pause.

    Only what everyone can see counts, so a pause never shows whether the bot had a choice.
    """
    rules, trick = public.rules, public.trick
    if len(public.tricks) in (0, rules.hand_size - 1) or public.settled:
        return 1.0
    spade_about = any(
        card in public.unplayed or card in trick.cards for card in rules.costly_spades
    )
    if spade_about and trick.led is Suit.SPADES:
        usual = 1.8
    elif not trick.plays or rules.points(trick.cards):
        usual = 1.5
    else:
        return 1.0
    return usual + _UNEVEN[len(public.plays) % len(_UNEVEN)]


class Follower:
    """The game as far as it has been shown, and the room as it is now.

    `moments` gives those that an update brings, for a screen that stops for them.
    """

    def __init__(
        self,
        table: RunningTable,
        pace: float,
        moments: Callable[[Update], list[Moment]] = lambda _: [],
    ) -> None:
        self.table = table
        self.pace = pace
        self.now = 0.0
        self.code: str | None = None
        self.game: GameView | None = None
        self.room = TableStatus()
        self.ended: Ended | None = None
        self.resting: Trick | None = None  # a full trick that still lies on the table
        self.moment: Moment | None = None
        self.sent_cards: tuple[Card, ...] = ()  # and not yet seen in an update
        self.ready = True  # for the next hand
        self.turn_s = 0.0  # for how long the seats now awaited have been
        self._inbox: deque[Update] = deque()
        self._queue = _Backlog()
        self._moments_of = moments
        self._moments: deque[Moment] = deque()
        self._newest: GameView | None = None
        self._room_at = self._beat_at = self._answered_at = 0.0
        self._question_shown: tuple[str, int] | None = None
        self._answered: int | None = None  # the question to which an answer is on its way
        self._start: tuple[int, int] | None = None
        self._sheet_shown: tuple[str, int] | None = None

    def receive(self, update: Update) -> None:
        """Queue an update for the next `advance`."""
        self._inbox.append(update)

    def start_at(self, hand: int, trick: int) -> None:
        """Show nothing of a game that is under way until its peer has caught up to this trick."""
        self._start = (hand, max(0, trick - 1)) if hand else None

    def catch_clock(self, now: float) -> None:
        """Note the time, and change nothing that is on show."""
        if not (self.room.paused_by or self.room.absent):
            self.turn_s += now - self.now
        self.now = now

    def advance(self, now: float) -> list[Update]:
        """Move on to this moment, and return the updates whose events it brings into view."""
        self.catch_clock(now)
        shown = []
        while self._inbox:
            shown += self._sort(self._inbox.popleft())
        while (due := self._due()) is not None and due <= now:
            if self.resting or self.moment:
                self.resting, self.moment, self._beat_at, self.turn_s = None, None, now, 0.0
            elif self._moments:
                self.moment, self._beat_at = self._moments.popleft(), now
            else:
                shown.append(self._show(self._queue.take()))
        if now >= self._answered_at + _ANSWER_S and not self._queue:
            self._answered, self.sent_cards = None, ()
        return shown

    def confirm(self) -> bool:
        """Tell the peer what has come into view. True if that is a new question."""
        game, question = self.game, self.question
        if game and self.on_sheet and self._sheet_shown != (game.game, len(game.scores)):
            self._sheet_shown = (game.game, len(game.scores))
            self.table.send(ScoresShown())
        if game and question and self._question_shown != (game.game, question.number):
            self._question_shown = (game.game, question.number)
            self.table.send(Shown(question.number))
            return True
        return False

    def wait_s(self) -> float | None:
        """The time until `advance` has something new to show, if nothing more arrives."""
        due = self._due()
        if due is None:
            return None if self._answered is None else _ANSWER_S
        if self.resting:
            return min(due - self.now, max(_FRAME_S, due - SWEEP_S * self._speed - self.now))
        return min(due - self.now, _MOMENT_FRAME_S) if self.moment else due - self.now

    @property
    def moment_progress(self) -> float:
        """How much of the moment on show has passed, from 0 to 1."""
        seconds = self.moment.seconds * self._speed if self.moment else 0.0
        return min(1.0, self.beat_age_s / seconds) if seconds else 1.0

    def skip_moments(self) -> None:
        self._moments.clear()
        self.moment, self._beat_at = None, self.now

    @property
    def is_solo(self) -> bool:
        """Whether this is a game against bots that nobody else can join."""
        return self.code is None

    @property
    def sweep(self) -> float:
        """How far the resting trick has gone towards its winner, from 0 to 1."""
        if not (self.resting and self._speed):
            return 0.0
        return min(1.0, max(0.0, ((self.now - self._beat_at) / self._speed - TRICK_S) / SWEEP_S))

    @property
    def question(self) -> Question | None:
        """The question on show, unless it is answered or the peer has moved on."""
        question = self.game.asked if self.game else None
        open_now = self._newest.asked if self._newest else None
        if self._lingers or self._answered is not None or not question or not open_now:
            return None
        return question if question.number == open_now.number else None

    @property
    def awaited(self) -> tuple[int, ...]:
        """The seats that the table is seen to wait for."""
        game = self.game
        if not game or self.resting or game.stage not in (Stage.PASSING, Stage.PLAYING):
            return ()
        if game.stage is Stage.PASSING:
            return tuple(s for s in game.waiting_for if not (s == game.seat and self.sent_cards))
        if game.public.over:  # and yet not scored, so somebody has a decision to make
            return game.waiting_for
        turn = game.seat if self.question else game.public.turn
        return () if turn is None or self.sent_cards else (turn,)

    @property
    def others_left_s(self) -> float | None:
        """Our own count of the time that another person has; theirs is the one that decides."""
        game = self.game
        if not game or all(s == game.seat or game.players[s].run_by for s in self.awaited):
            return None
        limit_s = game.public.rules.timer_s(game.stage is Stage.PASSING)
        return max(0.0, limit_s - self.turn_s) if limit_s else None

    @property
    def rules(self) -> Rules:
        return self.game.public.rules if self.game else Rules()

    @property
    def on_sheet(self) -> bool:
        game = self.game
        if not game or not game.scores or self._lingers:
            return False
        return game.stage in (Stage.DEALING, Stage.OVER)

    @property
    def won(self) -> bool:
        return self.on_sheet and self.game is not None and self.game.winner is not None

    @property
    def room_age_s(self) -> float:
        return self.now - self._room_at

    @property
    def beat_age_s(self) -> float:
        """The time since the last card, deal or score came into view."""
        return self.now - self._beat_at

    def left_s(self, countdown: Countdown) -> float:
        return max(0.0, countdown.left_s - (self.room_age_s if countdown.running else 0.0))

    def send_answer(self, question: Question, cards: tuple[Card, ...]) -> None:
        self.send_decision(question, Answer(question.number, cards))
        self.sent_cards = cards

    def send_decision(self, question: Question, answer: Command) -> None:
        self._answered, self._answered_at = question.number, self.now
        self.table.send(answer)

    def send_ready(self) -> None:
        self.ready = True
        self.table.send(Ready())

    def _sort(self, update: Update) -> list[Update]:
        """Queue what belongs to the game, and return what must not wait behind it."""
        event = update.event
        self.room, self._room_at, self.code = update.room, self.now, update.code or self.code
        self._newest = update.game
        if isinstance(event, Ended) and event.outcome is not Outcome.FINISHED:
            self.ended = event
            return [*(self._show(self._queue.take()) for _ in range(len(self._queue))), update]
        urgent = isinstance(event, Said | Announcement | TableOpened | FraudProved)
        if self._start and (game := update.game):
            is_behind = (game.public.number, len(game.public.tricks)) < self._start
            if is_behind and game.seat is None and game.winner is None:
                return [update] if urgent else []
            self._start = None
            self._queue.add(replace(update, event=Started()))
            if not isinstance(event, Ended):
                return [update] if urgent else []
        self._queue.add(replace(update, event=None) if urgent else update)
        return [update] if urgent else []

    @property
    def _lingers(self) -> bool:
        """Whether the screen is still on something that has happened."""
        return bool(self.resting or self.moment or self._moments)

    @property
    def _speed(self) -> float:
        return self.pace * (self._queue.haste(len(self.game.players)) if self.game else 1)

    def _due(self) -> float | None:
        if self.resting:
            return self._beat_at + (TRICK_S + SWEEP_S) * self._speed
        if self.moment:
            return self._beat_at + self.moment.seconds * self._speed
        if self._moments:  # a card that has just been played is seen first
            in_trick = self.game is not None and bool(self.game.public.trick.plays)
            return self._beat_at + (CARD_S * self._speed if in_trick else 0)
        if not self._queue:
            return None
        event, game = self._queue.next_event, self.game
        if game and isinstance(event, Played) and event.seat != game.seat:
            beats = pondering(game.public) if game.players[event.seat].run_by else 1
            return self._beat_at + CARD_S * beats * self._speed
        if isinstance(event, Dealt) and self.on_sheet and not self.ready:
            return self._beat_at + SHEET_S * self._speed
        return self.now

    def _show(self, update: Update) -> Update:
        event, game = update.event, update.game or self.game
        self.game = game
        if self._speed == self.pace > 0:
            self._moments += self._moments_of(update)
        if not (game and game.asked and game.asked.number == self._answered):
            self._answered, self.sent_cards = None, ()
        if isinstance(event, Played | Dealt | PassesArrived | Scored):
            self._beat_at, self.turn_s = self.now, 0.0
        if isinstance(event, Played):
            if game and not game.public.trick.plays and game.public.tricks:
                self.resting = game.public.tricks[-1]
        elif isinstance(event, Scored | PlayersChanged):
            self.ready = isinstance(event, PlayersChanged)
        elif isinstance(event, Ended):
            self.ended = event
        return update


def soonest(waits: Iterable[float | None]) -> float | None:
    """The shortest of these waits, where None is for ever."""
    return min((wait for wait in waits if wait is not None), default=None)
