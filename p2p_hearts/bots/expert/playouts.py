"""Playing each of a seat's choices out on the same deals, and noting what became of the seat."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import QUEEN, Flags, Floats, Ints
from p2p_hearts.bots.expert.features import describe
from p2p_hearts.bots.expert.network import PolicyNetwork, log_chances
from p2p_hearts.bots.expert.search import Goal, whims_of_others
from p2p_hearts.rules import PASS_SIZE, Card, Hand, SeatView


@dataclass(frozen=True)
class Fate:
    """What followed one choice. Each array has a row for each deal, and sets of cards are masks.

    Points, the queen and moons are those of the seat's side. "Later" means after this trick.
    """

    cards: tuple[Card, ...]
    line: Ints
    """Every card that was played from here on, in order."""
    loss: Floats
    """The side's score less the table's mean."""
    queen: Flags
    """It took the queen, and no moon."""
    others: Ints
    """Its other penalty points, in a hand with no moon."""
    bonus: Ints
    moon: Flags
    shooter: Ints
    """The seat of another side that shot the moon, or -1."""
    trick: Ints
    """This trick, if the seat took it; else no cards."""
    later_points: Ints
    """By a card's place, the points of the later trick that it took, in a hand with no moon."""
    exits: Ints
    """The cards that the seat led later, and that lost the trick."""
    stuck: Flags
    """Later it led a card, and took points with it."""
    discards: Ints
    """How many times it could not follow suit later."""
    thrown: Ints
    """The cards that it discarded."""
    void: Ints
    """The first suit that it could not follow later, or -1."""


def play_out(
    network: PolicyNetwork,
    deals: Batch,
    seat: int,
    choices: Sequence[tuple[Card, ...]],
    goal: Goal,
    rng: np.random.Generator,
) -> list[Fate]:
    """The network plays every seat. What `rng` draws does not depend on the choices."""
    count, rows = len(deals), np.tile(np.arange(len(deals)), len(choices))
    moves = np.repeat([bits.mask(cards) for cards in choices], count)
    whims = whims_of_others(int(deals.held[0, seat]), count, rng)
    batch = deals.rows(rows)
    notes = _Notes(batch, seat)
    if batch.ply < 0:
        passes = _passes(network, deals, whims)[rows]
        passes[:, seat] = moves
        batch.exchange(passes)
        # The seat has no whims about the cards that it was given, and the others may.
        whims = whims[rows] * (~batch.held[:, seat, None] >> np.arange(64) & 1).astype(np.float32)
    else:
        whims = whims[rows]
        notes.move(moves)
    while not batch.over:
        notes.move(network.moves(batch, whims=whims))
    columns = notes.columns(goal)
    return [
        Fate(cards, **{name: rows[n * count : (n + 1) * count] for name, rows in columns.items()})
        for n, cards in enumerate(choices)
    ]


def _passes(network: PolicyNetwork, deals: Batch, whims: Floats) -> Ints:
    """What the network passes from each seat."""
    rows, passes = np.arange(len(deals)), np.zeros_like(deals.held)
    batch = deals.rows(rows)
    while batch.ply < 0:
        cards = network.moves(batch, whims=whims)
        passes[rows, batch.turn] |= cards
        batch.move(cards)
    return passes


class _Notes:
    """Moves a batch on, and watches one seat's tricks."""

    def __init__(self, batch: Batch, seat: int) -> None:
        self._batch, self._seat = batch, seat
        self._line: list[Ints] = []
        self._now = batch.ply // batch.rules.seats
        self._trick, self._exits, self._discards = np.zeros((3, len(batch)), np.int64)
        self._points = np.zeros((len(batch), 64), np.int64)
        self._stuck = np.zeros(len(batch), np.bool_)
        self._void = np.full(len(batch), -1)

    def move(self, cards: Ints) -> None:
        batch, seat = self._batch, self._seat
        number, trick = batch.ply // batch.rules.seats, batch.trick | cards
        batch.move(cards)
        self._line.append(cards)
        if batch.ply % batch.rules.seats:
            return
        took, own = batch.winner == seat, trick & batch.played[:, seat]
        if number == self._now:
            self._trick = np.where(took, trick, 0)
            return
        led, points = own & batch.leads != 0, batch.values.points(trick) * took
        self._points[np.arange(len(batch)), bits.places(own)] = points
        self._exits |= np.where(led & ~took, own, 0)
        self._stuck |= led & (points > 0)
        self._discards += own & batch.thrown != 0
        first = (own & batch.thrown != 0) & (self._void < 0)
        self._void[first] = bits.places(trick & batch.leads)[first] // bits.LANE

    def columns(self, goal: Goal) -> dict[str, np.ndarray]:
        """The fields of a `Fate`, once the hands are over."""
        batch, rules = self._batch, self._batch.rules
        side, sides = list(rules.side(self._seat)), len(rules.sides)
        (taken, shot), won = batch.outcome(), bits.union(batch.won[:, side])
        moon, plain = shot[:, self._seat], shot.sum(axis=1) == 0
        return {
            "line": np.column_stack(self._line),
            # A point that one side saves also falls on another, so a margin counts it twice over.
            "loss": -goal(batch) * (sides - 1) / sides,
            "queen": (won & QUEEN != 0) & plain,
            "others": batch.values.points(won & ~QUEEN) * plain,
            "bonus": taken[:, side].sum(axis=1) - batch.values.points(won),
            "moon": moon,
            "shooter": np.where(plain | moon, -1, shot.argmax(axis=1)),
            "trick": self._trick,
            "later_points": self._points * plain[:, None],
            "exits": self._exits,
            "stuck": self._stuck & plain,
            "discards": self._discards,
            "thrown": batch.thrown & batch.played[:, self._seat],
            "void": self._void,
        }


def before_the_pass(view: SeatView, held: Ints) -> Batch:
    """Deals with these cards by seat, and the pass still to come."""
    offset = Batch.seen_from(view, passing=True).offset
    return Batch.deal(view.rules, held, np.repeat(offset, len(held)))


def true_deal(hand: Hand, seat: int, copies: int) -> Batch:
    """Copies of a hand with every card known."""
    held = np.array([[bits.mask(cards) for cards in hand.cards]], np.int64)
    if hand.passing:
        batch = before_the_pass(hand.view(seat), held)
    else:
        batch = Batch.seen_from(hand.view(seat))
        batch.held = held
    if hand.passes and batch.offset[0]:
        batch.passed[0] = [bits.mask(three) for three in hand.passes]
    return batch.rows(np.zeros(copies, np.int64))


def pass_chances(network: PolicyNetwork, view: SeatView) -> dict[tuple[Card, ...], float]:
    """For every pass, the chance that the network makes it, picking its cards in any order."""
    next_card: dict[frozenset[Card], dict[int, float]] = {}
    for picked in range(PASS_SIZE):
        starts = list(combinations(view.cards, picked))
        batch = Batch.seen_from(view, passing=True).rows(np.zeros(len(starts), np.int64))
        for cards in zip(*starts, strict=True):
            batch.move(np.array([bits.mask([card]) for card in cards], np.int64))
        offered = describe(batch, batch.mine)
        chances = np.exp(log_chances(offered, network.run(offered).scores).astype(np.float64))
        for row, start in enumerate(starts):
            own = offered.row == row
            by_place = zip(offered.place[own].tolist(), chances[own].tolist(), strict=True)
            next_card[frozenset(start)] = dict(by_place)

    def chance(order: tuple[Card, ...]) -> float:
        product = 1.0
        for picked, card in enumerate(order):
            product *= next_card[frozenset(order[:picked])][bits.place(card)]
        return product

    threes = combinations(sorted(view.cards), PASS_SIZE)
    return {three: sum(map(chance, permutations(three))) for three in threes}
