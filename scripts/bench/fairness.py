"""What the fairness costs: CPU, waiting, bytes and memory. Keeps to loopback.

    .venv/bin/python scripts/bench/fairness.py

A unit is one libsodium variable-base multiplication, timed in the same run. Run it on an idle
machine; memory is read from /proc, so that row needs Linux.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean, median, quantiles

import four_peers

from p2p_hearts.table.audit import Verdict, audit

PROGRAM = [sys.executable, "-m", "p2p_hearts"]


def row(what: str, figure: str) -> None:
    print(f"{what:<58}{figure}", flush=True)


def cost(seconds: float, unit_s: float) -> str:
    return f"{seconds / unit_s:,.0f} units ({seconds * 1000:.0f} ms)"


def table(hands: int, folder: Path) -> Path:
    peers = four_peers.play(hands, folder)
    unit_s = fmean(each for peer in peers for each in peer.unit_s)
    row("One unit, while the table plays", f"{unit_s * 1e6:.0f} µs")
    row("A deal, CPU for each peer", cost(fmean(s for p in peers for s in p.deal_cpu_s), unit_s))
    row("A hand, CPU for each peer", cost(fmean(s for p in peers for s in p.hand_cpu_s), unit_s))
    checks_s = [
        max(other.checked_at[play] for other in peers if other is not peer) - chosen_at
        for peer in peers
        for play, chosen_at in peer.chosen_at.items()
    ]
    slow_s, usual_s = quantiles(checks_s, n=20)[-1], median(checks_s)
    figure = f"{slow_s * 1000:.0f} ms ({slow_s / unit_s:.0f} units; median {usual_s * 1000:.0f} ms)"
    row("From choosing a card to its check by all, 95th percentile", figure)
    deals_s = [
        max(other.dealt_at[hand] for other in peers) - ready_at
        for peer in peers
        for hand, ready_at in peer.ready_at.items()
    ]
    figure = f"{median(deals_s) * 1000:.0f} ms (worst {max(deals_s) * 1000:.0f})"
    row("From the last ready to the next hand at all four", figure)
    leads_s = [
        asked_at - max(other.passed_at[hand] for other in peers)
        for peer in peers
        for hand, asked_at in peer.asked_to_open_at.items()
        if hand in peer.passed_at
    ]
    row("From the last pass to the first lead being asked for", f"{median(leads_s) * 1000:.0f} ms")
    return Path(peers[0].transcript)


def verify(path: Path) -> None:
    def checked(spread):
        with path.open("rb") as file:
            found = audit(file, spread)
        if found.verdict is not Verdict.FAIR:
            sys.exit(f"The benchmark's own game is {found.verdict.value}: {found.reason}")
        return len(found.hands)

    hands = checked(map)  # also warms the card points, which a process makes once
    with four_peers.timing_units() as units_s:
        started = time.process_time()
        checked(map)
        row("verify, CPU a hand", cost((time.process_time() - started) / hands, fmean(units_s)))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        started = time.monotonic()
        checked(pool.map)
    row("verify, time a hand on all cores", f"{(time.monotonic() - started) / hands * 1000:.0f} ms")
    row("Transcript, a hand", f"{path.stat().st_size / hands / 1000:.0f} KB")


def start_up() -> None:
    times_s = []
    for _ in range(11):
        started = time.monotonic()
        subprocess.run([*PROGRAM, "--help"], check=True, capture_output=True)
        times_s.append(time.monotonic() - started)
    row("p2p-hearts --help", f"{median(times_s):.3f} s")


def memory() -> None:
    """Of a host that also runs three bots: it keeps all that any peer keeps."""
    argv = [*PROGRAM, "host", "--bots", "3", "--auto", "--json", "--rule", "hands=100"]
    seen = 0
    with subprocess.Popen(argv, stdout=subprocess.PIPE, text=True) as process:
        for event in map(json.loads, process.stdout):
            if (event["event"] == "passed" and event["hand"] == 10) or (
                event["event"] == "deal" and event["hand"] == 100
            ):
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak_kib = int(status.split("VmHWM:")[1].split()[0])
                row(f"Peak memory of a peer at hand {event['hand']}", f"{peak_kib / 976.6:.0f} MB")
                seen += 1
    if process.returncode or seen != 2:
        sys.exit(f"The game of 100 hands went wrong (status {process.returncode}).")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--hands", type=int, default=9, help="played by the four peers, 2 or more")
    parser.add_argument("--no-memory", action="store_true", help="skip the game of 100 hands")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(P2P_HEARTS_BIND="127.0.0.1", P2P_HEARTS_HOME=folder)
        verify(table(max(2, args.hands), Path(folder)))
        start_up()
        if not args.no_memory and sys.platform == "linux":
            memory()


if __name__ == "__main__":
    main()
