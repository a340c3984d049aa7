"""Trying cards out: guess the hidden hands, and let the network play each guess to the end.

Every card meets the same guesses, so that luck cancels in the differences between them. Each seat
in a playout sees only its own cards, so the search never counts on knowing what it cannot.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from p2p_hearts.bots.expert import odds
from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import Floats, Ints
from p2p_hearts.bots.expert.goal import Goal
from p2p_hearts.bots.expert.network import Network
from p2p_hearts.bots.expert.worlds import Worlds
from p2p_hearts.rules import SeatView

Clock = Callable[[], float]

_FIRST_GUESSES, _MOST_GUESSES_AT_ONCE = 40, 256
# The search goes on while what it could still learn is worth this many points for the whole of
# its time, so an easy choice takes a moment, and a longer time makes it more thorough.
_PRICE_OF_TIME, _LEAST_PRICE = 0.8, 0.01
_WHIM = 1.5
"""In log-odds. Were the others to play just as the network does, it would play on their quirks."""
_DOUBT = 1.3  # standard errors


def likely_worlds(network: Network, view: SeatView) -> Worlds:
    """The deals that fit the view, weighted by what the network makes of the others' play."""
    return Worlds(view, network.beliefs(Batch.seen_from(view)))


class OutOfTime(Exception):
    pass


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
class Search:
    network: Network
    worlds: Worlds
    goal: Goal
    rng: np.random.Generator

    def gains(self, moves: Ints, guesses: int, deadline: Deadline | None = None) -> Floats:
        """For each move (rows) and each guess (columns), its worth less that of the first move."""
        batch = self.worlds.sample(guesses, self.rng).rows(np.tile(np.arange(guesses), len(moves)))
        whims = np.tile(self._whims(int(batch.mine[0]), guesses), (len(moves), 1))
        batch.move(np.repeat(moves, guesses))
        while not batch.over:
            if deadline:
                deadline.check()
            batch.move(self.network.moves(batch, whims=whims))
        worth = self.goal(batch).reshape(len(moves), guesses)
        return np.asarray(worth - worth[0])

    def _whims(self, mine: int, guesses: int) -> Floats:
        """For each guess, the others' likes and dislikes of their cards."""
        theirs = ~mine >> np.arange(64) & 1
        return (self.rng.gumbel(0, _WHIM, (guesses, 64)) * theirs).astype(np.float32)

    def best(self, moves: Ints, deadline: Deadline, chances: Floats | None = None) -> int:
        """The move that promises most. `chances` are the network's, whose favourite is first."""
        dislike = np.zeros(len(moves), np.float32) if chances is None else odds.dislike(chances)
        gains, guesses = np.zeros((len(moves), 0), np.float32), _FIRST_GUESSES
        choice = int(moves[0])
        while len(moves) > 1 and guesses >= _FIRST_GUESSES:
            had_s = deadline.left_s
            try:
                gains = np.hstack([gains, self.gains(moves, guesses, deadline)])
            except OutOfTime:
                break
            promise, to_learn = odds.prospects(gains, dislike)
            choice = int(moves[promise.argmax()])
            guess_s = max(had_s - deadline.left_s, 1e-6) / guesses
            guesses = int(min(0.9 * deadline.left_s / guess_s, 2 * guesses, _MOST_GUESSES_AT_ONCE))
            price = max(_PRICE_OF_TIME * guesses * guess_s / deadline.seconds, _LEAST_PRICE)
            if to_learn.sum() < price:
                break
            kept = (to_learn > price / len(moves)) | (moves == choice) | (moves == moves[0])
            moves, gains, dislike = moves[kept], gains[kept], dislike[kept]
        return choice


def clear_gains(gains: Floats) -> Floats:
    """For each move, the part of its mean gain that is beyond doubt; 0 if there is none."""
    errors = odds.spread(gains) / np.sqrt(gains.shape[1])
    return np.asarray(np.maximum(gains.mean(axis=1) - _DOUBT * errors - odds.SLIGHT_GAIN, 0))
