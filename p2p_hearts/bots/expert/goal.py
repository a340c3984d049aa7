"""What a finished hand is worth to a seat: its points, or near the end its chance of the game."""

import math
from collections.abc import Callable

import numpy as np

from p2p_hearts.bots.expert.batch import SEATS, Batch
from p2p_hearts.bots.expert.bits import Floats
from p2p_hearts.rules import MOON_POINTS, Match, SeatView

Goal = Callable[[Batch], Floats]

# In a close game a point is worth about a 25th of the win, so both goals count in like units.
_POINTS_A_WIN = 25
_LEADER_POINTS_A_HAND = 8.5
_LUCK_A_HAND = 6.3
"""The logistic scale of the difference between two seats' scores in one hand."""


def win_the_hand(view: SeatView) -> Goal:
    return lambda batch: batch.margins()[:, view.seat]


def game_may_end(view: SeatView) -> bool:
    rules = view.rules
    if rules.target is None:
        return view.public.number >= (rules.hands or 0)
    return max(view.totals, default=0) + MOON_POINTS >= rules.target


def win_the_game(view: SeatView) -> Goal:
    before = Match(view.rules, view.totals, view.public.number - 1)

    def worth(batch: Batch) -> Floats:
        outcomes, which = np.unique(np.hstack(batch.outcome()), axis=0, return_inverse=True)
        chances = [
            _chance(before.scored(row[:SEATS], _shooter(row[SEATS:])), view.seat)
            for row in outcomes.tolist()
        ]
        return _POINTS_A_WIN * np.array(chances, np.float32)[which.ravel()]

    return worth


def _shooter(shot: list[int]) -> int | None:
    return shot.index(1) if any(shot) else None


def _chance(match: Match, seat: int) -> float:
    if match.winner is not None:
        return float(match.winner == seat)
    hands_left = max(1, ((match.rules.target or 0) - max(match.totals)) / _LEADER_POINTS_A_HAND)
    luck = _LUCK_A_HAND * math.sqrt(hands_left)
    odds = [math.exp((min(match.totals) - total) / luck) for total in match.totals]
    return odds[seat] / sum(odds)
