"""Sets of cards as 64-bit integers, sixteen bits a suit, so that numpy handles many at once."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from p2p_hearts.rules import (
    ALL_CARDS,
    JACK_OF_DIAMONDS,
    QUEEN_OF_SPADES,
    SUIT_CARDS,
    Card,
    Rules,
    Suit,
)

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

LANE = 16
ONE_SUIT = (1 << 13) - 1


def place(card: Card) -> int:
    return LANE * card.suit + card.rank - 2


def places(moves: Ints) -> Ints:
    """The place of the card in each set of one."""
    return np.asarray(np.frexp(moves)[1] - 1, np.int64)


def card_of(move: int) -> Card:
    """The card in a set of one."""
    suit, rank = divmod(int(move).bit_length() - 1, LANE)
    return Card(rank + 2, Suit(suit))


def mask(cards: Iterable[Card]) -> int:
    return sum(1 << place(card) for card in cards)


HEARTS = mask(SUIT_CARDS[Suit.HEARTS])
QUEEN = mask([QUEEN_OF_SPADES])
JACK = mask([JACK_OF_DIAMONDS])
SUITS = np.array([mask(SUIT_CARDS[suit]) for suit in Suit], np.int64)

RANK_FLAGS = (np.arange(ONE_SUIT + 1)[:, None] >> np.arange(13)) & 1
"""For each holding in one suit, a 0 or 1 for each rank."""
COUNT: Ints = RANK_FLAGS.sum(axis=1)


def by_suit(masks: Ints) -> NDArray[np.uint16]:
    """Adds a last axis with the holding in each of the four suits."""
    return np.ascontiguousarray(masks, "<i8")[..., None].view("<u2")


def hearts_in(masks: Ints) -> Ints:
    return COUNT.take((masks >> (LANE * Suit.HEARTS.value)) & ONE_SUIT)


def union(masks: Ints) -> Ints:
    """Join the sets in each row. For so few columns a loop is faster than a reduction."""
    whole = np.zeros(len(masks), np.int64)
    for column in masks.T:
        whole |= column
    return whole


def members(masks: Ints) -> tuple[Ints, Ints]:
    """The row and place of every card in a list of sets, in order."""
    flags = np.unpackbits(by_suit(masks).view(np.uint8), bitorder="little")
    found = np.flatnonzero(flags.view(np.bool_))
    return found >> 6, found & 63


# Tables with a row for each of the 8,192 holdings in one suit.
PLANE = RANK_FLAGS.astype(np.float32)
_RANKS = RANK_FLAGS * np.arange(1, 14)
_TOP = _RANKS.max(axis=1)
_BOTTOM = 14 - (RANK_FLAGS * np.arange(13, 0, -1)).max(axis=1)
SUMMARY = np.stack([COUNT / 4, _TOP / 13, _BOTTOM % 14 / 13], axis=1).astype(np.float32)
"""Its length, its highest rank and its lowest."""
HEIGHT = np.ascontiguousarray(SUMMARY[:, 1])
FEW = np.sqrt(COUNT / 4).astype(np.float32)
"""Its length, on a scale that keeps none, one and two far apart."""
OVER = (ONE_SUIT & -(1 << _TOP)).astype(np.uint16)
"""The ranks above all of its cards."""
UNDER = ((1 << (_BOTTOM - 1)) - 1).astype(np.uint16)


def _edges() -> NDArray[np.uint16]:
    upwards = np.sort(np.where(_RANKS, _RANKS, 14), axis=1)[:, :3]
    downwards = np.sort(_RANKS, axis=1)[:, :-3:-1]
    below = np.where(upwards < 14, (1 << (upwards - 1)) - 1, 0)
    above = np.where(downwards > 0, ONE_SUIT & -(1 << downwards), 0)
    return np.concatenate([below, above], axis=1).astype(np.uint16)


EDGES = _edges()
"""The ranks below its three lowest cards, and above its two highest."""


class CardValues:
    """What the cards cost under one set of rules, as sets and tables that numpy can use."""

    def __init__(self, rules: Rules) -> None:
        self.deck = mask(rules.deck)
        self.penalties = mask(rules.penalty_cards)
        self.breakers = mask(card for card in ALL_CARDS if rules.breaks_hearts(card))
        self.jack = mask(card for card in ALL_CARDS if rules.bonus(card))
        self._costs = {
            suit: RANK_FLAGS @ [rules.cost(card) for card in sorted(SUIT_CARDS[suit])]
            for suit in (Suit.HEARTS, Suit.SPADES)
        }
        hearts_alike = len({rules.cost(card) for card in SUIT_CARDS[Suit.HEARTS]}) == 1
        self.singular = self.penalties & ~(HEARTS * hearts_alike) | self.jack
        """The cards that are not worth the same as their neighbours."""

    def points(self, masks: Ints) -> Ints:
        """The penalty points in each set of cards."""
        hearts, spades = (
            costs.take((masks >> (LANE * suit.value)) & ONE_SUIT)
            for suit, costs in self._costs.items()
        )
        points: Ints = hearts + spades
        return points


values_of = lru_cache(maxsize=16)(CardValues)
