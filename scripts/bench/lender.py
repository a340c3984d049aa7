"""Measures one laptop that runs every seat of a party, through `Party.lend`.

    python scripts/bench/lender.py [--workers N] [SEATS ...]      12 and 24 by default

Each size runs in a process of its own, on loopback. A seat answers at once, with its first legal
card, so the figures are the lender's alone: scripts/bench/web.py adds the phones, and times taps.
"""

import argparse
import os
import queue
import resource
import secrets
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import partial

import p2p_hearts as hearts
from p2p_hearts.evening.commands import CallRound, PlayNext
from p2p_hearts.evening.view import State
from p2p_hearts.peer.commands import Answer, Ready
from p2p_hearts.runtime import workers
from p2p_hearts.table.events import Scored

UNTIMED = ["pass-timer=0", "play-timer=0"]


class Night:
    """Every seat's updates, as they come, with the means to answer them."""

    def __init__(self, host: hearts.Party, seats: int, updates: queue.SimpleQueue) -> None:
        self.members, self._updates = [host], updates
        for number in range(1, seats):
            options = {"paced": True, "on_update": partial(noted, updates, number)}
            self.members.append(host.lend(f"Guest {number}", secrets.token_bytes(32), options))
        self.games = {}  # the latest view, by member
        self.dealt_at = defaultdict(dict)  # by hand and member
        self.scored = defaultdict(set)  # members, by hand
        self._answered = {}

    def call(self) -> float:
        host = self.members[0]
        for member in self.members:
            member.send(PlayNext())
        while sum(person.state is State.IN for person in host.view.people) < len(self.members):
            host.next_update(0.05)
        time.sleep(1)  # for the arrivals' own work to end
        host.send(CallRound())
        return time.perf_counter()

    def until(self, condition, playing=()) -> None:
        """Takes updates, and answers for the members in `playing`."""
        for number in playing:
            self.answer(number)
        while not condition():
            if (number := self.take()) in playing:
                self.answer(number)

    def take(self) -> int:
        """Takes one update, and says whose it was."""
        number, at, update = self._updates.get(timeout=120)
        if game := update.game:
            self.games[number], event = game, update.event
            if game.cards:
                self.dealt_at[game.public.number].setdefault(number, at)
            if isinstance(event, Scored):
                self.scored[event.public.number].add(number)
                self.send(number, Ready())
        return number

    def is_asked(self, number: int) -> bool:
        question = number in self.games and self.games[number].question
        return bool(question) and question.number != self._answered.get(number)

    def answer(self, number: int) -> None:
        if not self.is_asked(number):
            return
        question = self.games[number].question
        self._answered[number] = question.number
        cards = question.view.cards[:3] if question.passing else question.view.legal[:1]
        self.send(number, Answer(question.number, cards))

    def send(self, number: int, command) -> None:
        member = self.members[number]
        while member.next_update(0) or member.table is None:
            pass  # `table` is set by reading the room's updates
        member.table.send(command)


def noted(updates: queue.SimpleQueue, number: int, update) -> None:
    updates.put((number, time.perf_counter(), update))


@contextmanager
def night_of(seats: int):
    updates = queue.SimpleQueue()
    with (
        tempfile.TemporaryDirectory() as home,
        hearts.party(
            name="Ada",
            home=home,
            rounds=1,
            level="expert",  # for the seats that a number such as 9 leaves empty
            rules=["hands=1", *UNTIMED],
            paced=True,
            on_update=partial(noted, updates, 0),
        ) as host,
    ):
        yield Night(host, seats, updates)


def one_hand(seats: int) -> None:
    with night_of(seats) as night:
        called_at, cpu_at = night.call(), time.process_time()
        night.until(lambda: len(night.dealt_at[1]) == seats)
        waited_s, cpu_s = max(night.dealt_at[1].values()) - called_at, time.process_time() - cpu_at
        print(f"  From the call to everyone's cards: {waited_s:.2f} s, with {cpu_s:.2f} s of CPU")
        night.until(lambda: len(night.scored[1]) == seats, playing=range(seats))
        is_won = any(game.winner is not None for game in night.games.values())  # or all are tied
        while is_won and not night.members[0].view.standings:
            time.sleep(0.01)
        print(f"  CPU from the call to the standings: {time.process_time() - cpu_at:.2f} s")


def measure(seats: int) -> None:
    print(f"{seats} seats", flush=True)
    one_hand(seats)
    peak_kb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"  Peak memory: {peak_kb * 1024 / 1e6:.0f} MB")


if __name__ == "__main__":
    os.environ["P2P_HEARTS_BIND"] = "127.0.0.1"
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("seats", nargs="*", default=["12", "24"])
    parser.add_argument("--workers", type=int, default=workers.MAX_WORKERS, help="threads")
    args = parser.parse_args()
    sizes, workers.MAX_WORKERS = args.seats, args.workers
    if len(sizes) == 1:
        measure(int(sizes[0]))
        print(f"  Load: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    else:
        for size in sizes:
            subprocess.run(
                [sys.executable, __file__, size, f"--workers={args.workers}"], check=True
            )
