"""Pacing: the peer never waits, so its updates queue here and are shown at a human speed."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from p2p_hearts.peer.commands import Answer, ChooseMoon, Ready, ScoresShown, Shown
from p2p_hearts.peer.view import (
    Countdown,
    Ended,
    Event,
    Fraud,
    GameView,
    Hosting,
    LobbyView,
    Note,
    Outcome,
    Question,
    Reseated,
    RoomView,
    Said,
    Stage,
    Update,
)
from p2p_hearts.present.link import Table
from p2p_hearts.present.moments import Moment
from p2p_hearts.rules import Card, PublicHand, Rules, Suit, Trick
from p2p_hearts.table.events import Dealt, Passed, Played, Scored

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
# Each pace multiplies every pause of the table.
PACES = {"slow": 1.5, "normal": 1.0, "fast": 0.45, "instant": 0.0}
NUDGE_HINT_S = 15  # of waiting for someone, after which the way to nudge them is pointed out


class Backlog:
    def __init__(self) -> None:
        self._updates: deque[Update] = deque()
        self._plays = 0

    def __len__(self) -> int:
        return len(self._updates)

    @property
    def next_event(self) -> Event | None:
        return self._updates[0].event

    def add(self, update: Update) -> None:
        """An update with no event is only a snapshot, so the next one replaces it."""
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
    """The pause before the next card, as a multiple of the shortest."""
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
        self, table: Table, pace: float, moments: Callable[[Update], list[Moment]] = lambda _: []
    ) -> None:
        self.table = table
        self.pace = pace
        self.frozen = False
        self.now = 0.0
        self.code: str | None = None
        self.lobby: LobbyView | None = None
        self.game: GameView | None = None
        self.room = RoomView()
        self.ended: Ended | None = None
        self.resting: Trick | None = None  # a full trick that still lies on the table
        self.moment: Moment | None = None
        self.answer: Answer | None = None  # sent, and not yet seen in an update
        self.ready = True  # for the next hand
        self.turn_s = 0.0  # for how long the seats now awaited have been
        self._inbox: deque[Update] = deque()
        self._queue = Backlog()
        self._moments_of = moments
        self._moments: deque[Moment] = deque()
        self._newest: GameView | None = None
        self._room_at = self._beat_at = self._answered_at = 0.0
        self._question_shown: tuple[str, int] | None = None
        self._moon_answered: Question | None = None
        self._sheet_shown: tuple[str, int] | None = None

    def receive(self, update: Update) -> None:
        """Safe from any thread."""
        self._inbox.append(update)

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
        while not self.frozen and (due := self._due()) is not None and due <= now:
            if self.resting or self.moment:
                self.resting, self.moment, self._beat_at, self.turn_s = None, None, now, 0.0
            elif self._moments:
                self.moment, self._beat_at = self._moments.popleft(), now
            else:
                shown.append(self._show(self._queue.take()))
        if self.answer and now >= self._answered_at + _ANSWER_S and not self._queue:
            self.answer = None
        return shown

    def confirm(self) -> bool:
        """Tell the peer what has come into view. True if that is a new question."""
        game, question = self.game, self.question or self.moon_question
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
        due = None if self.frozen else self._due()
        if due is None:
            return _ANSWER_S if self.answer else None
        if self.resting:
            return min(due - self.now, max(_FRAME_S, due - SWEEP_S * self._speed - self.now))
        return min(due - self.now, _MOMENT_FRAME_S) if self.moment else due - self.now

    @property
    def moment_progress(self) -> float:
        """From 0 to 1."""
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
        if not (self.resting and self._speed) or self.frozen:
            return 0.0
        return min(1.0, max(0.0, ((self.now - self._beat_at) / self._speed - TRICK_S) / SWEEP_S))

    @property
    def question(self) -> Question | None:
        """The question on show, unless it is answered or the peer has moved on."""
        question = self.game.question if self.game else None
        open_now = self._newest.question if self._newest else None
        if self._lingers or self.answer or not question or not open_now:
            return None
        return question if question.number == open_now.number else None

    @property
    def moon_question(self) -> Question | None:
        """As `question`, for the decision on a moon."""
        question = self.game.asked if self.game and not self.game.question else None
        open_now = self._newest.asked if self._newest else None
        is_open = question == open_now and question != self._moon_answered
        return question if is_open and not self._lingers else None

    @property
    def rules(self) -> Rules:
        game, lobby = self.game, self.lobby
        return game.public.rules if game else lobby.rules if lobby else Rules()

    @property
    def on_sheet(self) -> bool:
        game = self.game
        if not game or not game.scores or self._lingers or game.public.awaits_moon_choice:
            return False
        return game.stage in (Stage.DEALING, Stage.OVER) or game.public.over

    @property
    def won(self) -> bool:
        return self.on_sheet and self.game is not None and self.game.winner is not None

    @property
    def room_age_s(self) -> float:
        return self.now - self._room_at

    @property
    def beat_age_s(self) -> float:
        """Since the last card, deal or score came into view."""
        return self.now - self._beat_at

    def left_s(self, countdown: Countdown) -> float:
        return max(0.0, countdown.left_s - (self.room_age_s if countdown.running else 0.0))

    def send_answer(self, question: Question, cards: tuple[Card, ...]) -> None:
        self.answer, self._answered_at = Answer(question.number, cards), self.now
        self.table.send(self.answer)

    def send_moon(self, subtract: bool) -> None:
        if question := self.moon_question:
            self._moon_answered = question
            self.table.send(ChooseMoon(question.number, subtract))

    def send_ready(self) -> None:
        self.ready = True
        self.table.send(Ready())

    def thaw(self) -> None:
        self.frozen, self._beat_at = False, self.now

    def _sort(self, update: Update) -> list[Update]:
        """Queue what belongs to the game, and return what must not wait behind it."""
        event = update.event
        self.room, self._room_at, self.code = update.room, self.now, update.code or self.code
        self.lobby, self._newest = update.lobby, update.game
        if isinstance(event, Ended) and event.outcome is not Outcome.FINISHED:
            self.ended = event
            return [*(self._show(self._queue.take()) for _ in range(len(self._queue))), update]
        urgent = isinstance(event, Said | Note | Hosting | Fraud)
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
            return self._beat_at + CARD_S * self._speed * in_trick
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
        event, game = update.event, update.game or (None if update.lobby else self.game)
        self.game = game
        if self._speed == self.pace > 0:
            self._moments += self._moments_of(update)
        if self.answer and not (
            game and game.question and game.question.number == self.answer.question
        ):
            self.answer = None
        if isinstance(event, Played | Dealt | Passed | Scored):
            self._beat_at, self.turn_s = self.now, 0.0
        if isinstance(event, Played):
            if game and not game.public.trick.plays and game.public.tricks:
                self.resting = game.public.tricks[-1]
        elif isinstance(event, Scored | Reseated):
            self.ready = isinstance(event, Reseated)
        elif isinstance(event, Ended):
            self.ended = event
        return update


def awaited(follower: Follower, game: GameView) -> tuple[int, ...]:
    """The seats that the table is seen to wait for."""
    if follower.resting or game.stage not in (Stage.PASSING, Stage.PLAYING):
        return ()
    if game.stage is Stage.PASSING:
        return tuple(s for s in game.waiting_for if not (s == game.seat and follower.answer))
    if game.public.awaits_moon_choice:
        return game.waiting_for
    turn = game.seat if follower.question else game.public.turn
    return () if turn is None or follower.answer else (turn,)


def others_left_s(follower: Follower, game: GameView) -> float | None:
    """Our own count of the time that another person has; theirs is the one that decides."""
    limit_s = game.public.rules.timer_s(game.stage is Stage.PASSING)
    people = [s for s in awaited(follower, game) if s != game.seat and not game.players[s].run_by]
    return max(0.0, limit_s - follower.turn_s) if limit_s and people else None


def next_second_s(follower: Follower, game: GameView) -> float | None:
    """When a number on the screen next changes. With none running, the screen sleeps."""
    room, left_s = follower.room, others_left_s(follower, game)
    for countdown in (room.timer, room.next_hand, room.nudge and room.nudge.clock):
        if countdown and countdown.running:
            left_s = follower.left_s(countdown)
    if room.absent or (room.can_nudge and not left_s and follower.turn_s < NUDGE_HINT_S):
        return 1.0
    return left_s % 1 + 0.01 if left_s and not room.paused_by else None
