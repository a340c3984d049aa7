"""The gradients of the two losses, imitation and proximal policy optimisation, by hand."""

import numpy as np

from p2p_hearts.bots.expert.bits import Floats
from p2p_hearts.bots.expert.features import Choices
from p2p_hearts.bots.expert.network import Network, log_chances

from .critic import appraise
from .experience import Experience

CLIP = 0.2
VALUE_WEIGHT = 0.5


class _Backward:
    """Runs the network, and then carries slopes back through it."""

    def __init__(self, network: Network, choices: Choices) -> None:
        self._network, self._choices = network, choices
        self.run = network.run(choices)
        self.logs = log_chances(choices, self.run.scores)
        self.slopes: dict[str, Floats] = {}

    def through(self, name: str, inputs: Floats, slope: Floats, onward: int = 0) -> Floats:
        """Notes the layer's gradient, and returns that of its first `onward` inputs."""
        self.slopes[name] = np.vstack([inputs.T @ slope, np.ones(len(slope), slope.dtype) @ slope])
        return slope @ self._network.layers[name][:onward].T

    def policy(self, d_scores: Floats, d_second: Floats | float = 0) -> dict[str, Floats]:
        run, d_scores = self.run, d_scores[:, None]
        self.through("key", run.traits, d_scores * run.queries * (run.keys > 0))
        d_queries = _sum_rows(d_scores * run.keys, self._choices.starts)
        slope = self.through("query", run.second, d_queries, run.second.shape[1]) + d_second
        slope *= run.second > 0
        slope = self.through("second", run.first, slope, run.first.shape[1])
        slope *= run.first > 0
        self.through("first", self._choices.situation, slope)
        return self.slopes


def imitation_gradient(network: Network, seen: Experience) -> dict[str, Floats]:
    """Of the mean of minus the log of the chance of the picked card."""
    back = _Backward(network, seen.choices)
    chosen = seen.choices.place == seen.picked[seen.choices.row]
    return back.policy((np.exp(back.logs) - chosen) / len(seen))


def gradient(network: Network, seen: Experience, curiosity: float) -> dict[str, Floats]:
    """Of the mean of: value error² × VALUE_WEIGHT / 2 − clipped gain − entropy × curiosity."""
    back, row = _Backward(network, seen.choices), seen.choices.row
    logs, second = back.logs, back.run.second

    chances, chosen = np.exp(logs), seen.choices.place == seen.picked[row]
    ratio = np.exp(logs[chosen] - seen.log_chance)
    unclipped = np.where(seen.advantage > 0, ratio < 1 + CLIP, ratio > 1 - CLIP)
    entropy = -np.add.reduceat(chances * logs, seen.choices.starts)
    d_scores = (seen.advantage * ratio * unclipped)[row] * (chances - chosen)
    d_scores += curiosity * chances * (logs + entropy[row])

    inputs, hidden, value = appraise(network, second, seen.secret)
    d_value = (value - seen.value - seen.advantage)[:, None] * (VALUE_WEIGHT / len(seen))
    back.through("value", hidden, d_value)
    d_hidden = d_value * network.layers["value"][:-1].T * (hidden > 0)
    d_second = back.through("critic", inputs, d_hidden, second.shape[1])
    return back.policy(d_scores / len(seen), d_second)


def _sum_rows(rows: Floats, starts: np.ndarray) -> Floats:
    """`np.add.reduceat(rows, starts)`, which is several times slower on a matrix."""
    counts = np.diff(starts, append=len(rows))
    sums = rows[starts]
    for step in range(1, counts.max()):
        longer = np.flatnonzero(counts > step)
        sums[longer] += rows[starts[longer] + step]
    return sums
