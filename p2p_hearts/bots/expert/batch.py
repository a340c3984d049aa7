"""Many four-seat hands played in step, for training and search.

This says the rules a second time, for speed. The tests hold it to `p2p_hearts.rules`.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.bits import HEARTS, JACK, PENALTIES, QUEEN, Flags, Ints, mask
from p2p_hearts.rules import MOON_POINTS, PASS_SIZE, QUEEN_OF_SPADES, Rules, SeatView
from p2p_hearts.rules.public import JACK_BONUS, NO_TRICKS_BONUS

SEATS = 4
FIRST_PLY = -SEATS * PASS_SIZE
LAST_PLY = 52


@dataclass
class Batch:
    """Every array has a row for each hand; those up to `passed` have a column for each seat."""

    rules: Rules
    ply: int
    """The cards played so far. Below zero the seats, in turn, pick their passes card by card."""
    held: Ints
    played: Ints
    won: Ints
    lack: Ints
    passed: Ints
    offset: Ints
    turn: Ints
    trick: Ints
    led: Ints
    """All the cards of the led suit; none before the lead."""
    high: Ints
    winner: Ints

    @staticmethod
    def deal(rules: Rules, held: Ints, offset: Ints) -> Batch:
        by_seat = {name: np.zeros_like(held) for name in ("played", "won", "lack", "passed")}
        by_row = {
            name: np.zeros_like(offset) for name in ("turn", "trick", "led", "high", "winner")
        }
        return Batch(rules, FIRST_PLY, held.copy(), offset=offset, **by_seat, **by_row)

    @staticmethod
    def seen_from(view: SeatView, passing: bool = False) -> Batch:
        """One row, in which the other seats' cards are still to be filled in."""
        public, seat = view.public, view.seat
        offset = view.rules.pass_offset(public.number)
        batch = Batch.deal(view.rules, np.zeros((1, SEATS), np.int64), np.array([offset], np.int64))
        batch.ply = FIRST_PLY + PASS_SIZE * seat if passing else len(public.plays)
        batch.turn[0] = seat
        batch.held[0, seat] = mask(view.cards)
        batch.lack[0] = [mask(cards) for cards in public.shown_to_lack]
        batch.passed[0, seat - offset] = mask(view.received)
        batch.passed[0, seat] = mask(view.passed)
        for play in public.plays:
            batch.played[0, play.seat] |= mask([play.card])
        for trick in public.tricks:
            batch.won[0, trick.winner] |= mask(trick.cards)
        if high := public.trick.high:
            batch.trick[0], batch.led[0] = mask(public.trick.cards), bits.SUITS[high.card.suit]
            batch.high[0], batch.winner[0] = mask([high.card]), high.seat
        return batch

    def __len__(self) -> int:
        return len(self.turn)

    def rows(self, rows: Ints) -> Batch:
        """A copy of these rows, which may repeat."""
        arrays = {name: v[rows] for name, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **arrays)  # type: ignore[arg-type]

    @property
    def over(self) -> bool:
        return self.ply == LAST_PLY

    @property
    def mine(self) -> Ints:
        return self.held[np.arange(len(self)), self.turn]

    @property
    def gone(self) -> Ints:
        played = self.played
        return played[:, 0] | played[:, 1] | played[:, 2] | played[:, 3]

    @property
    def hearts_open(self) -> Flags:
        breakers = PENALTIES if self.rules.queen_breaks_hearts else HEARTS
        broken: Flags = self.gone & breakers != 0
        return broken | self.rules.lead_hearts_anytime

    def legal(self) -> Ints:
        """For the seat on turn. While others pass, a hold hand has no move."""
        mine, rules = self.mine, self.rules
        if self.ply < 0:
            return np.where(self.offset != 0, mine, 0)
        if self.ply == 0:
            return mine & mask([rules.opening_card])
        if self.ply % SEATS == 0:
            excuses = PENALTIES if rules.hearts_before_queen else HEARTS
            return np.where(self.hearts_open | (mine & ~excuses == 0), mine, mine & ~HEARTS)
        legal = np.where(mine & self.led, mine & self.led, mine)
        if self.ply < SEATS and not rules.first_trick_points:
            return np.where(legal & ~PENALTIES, legal & ~PENALTIES, legal)
        return legal

    def distinct(self, moves: Ints) -> Ints:
        """Keeps only the lowest of cards that touch, since it is all one which is played."""
        if self.ply < 0:
            return moves
        plain = moves & ~(QUEEN | JACK * self.rules.jack_of_diamonds)
        # The carry runs from just above each card, through those that are gone, to the next.
        next_above: Ints = (plain << 1) + (self.gone & ~self.trick)
        return moves & ~(next_above & plain)

    def move(self, cards: Ints) -> None:
        """Passes or plays one card in each row."""
        at = np.arange(len(self)), self.turn
        self.held[at] &= ~cards
        if self.ply < 0:
            self.passed[at] |= cards
            self.ply += 1
            self.turn = np.full_like(self.turn, (self.ply - FIRST_PLY) // PASS_SIZE)
            if self.ply == 0:
                self._exchange()
            return
        self.played[at] |= cards
        if self.ply % SEATS == 0:
            self.led = (cards[:, None] & bits.SUITS != 0) @ bits.SUITS
        follows = cards & self.led != 0
        self.lack[at] |= np.where(follows, 0, self.led)
        beats = follows & (cards > self.high)
        self.high = np.where(beats, cards, self.high)
        self.winner = np.where(beats, self.turn, self.winner)
        self.trick = self.trick | cards
        self.turn = (self.turn + 1) % SEATS
        self.ply += 1
        if self.ply % SEATS == 0:
            self.won[at[0], self.winner] |= self.trick
            self.turn = self.winner
            self.trick = self.led = self.high = np.zeros_like(cards)

    def _exchange(self) -> None:
        givers = (np.arange(SEATS) - self.offset[:, None]) % SEATS
        self.held |= np.take_along_axis(self.passed, givers, axis=1)
        self.turn = (self.held & mask([self.rules.opening_card])).argmax(axis=1)

    def outcome(self) -> tuple[Ints, Flags]:
        """By seat, when the hand is over: the points before the moon, and whether it shot one."""
        taken = bits.hearts_in(self.won) + QUEEN_OF_SPADES.points * (self.won & QUEEN != 0)
        shot = taken == MOON_POINTS
        if self.rules.jack_of_diamonds:
            taken += JACK_BONUS * (self.won & JACK != 0)
        if self.rules.no_tricks_bonus:
            taken += NO_TRICKS_BONUS * ((self.won == 0) & ~shot.any(axis=1, keepdims=True))
        return taken, shot

    def margins(self) -> bits.Floats:
        """By seat, the others' mean score less its own. Flipping a moon does not change this."""
        taken, shot = self.outcome()
        scores = taken - 2 * MOON_POINTS * shot
        return np.asarray((scores.sum(axis=1)[:, None] - SEATS * scores) / (SEATS - 1), np.float32)
