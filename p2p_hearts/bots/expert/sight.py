"""A batch as the seat on turn sees it.

Of `Batch.held` only the seat on turn is read, and of `Batch.passed` only what it gave and got.
"""

import numpy as np

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import Ints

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
