"""Fits the priors of bots/analysis.py: those under which some guesses best foretell the others.

.venv/bin/python scripts/bench/analysis.py judge --hands 60
.venv/bin/python scripts/training/fit_analysis.py [FOLDER]
"""

import sys
from collections import defaultdict
from dataclasses import asdict, replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import p2p_hearts.bots.expert  # noqa: F401 (keeps numpy to one thread, so it comes first)

# isort: split
import numpy as np

from p2p_hearts.bots import analysis
from p2p_hearts.bots.analysis import Evidence, Prior, posterior
from scripts.training import judged
from scripts.training.fields import FIELDS

Pair = tuple[Evidence, Evidence]
"""For positions with the same number of choices: the guesses that are known, and those hidden."""
FOLDS = 4


def split(positions: list[judged.Position]) -> list[Pair]:
    """Hides each quarter of a position's guesses in turn."""
    alike = defaultdict(list)
    for each in positions:
        for fold in range(FOLDS):
            hidden = np.arange(each.losses.shape[1]) % FOLDS == fold
            pair = [Evidence.of(each.losses[:, part], each.dislikes) for part in (~hidden, hidden)]
            alike[len(each.losses)].append(pair)
    return [
        (stacked([known for known, _ in pairs]), stacked([hidden for _, hidden in pairs]))
        for pairs in alike.values()
    ]


def stacked(found: list[Evidence]) -> Evidence:
    return Evidence(*map(np.array, zip(*found, strict=True)))


def against_the_best(means: np.ndarray, said: np.ndarray) -> np.ndarray:
    """The costs by `means`, against the choice that is best by `said`."""
    means, said = (np.pad(each, ((0, 0), (1, 0))) for each in (means, said))
    return (means - np.take_along_axis(means, said.argmin(axis=1)[:, None], axis=1)).ravel()


def bands(pairs: list[Pair], prior: Prior) -> np.ndarray:
    """For each band of costs, the mean that is said and the mean in the hidden guesses."""
    said, real = [], []
    for known, hidden in pairs:
        means = posterior(known, prior)[0]
        said.append(against_the_best(means, means))
        real.append(against_the_best(hidden.means, means))
    costs = np.array([np.concatenate(said), np.concatenate(real)])
    inside = [(low <= costs[0]) & (costs[0] < high) for low, high in judged.BANDS.values()]
    return np.array([costs[:, each].mean(axis=1) for each in inside])


def misses(pairs: list[Pair], prior: Prior) -> tuple[float, float]:
    """The mean squared miss, less for positions that swing more; and in errors claimed."""
    squares, scores = [], []
    for known, hidden in pairs:
        means, covariance = posterior(known, prior)
        swings = np.sqrt(((FOLDS - 1) * known.swings**2 + hidden.swings**2).mean(axis=1) / FOLDS)
        miss = hidden.means - means
        squares.append(np.pad(miss, ((0, 0), (1, 0))).var(axis=1) / (swings + 2))
        claimed = np.diagonal(covariance + (FOLDS - 1) * known.luck, axis1=1, axis2=2)
        scores.append([(miss**2).sum(), claimed.sum()])
    missed, claimed = np.sum(scores, axis=0)
    return np.concatenate(squares).mean(), (missed / claimed) ** 0.5


def misfit(pairs: list[Pair], prior: Prior) -> float:
    """A band whose costs are off by a tenth counts like misses that are a hundredth larger."""
    said, real = bands(pairs, prior).T
    return misses(pairs, prior)[0] * (1 + (np.log(real / said) ** 2).sum())


def fit(pairs: list[Pair], prior: Prior) -> Prior:
    """Changes one number at a time, in ever smaller steps, for as long as that helps."""
    least = misfit(pairs, prior)
    for step in (1.6, 1.6, 1.25, 1.25, 1.1, 1.1):
        for name in asdict(prior):
            for factor in (step, 1 / step):
                other = replace(prior, **{name: float(f"{getattr(prior, name) * factor:.2g}")})
                if (found := misfit(pairs, other)) < least:
                    prior, least = other, found
    return prior


def main(folder: Path) -> None:
    hands = [hand for field in FIELDS for hand in judged.load(folder, field)[: judged.FITTED_HANDS]]
    for passing, old in ((False, analysis.PLAY_PRIOR), (True, analysis.PASS_PRIOR)):
        positions = [p for hand in hands for p in hand.positions if p.hand.passing == passing]
        prior = fit(pairs := split(positions), old)
        print(f"{prior} from {len(positions)} positions")
        print(f"  misses are {misses(pairs, prior)[1]:.2f} of those claimed")
        print(*(f"  said {said:.2f}, cost {real:.2f}" for said, real in bands(pairs, prior)))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else judged.FOLDER)
