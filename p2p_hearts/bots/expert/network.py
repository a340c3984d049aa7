"""The policy network.

Three layers digest the situation. From that comes a query, and with each card's traits a key, and
a card's score is the product of the two. What is learned about one card thus carries to all.
One more layer guesses who holds each unseen card.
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
RELEASED_WEIGHTS = Path(__file__).with_name("released.npz")
"""The first network, kept as a fixed yardstick. It learned only the standard scores at four seats.

It has no `third`, `context` or `belief`, and reads only the first of the numbers and traits.
"""
LAYERS = {
    "first": (SITUATION_SIZE, 256),
    "second": (256, 160),
    "third": (160, 160),
    "query": (160, 64),
    "context": (160, 64),
    "key": (TRAIT_SIZE, 64),
    "belief": (160, 3 * 64),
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
    outputs = inputs[:, : len(layer) - 1] @ layer[:-1]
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
class PolicyNetwork:
    layers: Mapping[str, Floats]

    @staticmethod
    def load(path: Path = WEIGHTS) -> PolicyNetwork:
        with np.load(path, allow_pickle=False) as stored:
            names = LAYERS.keys() & stored.keys()
            return PolicyNetwork({name: stored[name].astype(np.float32) for name in names})

    def run(self, choices: Choices) -> Activations:
        first = rectified(choices.situation, self.layers["first"])
        second = rectified(first, self.layers["second"])
        traits = choices.trait_flags()
        keys = linear(traits, self.layers["key"])
        if "third" in self.layers:
            second += rectified(second, self.layers["third"])
            keys += linear(second, self.layers["context"]).take(choices.row, axis=0)
        np.maximum(keys, 0, out=keys)
        queries = linear(second, self.layers["query"]).take(choices.row, axis=0)
        scores = np.einsum("ij,ij->i", queries, keys)
        return Activations(first, second, traits, queries, keys, scores)

    def beliefs(self, batch: Batch) -> Floats | None:
        """For the first row: log-odds that left, across and right hold each card, by its place."""
        if "belief" not in self.layers:
            return None
        digest = self.run(describe(batch, batch.mine)).second
        return linear(digest, self.layers["belief"])[:1].reshape(3, -1)

    def moves(self, batch: Batch, among: int = -1, whims: Floats | None = None) -> Ints:
        """The network's favourite move in each row.

        `among` is a mask of the cards that it may use. `whims`, by row and place, add to scores.
        """
        moves = batch.options(batch.legal() & among)
        free = np.flatnonzero(moves & (moves - 1))
        if len(free):
            choices = describe(batch.rows(free), moves[free])
            scores = self.run(choices).scores
            if whims is not None:
                scores += whims[free[choices.row], choices.place]
            moves[free] = 1 << choices.place[best_of(choices, scores)]
        return moves
