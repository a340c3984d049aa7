"""Hands with the raw playouts of every choice, kept on disk so that a prior is fitted at no cost.

A folder has a file for each hand. It is out of date once the network or the guessing changes.
"""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from p2p_hearts.bots import analysis
from p2p_hearts.bots.expert.network import PolicyNetwork
from p2p_hearts.bots.expert.playouts import play_out, true_deal
from p2p_hearts.bots.expert.search import win_the_hand
from p2p_hearts.rules import Card, Hand

from .fields import FIELDS, tables

FOLDER = Path("build/judged")
BANDS = {1: (0.5, 1.5), 3: (2, 4), 8: (6, 10)}
"""The costs that count as about 1, 3 and 8 points."""
FITTED_HANDS = 60
"""The priors are fitted to the first so many hands of each field. The rest are fresh."""
_TRUE_PLAYOUTS = 6


@dataclass(frozen=True)
class Position:
    """One choice. The arrays have a row for each group of an `analysis.Trial`."""

    hand: Hand
    seat: int
    cards: list[tuple[Card, ...]]
    chosen: int
    dislikes: np.ndarray
    losses: np.ndarray
    moons: np.ndarray
    """Like `losses`, with a column for each guess: whether anyone shot the moon."""
    true_losses: np.ndarray

    def costs(self, guesses: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Under today's priors, from all the guesses or from these."""
        prior = analysis.PASS_PRIOR if self.hand.passing else analysis.PLAY_PRIOR
        return analysis.weigh(self.losses[:, guesses], self.dislikes, prior)[0]


@dataclass(frozen=True)
class JudgedHand:
    number: int
    sitting: list[int]
    """By seat, the bot's place in its field."""
    positions: list[Position]


def choices(done: Hand) -> Iterator[tuple[Hand, int, tuple[Card, ...]]]:
    """Each position of a finished hand in which a seat had a choice, and what it chose."""
    hand = Hand.deal(done.dealt, done.public.number)
    if done.passes:
        yield from ((hand, seat, three) for seat, three in enumerate(done.passes))
        hand = hand.pass_cards(done.passes)
    for play in done.public.plays:
        if len(hand.legal_cards()) > 1 and not hand.public.settled:
            yield hand, play.seat, (play.card,)
        hand = hand.play(play.card)


def _positions(network: PolicyNetwork, done: Hand) -> Iterator[Position]:
    for hand, seat, cards in choices(done):
        view, made = hand.view(seat), tuple(sorted(cards))
        if not hand.passing and len(analysis.equivalent_cards(view)) == 1:
            continue
        trial = analysis.try_out(view, made if hand.passing else ())
        tried, deals = [group[0] for group in trial.groups], true_deal(hand, seat, _TRUE_PLAYOUTS)
        true = play_out(network, deals, seat, tried, win_the_hand(view), np.random.default_rng(0))
        yield Position(
            hand,
            seat,
            tried,
            [made in group for group in trial.groups].index(True),
            trial.dislikes,
            trial.losses,
            np.array([fate.moon | (fate.shooter >= 0) for fate in trial.fates]),
            np.array([fate.loss.mean() for fate in true]),
        )


def judge(folder: Path, field: str, hands: int) -> None:
    """Adds to the folder until it has so many of the field's hands."""
    folder.mkdir(parents=True, exist_ok=True)
    network, missing = PolicyNetwork.load(), range(len(_files(folder, field)), hands)
    for number, sitting, done in tables(FIELDS[field](), missing, f"judged {field}"):
        partial = folder / f"{field}.partial"
        judged = JudgedHand(number, sitting, list(_positions(network, done)))
        partial.write_bytes(pickle.dumps(judged))
        partial.replace(folder / f"{field}-{number:05}.pickle")


def load(folder: Path, field: str) -> list[JudgedHand]:
    """The files are pickles, so the folder must be one that you filled yourself."""
    return [pickle.loads(path.read_bytes()) for path in _files(folder, field)]


def _files(folder: Path, field: str) -> list[Path]:
    return sorted(folder.glob(f"{field}-*.pickle"))
