"""Times the network between two namespace hosts: finding, pairing, healing, and idling.

Needs root, iproute2 and nftables. No packet leaves this machine.
"""

import argparse
import os
import random
import statistics
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from p2p_hearts.net.browse import Browser
from p2p_hearts.net.code import TableCode
from p2p_hearts.net.events import Paired, Received
from p2p_hearts.net.network import Network
from p2p_hearts.net.notice import TableNotice
from tests.lan import Lan, obstacle

CODE = TableCode(7, ("maple", "otter"))
PATIENCE_S = 60


class Echo(threading.Thread):
    """A table on host 1 that sends every message back."""

    def __init__(self, lan: Lan) -> None:
        super().__init__(daemon=True)
        self.lan = lan
        self.ready, self.done = threading.Event(), threading.Event()

    def run(self) -> None:
        with self.lan.inside(1), Network(os.urandom(32)) as net:
            net.offer(CODE, TableNotice("Ada", 3, (), started=False))
            self.machine = net.machine
            self.ready.set()
            while not self.done.is_set():
                for event in net.poll(1):
                    if isinstance(event, Received):
                        net.send(event.machine, event.data)
                        if event.data == b"bye":
                            net.expel(event.machine)


def timed(action: Callable[[], bool]) -> float:
    """Seconds until `action` succeeds."""
    began = time.perf_counter()
    while not action():
        if time.perf_counter() - began > PATIENCE_S:
            sys.exit("The network did not answer.")
    return time.perf_counter() - began


def finds_table() -> bool:
    with Browser() as browser:
        return bool(browser.look(PATIENCE_S, until=bool))


def pair(net: Network) -> float:
    def pairs() -> bool:
        net.seek(CODE)
        return any(isinstance(event, Paired) for event in net.poll(PATIENCE_S))

    return timed(pairs)


def round_trip(net: Network, machine: bytes) -> float:
    word = os.urandom(8)

    def echoes() -> bool:
        net.send(machine, word)
        return Received(machine, word) in net.poll(0.05)

    return timed(echoes)


def idle(net: Network, seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        net.poll(end - time.monotonic())


def report(what: str, seconds: list[float]) -> None:
    middle, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
    print(
        f"{what:<44} median {middle:7.1f} ms, worst {worst:7.1f} ms of {len(seconds)}", flush=True
    )


def measure(lan: Lan, table: bytes, cuts: int, cut_s: float) -> None:
    finds, pairings = [], []
    for _ in range(10):
        finds.append(timed(finds_table))
        with Network(os.urandom(32)) as net:
            pairings.append(pair(net))
            net.send(table, b"bye")
            idle(net, random.random())
    report("A table shows up", finds)
    report("From a code to an encrypted link", pairings)
    with Network(os.urandom(32)) as net:
        pair(net)
        report("A message there and back", [round_trip(net, table) for _ in range(200)])
        cpu_s = time.process_time()
        idle(net, 10)
        print(f"Idle, each of two machines: {(time.process_time() - cpu_s) / 10 / 2:.2%} of a core")
        heals, moves = [], []
        for turn in range(cuts):
            lan.cut(1, 2)
            idle(net, cut_s + 3 * random.random())
            lan.heal()
            heals.append(round_trip(net, table))
            lan.isolate(2)
            idle(net, 5 + 3 * random.random())
            lan.move(2, f"10.77.0.{100 + turn % 100}")
            lan.heal()
            moves.append(round_trip(net, table))
        report(f"Traffic again after a cut of {cut_s:g} s", heals)
        report("Traffic again after waking at a new address", moves)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cuts", type=int, default=5)
    parser.add_argument("--cut-seconds", type=float, default=30)
    options = parser.parse_args()
    if reason := obstacle():
        sys.exit(f"Cannot run here: {reason}.")
    with Lan(2) as lan:
        echo = Echo(lan)
        echo.start()
        echo.ready.wait()
        try:
            with lan.inside(2):
                measure(lan, echo.machine, max(1, options.cuts), options.cut_seconds)
        finally:
            echo.done.set()
            echo.join()


if __name__ == "__main__":
    main()
