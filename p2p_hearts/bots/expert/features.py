"""What the network is told: numbers for the situation, and traits of each card on offer.

Of `Batch.held` only the seat on turn is read, and of `Batch.passed` only what it gave and got.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import SEATS, Batch
from p2p_hearts.bots.expert.bits import COUNT, JACK, PENALTIES, QUEEN, Floats, Ints, by_suit

SITUATION_SIZE = 288
_TRAIT_SIZES = (4, 13, 5, 7, 6, 4, 3, 6, 9, 4, 3, 2, 3, 2)
TRAIT_SIZE = sum(_TRAIT_SIZES)
_TRAIT_STARTS = np.cumsum((0, *_TRAIT_SIZES[:-1]))
_TRAIT_LIMITS = np.array(_TRAIT_SIZES) - 1

PLANE = bits.RANK_FLAGS.astype(np.float32)
_RANKS = bits.RANK_FLAGS * np.arange(1, 14)
_TOP = _RANKS.max(axis=1)
_BOTTOM = 14 - (bits.RANK_FLAGS * np.arange(13, 0, -1)).max(axis=1)
SUMMARY = np.stack([COUNT / 4, _TOP / 13, _BOTTOM % 14 / 13], axis=1).astype(np.float32)
"""For each holding in one suit: its length, its highest rank and its lowest."""


def _edges() -> NDArray[np.uint16]:
    """For each holding: the ranks below its three lowest cards, and above its two highest."""
    upwards = np.sort(np.where(_RANKS, _RANKS, 14), axis=1)[:, :3]
    downwards = np.sort(_RANKS, axis=1)[:, :-3:-1]
    below = np.where(upwards < 14, (1 << (upwards - 1)) - 1, 0)
    above = np.where(downwards > 0, bits.ONE_SUIT & -(1 << downwards), 0)
    return np.concatenate([below, above], axis=1).astype(np.uint16)


_EDGES = _edges()
_FEW = np.sqrt(COUNT / 4).astype(np.float32)
"""A count on a scale that keeps none, one and two far apart."""
_ONE_OF_FOUR = np.eye(4, dtype=np.float32)


@dataclass(frozen=True)
class Choices:
    """A list of decisions. `situation` has a row for each; the rest, for each card on offer."""

    situation: Floats
    row: Ints
    place: Ints
    traits: NDArray[np.uint8]
    """The columns of `trait_flags` that are set."""

    @cached_property
    def starts(self) -> Ints:
        """Where each decision's cards begin."""
        return np.searchsorted(self.row, np.arange(len(self.situation)))

    def trait_flags(self) -> Floats:
        flags = np.zeros((len(self.row), TRAIT_SIZE), np.float32)
        flags.ravel()[self.traits + TRAIT_SIZE * np.arange(len(self.row))[:, None]] = 1
        return flags


class _Sight:
    """The batch as the seat on turn sees it. Seats are counted from that one, to the left."""

    def __init__(self, batch: Batch) -> None:
        rows = np.arange(len(batch))
        around = rows[:, None], (batch.turn[:, None] + np.arange(SEATS)) % SEATS
        self.mine = batch.mine
        self.unseen = bits.DECK & ~self.mine & ~batch.gone
        self.given = batch.passed[rows, batch.turn] & self.unseen
        giver = (batch.turn - batch.offset) % SEATS
        self.received = batch.passed[rows, giver] * (batch.ply >= 0)
        self.played = batch.played[around][:, 1:]
        self.won = batch.won[around]
        elsewhere = self.given[:, None] * (np.arange(1, SEATS) != batch.offset[:, None])
        self.possible = self.unseen[:, None] & ~batch.lack[around][:, 1:] & ~elsewhere
        self.position = max(batch.ply, 0) % SEATS
        self.behind = self.possible[:, : SEATS - 1 - self.position]


def describe(batch: Batch, moves: Ints) -> Choices:
    sight = _Sight(batch)
    row, place = bits.members(moves)
    return Choices(_situation(batch, sight), row, place, _traits(batch, sight, row, place))


def _situation(batch: Batch, sight: _Sight) -> Floats:
    mine, unseen = by_suit(sight.mine), by_suit(sight.unseen)
    scored = sight.won & PENALTIES != 0
    takers = scored.sum(axis=1)
    threats = np.bitwise_or.reduce(sight.behind, axis=1)
    jack = JACK * batch.rules.jack_of_diamonds
    stage = np.zeros(9, np.float32)
    stage[sight.position if batch.ply >= 0 else SEATS + batch.ply % 3] = 1
    stage[7:] = 0 <= batch.ply < SEATS, max(batch.ply, 0) / 26
    parts = (
        PLANE.take(mine, axis=0),
        PLANE.take(unseen, axis=0),
        SUMMARY.take(by_suit(sight.played), axis=0),
        SUMMARY.take(by_suit(sight.given), axis=0),
        SUMMARY.take(by_suit(sight.received), axis=0),
        SUMMARY.take(by_suit(batch.high), axis=0),
        _FEW.take(_EDGES.take(mine, axis=0) & unseen[:, :, None]),
        COUNT.take(mine)[:, :, None] == np.arange(3),
        _FEW.take(mine),
        _FEW.take(unseen),
        by_suit(sight.possible) == 0,
        sight.possible & QUEEN != 0,
        _FEW.take(by_suit(batch.trick)),
        _FEW.take(by_suit(threats & batch.led & -batch.high)),
        _ONE_OF_FOUR[(batch.winner - batch.turn) % SEATS] * (sight.position > 0),
        _ONE_OF_FOUR[batch.offset],
        scored,
        scored & (takers == 1)[:, None],
        takers[:, None] == np.arange(2),
        bits.hearts_in(sight.won) / 6,
        sight.won & QUEEN != 0,
        np.stack([batch.trick, threats, sight.given, sight.received], axis=1) & QUEEN != 0,
        np.stack([batch.trick, sight.mine, sight.unseen], axis=1) & jack != 0,
        sight.won & jack != 0,
        sight.won[:, 0] == 0,
        sight.mine & batch.led != 0,
        batch.hearts_open,
        np.broadcast_to(stage, (len(batch), len(stage))),
    )
    return np.concatenate([p.reshape(len(batch), -1) for p in parts], axis=1, dtype=np.float32)


def _traits(batch: Batch, sight: _Sight, row: Ints, place: Ints) -> NDArray[np.uint8]:
    suit, rank, card = place >> 4, place & 15, 1 << place
    below, above = (1 << rank) - 1, -(2 << rank)

    def in_suit(masks: Ints) -> Ints:
        return (masks[row] >> (place - rank)) & bits.ONE_SUIT

    mine, unseen = in_suit(sight.mine), in_suit(sight.unseen)
    threats = in_suit(np.bitwise_or.reduce(sight.behind, axis=1))
    voids_behind = (by_suit(sight.behind) == 0).sum(axis=1)[row, suit]
    on_top = (sight.position == 0) | ((card & batch.led[row] != 0) & (card > batch.high[row]))
    queen_live = (sight.mine | sight.unseen)[row] & QUEEN != 0
    jack = JACK * batch.rules.jack_of_diamonds
    over_jack = (suit == 1) & (card > JACK) & ((sight.unseen | batch.trick)[row] & jack != 0)
    traits = np.stack(
        [
            suit,
            rank,
            (card == QUEEN)
            + 2 * ((card > QUEEN) & queen_live)
            + 3 * (card == jack)
            + 4 * over_jack,
            COUNT[unseen & below],
            COUNT[unseen & above],
            COUNT[mine & below],
            COUNT[mine & above],
            COUNT[mine] - 1,
            COUNT[unseen],
            on_top * (1 + (threats & above == 0) + ((threats & below == 0) & (threats != 0)) * 2),
            voids_behind,
            card & sight.received[row] != 0,
            COUNT[in_suit(sight.given) & above],
            (batch.ply < 0) | (card & batch.led[row] == 0) & (sight.position > 0),
        ],
        axis=1,
    )
    return np.asarray(np.minimum(traits, _TRAIT_LIMITS) + _TRAIT_STARTS, np.uint8)
