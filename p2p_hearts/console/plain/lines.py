"""The whole game in plain lines, for a screen reader or a pipe."""

from collections.abc import Callable

from p2p_hearts.console.plain import narrator
from p2p_hearts.console.plain.orders import obey, read_cards
from p2p_hearts.console.plain.room import room_told
from p2p_hearts.peer.commands import Leave, StepAway
from p2p_hearts.peer.view import GameView, Question, RoomView, Said
from p2p_hearts.present import words
from p2p_hearts.present.lessons import LessonFollower, Teacher
from p2p_hearts.present.link import Hinter, Table
from p2p_hearts.present.offers import Offer
from p2p_hearts.present.pacing import NUDGE_HINT_S, Follower
from p2p_hearts.rules import IllegalMove, timer_play

_WARNING_S = 5


class LineTable:
    """The conversation, with no I/O of its own."""

    def __init__(
        self,
        table: Table,
        pace: float,
        write: Callable[[str], None],
        ring: Callable[[], None],
        *,
        auto: bool = False,
        hint: Hinter | None = None,
        teach: bool = False,
    ) -> None:
        self.follower = (LessonFollower if teach else Follower)(table, pace)
        self.leaving = False
        self._offer = Offer(self.follower)
        self._write = write
        self._ring = ring
        self._auto = auto
        self._hint = hint
        self._teacher = Teacher() if teach else None
        self._room = RoomView()
        self._lobby_told: list[str] = []
        self._on_sheet = self._warned = self._may_nudge = self._playing_out = False

    def _say(self, *lines: str) -> None:
        for line in lines:
            self._write(narrator.spoken(line))

    def tick(self, now: float) -> float | None:
        follower = self.follower
        for update in follower.advance(now):
            for line in narrator.told(update):
                self._write(line) if isinstance(update.event, Said) else self._say(line)
        if follower.lobby and follower.code and not follower.game:
            told = narrator.lobby_told(follower.lobby, follower.code)
            again = told[-1:] if follower.lobby.must_agree and told != self._lobby_told else []
            self._say(*(line for line in told if line not in self._lobby_told or line in again))
            self._lobby_told = told
        if follower.game and not follower.ended:
            self._tell_of(follower.game)
        return follower.wait_s()

    def _tell_of(self, game: GameView) -> None:
        follower, room = self.follower, self.follower.room
        self._say(*room_told(game, self._room, room))
        nudged = room.nudge and game.seat in room.nudge.seats and not self._room.nudge
        if (self._offer.tick() or nudged) and not self._auto:
            self._ring()
        self._room = room
        may_nudge = room.can_nudge and not room.nudge and follower.turn_s >= NUDGE_HINT_S
        if may_nudge and not (self._may_nudge or self._auto):
            self._say(
                f"Waiting for {words.whom(game, game.waiting_for)}. Type nudge to hurry them."
            )
        self._may_nudge = may_nudge
        while self._teacher and (lesson := self._teacher.lesson(follower)):
            self._say(lesson)
        if self._teacher and follower.on_sheet and not (follower.won or self.leaving):
            self.leave(for_good=True)  # a lesson is one hand, even if that ends in a tie
        minded = self.leaving or self._auto or game.seat is None or game.seat in room.away
        if follower.on_sheet and not (self._on_sheet or follower.ready or follower.won or minded):
            self._say("Press enter for the next hand.")
        self._on_sheet = follower.on_sheet
        self._playing_out &= game.public.settled and not game.public.over
        asked, question = follower.confirm(), follower.question
        if not (question or follower.moon_question) or minded:
            return
        if question and self._playing_out:
            follower.send_answer(question, (timer_play(question.view),))
        elif asked:
            self._warned = False
            self._ask(game)
            self._ring()
        elif room.timer and not self._warned and follower.left_s(room.timer) <= _WARNING_S:
            self._warned = True
            self._say(f"{round(follower.left_s(room.timer))} seconds left.")

    def leave(self, for_good: bool) -> None:
        self.leaving = True
        self.follower.pace = 0.0
        self.follower.table.send(Leave(for_good))

    def hear(self, line: str) -> None:
        follower, game = self.follower, self.follower.game
        if game and game.seat in follower.room.away:
            follower.table.send(StepAway(False))
        try:
            if line.lower() in ("quit", "exit", "leave"):
                self.leave(for_good=line.lower() == "leave")
            elif not line:
                self._go_on()
            elif (reply := obey(follower, self._offer, line)) is not None:
                self._say(*reply)
            elif game:
                self._choose(game, line)
        except ValueError as error:
            self._say(str(error))

    def _go_on(self) -> None:
        follower = self.follower
        if follower.on_sheet:
            follower.send_ready()
        elif follower.game:
            self._ask(follower.game)

    def _ask(self, game: GameView) -> None:
        if question := self.follower.question:
            self._say(*narrator.asked(game, question))
        elif moon := self.follower.moon_question:
            self._say(*narrator.asked_of_the_moon(game, moon.view))

    def _choose(self, game: GameView, line: str) -> None:
        question = self.follower.question
        if self.follower.moon_question:
            if line.lower() not in ("add", "subtract"):
                raise IllegalMove("Type add or subtract.")
            self.follower.send_moon(line.lower() == "subtract")
        elif line.lower() == "rest":
            if not game.public.settled:
                raise IllegalMove("There are still points to play for.")
            self._playing_out = True
        elif line.lower() == "hint":
            self._advise(game, question)
        else:
            cards = read_cards(line)
            if self.follower.room.paused_by:
                raise IllegalMove("The table is paused. Type unpause to go on.")
            if not question:
                raise IllegalMove("It is not your turn.")
            question.check(cards)
            self.follower.send_answer(question, question.view.rules.arranged(cards))

    def _advise(self, game: GameView, question: Question | None) -> None:
        if not self._hint or not question:
            raise IllegalMove("Hints are given on your turn, in games against bots alone.")
        cards, reason = self._hint(question.view, question.passing, words.names(game))
        self._say(f"Hint: {words.named(cards)}. {reason}")
