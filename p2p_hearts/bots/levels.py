"""The bots by name, and the simplest of them."""

from p2p_hearts.bots.bot import Bot
from p2p_hearts.bots.normal import NormalBot, YardstickBot
from p2p_hearts.bots.reading import addressed, considerate, giveable
from p2p_hearts.levels import LEVELS
from p2p_hearts.rules import Card, SeatView, timer_pass


class EasyBot:
    """A beginner: stays low and sheds high cards, but has no plan and remembers nothing."""

    def choose_pass(self, view: SeatView) -> tuple[Card, ...]:
        return addressed(view, timer_pass(giveable(view)))

    def choose_play(self, view: SeatView) -> Card:
        led, cards = view.public.trick.led, considerate(view)
        if led and cards[0].suit is not led:
            return max(cards, key=lambda card: (view.rules.cost(card), card.rank))
        return min(cards, key=lambda card: (card.rank, card.suit))


def make_bot(level: str = "normal", think_s: float = 1.0) -> Bot:
    """The bot of this name. `think_s` limits the expert's time; the others answer at once.

    Beside the levels there are two that never change, to measure against: `yardstick`, which is
    the first release's `normal`, and `released`, which is its network without a search.
    """
    if level == "yardstick":
        return YardstickBot()
    if level not in (*LEVELS, "released"):
        raise ValueError(f"There is no level {level!r}. Choose from {', '.join(LEVELS)}.")
    if level in ("expert", "released"):
        from p2p_hearts.bots.expert.network import RELEASED_WEIGHTS, PolicyNetwork
        from p2p_hearts.bots.expert.player import ExpertBot

        if level == "released":
            return ExpertBot(0, NormalBot(), PolicyNetwork.load(RELEASED_WEIGHTS))
        return ExpertBot(think_s, stand_in=NormalBot())
    return EasyBot() if level == "easy" else NormalBot()
