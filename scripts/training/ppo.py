"""The gradient of the loss of proximal policy optimisation, worked out by hand."""

import numpy as np

from p2p_hearts.bots.expert.bits import Floats
from p2p_hearts.bots.expert.network import Network, log_chances

from .critic import appraise
from .selfplay import Experience

CLIP = 0.2
VALUE_WEIGHT = 0.5


def gradient(network: Network, seen: Experience, curiosity: float) -> dict[str, Floats]:
    """Of the mean of: value error² × VALUE_WEIGHT / 2 − clipped gain − entropy × curiosity."""
    choices, slopes = seen.choices, {}
    row, starts = choices.row, choices.starts
    run = network.run(choices)

    def through(name: str, inputs: Floats, slope: Floats, onward: int = 0) -> Floats:
        """Notes the layer's gradient, and returns that of its first `onward` inputs."""
        slopes[name] = np.vstack([inputs.T @ slope, np.ones(len(slope), slope.dtype) @ slope])
        return slope @ network.layers[name][:onward].T

    logs = log_chances(choices, run.scores)
    chances, chosen = np.exp(logs), choices.place == seen.picked[row]
    ratio = np.exp(logs[chosen] - seen.log_chance)
    unclipped = np.where(seen.advantage > 0, ratio < 1 + CLIP, ratio > 1 - CLIP)
    entropy = -np.add.reduceat(chances * logs, starts)
    d_scores = (seen.advantage * ratio * unclipped)[row] * (chances - chosen)
    d_scores += curiosity * chances * (logs + entropy[row])
    d_scores = d_scores[:, None] / len(seen)

    through("key", run.traits, d_scores * run.queries * (run.keys > 0))
    width = run.second.shape[1]
    d_second = through("query", run.second, _sum_rows(d_scores * run.keys, starts), width)

    inputs, hidden, value = appraise(network, run.second, seen.secret)
    d_value = (value - seen.value - seen.advantage)[:, None] * (VALUE_WEIGHT / len(seen))
    through("value", hidden, d_value)
    d_hidden = d_value * network.layers["value"][:-1].T * (hidden > 0)
    d_second += through("critic", inputs, d_hidden, width)

    d_second *= run.second > 0
    d_first = through("second", run.first, d_second, run.first.shape[1])
    d_first *= run.first > 0
    through("first", choices.situation, d_first)
    return slopes


def _sum_rows(rows: Floats, starts: np.ndarray) -> Floats:
    """`np.add.reduceat(rows, starts)`, which is several times slower on a matrix."""
    counts = np.diff(starts, append=len(rows))
    sums = rows[starts]
    for step in range(1, counts.max()):
        longer = np.flatnonzero(counts > step)
        sums[longer] += rows[starts[longer] + step]
    return sums
