"""The two questions that every player answers."""

from dataclasses import dataclass
from typing import Protocol

from p2p_hearts.rules import Card, SeatView


class Bot(Protocol):
    def choose_pass(self, view: SeatView) -> tuple[Card, ...]: ...

    def choose_play(self, view: SeatView) -> Card: ...


@dataclass(frozen=True)
class Hint:
    """Three cards to pass or one to play, and a short sentence on why."""

    cards: tuple[Card, ...]
    reason: str
