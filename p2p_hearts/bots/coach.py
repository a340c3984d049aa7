"""The analysis as the rest of the program uses it. numpy is imported at the first question."""

from collections.abc import Sequence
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

    def has_time(self) -> bool:
        return True
