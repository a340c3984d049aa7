"""The coach at a live table: hints, "Why not this card?", and what a hand's choices lost."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass

from p2p_hearts.advice import Analysis, Coach, called
from p2p_hearts.peer.view import GameView, Question
from p2p_hearts.present import words
from p2p_hearts.rules import Card

Cards = tuple[Card, ...]


@dataclass(frozen=True)
class GivenHint:
    """The coach's answer to a question. `cards` are those that it is about."""

    question: int
    cards: Cards
    text: str


class TableCoach:
    """Has `worker` analyse one position at a time. With no worker, only hints are given.

    Each choice is judged as soon as it is made, while the others play, so nothing is left to
    compete with the next deal, and the coach has its answers ready for a replay.
    """

    def __init__(self, coach: Coach, worker: Executor | None, wake: Callable[[], None]) -> None:
        self._coach, self._worker, self._wake = coach, worker, wake
        self.given: GivenHint | None = None
        self._thinking: Future[GivenHint] | None = None
        self._unjudged: deque[tuple[Question, GameView, Cards]] = deque()
        self._judging: Future[Analysis] | None = None
        self._judged: list[tuple[Question, Cards, Analysis]] = []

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
            self._unjudged.append((question, game, cards))

    def forget_the_hand(self) -> None:
        self._unjudged.clear()
        self._judged, self._judging = [], None

    def advance(self) -> None:
        """Takes in what is ready, and starts on the next choice. A fault is raised here."""
        if self._thinking and self._thinking.done():
            thought, self._thinking = self._thinking, None
            self.given = thought.result()
        if self._judging and self._judging.done():
            (question, _, cards), judged = self._unjudged.popleft(), self._judging
            self._judging = None
            self._judged.append((question, cards, judged.result()))
        if self._worker and self._unjudged and not self._judging:
            self._judging = self._worker.submit(self._analyse, *self._unjudged[0])
            self._judging.add_done_callback(lambda _: self._wake())

    @property
    def summary(self) -> str:
        """What this hand's choices lost; empty until all of them are judged."""
        if self._unjudged or not self._judged:
            return ""
        lost = sum(found.of(cards).cost for _, cards, found in self._judged)
        question, cards, found = max(self._judged, key=lambda each: each[2].of(each[1]).cost)
        said = f"Your choices lost {lost:.1f} points against the best"
        if not found.of(cards).is_mistake:
            return f"{said}."
        when = "" if question.passing else f" in trick {len(question.view.public.tricks) + 1}"
        return f"{said}, most by {called(cards)}{when}."

    def _analyse(self, question: Question, game: GameView, cards: Cards) -> Analysis:
        names = [player.name for player in game.players]
        return self._coach.analyse(question.view, names, cards if question.passing else ())
