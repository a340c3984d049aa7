"""Weighing the network's opinion of a card against how the card did in some guessed deals.

The three fitted numbers come from scripts/training/fit_search.py, which compares such guesses
with the true deal. Gains are in points, against the network's favourite.
"""

import math

import numpy as np

from p2p_hearts.bots.expert.bits import Floats

LOSS_A_DISLIKE = 0.053
"""What a card loses on average, as a share of its spread, for each unit of `dislike`."""
NETWORK_GUESSES = 5
"""The network's opinion is as good as this many guesses."""
TRUST = 0.75
"""The share of a gain in the guesses that is there in the true deal.

The fit gives 0.94, but there the other seats play exactly as the network does, and people do not.
"""
SLIGHT_GAIN = 0.05
_MOST_DISLIKE = 7


def dislike(chances: Floats) -> Floats:
    """For each card, the log of the network's odds against it."""
    least = chances[0] * math.exp(-_MOST_DISLIKE)
    return np.asarray(np.log(chances[0] / np.maximum(chances, least)))


def spread(gains: Floats) -> Floats:
    """The added term stands for a rare swing of ten points that no guess has shown yet."""
    return np.asarray(np.sqrt(gains.var(axis=1) + 100 / gains.shape[1]))


def prospects(gains: Floats, dislikes: Floats) -> tuple[Floats, Floats]:
    """For each card, the gain to expect, and what more guessing about it could add at most."""
    spreads, guesses = spread(gains), gains.shape[1]
    opinion = -LOSS_A_DISLIKE * spreads * dislikes
    evidence = TRUST * guesses / (guesses + NETWORK_GUESSES)
    promise = opinion + evidence * (gains.mean(axis=1) - opinion) - SLIGHT_GAIN
    promise[0] = 0
    best = promise.argmax()
    # Each card is compared with the best on the same guesses, where much of the luck cancels.
    doubt = TRUST * spread(gains - gains[best]) / math.sqrt(guesses + NETWORK_GUESSES)
    to_learn = doubt * [_mean_excess(z) for z in (promise[best] - promise) / doubt]
    to_learn[best] = 0
    return promise, to_learn


def _mean_excess(z: float) -> float:
    """By how much a standard normal number exceeds `z`, on average, counting 0 when it does not."""
    return math.exp(-z * z / 2) / math.sqrt(2 * math.pi) - z * math.erfc(z / math.sqrt(2)) / 2
