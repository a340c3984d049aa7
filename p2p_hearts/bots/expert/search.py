"""Trying cards out: guess the hidden hands, and let the network play each guess to the end.

Every card meets the same guesses, so that luck cancels in the differences between them. Each seat
in a playout sees only its own cards, so the search never counts on knowing what it cannot.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import Floats, Ints
from p2p_hearts.bots.expert.network import PolicyNetwork
from p2p_hearts.bots.expert.worlds import Worlds
from p2p_hearts.rules import MOON_POINTS, Match, SeatView

Goal = Callable[[Batch], Floats]
"""What each finished hand is worth to a seat: in points, or as its chance of the game."""

# These are for the standard game, and grow with the points in a hand. In a close game a point is
# worth about a 25th of the win, so both goals count in like units.
_POINTS_A_WIN = 25
_LEADER_POINTS_A_HAND = 8.5
_LUCK_A_HAND = 6.3
"""The logistic scale of the difference between two seats' scores in one hand."""


def win_the_hand(view: SeatView) -> Goal:
    return lambda batch: batch.margins()[:, view.seat]


def game_may_end(view: SeatView) -> bool:
    rules = view.rules
    if rules.target is None:
        return view.public.number >= (rules.hands or 0)
    return max(view.totals, default=0) + rules.moon_points >= rules.target


def win_the_game(view: SeatView) -> Goal:
    rules, seats = view.rules, view.rules.seats
    before = Match(rules, view.totals, view.public.number - 1)

    def worth(batch: Batch) -> Floats:
        table = np.column_stack([*batch.outcome(), batch.suns()])
        outcomes, which = np.unique(table, axis=0, return_inverse=True)
        chances = [
            _chance(before.scored(row[:seats], _shooter(row[seats:-1]), bool(row[-1])), view.seat)
            for row in outcomes.tolist()
        ]
        points_a_win = _POINTS_A_WIN * rules.moon_points / MOON_POINTS
        return points_a_win * np.array(chances, np.float32)[which.ravel()]

    return worth


def _shooter(shot: list[int]) -> int | None:
    return shot.index(1) if any(shot) else None


def _chance(match: Match, seat: int) -> float:
    if match.winners:
        return float(seat in match.winners)
    rules, scale = match.rules, match.rules.moon_points / MOON_POINTS
    pace = _LEADER_POINTS_A_HAND * scale * 4 / len(rules.sides)
    hands_left = max(1, ((rules.target or 0) - max(match.totals)) / pace)
    luck = _LUCK_A_HAND * scale * math.sqrt(hands_left)
    odds = [math.exp((min(match.totals) - total) / luck) for total in match.totals]
    return sum(odds[ally] for ally in rules.side(seat)) / sum(odds)


# The network's opinion of a card is weighed against how the card did in the guesses. The three
# numbers come from fit_search.py, which compares guesses with the true deal.
LOSS_A_DISLIKE = 0.053
"""What a card loses on average, as a share of its spread, for each unit of `dislike`."""
NETWORK_GUESSES = 5
"""The network's opinion is as good as this many guesses."""
TRUST = 0.75
"""The share of a gain in the guesses that is there in the true deal.

The fit gives 0.94, but there the other seats play exactly as the network does, and people do not.
"""
SLIGHT_GAIN = 0.05
_MOST_DISLIKE = 7


def dislike(chances: Floats) -> Floats:
    """For each card, the log of the network's odds against it."""
    least = chances[0] * math.exp(-_MOST_DISLIKE)
    return np.asarray(np.log(chances[0] / np.maximum(chances, least)))


def spread(gains: Floats) -> Floats:
    """The added term stands for a rare swing of ten points that no guess has shown yet."""
    return np.asarray(np.sqrt(gains.var(axis=1) + 100 / gains.shape[1]))


def prospects(gains: Floats, dislikes: Floats) -> tuple[Floats, Floats]:
    """For each card, the gain to expect, and what more guessing about it could add at most."""
    spreads, guesses = spread(gains), gains.shape[1]
    opinion = -LOSS_A_DISLIKE * spreads * dislikes
    evidence = TRUST * guesses / (guesses + NETWORK_GUESSES)
    promise = opinion + evidence * (gains.mean(axis=1) - opinion) - SLIGHT_GAIN
    promise[0] = 0
    best = promise.argmax()
    # Each card is compared with the best on the same guesses, where much of the luck cancels.
    doubt = TRUST * spread(gains - gains[best]) / math.sqrt(guesses + NETWORK_GUESSES)
    to_learn = doubt * [_mean_excess(z) for z in (promise[best] - promise) / doubt]
    to_learn[best] = 0
    return promise, to_learn


def _mean_excess(z: float) -> float:
    """By how much a standard normal number exceeds `z`, on average, counting 0 when it does not."""
    return math.exp(-z * z / 2) / math.sqrt(2 * math.pi) - z * math.erfc(z / math.sqrt(2)) / 2


Clock = Callable[[], float]

_FIRST_GUESSES, _MOST_GUESSES_AT_ONCE = 40, 256
# The search goes on while what it could still learn is worth this many points for the whole of
# its time, so an easy choice takes a moment, and a longer time makes it more thorough.
_PRICE_OF_TIME, _LEAST_PRICE = 0.8, 0.01
_WHIM = 1.5
"""In log-odds. Were the others to play just as the network does, it would play on their quirks."""


def likely_worlds(network: PolicyNetwork, view: SeatView, faith: float = 1) -> Worlds:
    """The deals that fit the view, weighted by what the network makes of the others' play.

    `faith` scales the log-odds of its beliefs.
    """
    beliefs = network.beliefs(Batch.seen_from(view))
    return Worlds(view, None if beliefs is None else beliefs * np.float32(faith))


def whims_of_others(mine: int, guesses: int, rng: np.random.Generator) -> Floats:
    """For each guess and place, the other seats' likes and dislikes of their cards."""
    theirs = ~mine >> np.arange(64) & 1
    return (rng.gumbel(0, _WHIM, (guesses, 64)) * theirs).astype(np.float32)


class OutOfTime(Exception):
    """The deadline leaves no room for another step."""


class Deadline:
    """Gives up early enough that a step as long as the longest so far would still be in time."""

    def __init__(self, seconds: float, clock: Clock = time.monotonic) -> None:
        self.seconds = seconds
        self._clock, self._last, self._longest = clock, clock(), 0.0
        self._end = self._last + 0.95 * seconds

    @property
    def left_s(self) -> float:
        return self._end - self._clock() - 2 * self._longest

    def check(self) -> None:
        now = self._clock()
        self._longest, self._last = max(self._longest, now - self._last), now
        if self.left_s <= 0:
            raise OutOfTime


@dataclass(frozen=True)
class Lookahead:
    """The search of one position, for one goal."""

    network: PolicyNetwork
    worlds: Worlds
    goal: Goal
    rng: np.random.Generator

    def gains(self, moves: Ints, guesses: int, deadline: Deadline | None = None) -> Floats:
        """For each move (rows) and each guess (columns), its worth less that of the first move."""
        batch = self.worlds.sample(guesses, self.rng).rows(np.tile(np.arange(guesses), len(moves)))
        whims = np.tile(whims_of_others(int(batch.mine[0]), guesses, self.rng), (len(moves), 1))
        batch.move(np.repeat(moves, guesses))
        while not batch.over:
            if deadline:
                deadline.check()
            batch.move(self.network.moves(batch, whims=whims))
        worth = self.goal(batch).reshape(len(moves), guesses)
        return np.asarray(worth - worth[0])

    def best(self, moves: Ints, deadline: Deadline, chances: Floats | None = None) -> int:
        """The move that promises most. `chances` are the network's, whose favourite is first."""
        dislikes = np.zeros(len(moves), np.float32) if chances is None else dislike(chances)
        gains, guesses = np.zeros((len(moves), 0), np.float32), _FIRST_GUESSES
        choice = int(moves[0])
        while len(moves) > 1 and guesses >= _FIRST_GUESSES:
            had_s = deadline.left_s
            try:
                gains = np.hstack([gains, self.gains(moves, guesses, deadline)])
            except OutOfTime:
                break
            promise, to_learn = prospects(gains, dislikes)
            choice = int(moves[promise.argmax()])
            guess_s = max(had_s - deadline.left_s, 1e-6) / guesses
            guesses = int(min(0.9 * deadline.left_s / guess_s, 2 * guesses, _MOST_GUESSES_AT_ONCE))
            price = max(_PRICE_OF_TIME * guesses * guess_s / deadline.seconds, _LEAST_PRICE)
            if to_learn.sum() < price:
                break
            kept = (to_learn > price / len(moves)) | (moves == choice) | (moves == moves[0])
            moves, gains, dislikes = moves[kept], gains[kept], dislikes[kept]
        return choice
