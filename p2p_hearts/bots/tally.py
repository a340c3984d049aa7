"""The figures of a contest in the arena."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from p2p_hearts.bots.arena import Bout


@dataclass(frozen=True)
class Tally:
    """Pairs are for A and B. The standard errors are None until there are two deals."""

    hands: int
    a: float
    b: float
    """The mean points a hand of one seat."""
    stderr: float | None
    """Of a − b."""
    moons: tuple[int, int]
    wins: tuple[int, int]
    wins_stderr: float | None
    """Of A's share of the games."""

    @staticmethod
    def of(bouts: Sequence[Bout]) -> Tally:
        hands = sum(bout.hands for bout in bouts)
        return Tally(
            hands,
            sum(bout.points[0] for bout in bouts) / hands,
            sum(bout.points[1] for bout in bouts) / hands,
            _stderr(bouts, lambda bout: (bout.points[0] - bout.points[1], bout.hands)),
            (sum(bout.moons[0] for bout in bouts), sum(bout.moons[1] for bout in bouts)),
            (sum(bout.wins[0] for bout in bouts), sum(bout.wins[1] for bout in bouts)),
            _stderr(bouts, lambda bout: (bout.wins[0], 1)),
        )


def _stderr(bouts: Sequence[Bout], ratio: Callable[[Bout], tuple[float, int]]) -> float | None:
    """Of a ratio of sums. Bouts on one deal are not independent, so the deal is the unit."""
    top, bottom = map(sum, zip(*map(ratio, bouts), strict=True))
    surprises: dict[int, float] = defaultdict(float)
    for bout in bouts:
        amount, weight = ratio(bout)
        surprises[bout.deal] += amount - weight * top / bottom
    deals = len(surprises)
    if deals < 2:
        return None
    return math.sqrt(sum(s * s for s in surprises.values()) * deals / (deals - 1)) / float(bottom)
