"""What the network is told: numbers for the situation, and traits of each card on offer.

A network reads as many of each as it was trained on, so new ones go last.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import (
    COUNT,
    EDGES,
    FEW,
    HEIGHT,
    JACK,
    OVER,
    PLANE,
    QUEEN,
    SUMMARY,
    UNDER,
    Floats,
    Ints,
    by_suit,
)
from p2p_hearts.bots.expert.sight import LEVEL, Outlook, Risks, Sight, by_place, places

SITUATION_SIZE = 416
Parts = tuple[NDArray[np.generic], ...]

_ONE_OF_FOUR = np.eye(4, dtype=np.float32)
_SHORT = (COUNT[:, None] == np.arange(3)).astype(np.float32)


def situation(batch: Batch, sight: Sight, outlook: Outlook) -> Floats:
    parts = (
        *_cards(batch, sight),
        *_standing(batch, sight),
        *_signs(batch, sight),
        *_stakes(batch, sight),
        *_prospects(batch, sight, outlook),
    )
    return np.concatenate([p.reshape(len(batch), -1) for p in parts], axis=1, dtype=np.float32)


def _cards(batch: Batch, sight: Sight) -> Parts:
    mine, unseen = by_suit(sight.mine), by_suit(sight.unseen)
    possible = by_place(sight.possible)
    if batch.rules.seats == 3:
        # Nobody sits across, which must not look like a seat that is void in everything.
        possible[:, 1] = sight.unseen
    place = _ONE_OF_FOUR[places(batch.rules.seats)]
    return (
        PLANE.take(mine, axis=0),
        PLANE.take(unseen, axis=0),
        SUMMARY.take(by_suit(by_place(sight.played)), axis=0),
        SUMMARY.take(by_suit(sight.given), axis=0),
        SUMMARY.take(by_suit(sight.received), axis=0),
        SUMMARY.take(by_suit(batch.high), axis=0),
        FEW.take(EDGES.take(mine, axis=0) & unseen[:, :, None]),
        _SHORT.take(mine, axis=0),
        FEW.take(mine),
        FEW.take(unseen),
        by_suit(possible) == 0,
        possible & QUEEN != 0,
        FEW.take(by_suit(batch.trick)),
        FEW.take(by_suit(sight.threats & batch.led & -batch.high)),
        place.take(sight.winner, axis=0) * (sight.position > 0),
        place.take(batch.offset, axis=0),
    )


def _standing(batch: Batch, sight: Sight) -> Parts:
    """Who has taken what, and how far the hand and the trick have come."""
    won = np.hstack([sight.won[:, :1], by_place(sight.won[:, 1:])])
    scored, jack = won & batch.values.penalties != 0, batch.values.jack
    takers = (sight.won & batch.values.penalties != 0) @ np.ones(batch.rules.seats, np.uint8)
    stage = np.zeros(9, np.float32)
    in_trick = max(1, 3 - sight.to_play) if sight.position else 0
    stage[in_trick if batch.ply >= 0 else 4 + batch.ply % 3] = 1
    stage[7:] = 0 <= batch.ply < batch.rules.seats, 2 * max(batch.ply, 0) / len(batch.rules.deck)
    return (
        scored,
        scored & (takers == 1)[:, None],
        takers[:, None] == np.arange(2),
        bits.hearts_in(won) / 6,
        won & QUEEN != 0,
        np.stack([batch.trick, sight.threats, sight.given, sight.received], axis=1) & QUEEN != 0,
        np.stack([batch.trick, sight.mine, sight.unseen], axis=1) & jack != 0,
        won & jack != 0,
        won[:, 0] == 0,
        sight.mine & batch.led != 0,
        batch.hearts_open,
        np.broadcast_to(stage, (len(batch), len(stage))),
    )


def _signs(batch: Batch, sight: Sight) -> Parts:
    """What the others' choices give away, and which of one's own cards are sure to win or lose."""
    mine, unseen, played = by_suit(sight.mine), by_suit(sight.unseen), by_place(sight.played)
    likely = by_place(sight.likely)
    return (
        HEIGHT.take(by_suit(played & batch.leads[:, None])),
        HEIGHT.take(by_suit(played & batch.thrown[:, None])),
        FEW.take(by_suit(likely)),
        FEW.take(mine & OVER.take(unseen)),
        FEW.take(mine & UNDER.take(unseen)),
        sight.voids_behind > 0,
        (batch.rules.seats - 1 - sight.holders) / 2,
    )


def _stakes(batch: Batch, sight: Sight) -> Parts:
    """The rules, the points at stake, and the one other side that has all the points so far."""
    rules, values = batch.rules, batch.values
    scored = sight.won & values.penalties != 0
    if rules.partners:
        scored |= np.roll(scored, 2, axis=1)
    takers = scored @ np.ones(rules.seats, np.uint8)
    shooter = scored[:, 1:] & ((takers == 1 + rules.partners) & ~scored[:, 0])[:, None]
    seat = np.arange(1, rules.seats)
    roles = (
        seat > 0,
        seat <= sight.to_play,
        (seat == sight.winner[:, None]) & (sight.position > 0),
    )
    cards = [batch.trick, sight.mine, sight.unseen, sight.won[:, 0]]
    costly = values.penalties & ~bits.HEARTS & ~QUEEN
    table = [
        *(rules.seats == seats for seats in (3, 5, 6)),
        *(rules.partners, rules.spot_hearts, rules.black_maria, rules.shoot_the_sun),
        *(rules.jack_of_diamonds, rules.no_tricks_bonus),
        max(sight.to_play - 3, 0),
        (rules.seats > 4) * sight.position / 4,
        (batch.ply < rules.seats) * rules.first_trick_points,
    ]
    return (
        np.broadcast_to(np.array(table, np.float32), (len(batch), len(table))),
        np.sqrt(values.points(np.stack(cards, axis=1)) * (2 / rules.moon_points)),
        FEW.take(by_suit(np.stack(cards[:3], axis=1) & costly)[:, :, 3]),
        by_place(sight.won[:, 1:]) == 0,
        (sight.won[:, 0] == 0) & rules.no_tricks_bonus,
        (takers == 2) & rules.partners & scored[:, 0],
        (sight.winner == 2) & (rules.partners and sight.position > 0),
        *((shooter & role) @ np.ones(len(seat), np.bool_) for role in roles),
        FEW.take(by_suit(bits.union(sight.likely * shooter))),
        HEIGHT.take(by_suit(bits.union(sight.played * shooter))),
        HEIGHT.take(by_suit(bits.union(sight.played * shooter) & batch.leads)),
        HEIGHT.take(by_suit(bits.union(sight.played * shooter) & batch.thrown)),
    )


def _prospects(batch: Batch, sight: Sight, outlook: Outlook) -> Parts:
    """How near the hand is to a moon, and how easily it can lose the lead."""
    rivals = sight.won[:, 1 :: 1 + batch.rules.partners]
    moon_open = (bits.union(rivals) & batch.values.penalties == 0)[:, None]
    losers, winners, exits = (
        np.column_stack([each, each @ np.ones(4)])
        for each in (outlook.losers, outlook.winners, outlook.exits)
    )
    safe, unseen = np.exp(-losers), COUNT.take(by_suit(sight.unseen))
    cards_left = COUNT.take(by_suit(sight.mine)) @ np.ones(4)
    return (
        *(np.sqrt(each / 4) for each in (losers, winners, exits)),
        safe[:, 2::2],
        moon_open,
        moon_open * safe,
        moon_open * np.maximum(1 - losers[:, 4:] / 4, 0),
        unseen / np.maximum(sight.holders, 1) / 4,
        cards_left[:, None] == np.arange(2, 6),
    )


_TRAIT_SIZES = (4, 13, 5, 7, 6, 4, 3, 6, 9, 4, 3, 2, 3, 2, 4, 3, 2, 4, 4, 4, 4, 8, 8, 8, 4, 4)
"""How many values each trait has. A network reads as many as it was trained on: add at the end."""
TRAIT_SIZE = sum(_TRAIT_SIZES)
_TRAIT_STARTS = np.cumsum((0, *_TRAIT_SIZES[:-1])).astype(np.uint8)[:, None]
_TRAIT_LIMITS = np.array(_TRAIT_SIZES, np.uint8)[:, None] - 1
_COUNT = COUNT.astype(np.uint8)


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


def describe(batch: Batch, moves: Ints) -> Choices:
    sight = Sight(batch)
    outlook, (row, place) = Outlook(sight), bits.members(moves)
    traits = (*_traits(batch, sight, row, place), *_risks(sight, outlook, row, place))
    stacked = np.stack(traits, dtype=np.uint8, casting="unsafe")
    columns = np.minimum(stacked, _TRAIT_LIMITS) + _TRAIT_STARTS
    return Choices(situation(batch, sight, outlook), row, place, columns.T)


def _traits(batch: Batch, sight: Sight, row: Ints, place: Ints) -> Parts:
    suit, rank = place >> 4, (place & 15).astype(np.uint16)
    card, lane = np.uint16(1) << rank, 4 * row + suit
    below, above = card - 1, ~(2 * card - 1)

    def in_suit(masks: Ints) -> NDArray[np.uint16]:
        return bits.by_suit(masks).take(lane)

    def among(masks: Ints) -> NDArray[np.bool_]:
        return np.not_equal(in_suit(masks) & card, 0)

    mine, unseen, threats = in_suit(sight.mine), in_suit(sight.unseen), in_suit(sight.threats)
    likely = in_suit(bits.union(sight.likely[:, : sight.to_play]))
    on_top = among(batch.led & -batch.high) | (sight.position == 0)
    jack, everywhere = batch.values.jack, np.ones_like(batch.led)
    over_queen = -2 * QUEEN * ((sight.mine | sight.unseen) & QUEEN != 0)
    over_jack = (bits.SUITS[1] & -2 * JACK) * ((sight.unseen | batch.trick) & jack != 0)
    return (
        suit,
        rank,
        among(QUEEN * everywhere)
        + 2 * among(over_queen)
        + 3 * among(jack * everywhere)
        + 4 * among(over_jack),
        _COUNT.take(unseen & below),
        _COUNT.take(unseen & above),
        _COUNT.take(mine & below),
        _COUNT.take(mine & above),
        _COUNT.take(mine) - 1,
        _COUNT.take(unseen),
        on_top * (1 + (threats & above == 0) + ((threats & below == 0) & (threats != 0)) * 2),
        sight.voids_behind.take(lane),
        among(sight.received),
        _COUNT.take(in_suit(sight.given) & above),
        (batch.ply < 0) | ~among(batch.led) & (sight.position > 0),
        on_top * _COUNT.take(likely & above),
        _COUNT.take(in_suit(sight.given) & below),
        among((batch.values.singular & ~QUEEN & ~JACK) * everywhere),
        on_top * _COUNT.take(likely & below),
        _COUNT.take(unseen & above & UNDER.take(mine & above)),
        _COUNT.take(unseen & below & OVER.take(mine & below)),
        _COUNT.take(mine & above & UNDER.take(unseen & above)),
    )


def _risks(sight: Sight, outlook: Outlook, row: Ints, place: Ints) -> Parts:
    risks = Risks(sight, row, place)
    return (
        *(LEVEL.take(chance) for chance in (risks.beaten, risks.stuck, risks.taking)),
        (outlook.exits @ np.ones(4)).take(row) - risks.exit,
        risks.holders,
    )
