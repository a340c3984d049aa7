"""The trainer's C code is held to the numpy code that plays, and its gradient to its loss."""

import ctypes
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from p2p_hearts.bots.expert.features import SITUATION_SIZE, TRAIT_SIZE, describe
from p2p_hearts.bots.expert.network import RELEASED_WEIGHTS, WEIGHTS, PolicyNetwork, log_chances
from p2p_hearts.rules import Rules
from scripts.training import league, lessons, mimic, selfplay
from scripts.training.decisions import decisions, joined, some
from scripts.training.model import SHAPES, Model
from scripts.training.native import library
from scripts.training.optimiser import evened

SCRIPT = Path(__file__).parents[2] / "scripts" / "training" / "train_expert.py"
GAMES = [
    "",
    "seats=3 black-maria no-tricks-bonus",
    "seats=5 spot-hearts first-trick-points queen-breaks-hearts",
    "seats=6 jack-of-diamonds lead-hearts-anytime",
    "partners shoot-the-sun",
    "passing=scatter",
]


def positions(words, hands):
    """Before each card that the shipped network plays: the batch, its moves and its decisions."""
    batch = league.deal(Rules.parse(words.split()), hands, np.random.default_rng(0))
    network = PolicyNetwork.load()
    while not batch.over:
        moves = batch.distinct(batch.legal())
        rows = np.flatnonzero(moves)
        yield batch.rows(rows), moves[rows], decisions(batch, moves, rows)
        batch.move(network.moves(batch))


def described_in_c(decision, places):
    native, sight = library(), ctypes.create_string_buffer(1024)
    situation = np.full(SITUATION_SIZE, np.nan, np.float32)
    flags = np.zeros((len(places), TRAIT_SIZE), np.float32)
    native.look(decision.ctypes, sight)
    native.write_situation(decision.ctypes, sight, situation.ctypes)
    for place, row in zip(places.tolist(), flags, strict=True):
        native.write_traits(decision.ctypes, sight, place, row.ctypes)
    return situation, flags


@pytest.mark.slow
@pytest.mark.parametrize("words", GAMES)
def test_training_tells_the_network_what_play_tells_it(words):
    for batch, moves, seen in positions(words, 40):
        choices = describe(batch, moves)
        flags = choices.trait_flags()
        for row, expected in enumerate(choices.situation):
            situation, traits = described_in_c(seen[row:], choices.place[choices.row == row])
            assert np.flatnonzero(~np.isclose(situation, expected)).tolist() == []
            assert np.array_equal(traits, flags[choices.row == row])


@pytest.mark.slow
@pytest.mark.parametrize("width", [32, 64, 96, 128, 160, 256])
@pytest.mark.parametrize(("rows", "depth"), [(1, 32), (70, 96), (193, 384)])
def test_the_products_that_pass_over_zeros_agree_with_numpy(rows, depth, width):
    rng, native = np.random.default_rng(0), library()
    a, b, c = (
        rng.integers(-9, 9, shape).astype(np.float32)
        for shape in ((rows, depth), (depth, width), (rows, width))
    )
    a *= rng.random(a.shape) < 0.3
    product, transposed = c.copy(), b.copy()
    native.add_product(a.ctypes, depth, b.ctypes, product.ctypes, rows, depth, width)
    native.add_transposed_product(a.ctypes, c.ctypes, transposed.ctypes, rows, depth, width)
    assert np.array_equal(product, c + a @ b)
    assert np.array_equal(transposed, b + a.T @ c)


@pytest.mark.slow
@pytest.mark.parametrize("weights", [WEIGHTS, RELEASED_WEIGHTS], ids=["shipped", "released"])
def test_training_runs_the_network_as_play_does(weights):
    network, error = PolicyNetwork.load(weights), 1e-4
    model = Model(network.layers)
    for batch, moves, seen in positions("", 12):
        model.choose(seen)
        choices = describe(batch, moves)
        logs = log_chances(choices, network.run(choices).scores)
        picked = logs[1 << choices.place == seen["picked"][choices.row]]
        assert np.allclose(seen["log_chance"], picked, atol=error)
        assert np.allclose(np.maximum.reduceat(logs, choices.starts), picked, atol=2 * error)


@pytest.mark.slow
@pytest.mark.parametrize("imitating", [False, True])
def test_the_gradient_is_the_slope_of_the_loss(imitating):
    rng = np.random.default_rng(0)
    model = Model.grown_from(PolicyNetwork.load(RELEASED_WEIGHTS), rng)
    batch = league.deal(Rules(seats=5), 12, rng)
    seen = joined(list(selfplay.play(batch, np.zeros_like(batch.held), [model], rng)))
    # Moving away from the network that played makes some of the ratios clip.
    layers = {name: w + rng.normal(0, 0.01, w.shape) for name, w in model.layers.items()}

    def gradient(layers):
        return Model(layers).gradient(seen, 0.1, imitating)

    slopes = gradient(layers)[1]
    learning = {name for name, slope in slopes.items() if slope.any()}
    assert len(learning) == (6 if imitating else len(SHAPES))
    for name in learning:
        slope, size = slopes[name], np.linalg.norm(slopes[name])
        for nudge in (slope, slope * (rng.random(slope.shape) < 0.5)):
            nudge = nudge * 1e-3 / size
            up, down = (gradient(layers | {name: layers[name] + d})[0] for d in (nudge, -nudge))
            assert (slope * nudge).sum() == pytest.approx((up - down) / 2, rel=0.02, abs=0), name


@pytest.mark.slow
def test_the_optimiser_evens_out_a_gradient():
    slope = np.random.default_rng(0).normal(size=(32, 96)) * np.geomspace(1, 30, 32)[:, None]
    values = np.linalg.svd(evened(slope.astype(np.float32)), compute_uv=False)
    assert 0.6 < values.min() <= values.max() < 1.3


@pytest.mark.slow
def test_the_mimic_learns_to_choose_as_the_yardstick_does():
    rng, rules = np.random.default_rng(0), Rules(seats=3)
    seen = joined(list(mimic.lessons(rules, lessons.watch(rules, 60))))
    studied, new = (some(seen, half) for half in np.array_split(rng.permutation(len(seen)), 2))
    before = mimic.agreement(Model(PolicyNetwork.load(RELEASED_WEIGHTS).layers), new)
    assert mimic.agreement(mimic.study(joined([studied] * 16), rng), new) > before + 0.15


@pytest.mark.slow
def test_a_run_ends_the_same_whether_it_is_stopped_or_not_and_on_any_threads(tmp_path):
    def train(folder, steps, threads):
        options = f"--steps {steps} --threads {threads} --cooling 0 --watch 8".split()
        options += ["--mimic", tmp_path / folder / "mimic.npz"]
        subprocess.run([sys.executable, SCRIPT, tmp_path / folder, *options], check=True)
        with np.load(tmp_path / folder / "state.npz") as stored:
            return dict(stored)

    half, resumed, whole = train("stopped", 1, 2), train("stopped", 2, 1), train("whole", 2, 3)
    assert all(np.array_equal(resumed[name], whole[name]) for name in whole)
    assert not np.array_equal(half["critic"], whole["critic"])


@pytest.mark.parametrize("weights", [WEIGHTS, RELEASED_WEIGHTS], ids=["shipped", "released"])
def test_the_weights_are_small_and_hold_no_pickle(weights):
    assert weights.stat().st_size < 2_000_000
    with np.load(weights, allow_pickle=False) as stored:
        assert all(np.isfinite(array).all() for array in stored.values())
