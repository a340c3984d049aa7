"""What the analysis says about one pass or play: each choice's cost, and why.

It stands apart from `bots` so that a screen can show an analysis without loading a bot.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from p2p_hearts.rules import Card, Hand, SeatView

_NEGLIGIBLE_COST, _COST_OF_A_MISTAKE = 0.25, 1.0


class Habit(Enum):
    """A kind of mistake. The value completes "Your costliest habit is…"."""

    PASSING = "passing the wrong cards"
    MISSING_A_MOON = "giving up a moon that is there"
    ALLOWING_A_MOON = "letting a moon through"
    KEEPING_THE_QUEEN = "holding on to the queen"
    RISKING_THE_QUEEN = "risking the queen"
    TAKING_POINTS = "taking points that you could duck"
    KEEPING_HIGH_CARDS = "keeping high cards too long"
    LEADING_HIGH = "leading cards that win the trick"
    TAKING_THE_LEAD = "winning tricks that you could leave to others"
    DUCKING_TOO_SOON = "ducking when the lead is worth having"
    SPENDING_EXITS = "spending your way out of the lead"
    MISSING_VOIDS = "missing a chance to empty a suit"
    MISSING_A_BONUS = "letting a bonus go"
    ENDING_THE_GAME = "ending a game that you are losing"


@dataclass(frozen=True)
class ChoiceCost:
    """One card to play, or three to pass, and the points that it costs against the best."""

    cards: tuple[Card, ...]
    cost: float
    error: float
    """The standard error of `cost`."""
    reason: str
    """How the best choice and this one differ. The best is compared with its nearest rival."""
    habit: Habit | None = None

    @property
    def card(self) -> Card:
        """The card of a play."""
        return self.cards[0]

    @property
    def is_clear(self) -> bool:
        """Whether it is worse than the best by more than a trifle, and by more than the error."""
        return self.cost >= max(_NEGLIGIBLE_COST, self.error)

    @property
    def is_mistake(self) -> bool:
        return self.is_clear and self.cost >= _COST_OF_A_MISTAKE


@dataclass(frozen=True)
class Analysis:
    """Every legal card, or the likeliest passes, the best first."""

    choices: tuple[ChoiceCost, ...]
    plan: str = ""
    """A plan for the hand, at the pass and in the first trick."""

    @property
    def best(self) -> ChoiceCost:
        return self.choices[0]

    def of(self, cards: Iterable[Card]) -> ChoiceCost:
        """The entry for these cards. Raises `KeyError` if they were not analysed."""
        return {frozenset(choice.cards): choice for choice in self.choices}[frozenset(cards)]

    def verdict(self, cards: Iterable[Card]) -> str:
        """The answer to "Why not this card?"."""
        choice = self.of(cards)
        if choice is self.best:
            return f"{sentence(called(choice.cards))} is best. {choice.reason}"
        if not choice.is_clear:
            return choice.reason
        more = f"{in_points(choice.cost)} more than {called(self.best.cards)}"
        return f"{sentence(called(choice.cards))} costs about {more}. {choice.reason}"


@dataclass(frozen=True)
class Hindsight:
    """How one choice does on the true deal, where the others still see only their own cards."""

    cost: float
    line: tuple[Card, ...] = ()
    """For a play, a typical way for the rest of the hand to go, from that card on."""


class Coach(Protocol):
    """The analysis and the expert, as a screen is given them. A call may take 0.3 s."""

    def analyse(
        self, view: SeatView, names: Sequence[str] = (), asked: Sequence[Card] = ()
    ) -> Analysis:
        """Weigh each choice from what the seat can see. `asked` is a pass to include."""

    def hindsight(self, hand: Hand, seat: int, among: Analysis) -> tuple[Hindsight, ...]:
        """For each choice of `among`."""

    def choose(self, view: SeatView) -> tuple[Card, ...]:
        """The expert's pass or play, at once."""

    def has_time(self) -> bool:
        """Whether an analysis that nobody is waiting for would now hold up no table."""


def only_card(card: Card) -> Analysis:
    """The analysis of a play with no choice."""
    return Analysis((ChoiceCost((card,), 0.0, 0.0, "It is the only legal card."),))


def what_was_lost(chosen: Sequence[tuple[SeatView, ChoiceCost]]) -> str:
    """A sentence on one player's choices in a hand, which names the costliest mistake."""
    said = f"Your choices lost {sum(each.cost for _, each in chosen):.1f} points against the best"
    if not (mistakes := [(view, each) for view, each in chosen if each.is_mistake]):
        return f"{said}."
    view, worst = max(mistakes, key=lambda mistake: mistake[1].cost)
    when = "" if len(worst.cards) > 1 else f" in trick {len(view.public.tricks) + 1}"
    return f"{said}, most by {called(worst.cards)}{when}."


def is_passing(view: SeatView) -> bool:
    """Whether the seat has its pass still to make."""
    has_pass = view.rules.has_pass(view.public.number)
    return has_pass and not (view.public.plays or view.passed or view.received)


def called(cards: Sequence[Card]) -> str:
    """A choice within a sentence: "the 7♣", or "passing Q♠ A♥ 9♦"."""
    faces = " ".join(card.pretty for card in cards)
    return f"the {faces}" if len(cards) == 1 else f"passing {faces}"


def sentence(words: str) -> str:
    """The words with a capital first, and the rest as they are."""
    return words[:1].upper() + words[1:]


def in_points(cost: float) -> str:
    """A cost with its unit, and no more digits than its error allows."""
    figure = f"{cost:.0f}" if cost >= 3 else f"{round(cost, 1):g}"
    return "1 point" if figure == "1" else f"{figure} points"
