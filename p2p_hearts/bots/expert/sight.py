"""A batch as the seat on turn sees it, and rough chances of what becomes of its cards.

Of `Batch.held` only the seat on turn is read, and of `Batch.passed` only what it gave and got.
The chances come from how the unseen cards of a suit may be split. They tell the network how near
a hand is to a moon, and how easily it can lose the lead.
"""

import math

import numpy as np
from numpy.typing import NDArray

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import COUNT, Ints

OWN, LEFT, ACROSS, RIGHT = range(4)
"""The network sees every table as one of four places. All seats but its neighbours are across."""


def places(seats: int) -> Ints:
    """The place of each seat, counting to the left from one's own."""
    return np.array([OWN, LEFT, *[ACROSS] * (seats - 3), RIGHT])


def by_place(others: Ints) -> Ints:
    """Turns a set of cards for each other seat into one for each other place."""
    if others.shape[1] == 3:
        return others
    return np.stack([others[:, 0], bits.union(others[:, 1:-1]), others[:, -1]], axis=1)


class Sight:
    """Columns are seats, counted to the left from the one on turn. Most leave that one out."""

    def __init__(self, batch: Batch) -> None:
        rows, seats = np.arange(len(batch)), batch.rules.seats
        order = (np.arange(seats)[:, None] + np.arange(seats)) % seats
        self._around = order.take(batch.turn, axis=0) + seats * rows[:, None]
        self.mine = batch.mine
        self.unseen = batch.values.deck & ~self.mine & ~batch.gone
        self.given = batch.passed[rows, batch.turn] & self.unseen
        self.received = batch.passed[rows, batch.turn - batch.offset] * (batch.ply >= 0)
        self.played = self.others(batch.played)
        self.won = batch.won.take(self._around)
        """This one begins with the seat on turn."""
        elsewhere = self.given[:, None] * (np.arange(1, seats) != batch.offset[:, None])
        self.possible = self.unseen[:, None] & ~self.others(batch.lack) & ~elsewhere
        self.likely = self.possible & ~self.others(batch.skipped)
        self.holders = seats - 1 - voids(self.possible)
        """For each suit, how many seats may hold a card of it."""
        self.position = max(batch.ply, 0) % seats
        self.to_play = seats - 1 - self.position
        self.behind = self.possible[:, : self.to_play]
        self.threats = bits.union(self.behind)
        self.voids_behind = voids(self.behind)
        self.winner = (batch.winner - batch.turn) % seats

    def others(self, by_seat: Ints) -> Ints:
        return by_seat.take(self._around[:, 1:])


def voids(holdings: Ints) -> Ints:
    """For each row and suit, how many of the columns have no card of it."""
    counts = np.zeros((len(holdings), 4), np.int64)
    for column in holdings.T:
        counts += bits.by_suit(column) == 0
    return counts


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
    """The chances of some cards of the seat on turn, given as `bits.members` gives them."""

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
