"""What the network is told: numbers for the situation, and traits of each card on offer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import COUNT, JACK, QUEEN, Floats, Ints
from p2p_hearts.bots.expert.holdings import OVER, PLANE, SUMMARY, UNDER
from p2p_hearts.bots.expert.risks import LEVEL, Outlook, Risks
from p2p_hearts.bots.expert.sight import Sight
from p2p_hearts.bots.expert.situation import SITUATION_SIZE, Parts, situation

__all__ = ["PLANE", "SITUATION_SIZE", "SUMMARY", "TRAIT_SIZE", "Choices", "describe"]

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
