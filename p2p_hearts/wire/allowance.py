"""Holding each sender to a rate."""

from collections.abc import Hashable
from typing import NamedTuple

MAX_SENDERS = 256


class Rate(NamedTuple):
    """A limit of `burst` at once, and then one more every `every_s`."""

    burst: int
    every_s: float


class Allowance:
    """A token bucket for each sender, forgetting the longest idle beyond `MAX_SENDERS`."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._full_at: dict[Hashable, float] = {}

    def left(self, now: float, sender: Hashable = None) -> int:
        owed = max(0.0, self._full_at.get(sender, now) - now) / self._rate.every_s
        return int(self._rate.burst - owed + 1e-6)

    def take(self, now: float, sender: Hashable = None, amount: int = 1) -> bool:
        if self.left(now, sender) < amount:
            return False
        busy_until = max(now, self._full_at.pop(sender, now))
        self._full_at[sender] = busy_until + amount * self._rate.every_s
        if len(self._full_at) > MAX_SENDERS:
            del self._full_at[next(iter(self._full_at))]
        return True
