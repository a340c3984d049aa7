"""What one process has already worked out about its tables, so that it does so only once.

A laptop that lends seats runs a peer for each, and its room checks every table as well. They all
meet the same entries. An entry's bytes name its game and the whole log before it, so whether it is
true, and what it leads to, is the same for all of them.
"""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

from p2p_hearts.rules import Hand
from p2p_hearts.table.deal import DealState
from p2p_hearts.table.entry import Entry

T = TypeVar("T")
KEPT_ENTRIES = 16384
KEPT_ROUNDS = 128  # for each person on the machine; it is two hands
MOST_KEPT_ROUNDS = 512


class _Results(Generic[T]):
    """The latest results of some work. A thread that needs one in the making waits for it."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._done: OrderedDict[bytes, T] = OrderedDict()
        self._begun: set[bytes] = set()
        self._changed = threading.Condition()

    def __contains__(self, key: bytes) -> bool:
        with self._changed:
            return key in self._done

    def once(self, key: bytes, work: Callable[[], T]) -> T:
        """The result for this key. Work that raises leaves no result."""
        with self._changed:
            self._changed.wait_for(lambda: key not in self._begun)
            if key in self._done:
                return self._done[key]
            self._begun.add(key)
        try:
            result = work()
            with self._changed:
                self._done[key] = result
                if len(self._done) > self.size:
                    self._done.popitem(last=False)
            return result
        finally:
            with self._changed:
                self._begun.remove(key)
                self._changed.notify_all()


class Proven:
    """What all the peers and auditors of a process have checked, on any threads. No secret."""

    def __init__(self) -> None:
        self._entries = _Results[None](KEPT_ENTRIES)
        self._rounds = _Results[tuple[DealState, Hand | None]](KEPT_ROUNDS)

    def make_room(self, people: int) -> None:
        """Keep enough for a machine that runs the seats of so many."""
        self._rounds.size = min(people * KEPT_ROUNDS, MOST_KEPT_ROUNDS)

    def __contains__(self, entry: Entry) -> bool:
        return _key(entry) in self._entries

    def add(self, entry: Entry) -> None:
        """Note an entry that this process has just made, or has checked in full."""
        self.check(entry, lambda: None)

    def check(self, entry: Entry, check: Callable[[], None]) -> None:
        """Run `check`, which raises for a false entry, unless the entry has passed before."""
        self._entries.once(_key(entry), check)

    def outcome(
        self, history: bytes, work: Callable[[], tuple[DealState, Hand | None]]
    ) -> tuple[DealState, Hand | None]:
        """The deal after the round that ends in this history, and any hand that it opened."""
        return self._rounds.once(history, work)


def _key(entry: Entry) -> bytes:
    """An entry's hash. It covers the signature, so a true body under a false one is not taken."""
    return hashlib.sha256(entry.data).digest()
