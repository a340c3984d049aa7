"""Fits the priors of bots/analysis.py: those under which one trial best foretells a second.

.venv/bin/python scripts/training/fit_analysis.py [HANDS]
"""

import random
import sys
from dataclasses import astuple
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import p2p_hearts.bots.expert  # noqa: F401 (keeps numpy to one thread, so it comes first)

# isort: split
import numpy as np

from p2p_hearts.bots import analysis, make_bot
from p2p_hearts.bots.analysis import Prior, Trial, luck, posterior, try_out
from p2p_hearts.rules import Hand, Rules

Pair = tuple[Trial, Trial]
SHARE_OF_PLAYS = 0.08


def gather(hands: int) -> tuple[list[Pair], list[Pair]]:
    """Two trials each of some plays, and of one pass a hand, at a table of every level."""
    rng, plays, passes = random.Random(0), [], []
    for number in range(hands):
        bots = [make_bot(rng.choice(["easy", "normal", "expert"]), think_s=0) for _ in range(4)]
        deck = rng.sample(Rules().deck, 52)
        hand = Hand.deal([deck[seat::4] for seat in range(4)], 1 + number % 3)
        view = hand.view(0)
        asked = tuple(sorted(make_bot(("easy", "normal")[number % 2]).choose_pass(view)))
        passes.append((try_out(view, asked), try_out(view, asked, seed=1)))
        hand = hand.pass_cards([bot.choose_pass(hand.view(seat)) for seat, bot in enumerate(bots)])
        while (seat := hand.turn) is not None:
            view = hand.view(seat)
            if len(view.legal) > 1 and not view.public.settled and rng.random() < SHARE_OF_PLAYS:
                plays.append((try_out(view), try_out(view, seed=1)))
            hand = hand.play(bots[seat].choose_play(view))
    return [pair for pair in plays if len(pair[0].fates) > 1], passes


def misfit(pairs: list[Pair], prior: Prior) -> tuple[float, float]:
    """The mean negative log-likelihood of each trial given the other, and its squared z-score."""
    total, squares, count = 0.0, 0.0, 0
    for known, fresh in (*pairs, *(pair[::-1] for pair in pairs)):
        mean, covariance = posterior(known, prior)
        miss, covariance = (
            fresh.differences.mean(axis=1) - mean,
            covariance + luck(fresh.differences),
        )
        square = miss @ np.linalg.solve(covariance, miss)
        total += (square + np.linalg.slogdet(covariance)[1]) / 2
        squares, count = squares + square, count + len(miss)
    return total / count, squares / count


def fit(pairs: list[Pair], prior: Prior) -> Prior:
    """Changes one number at a time, in ever smaller steps, for as long as that helps."""
    least = misfit(pairs, prior)
    for step in (1.6, 1.6, 1.25, 1.25, 1.1):
        for index in range(len(astuple(prior))):
            for factor in (step, 1 / step):
                numbers = list(astuple(prior))
                numbers[index] = float(f"{numbers[index] * factor:.2g}")
                if (found := misfit(pairs, Prior(*numbers))) < least:
                    prior, least = Prior(*numbers), found
    return prior


def main(hands: int) -> None:
    for pairs, old in zip(gather(hands), (analysis.PLAY_PRIOR, analysis.PASS_PRIOR), strict=True):
        prior = fit(pairs, old)
        spread = misfit(pairs, prior)[1] ** 0.5
        print(f"{prior} from {len(pairs)} positions; errors are {spread:.2f} of those claimed")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
