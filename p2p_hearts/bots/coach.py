"""The analysis as the rest of the program uses it. numpy is imported at the first question."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from p2p_hearts.advice import Analysis, Hindsight, is_passing
from p2p_hearts.bots.bot import Bot
from p2p_hearts.bots.levels import make_bot
from p2p_hearts.rules import Card, Hand, SeatView


def analyse(view: SeatView, names: Sequence[str] = (), asked: Sequence[Card] = ()) -> Analysis:
    """The expected cost of each of a seat's choices, from what it can see, with reasons.

    A view from before the pass gets the likeliest passes, and `asked` if that is another.
    `names` are by seat, for the reasons. Raises `BadArgument` if the seat has no choice to make.
    """
    from p2p_hearts.bots import analysis

    return analysis.analyse(view, names, asked)


@dataclass(frozen=True)
class Hint:
    """Three cards to pass or one to play, why, and at the start a plan for the hand."""

    cards: tuple[Card, ...]
    reason: str
    plan: str = ""


def hint(
    view: SeatView, passing: bool, names: Sequence[str] = (), instead: Sequence[Card] = ()
) -> Hint:
    """The best choice. With `instead`, the reason is the answer to "Why not these cards?"."""
    found = analyse(view, names, instead if passing else ())
    if instead:
        return Hint(found.best.cards, found.verdict(instead))
    return Hint(found.best.cards, found.best.reason, found.plan)


class ExpertCoach:
    """The `Coach` that works every answer out."""

    @cached_property
    def _expert(self) -> Bot:
        return make_bot("expert", think_s=0)

    def analyse(
        self, view: SeatView, names: Sequence[str] = (), asked: Sequence[Card] = ()
    ) -> Analysis:
        return analyse(view, names, asked)

    def hindsight(self, hand: Hand, seat: int, among: Analysis) -> tuple[Hindsight, ...]:
        from p2p_hearts.bots import analysis

        return analysis.hindsight(hand, seat, among)

    def choose(self, view: SeatView) -> tuple[Card, ...]:
        expert = self._expert
        return expert.choose_pass(view) if is_passing(view) else (expert.choose_play(view),)
