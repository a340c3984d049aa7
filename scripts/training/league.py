"""The tables of one step of training: their rules, their cards, and who sits where."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import Ints
from p2p_hearts.rules import Rules

LEARNER, ELDER, RELEASED, MIMIC = range(4)
"""An elder is the learner as it was some time ago, and the mimic a copy of the yardstick bot."""

# The share of tables with each kind of guest. Self-play alone would learn only its own style.
STANDARD_GUESTS = (0.3, 0.1, 0.35, 0.25)
OTHER_GUESTS = (0.5, 0, 0, 0.5)

_OTHER_GAMES = (
    *("seats=6", "seats=5", "seats=3", "partners"),
    *("seats=6", "seats=5", "spot-hearts", "jack-of-diamonds"),
    *("seats=6", "seats=3 black-maria", "partners", "no-tricks-bonus"),
    *("seats=6", "seats=5", "black-maria", "seats=6"),
)
_EXTRAS = {
    "queen-breaks-hearts": 0.15,
    "first-trick-points": 0.1,
    "lead-hearts-anytime": 0.1,
    "hearts-before-queen": 0.1,
    "shoot-the-sun": 0.1,
    "jack-of-diamonds": 0.06,
    "no-tricks-bonus": 0.06,
    "spot-hearts": 0.04,
    "black-maria": 0.04,
}
"""The chance that a rule is added to one of the other games."""


class Tables(NamedTuple):
    rules: Rules
    hands: int
    guests: tuple[float, ...]


EXPLOITER_TABLES = [Tables(Rules(), 4096, (0, 1))] * 2


def tables_at(step: int, rng: np.random.Generator, more: Sequence[str] = ()) -> list[Tables]:
    """8,192 hands, a little over half in the standard game. The others, and `more`, take turns."""
    games = (*_OTHER_GAMES, *more)
    turns = (games[(4 * step + n) % len(games)] for n in range(4))
    others = (Tables(_with_extras(game, rng), 896, OTHER_GUESTS) for game in turns)
    return [*[Tables(Rules(), 2304, STANDARD_GUESTS)] * 2, *others]


def _with_extras(game: str, rng: np.random.Generator) -> Rules:
    extras = [word for word, share in _EXTRAS.items() if rng.random() < share]
    return Rules.parse([*game.split(), *extras])


def deal(rules: Rules, hands: int, rng: np.random.Generator) -> Batch:
    deck = np.array([bits.mask([card]) for card in rules.deck], np.int64)
    decks = rng.permuted(np.tile(deck, (hands, 1)), axis=1)
    held = decks.reshape(hands, rules.seats, -1).sum(axis=2)
    if rules.passing == "scatter":
        return Batch.deal(rules, held, np.ones(hands, np.int64))
    return Batch.deal(rules, held, rng.integers(rules.seats, size=hands))


def seat_players(batch: Batch, shares: tuple[float, ...], rng: np.random.Generator) -> Ints:
    """Each table has one kind of guest, in about half of its seats."""
    guest = rng.choice(len(shares), (len(batch), 1), p=shares)
    return np.where(rng.random(batch.held.shape) < 0.5, guest, LEARNER)
