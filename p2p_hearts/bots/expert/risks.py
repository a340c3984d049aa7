"""Rough chances of what becomes of a card, from how the unseen cards of its suit may be split.

They tell the network how near a hand is to a moon, and how easily it can lose the lead.
"""

import math

import numpy as np
from numpy.typing import NDArray

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.bits import COUNT, Ints
from p2p_hearts.bots.expert.sight import Sight

CERTAIN = 255
"""Chances are whole numbers, so that the trainer's sums are exactly the same."""
_LEVELS = (1, 13, 51, 115, 179, 230, 254)
_EXIT = 77
"""A card is an exit if, when it is led, its chance of taking the trick is below this."""


def _chances(holders: int) -> NDArray[np.float64]:
    """The three kinds, by the unseen cards above, those below, and the number that each names."""
    share, few = 1 / holders, np.arange(13)
    ways = np.array([[math.comb(n, k) for k in range(13)] for n in range(13)])
    # Of so many cards, the chance that a seat has so many, and that it has so many or more.
    has = ways * share**few * (1 - share) ** np.maximum(few[:, None] - few, 0)
    has_more = has[:, ::-1].cumsum(axis=1)[:, ::-1]
    # Take a seat that holds a higher card. When that many rounds are over, has it still got the
    # card if it played low? And has it then nothing lower?
    above, below = few[:, None], few
    guarded = has_more[np.clip(above + below - 1, 0, 12)]
    rest = np.triu(has_more[np.maximum(few - 1, 0)][:, abs(few - few[:, None])])
    forced = has @ rest
    rivals = (holders * (1 - (1 - share) ** few))[:, None, None]
    waiting = np.minimum(few * share, 1)
    beaten, stuck, taking = (
        np.clip(1 - each, 0, 1) ** rivals for each in (guarded, forced, forced[:, :, :1] * waiting)
    )
    return np.stack([1 - beaten, stuck, taking])


CHANCES = np.rint(CERTAIN * np.stack([_chances(max(n, 1)) for n in range(6)], 1)).astype(np.uint8)
BEATEN, STUCK, TAKING = CHANCES
"""By the seats that may hold the suit, the unseen cards above, those below, and one more number.

`BEATEN`: that the card loses when the suit is led from the top, by one's own cards above it.
`STUCK`: that it wins when the suit is played from the bottom, by one's own cards below it.
`TAKING`: that nobody has to beat it now, by the seats still to play that may hold the suit.
"""
LEVEL = np.digitize(np.arange(CERTAIN + 1), _LEVELS).astype(np.uint8)
"""A chance as one of eight steps, which are finer near never and always."""


class Risks:
    """For some cards of the seat on turn, given as `bits.members` gives them."""

    def __init__(self, sight: Sight, row: Ints, place: Ints) -> None:
        self.lane, card = 4 * row + (place >> 4), 1 << (place & 15)
        mine, unseen = (bits.by_suit(cards).take(self.lane) for cards in (sight.mine, sight.unseen))
        below, above = card - 1, -2 * card
        self.holders = sight.holders.take(self.lane)
        at = 13 * (
            13 * (13 * self.holders + COUNT.take(unseen & above)) + COUNT.take(unseen & below)
        )
        self.beaten = BEATEN.take(at + COUNT.take(mine & above))
        self.stuck = STUCK.take(at + COUNT.take(mine & below))
        self.taking = TAKING.take(at + sight.to_play - sight.voids_behind.take(self.lane))
        self.exit = STUCK.take(at) < _EXIT


class Outlook:
    """The risks of the whole hand, summed by row and suit."""

    def __init__(self, sight: Sight) -> None:
        risks, lanes = Risks(sight, *bits.members(sight.mine)), 4 * len(sight.mine)
        beaten, stuck, self.exits = (
            np.bincount(risks.lane, each, lanes).reshape(-1, 4)
            for each in (risks.beaten, risks.stuck, risks.exit)
        )
        self.losers, self.winners = beaten / CERTAIN, stuck / CERTAIN
