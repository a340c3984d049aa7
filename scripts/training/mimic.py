"""A network that learns to copy the yardstick bot, whose own code is too slow to train against."""

from collections.abc import Iterator

import numpy as np

from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import Ints
from p2p_hearts.bots.expert.network import LAYERS, RELEASED_WEIGHTS, PolicyNetwork
from p2p_hearts.rules import Rules

from .decisions import Decisions, decisions, some
from .model import Model, widened
from .optimiser import Optimiser

_PASSES_OVER_THE_LESSONS = 5
_DECISIONS_A_LOT = 2048
_RATE = 8e-3


def lessons(rules: Rules, watched: Ints) -> Iterator[Decisions]:
    """The bot's choices in hands that `lessons.watch` wrote down."""
    offsets = np.array([rules.pass_offset(n + 1) for n in range(len(watched))])
    batch, plies = Batch.deal(rules, watched[:, : rules.seats], offsets), watched.T[rules.seats :]
    for advice, cards in zip(plies[::2], plies[1::2], strict=True):
        moves = batch.distinct(batch.legal())
        free = np.flatnonzero(moves & (moves - 1))
        seen = decisions(batch, moves, free)
        # Of cards that touch, only the lowest is on offer.
        nearest = (moves & (2 * advice - 1))[free].tolist()
        seen["picked"] = [1 << cards.bit_length() - 1 for cards in nearest]
        yield seen
        batch.move(cards)


def study(seen: Decisions, rng: np.random.Generator) -> Model:
    layers = PolicyNetwork.load(RELEASED_WEIGHTS).layers
    model = Model({**layers, "first": widened(layers["first"], LAYERS["first"][0])})
    optimiser, count = Optimiser(model.layers), max(1, len(seen) // _DECISIONS_A_LOT)
    orders = (rng.permutation(len(seen)) for _ in range(_PASSES_OVER_THE_LESSONS))
    lots = [lot for order in orders for lot in np.array_split(order, count)]
    for done, lot in enumerate(lots):
        _, slopes = model.gradient(some(seen, lot), imitating=True)
        optimiser.descend(slopes, _RATE * (1 - done / len(lots)))
    return model


def agreement(model: Model, seen: Decisions) -> float:
    """The share of the lessons in which the model chooses as the bot did."""
    tried = seen.copy()
    model.choose(tried)
    return float((tried["picked"] == seen["picked"]).mean())
