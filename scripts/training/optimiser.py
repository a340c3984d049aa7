"""Muon for the weights, and Adam for the biases.

Muon evens out the directions of a layer's gradient, so that the few strong ones do not drown the
rest. It does so by a Newton–Schulz iteration, which needs only products. Inputs that are seldom
set, such as those for house rules, are scaled up first, or they would hardly be learned.
"""

import math
from collections.abc import Mapping

import numpy as np

from p2p_hearts.bots.expert.bits import Floats

_MOMENTUM, _SQUARE_DECAY, _WEIGHT_DECAY = 0.9, 0.99, 0.02
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


def evened(slope: Floats) -> Floats:
    """The matrix with the same singular vectors, and singular values near 1."""
    if len(slope) < slope.shape[1]:
        return evened(slope.T).T
    even, (a, b, c) = slope / (np.linalg.norm(slope) + 1e-12), _NEWTON_SCHULZ
    for _ in range(5):
        gram = even.T @ even
        even = a * even + even @ (b * gram + c * (gram.T @ gram))
    return even


class Optimiser:
    """Changes the layers in place."""

    def __init__(self, layers: Mapping[str, Floats]) -> None:
        self._layers = layers
        self.momentum = {name: np.zeros_like(layer) for name, layer in layers.items()}
        self.square = {name: np.zeros_like(layer) for name, layer in layers.items()}

    def descend(self, slopes: Mapping[str, Floats], rate: float) -> None:
        for name, slope in slopes.items():
            layer, momentum, square = self._layers[name], self.momentum[name], self.square[name]
            # The tiny terms keep the means of a dead unit from becoming slow subnormal numbers.
            momentum += (1 - _MOMENTUM) * (slope + 1e-15 - momentum)
            square += (1 - _SQUARE_DECAY) * (slope * slope + 1e-20 - square)
            ahead = (_MOMENTUM * momentum + (1 - _MOMENTUM) * slope)[:-1]
            usage = square[:-1].mean(axis=1, keepdims=True)
            boost = np.sqrt(np.median(usage) / usage).clip(0.5, 4)
            layer[:-1] *= 1 - rate * _WEIGHT_DECAY
            # This scale makes a step about as large as Adam's.
            layer[:-1] -= rate * 0.2 * math.sqrt(max(ahead.shape)) * boost * evened(boost * ahead)
            layer[-1] -= rate * momentum[-1] / (np.sqrt(square[-1]) + 1e-8)
