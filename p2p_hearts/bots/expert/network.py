"""The policy network.

Two layers turn the situation into a query, one layer turns each card's traits into a key, and a
card's score is the product of the two. What is learned about one card thus carries to all.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import Floats, Ints
from p2p_hearts.bots.expert.features import SITUATION_SIZE, TRAIT_SIZE, Choices, describe

WEIGHTS = Path(__file__).with_name("weights.npz")
LAYERS = {
    "first": (SITUATION_SIZE, 192),
    "second": (192, 128),
    "query": (128, 64),
    "key": (TRAIT_SIZE, 64),
}
"""Inputs and outputs. A layer is stored as one matrix, whose extra last row is the bias."""


@dataclass(frozen=True)
class Activations:
    first: Floats
    second: Floats
    traits: Floats
    queries: Floats
    keys: Floats
    scores: Floats


def linear(inputs: Floats, layer: Floats) -> Floats:
    outputs = inputs @ layer[:-1]
    outputs += layer[-1]
    return outputs


def rectified(inputs: Floats, layer: Floats) -> Floats:
    outputs = linear(inputs, layer)
    return np.maximum(outputs, 0, out=outputs)


def best_of(choices: Choices, scores: Floats) -> Ints:
    """For each decision, the index of its card with the highest score."""
    starts = choices.starts
    tops = np.flatnonzero(scores == np.maximum.reduceat(scores, starts)[choices.row])
    return tops[np.searchsorted(tops, starts)]


def log_chances(choices: Choices, scores: Floats) -> Floats:
    """The softmax within each decision, as logarithms."""
    starts = choices.starts
    shifted: Floats = scores - np.maximum.reduceat(scores, starts)[choices.row]
    shifted -= np.log(np.add.reduceat(np.exp(shifted), starts))[choices.row]
    return shifted


@dataclass(frozen=True)
class Network:
    layers: Mapping[str, Floats]

    @staticmethod
    def load(path: Path = WEIGHTS) -> Network:
        with np.load(path, allow_pickle=False) as stored:
            return Network({name: stored[name].astype(np.float32) for name in LAYERS})

    def run(self, choices: Choices) -> Activations:
        first = rectified(choices.situation, self.layers["first"])
        second = rectified(first, self.layers["second"])
        queries = linear(second, self.layers["query"]).take(choices.row, axis=0)
        traits = choices.trait_flags()
        keys = rectified(traits, self.layers["key"])
        scores = np.einsum("ij,ij->i", queries, keys)
        return Activations(first, second, traits, queries, keys, scores)

    def moves(self, batch: Batch) -> Ints:
        """Its favourite move in each row."""
        moves = batch.distinct(batch.legal())
        free = np.flatnonzero(moves & (moves - 1))
        if len(free):
            choices = describe(batch.rows(free), moves[free])
            moves[free] = 1 << choices.place[best_of(choices, self.run(choices).scores)]
        return moves
