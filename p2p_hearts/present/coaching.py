"""The coach at a live table: hints, "Why not this card?", and what a hand's choices lost."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass

from p2p_hearts.advice import Analysis, Coach, what_was_lost
from p2p_hearts.peer.view import GameView, Question
from p2p_hearts.present import words
from p2p_hearts.rules import Card

Cards = tuple[Card, ...]
_RETRY_S = 0.1  # while the machine is busy with a table


@dataclass(frozen=True)
class GivenHint:
    """The coach's answer to a question. `cards` are those that it is about."""

    question: int
    cards: Cards
    text: str


@dataclass
class _Choice:
    question: Question
    game: GameView
    cards: Cards
    analysis: Analysis | None = None


class TableCoach:
    """Has `worker` analyse one position at a time. With no worker, only hints are given.

    Choices are judged only while the coach has time, and it then has its answers for a replay.
    """

    def __init__(self, coach: Coach, worker: Executor | None, wake: Callable[[], None]) -> None:
        self._coach, self._worker, self._wake = coach, worker, wake
        self.given: GivenHint | None = None
        self._thinking: Future[GivenHint] | None = None
        self._choices: dict[int, _Choice] = {}  # by question, since one may be asked again
        self._judging: Future[None] | None = None
        self._is_put_off = False

    def ask(self, question: Question, game: GameView, cards: Cards, wait: bool) -> None:
        """For a hint, or with `cards` why not those. The answer comes in `given`."""

        def answer() -> GivenHint:
            found = self._analyse(question, game, cards)
            if cards:
                return GivenHint(question.number, cards, found.verdict(cards))
            plan = f" Plan: {found.plan}" if found.plan else ""
            text = f"Hint: {words.named(found.best.cards)}. {found.best.reason}{plan}"
            return GivenHint(question.number, found.best.cards, text)

        if wait or self._worker is None:
            self.given = answer()
        elif self._thinking is None:
            self._thinking = self._worker.submit(answer)
            self._thinking.add_done_callback(lambda _: self._wake())

    @property
    def is_thinking(self) -> bool:
        return self._thinking is not None

    def note(self, question: Question, game: GameView, cards: Cards) -> None:
        """The person has made this choice."""
        view = question.view
        if self._worker and (question.passing or (len(view.legal) > 1 and not view.public.settled)):
            self._choices[question.number] = _Choice(question, game, cards)

    def forget_the_hand(self) -> None:
        self._choices = {}

    def advance(self, may_judge: bool) -> None:
        """Takes in what is ready, and starts on the next choice. A fault is raised here."""
        if self._thinking and self._thinking.done():
            thought, self._thinking = self._thinking, None
            self.given = thought.result()
        if self._judging and self._judging.done():
            judged, self._judging = self._judging, None
            judged.result()
        choice = next((each for each in self._choices.values() if not each.analysis), None)
        self._is_put_off = False
        if may_judge and choice and self._worker and not self._judging:
            self._is_put_off = not self._coach.has_time()
            if not self._is_put_off:
                self._judging = self._worker.submit(self._judge, choice)
                self._judging.add_done_callback(lambda _: self._wake())

    def wait_s(self) -> float | None:
        """The time until `advance` should try again."""
        return _RETRY_S if self._is_put_off else None

    def _judge(self, choice: _Choice) -> None:
        """A lender's guests share one worker, so the machine may have become busy meanwhile."""
        if self._coach.has_time():
            choice.analysis = self._analyse(choice.question, choice.game, choice.cards)

    @property
    def summary(self) -> str:
        """What this hand's choices lost; empty until all of them are judged."""
        choices = self._choices.values()
        costs = [
            (each.question.view, each.analysis.of(each.cards)) for each in choices if each.analysis
        ]
        return what_was_lost(costs) if costs and len(costs) == len(choices) else ""

    def _analyse(self, question: Question, game: GameView, cards: Cards) -> Analysis:
        names = [player.name for player in game.players]
        return self._coach.analyse(question.view, names, cards if question.passing else ())
