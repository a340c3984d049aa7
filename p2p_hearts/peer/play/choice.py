"""One question that a seat has been asked: its clock, and the answer once there is one."""

from dataclasses import dataclass

from p2p_hearts.peer import commands
from p2p_hearts.peer.view import Countdown, Question, QuestionKind
from p2p_hearts.rules import Card, IllegalMove, timer_moon, timer_pass, timer_play


@dataclass
class Clock:
    """Starts when the screen shows what it times."""

    total_s: float
    lag_s: float
    spent_s: float = 0

    @property
    def expired(self) -> bool:
        return 0 < self.total_s <= self.spent_s

    def run(self, seconds: float) -> None:
        if self.lag_s > 0:
            self.lag_s -= seconds
        else:
            self.spent_s += seconds

    def view(self, running: bool) -> Countdown | None:
        left_s = max(0, self.total_s - self.spent_s)
        return (
            Countdown(self.total_s, left_s, running and self.lag_s <= 0) if self.total_s else None
        )


@dataclass
class Choice:
    question: Question
    clock: Clock
    bot_asked: bool = False
    cards: tuple[Card, ...] = ()
    timed_out: bool = False
    subtract: bool | None = None

    @property
    def is_made(self) -> bool:
        return bool(self.cards) or self.subtract is not None

    def answer(self, answer: commands.Answer | commands.ChooseMoon) -> None:
        """Raises `IllegalMove` with the reason."""
        match answer:
            case commands.Answer(_, cards):
                self.question.check(cards)
                self.cards = cards
            case commands.ChooseMoon(_, subtract) if self.question.kind is QuestionKind.MOON:
                self.subtract = bool(subtract)
            case _:
                raise IllegalMove("That does not answer the question.")

    def time_out(self) -> None:
        question, self.timed_out = self.question, True
        if question.kind is QuestionKind.MOON:
            self.subtract = timer_moon(question.view)
        elif question.passing:
            self.cards = timer_pass(question.view.cards)
        else:
            self.cards = (timer_play(question.view),)
