import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from p2p_hearts.bots.expert.network import WEIGHTS, Network, log_chances
from scripts.training import critic, mimic, ppo, selfplay
from scripts.training.state import State

SCRIPT = Path(__file__).parents[2] / "scripts" / "train_expert.py"
CURIOSITY = 0.1


def loss(network, seen):
    run = network.run(seen.choices)
    logs = log_chances(seen.choices, run.scores)
    ratio = np.exp(logs[seen.choices.place == seen.picked[seen.choices.row]] - seen.log_chance)
    clipped = ratio.clip(1 - ppo.CLIP, 1 + ppo.CLIP)
    gain = np.minimum(ratio * seen.advantage, clipped * seen.advantage).sum()
    error = critic.appraise(network, run.second, seen.secret)[2] - seen.value - seen.advantage
    entropy = -(np.exp(logs) * logs).sum()
    return (ppo.VALUE_WEIGHT / 2 * (error**2).sum() - gain - CURIOSITY * entropy) / len(seen)


def test_the_gradient_is_the_slope_of_the_loss():
    rng = np.random.default_rng(0)
    network = State(rng).network()
    guests = dict.fromkeys([selfplay.ELDER, selfplay.MIMIC], network)
    seen = selfplay.play(selfplay.deal(rng, 8), selfplay.seat_players(rng, 8), network, guests, rng)
    seen = seen.sample(rng.permutation(len(seen)))
    # Moving away from the network that played makes some of the ratios clip.
    layers = {name: w + rng.normal(0, 0.02, w.shape) for name, w in network.layers.items()}
    slopes = ppo.gradient(Network(layers), seen, CURIOSITY)
    for name, weights in layers.items():
        nudge = rng.normal(0, 1e-8, weights.shape)
        up, down = (loss(Network(layers | {name: weights + d}), seen) for d in (nudge, -nudge))
        assert (slopes[name] * nudge).sum() == pytest.approx((up - down) / 2, rel=1e-3, abs=0), name


def test_the_mimic_learns_to_choose_as_normal_does():
    rng, seen = np.random.default_rng(0), mimic.lessons(12, random.Random(0))
    before = mimic.agreement(State(rng).network(), seen)
    assert mimic.agreement(mimic.study(seen, rng).network(), seen) > before + 0.2


@pytest.mark.slow
def test_training_goes_on_from_where_it_stopped(tmp_path):
    def train(cpu_s, workers):
        options = ["--hours", str(cpu_s / 3600), "--workers", str(workers), "--watch", "8"]
        subprocess.run([sys.executable, SCRIPT, tmp_path, *options], check=True)
        with np.load(tmp_path / "weights.npz") as stored:
            return dict(stored)

    first = train(0.1, workers=1)
    assert np.array_equal(train(0.1, workers=1)["first"], first["first"])
    second = train(first["cpu_s"] + 0.1, workers=2)
    assert second["hands"] > first["hands"] > 0
    assert 0 < np.abs(second["first"] - first["first"]).max() < 0.05


def test_the_shipped_weights_are_small_and_hold_no_pickle():
    assert WEIGHTS.stat().st_size < 2_000_000
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        assert all(np.isfinite(array).all() for array in stored.values())
