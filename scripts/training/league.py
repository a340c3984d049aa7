"""The tables of one step of training: their rules, their cards, and who sits where."""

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


def tables_at(step: int, rng: np.random.Generator) -> list[Tables]:
    """8,192 hands, a little over half of them in the standard game."""
    others = (Tables(_other_rules(4 * step + n, rng), 896, OTHER_GUESTS) for n in range(4))
    return [*[Tables(Rules(), 2304, STANDARD_GUESTS)] * 2, *others]


def _other_rules(number: int, rng: np.random.Generator) -> Rules:
    """The games but the standard one, in turn."""
    extras = [word for word, share in _EXTRAS.items() if rng.random() < share]
    return Rules.parse([*_OTHER_GAMES[number % len(_OTHER_GAMES)].split(), *extras])


def deal(rules: Rules, hands: int, rng: np.random.Generator) -> Batch:
    deck = np.array([bits.mask([card]) for card in rules.deck], np.int64)
    decks = rng.permuted(np.tile(deck, (hands, 1)), axis=1)
    held = decks.reshape(hands, rules.seats, -1).sum(axis=2)
    return Batch.deal(rules, held, rng.integers(rules.seats, size=hands))


def seat_players(batch: Batch, shares: tuple[float, ...], rng: np.random.Generator) -> Ints:
    """Each table has one kind of guest, in about half of its seats."""
    guest = rng.choice(len(shares), (len(batch), 1), p=shares)
    return np.where(rng.random(batch.held.shape) < 0.5, guest, LEARNER)
