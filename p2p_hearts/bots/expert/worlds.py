"""Guessing the hidden cards, among the deals that fit what one seat knows."""

import numpy as np

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import Floats, Ints
from p2p_hearts.bots.expert.sight import places
from p2p_hearts.bots.reading import Reading
from p2p_hearts.rules import PASS_SIZE, SeatView

# Other players may not choose as the network expects, so no fitting deal is quite ruled out.
_OPEN_MIND = 0.1


class Worlds:
    """The deals that fit what a seat has seen, from which guesses are drawn.

    The deals that fit a view. Without the network's `beliefs`, all are equally likely. With them, a
    deal's chance is in proportion to the product of the odds on each card's holder. The sum of
    those products is worked out for every amount of room that the seats may have left. Cards can
    then be dealt one by one with exactly the right chances, and never into a dead end.
    """

    def __init__(self, view: SeatView, beliefs: Floats | None = None) -> None:
        self._view, self._known = view, Batch.seen_from(view)
        reading, seats = Reading(view), view.rules.seats
        self._others = [(view.seat + step) % seats for step in range(1, seats)]
        unseen = sorted(reading.unseen)
        self._places = np.array([bits.place(card) for card in unseen], np.int64)
        may_hold = [card in reading.possible[seat] for card in unseen for seat in self._others]
        self._odds = np.array(may_hold, np.float64).reshape(-1, seats - 1)
        if beliefs is not None:
            self._odds = _weighted(self._odds, beliefs[:, self._places].T)
        played = [play.seat for play in view.public.plays]
        self._room = [view.rules.hand_size - played.count(seat) for seat in self._others]
        self._adds_up = min(self._room) >= 0 and sum(self._room) == len(unseen)
        if self._adds_up:
            self._strides, self._ways = _count_ways(self._odds, self._room)

    @property
    def exist(self) -> bool:
        """False for a view that no real hand could give, as an outside program may send."""
        return self._adds_up and bool(self._ways[-1])

    def sample(self, count: int, rng: np.random.Generator) -> Batch:
        batch, others = self._known.rows(np.zeros(count, np.int64)), np.array(self._others)
        state = np.full(count, len(self._ways) - 1)
        for place, odds in zip(self._places[::-1], self._odds[::-1], strict=True):
            ends = (odds * self._ways[state[:, None] - self._strides]).cumsum(axis=1)
            owners = (ends <= rng.random((count, 1)) * ends[:, -1:]).sum(axis=1)
            batch.held[np.arange(count), others[owners]] |= 1 << place
            state -= self._strides[owners]
        if batch.offset[0] and self._view.passed:
            self._guess_passes(batch, rng)
        return batch

    def _guess_passes(self, batch: Batch, rng: np.random.Generator) -> None:
        """The network plays the other seats, and expects each to remember a pass of high cards."""
        for giver in self._others:
            receiver = (giver + int(batch.offset[0])) % batch.rules.seats
            if receiver != self._view.seat:
                _, cards = bits.members(batch.held[:, receiver] | batch.played[:, receiver])
                cards = cards.reshape(len(batch), -1)
                order = np.argsort(cards % bits.LANE + rng.gumbel(0, 4, cards.shape), axis=1)
                three = np.take_along_axis(cards, order[:, -PASS_SIZE:], axis=1)
                batch.passed[:, giver] = (1 << three).sum(axis=1)


def _weighted(may_hold: np.ndarray, beliefs: Floats) -> np.ndarray:
    """The chances by card and seat. Seats that share a place share its chance."""
    place = places(may_hold.shape[1] + 1)[1:] - 1
    sharers = may_hold @ (place[:, None] == place)
    odds = may_hold * np.exp(beliefs.astype(np.float64))[:, place] / np.maximum(sharers, 1)
    believed, even = (
        o / np.maximum(o.sum(axis=1, keepdims=True), 1e-300) for o in (odds, may_hold)
    )
    return np.asarray((1 - _OPEN_MIND) * believed + _OPEN_MIND * even)


def _count_ways(odds: np.ndarray, room: list[int]) -> tuple[Ints, np.ndarray]:
    """For each amount of room by seat, the weight of all ways to fill it with the first cards.

    The table is flat, so each seat's stride comes too. An index is the room plus one, which leaves
    a border of zeros for a seat that has been dealt too many.
    """
    shape = [space + 2 for space in room]
    index = np.indices(shape, np.int8).reshape(len(room), -1)
    cards = np.where(index.all(axis=0), index.sum(axis=0) - len(room), -1)
    strides = np.cumprod([1, *shape[:0:-1]])[::-1].astype(np.int64)
    ways = (cards == 0).astype(np.float64)
    for dealt, chances in enumerate(odds, 1):
        states = np.flatnonzero(cards == dealt)
        ways[states] = ways[states[:, None] - strides] @ chances
    return strides, ways
