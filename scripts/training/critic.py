"""The critic, which guesses how a hand will end. It sees all four hands, and is never shipped."""

import numpy as np

from p2p_hearts.bots.expert.batch import SEATS, Batch
from p2p_hearts.bots.expert.bits import Floats, by_suit
from p2p_hearts.bots.expert.features import PLANE, SUMMARY
from p2p_hearts.bots.expert.network import LAYERS, Network, linear, rectified

_SECRET_SIZE = 2 * 52 + 3 * 12
CRITIC_LAYERS = {"critic": (LAYERS["second"][1] + _SECRET_SIZE, 64), "value": (64, 1)}


def secrets(batch: Batch) -> Floats:
    """The other seats' cards. The third seat's follow from the rest, so a summary will do."""
    others = (batch.turn[:, None] + np.arange(1, SEATS)) % SEATS
    held = by_suit(np.take_along_axis(batch.held, others, axis=1))
    parts = PLANE.take(held[:, :2], axis=0), SUMMARY.take(held, axis=0)
    return np.concatenate([part.reshape(len(batch), -1) for part in parts], axis=1)


def appraise(network: Network, second: Floats, secret: Floats) -> tuple[Floats, Floats, Floats]:
    """The critic's inputs, its hidden layer and its values."""
    inputs = np.concatenate([second, secret], axis=1)
    hidden = rectified(inputs, network.layers["critic"])
    return inputs, hidden, linear(hidden, network.layers["value"])[:, 0]
