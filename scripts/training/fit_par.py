"""Fits the weights of p2p_hearts/review/par.py, or checks those that it has on fresh deals.

.venv/bin/python scripts/training/fit_par.py fit [HANDS]
.venv/bin/python scripts/training/fit_par.py check [HANDS]

Every seat is the `yardstick` bot, which never changes. Half of the hands have four seats.
"""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import numpy as np

from p2p_hearts.bots import make_bot
from p2p_hearts.bots.arena import play_hand
from p2p_hearts.review import par
from p2p_hearts.rules import Hand, Match, Rules

SIZES = (4, 3, 4, 5, 4, 6)


def played(count: int, passing: str, seed: int) -> Iterator[tuple[Hand, list[float]]]:
    """Each hand, with every seat's points above the table's average."""
    chance = random.Random(f"{seed} {passing}")
    for index in range(count):
        seats = SIZES[index % len(SIZES)]
        match = Match(Rules(seats=seats, passing=passing), (), chance.randrange(seats))
        hand = play_hand([make_bot("yardstick")] * seats, match, chance)
        points = match.after(hand).totals
        yield hand, [each - sum(points) / seats for each in points]


def fit(count: int) -> None:
    for passing in ("no-hold", "none"):
        rows, results = [], []
        for hand, points in played(count // 2, passing, seed=1):
            traits = np.array([par.traits(cards) for cards in hand.dealt], dtype=float)
            rows += list(traits - traits.mean(axis=0))
            results += points
        weights = np.linalg.lstsq(np.array(rows), np.array(results), rcond=None)[0]
        print(f"{passing != 'none'}: {tuple(weights.round(2).tolist())},")


def check(count: int) -> None:
    """A slope of 1 means that a point of par is a point of result."""
    pairs: dict[int, list[tuple[float, float]]] = {seats: [] for seats in sorted(SIZES)}
    for passing, share in (("no-hold", 3), ("none", 1)):
        for hand, points in played(count * share // 4, passing, seed=2):
            luck = par.deal_luck(hand.dealt, hand.rules, hand.public.number)
            pairs[hand.rules.seats] += zip(luck, points, strict=True)
    for seats, found in pairs.items():
        x, y = np.array(found).T
        slope, rest = x @ y / (x @ x), (y - x).std()
        print(
            f"{seats} seats: slope {slope:.2f} ± {rest / np.sqrt(x @ x):.2f}, "
            f"spread of par {x.std():.1f}, of the rest {rest:.1f}"
        )


if __name__ == "__main__":
    {"fit": fit, "check": check}[sys.argv[1]](int(sys.argv[2]) if sys.argv[2:] else 6000)
