"""Plays a batch of hands and records the learner's decisions, each with how well it turned out."""

from collections.abc import Iterator, Sequence

import numpy as np

from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import Floats, Ints

from .decisions import Decisions, decisions, some
from .league import LEARNER
from .model import Model

_TRACE_DECAY = 0.7


def rewards(batch: Batch) -> Floats:
    """The margins, on a scale that is alike under all rules: about ten standard points a unit."""
    rules = batch.rules
    return batch.margins() * np.float32(2.6 / rules.moon_points / (1 + rules.partners / 2))


def play(
    batch: Batch, players: Ints, models: Sequence[Model], rng: np.random.Generator
) -> Iterator[Decisions]:
    """Plays the batch to its end. The learner explores, and its guests do their best."""
    steps = []
    while not batch.over:
        legal = batch.legal()
        moves = batch.options(legal)
        # Forced moves teach nothing, and need no network.
        player = np.where(moves & (moves - 1), players[np.arange(len(batch)), batch.turn], -1)
        groups = [np.flatnonzero(player == who) for who in range(len(models))]
        rows = np.concatenate(groups)
        seen = decisions(batch, moves, rows)
        seen["dice"] = rng.random(len(seen), np.float32)
        shares = np.split(seen, np.cumsum([len(group) for group in groups[:-1]], dtype=int))
        for who, (model, share) in enumerate(zip(models, shares, strict=True)):
            model.choose(share, exploring=who == LEARNER)
        steps.append(((groups[LEARNER], batch.turn[groups[LEARNER]]), shares[LEARNER]))
        moves[rows] = seen["picked"]
        batch.move(_any_alike(batch, moves, legal, rng))
    # Generalised advantage estimation, backwards along each seat's own decisions.
    returns = rewards(batch)
    for seats, step in reversed(steps):
        step["advantage"] = returns[seats] - step["value"]
        returns[seats] = step["value"] + _TRACE_DECAY * step["advantage"]
        yield _instructive(step, rng)


def _any_alike(batch: Batch, moves: Ints, legal: Ints, rng: np.random.Generator) -> Ints:
    """Were the lowest of touching cards always played, the learner would come to count on it."""
    climbs = rng.random(len(batch)) < 0.5
    for _ in range(2 * (batch.ply >= 0)):
        higher = batch.touching(moves, legal)
        moves = np.where(climbs & (higher != 0), higher, moves)
    return moves


def _instructive(seen: Decisions, rng: np.random.Generator) -> Decisions:
    """A choice that was all but certain, or that turned out as expected, teaches little.

    Only some of those are kept, and count for more.
    """
    doubt = 1 - np.exp(seen["log_chance"])
    chance = np.clip(abs(seen["advantage"]) * (0.7 + 5 * doubt), 0.17, 1)
    seen["weight"] = 1 / chance
    return some(seen, np.flatnonzero(rng.random(len(seen)) < chance))
