"""The two questions that every player answers, and a third that any may."""

from typing import Protocol

from p2p_hearts.rules import Card, SeatView, timer_moon


class Bot(Protocol):
    """Anything that chooses a seat's passes and plays from that seat's view."""

    def choose_pass(self, view: SeatView) -> tuple[Card, ...]: ...

    def choose_play(self, view: SeatView) -> Card: ...


def choose_moon(bot: Bot, view: SeatView) -> bool:
    """Whether a moon subtracts under `moon=choose`. A bot decides by a method of this name."""
    return bool(getattr(bot, "choose_moon", timer_moon)(view))
