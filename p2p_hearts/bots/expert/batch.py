"""Many hands played in step, for training and search.

This says the rules a second time, for speed. The tests hold it to `p2p_hearts.rules`.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.bits import HEARTS, CardValues, Flags, Ints, mask, values_of
from p2p_hearts.rules import PASS_SIZE, Rules, SeatView, Trick
from p2p_hearts.rules.ruleset import JACK_BONUS, NO_TRICKS_BONUS


def _unset() -> Ints:
    return np.zeros(0, np.int64)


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
    leads: Ints = field(default_factory=_unset)
    """The cards that were led."""
    thrown: Ints = field(default_factory=_unset)
    """The cards that did not follow suit."""
    skipped: Ints = field(default_factory=_unset)
    """By seat, the cards with which it could have ducked higher than it did, had it held them."""

    def __post_init__(self) -> None:
        if not self.skipped.size:
            self.leads, self.thrown = np.zeros_like(self.trick), np.zeros_like(self.trick)
            self.skipped = np.zeros_like(self.held)

    @staticmethod
    def deal(rules: Rules, held: Ints, offset: Ints) -> Batch:
        by_seat = {name: np.zeros_like(held) for name in ("played", "won", "lack", "passed")}
        by_row = {
            name: np.zeros_like(offset) for name in ("turn", "trick", "led", "high", "winner")
        }
        first_ply = -rules.seats * PASS_SIZE
        return Batch(rules, first_ply, held.copy(), offset=offset, **by_seat, **by_row)

    @staticmethod
    def seen_from(view: SeatView, passing: bool = False) -> Batch:
        """One row, in which the other seats' cards are still to be filled in."""
        rules, public, seat = view.rules, view.public, view.seat
        # The network has inputs only for a pass to one seat. It is shown a scattered pass as one
        # to the left, and plays on as if there had been none.
        offset = int(passing) if rules.passing == "scatter" else rules.pass_offset(public.number)
        batch = Batch.deal(
            rules, np.zeros((1, rules.seats), np.int64), np.array([offset], np.int64)
        )
        batch.ply = PASS_SIZE * (seat - rules.seats) if passing else len(public.plays)
        batch.turn[0] = seat
        batch.held[0, seat] = mask(view.cards)
        batch.lack[0] = [mask(cards) for cards in public.shown_to_lack]
        if offset:
            batch.passed[0, seat - offset] = mask(view.received)
            batch.passed[0, seat] = mask(view.passed)
        for trick in (*public.tricks, public.trick):
            batch._note(trick)
        for trick in public.tricks:
            batch.won[0, trick.winner] |= mask(trick.cards)
        if high := public.trick.high:
            batch.trick[0], batch.led[0] = mask(public.trick.cards), bits.SUITS[high.card.suit]
            batch.high[0], batch.winner[0] = mask([high.card]), high.seat
        return batch

    def _note(self, trick: Trick) -> None:
        """Records in the first row who played the trick's cards, and how."""
        high = 0
        for play in trick.plays:
            card = mask([play.card])
            self.played[0, play.seat] |= card
            if not high:
                self.leads[0] |= card
            if play.card.suit is not trick.led:
                self.thrown[0] |= card
            elif card < high:
                self.skipped[0, play.seat] |= high - 2 * card
            else:
                high = card

    def __len__(self) -> int:
        return len(self.turn)

    def rows(self, rows: Ints) -> Batch:
        """A copy of these rows, which may repeat."""
        arrays = {name: v[rows] for name, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **arrays)  # type: ignore[arg-type]

    @property
    def over(self) -> bool:
        return self.ply == len(self.rules.deck)

    @property
    def values(self) -> CardValues:
        return values_of(self.rules)

    @property
    def mine(self) -> Ints:
        return self.held[np.arange(len(self)), self.turn]

    @property
    def gone(self) -> Ints:
        return bits.union(self.played)

    @property
    def hearts_open(self) -> Flags:
        broken: Flags = self.gone & self.values.breakers != 0
        return broken | self.rules.lead_hearts_anytime

    def legal(self) -> Ints:
        """The legal cards of the seat on turn. While others pass, a hold hand has no move."""
        mine, rules, penalties = self.mine, self.rules, self.values.penalties
        if self.ply < 0:
            return np.where(self.offset != 0, mine, 0)
        if self.ply == 0:
            return mine & mask([rules.opening_card])
        if self.ply % rules.seats == 0:
            excuses = penalties if rules.hearts_before_queen else HEARTS
            return np.where(self.hearts_open | (mine & ~excuses == 0), mine, mine & ~HEARTS)
        legal = np.where(mine & self.led, mine & self.led, mine)
        if self.ply < rules.seats and not rules.first_trick_points:
            return np.where(legal & ~penalties, legal & ~penalties, legal)
        return legal

    def distinct(self, moves: Ints) -> Ints:
        """Keeps only the lowest of cards that touch, since it is all one which is played."""
        if self.ply < 0:
            return moves
        return moves & ~self.touching(moves, moves)

    def options(self, legal: Ints) -> Ints:
        """The distinct moves; or only one, where no card that counts is left to be taken."""
        moves, values = self.distinct(legal), self.values
        if self.rules.no_tricks_bonus or self.rules.shoot_the_sun:
            return moves
        at_stake = (values.penalties | values.jack) & ~bits.union(self.won)
        return np.where(at_stake, moves, moves & -moves)

    def touching(self, cards: Ints, among: Ints) -> Ints:
        """Those `among` that are worth the same as one of the cards, and are the next above it."""
        plain = ~self.values.singular
        # The carry runs from just above each card, through those that are gone, to the next.
        next_above: Ints = ((cards & plain) << 1) + (self.gone & ~self.trick)
        return next_above & among & plain

    def move(self, cards: Ints) -> None:
        """Passes or plays one card in each row."""
        at, seats = (np.arange(len(self)), self.turn), self.rules.seats
        self.held[at] &= ~cards
        if self.ply < 0:
            self.passed[at] |= cards
            self.ply += 1
            self.turn = np.full_like(self.turn, seats + self.ply // PASS_SIZE)
            if self.ply == 0:
                self.exchange(self.passed)
            return
        self.played[at] |= cards
        if self.ply % seats == 0:
            self.led = (cards[:, None] & bits.SUITS != 0) @ bits.SUITS
            self.leads = self.leads | cards
        follows = cards & self.led != 0
        self.lack[at] |= np.where(follows, 0, self.led)
        beats = follows & (cards > self.high)
        self.thrown = self.thrown | cards & ~self.led
        self.skipped[at] |= (self.high - 2 * cards) * (follows & ~beats)
        self.high = np.where(beats, cards, self.high)
        self.winner = np.where(beats, self.turn, self.winner)
        self.trick = self.trick | cards
        self.turn = (self.turn + 1) % seats
        self.ply += 1
        if self.ply % seats == 0:
            self.won[at[0], self.winner] |= self.trick
            self.turn = self.winner
            self.trick = self.led = self.high = np.zeros_like(cards)

    def exchange(self, passes: Ints) -> None:
        """Makes the whole pass, in which each seat gives these cards."""
        self.ply, self.passed = 0, passes
        self.held &= ~passes
        if self.rules.passing == "scatter":
            self._scatter(passes)
        else:
            givers = (np.arange(self.rules.seats) - self.offset[:, None]) % self.rules.seats
            self.held |= np.take_along_axis(passes, givers, axis=1)
        self.turn = (self.held & mask([self.rules.opening_card])).argmax(axis=1)

    def _scatter(self, passes: Ints) -> None:
        """Gives one card to each receiver, in the cards' order. The seats then forget the pass."""
        for offset in self.rules.receivers(1, 0):
            card = passes & -passes
            self.held |= np.roll(card, offset, axis=1)
            passes = passes & ~card
        self.passed, self.offset = np.zeros_like(passes), np.zeros_like(self.offset)

    def _by_side(self, by_seat: Ints) -> Ints:
        return by_seat + np.roll(by_seat, 2, axis=1) if self.rules.partners else by_seat

    def outcome(self) -> tuple[Ints, Flags]:
        """By seat, when the hand is over: its points before the moon, and if its side shot one."""
        taken = self.values.points(self.won)
        shot = self._by_side(taken) == self.rules.moon_points
        taken += JACK_BONUS * (self.won & self.values.jack != 0)
        if self.rules.no_tricks_bonus:
            taken += NO_TRICKS_BONUS * ((self.won == 0) & ~shot.any(axis=1, keepdims=True))
        return taken, shot

    def suns(self) -> Flags:
        """For each hand that is over, whether its moon counts double."""
        swept: Flags = (self._by_side(self.won) == self.values.deck).any(axis=1)
        return swept & self.rules.shoot_the_sun

    def margins(self) -> bits.Floats:
        """By seat, the other sides' mean score less its own. Flipping a moon does not change it."""
        (taken, shot), sides = self.outcome(), len(self.rules.sides)
        scores = self._by_side(taken) - (2 + self.suns()[:, None]) * self.rules.moon_points * shot
        margins = (scores.mean(axis=1, keepdims=True) - scores) * sides / (sides - 1)
        return np.asarray(margins, np.float32)
