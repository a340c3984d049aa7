"""Guessing the hidden cards: every deal that fits what one seat knows is equally likely."""

from itertools import product
from math import factorial, prod

import numpy as np

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import SEATS, Batch
from p2p_hearts.bots.reading import Reading
from p2p_hearts.rules import PASS_SIZE, SeatView


class Worlds:
    """Unseen cards fall into groups by who may hold them. A guess first draws how many of each
    group each seat has, weighted by the number of such deals, and then which."""

    def __init__(self, view: SeatView) -> None:
        self._view, self._known = view, Batch.seen_from(view)
        reading = Reading(view)
        self._others = list(reading.possible)
        groups: dict[tuple[bool, ...], list[int]] = {}
        for card in sorted(reading.unseen):
            holders = tuple(card in cards for cards in reading.possible.values())
            groups.setdefault(holders, []).append(bits.mask([card]))
        played = [play.seat for play in view.public.plays]
        room = tuple(view.rules.hand_size - played.count(seat) for seat in self._others)
        # The freest group comes last, where the room that is left decides its split.
        order = sorted(groups, key=sum)
        self._groups = [np.array(groups[holders], np.int64) for holders in order]
        splits = _splits([(holders, len(groups[holders])) for holders in order], room)
        self._splits = np.array(splits, np.int64)
        self._weights = np.array([1 / prod(factorial(n) for g in s for n in g) for s in splits])

    @property
    def exist(self) -> bool:
        """False for a view that no real hand could give, as an outside program may send."""
        played = sum(play.seat == self._view.seat for play in self._view.public.plays)
        return bool(len(self._splits)) and len(self._view.cards) + played == 13

    def sample(self, count: int, rng: np.random.Generator) -> Batch:
        batch = self._known.rows(np.zeros(count, np.int64))
        splits = rng.choice(self._splits, count, p=self._weights / self._weights.sum())
        for index, cards in enumerate(self._groups):
            shuffled = rng.permuted(np.tile(cards, (count, 1)), axis=1)
            ends = splits[:, index].cumsum(axis=1)
            owners = (np.arange(len(cards))[:, None] >= ends[:, None, :]).sum(axis=2)
            for owner, seat in enumerate(self._others):
                batch.held[:, seat] |= (shuffled * (owners == owner)).sum(axis=1)
        if self._view.passed:
            self._guess_passes(batch, rng)
        return batch

    def _guess_passes(self, batch: Batch, rng: np.random.Generator) -> None:
        """The network plays the other seats, and expects each to remember a pass."""
        offset = int(batch.offset[0])
        for giver in self._others:
            receiver = (giver + offset) % SEATS
            if receiver != self._view.seat:
                _, places = bits.members(batch.held[:, receiver] | batch.played[:, receiver])
                cards = rng.permuted(1 << places.reshape(len(batch), -1), axis=1)
                batch.passed[:, giver] = cards[:, :PASS_SIZE].sum(axis=1)


def _splits(
    groups: list[tuple[tuple[bool, ...], int]], room: tuple[int, ...]
) -> list[list[tuple[int, ...]]]:
    """Every way of sharing out the groups, as counts by seat, that fills each seat's room."""
    if not groups:
        return [] if any(room) else [[]]
    (holders, size), *rest = groups
    limits = [min(size, space) * may for space, may in zip(room, holders, strict=True)]
    shares = product(*(range(limit + 1) for limit in limits)) if rest else [tuple(limits)]
    return [
        [share, *later]
        for share in shares
        if sum(share) == size
        for later in _splits(rest, tuple(space - n for space, n in zip(room, share, strict=True)))
    ]
