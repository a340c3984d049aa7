"""One step of training: play at some tables, and then learn from the decisions made there.

The work is cut into the same shares on any machine, so the result does not depend on the threads.
"""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from p2p_hearts.bots.expert.bits import Floats, Ints

from . import league, selfplay
from .decisions import Decisions, joined, some
from .model import CRITIC_LAYERS, Model
from .state import State

_DECISIONS_A_LOT, _SHARES_A_LOT = 10_000, 2
_CRITIC_ONLY_STEPS = 16


class Played(NamedTuple):
    seen: Decisions
    moons: float
    leads: list[float]
    """The learner's, over each guest, in points a hand."""


def play(
    pool: Executor, tables: list[league.Tables], models: Sequence[Model], rng: np.random.Generator
) -> Played:
    """The moons and the leads are those at the first tables."""

    def at(these: league.Tables, rng: np.random.Generator) -> Played:
        batch = league.deal(these.rules, these.hands, rng)
        players = league.seat_players(batch, these.guests, rng)
        seen = joined(list(selfplay.play(batch, players, models, rng)))
        guests = np.unique(players[players != league.LEARNER])
        leads = [-2 * batch.margins()[players == guest].mean() for guest in guests]
        return Played(seen, batch.outcome()[1].any(axis=1).mean(), leads)

    played = list(pool.map(at, tables, rng.spawn(len(tables))))
    return played[0]._replace(seen=joined([each.seen for each in played]))


def learn(
    pool: Executor,
    state: State,
    seen: Decisions,
    pace: tuple[float, float],
    rng: np.random.Generator,
) -> None:
    """`pace` is the rate of learning and the curiosity."""
    (rate, curiosity), learning = pace, list(state.model.layers)
    if state.steps < _CRITIC_ONLY_STEPS:
        rate, learning = 4 * rate, list(CRITIC_LAYERS)

    def slopes(rows: Ints) -> dict[str, Floats]:
        return state.model.gradient(some(seen, rows), curiosity)[1]

    def descend(name: str) -> None:
        state.optimiser.descend({name: sum(each[name] for each in shares) / len(shares)}, rate)

    for lot in np.array_split(rng.permutation(len(seen)), len(seen) // _DECISIONS_A_LOT):
        shares = list(pool.map(slopes, np.array_split(lot, _SHARES_A_LOT)))
        list(pool.map(descend, learning))
    state.steps += 1
