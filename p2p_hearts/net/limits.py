"""Every bound on what the network takes in, and the allowance that holds a sender to a rate."""

from collections.abc import Hashable
from typing import NamedTuple


class Rate(NamedTuple):
    """`burst` at once, and then one more every `every_s`."""

    burst: int
    every_s: float


MAX_DATAGRAM_BYTES = 1200
MAX_MESSAGE_BYTES = 512 * 1024
MAX_PULSE_BYTES = 2048
MAX_ADMITTED = 32
MAX_PAIRINGS = 32
MAX_SEEK_PROOFS = 6
MAX_NEARBY = 256
MAX_SENDERS = 256
MAX_ADDRESSES = 6
MAX_QUEUED_OUT = 256
MAX_QUEUED_IN = 32
MAX_DATAGRAMS_A_POLL = 64
MAX_FRAMES_A_POLL = 64

DATAGRAMS_A_SENDER = Rate(100, 0.02)
ANSWERS = Rate(200, 0.01)
KNOCKS_AN_ADDRESS = Rate(12, 1)
KNOCKS = Rate(24, 0.25)
TRIES_AN_ADDRESS = Rate(5, 60)
TRIES = Rate(20, 30)
VERSION_WARNINGS = Rate(1, 15)


class Allowance:
    """A token bucket for each sender, forgetting the longest idle beyond `MAX_SENDERS`."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._full_at: dict[Hashable, float] = {}

    def left(self, now: float, sender: Hashable = None) -> int:
        owed = max(0.0, self._full_at.get(sender, now) - now) / self._rate.every_s
        return int(self._rate.burst - owed + 1e-6)

    def take(self, now: float, sender: Hashable = None) -> bool:
        if self.left(now, sender) < 1:
            return False
        self._full_at[sender] = max(now, self._full_at.pop(sender, now)) + self._rate.every_s
        if len(self._full_at) > MAX_SENDERS:
            del self._full_at[next(iter(self._full_at))]
        return True
