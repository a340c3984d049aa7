"""Two networks against each other on duplicate deals, as in the arena but far faster."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from p2p_hearts.bots.arena import seatings_under
from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import Ints
from p2p_hearts.rules import Rules

from .decisions import decisions
from .league import deal
from .model import Model


def play_out(batch: Batch, models: Sequence[Model], sides: Ints) -> None:
    """`sides` has, for each row and seat, the number of the model that plays there."""
    while not batch.over:
        moves = batch.options(batch.legal())
        side = np.where(moves & (moves - 1), sides[np.arange(len(batch)), batch.turn], -1)
        for who, model in enumerate(models):
            rows = np.flatnonzero(side == who)
            model.choose(seen := decisions(batch, moves, rows))
            moves[rows] = seen["picked"]
        batch.move(moves)


class Lead(NamedTuple):
    """The first network's lead in points a hand, and the shares of hands with a moon."""

    points: float
    error: float
    made: float
    allowed: float

    def __str__(self) -> str:
        moons = f"moons made {self.made:.1%}, allowed {self.allowed:.1%}"
        return f"{self.points:.2f} ± {self.error:.2f}; {moons}"


def duel(pair: tuple[Model, Model], rules: Rules, deals: int, seed: int = 0) -> Lead:
    splits = np.array(seatings_under(rules))
    batch = deal(rules, deals, np.random.default_rng(seed))
    batch, sides = batch.rows(np.arange(deals).repeat(len(splits))), np.tile(splits, (deals, 1))
    play_out(batch, pair, sides)
    # The difference between two margins is that between their scores, a little magnified.
    margins, shot = batch.margins() * (1 - 1 / len(rules.sides)), batch.outcome()[1]
    first, second = (np.average(margins, axis=1, weights=sides == who) for who in (0, 1))
    leads = (first - second).reshape(deals, -1).mean(axis=1)
    made, allowed = ((shot & (sides == who)).any(axis=1).mean() for who in (0, 1))
    return Lead(leads.mean(), leads.std(ddof=1) / np.sqrt(deals), made, allowed)
