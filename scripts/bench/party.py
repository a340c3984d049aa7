"""A party's costs, with every member a real process. Linux only; `idle` needs root, for a LAN.

python scripts/bench/party.py standings   # from the last card to the standings, nine people
python scripts/bench/party.py idle        # CPU and traffic of a room of 24
python scripts/bench/party.py memory      # after a night of 30 games
python scripts/bench/party.py cards       # a card's delay, with and without checking going on
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

import p2p_hearts as hearts  # noqa: E402
from p2p_hearts.rules import timer_pass, timer_play  # noqa: E402

SETTLE_S, IDLE_S = 15, 20


def tell(what: str, **fields: object) -> None:
    """In one write, since the bot's thread tells things too."""
    os.write(1, json.dumps({"what": what, "at": time.time(), **fields}).encode() + b"\n")


class Person:
    """Takes a moment over each card, as people do."""

    def __init__(self, think_s: float) -> None:
        self.think_s = think_s

    def choose_pass(self, view):
        return timer_pass(view.cards)

    def choose_play(self, view):
        time.sleep(self.think_s)
        card = timer_play(view)
        tell("chose", card=f"{view.public.number} {card}")
        return card


def check_without_pause(path: str, busy: threading.Event) -> None:
    """The worst that other tables can ask: there is always another record to verify."""
    from p2p_hearts.table.audit import Auditor
    from p2p_hearts.table.transcript import read_records

    with Path(path).open("rb") as file:
        records = list(read_records(file))
    while True:
        auditor = Auditor()
        for record in records:
            busy.wait()
            auditor.take(record)
            auditor.settle()


def member(name: str, home: str, think_s: float | None, way: dict, checking: str | None) -> None:
    seat = {"name": name, "home": home, "bot": None if think_s is None else Person(think_s)}
    busy, plays = threading.Event(), 0
    if checking:
        threading.Thread(target=check_without_pause, args=(checking, busy), daemon=True).start()
    with hearts.enter(**way, **seat) if "code" in way else hearts.party(**way, **seat) as party:
        tell("in", code=party.code)
        for event in party:
            if isinstance(event, hearts.events.Play):
                tell("play", card=f"{event.hand} {event.card}", busy=busy.is_set())
                plays += 1
                busy.set() if plays // 8 % 2 else busy.clear()
            elif isinstance(event, hearts.events.Standings):
                tell("standings", round=event.round, mb=status(os.getpid(), "VmHWM") / 1024)


def status(pid: int, field: str) -> int:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field))


@contextlib.contextmanager
def party(people, think_s, lan=None, checking=None, **agenda) -> Iterator[list[subprocess.Popen]]:
    """The members, once all are in. Only the opener does any extra `checking`."""
    with contextlib.ExitStack() as stack:
        folder, members, way = Path(stack.enter_context(tempfile.TemporaryDirectory())), [], agenda
        for n in range(people):
            job = [f"P{n}", str(folder / str(n)), think_s, way, None if n else checking]
            argv = [sys.executable, __file__, "member", json.dumps(job)]
            env = os.environ | {"P2P_HEARTS_BIND": "127.0.0.1"}
            argv, env = lan.command(n + 1, argv, env) if lan else (argv, env)
            members.append(subprocess.Popen(argv, env=env, stdout=subprocess.PIPE, text=True))
            stack.callback(members[-1].wait)
            stack.callback(members[-1].kill)
            way = {"code": json.loads(members[-1].stdout.readline())["code"]}
        yield members


def stories(members: list[subprocess.Popen]) -> list[list[dict]]:
    told = [[] for _ in members]
    readers = [
        threading.Thread(target=lambda m=m, t=t: t.extend(map(json.loads, m.stdout)))
        for m, t in zip(members, told, strict=True)
    ]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, readers))
    return told


def standings(hands: int) -> None:
    with party(9, 0.5, players=9, rounds=2, rules=[f"hands={hands}"]) as members:
        events = [event for story in stories(members) for event in story]
    for round in (1, 2):
        times = [e["at"] for e in events if e["what"] == "standings" and e["round"] == round]
        last = max(e["at"] for e in events if e["what"] == "play" and e["at"] < min(times))
        print(f"Round {round}: standings on all {len(times)} after {max(times) - last:.2f} s")


def idle(hands: int) -> None:
    from tests.lan import Lan

    def used(pid: int) -> tuple[float, int, int]:
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        lines = Path(f"/proc/{pid}/net/dev").read_text().splitlines()
        counts = next(line for line in lines if "eth0" in line).partition(":")[2].split()
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(counts[0]), int(counts[8])

    with Lan(24) as lan, party(24, None, lan) as members:
        time.sleep(SETTLE_S)
        before = [used(each.pid) for each in members]
        time.sleep(IDLE_S)
        after = [used(each.pid) for each in members]
    for n, (what, unit) in enumerate([("% of a core", 100), ("KB/s in", 1e-3), ("KB/s out", 1e-3)]):
        rates = [unit * (b[n] - a[n]) / IDLE_S for a, b in zip(before, after, strict=True)]
        print(f"{what}: median {statistics.median(rates):.1f}, most {max(rates):.1f}")


def memory(hands: int) -> None:
    rules = ["seats=3", f"hands={hands}"]
    with party(4, 0, players=4, bots=1, rounds=15, rules=rules) as members:
        told = [event for story in stories(members) for event in story if "mb" in event]
    for round in (1, 5, 10, 15):
        most = max(event["mb"] for event in told if event["round"] == round)
        print(f"After {2 * round} games: at most {most:.0f} MB")


def cards(hands: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        other = hearts.play(rules=["hands=1"], home=home).transcript
        with party(
            2, 0.1, None, str(other), players=2, rounds=1, rules=[f"hands={2 * hands}"]
        ) as both:
            ours, theirs = stories(both)
    busy = {event["card"]: event["busy"] for event in ours if event["what"] == "play"}
    for way, (chooser, other) in {"ours": (ours, theirs), "theirs": (theirs, ours)}.items():
        seen = {event["card"]: event["at"] for event in other if event["what"] == "play"}
        for is_busy in (False, True):
            chosen = [e for e in chooser if e["what"] == "chose" and busy[e["card"]] == is_busy]
            delays = sorted(1000 * (seen[event["card"]] - event["at"]) for event in chosen)
            print(
                f"{len(delays)} cards of {way}, {'checking' if is_busy else 'not checking'}: "
                f"median {statistics.median(delays):.0f} ms, "
                f"9 in 10 within {delays[len(delays) * 9 // 10]:.0f} ms"
            )


if __name__ == "__main__":
    if sys.argv[1:2] == ["member"]:
        member(*json.loads(sys.argv[2]))
    else:
        benchmarks = {each.__name__: each for each in (standings, idle, memory, cards)}
        parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
        parser.add_argument("benchmark", choices=benchmarks)
        parser.add_argument("--hands", type=int, default=1, help="in each game (default 1)")
        args = parser.parse_args()
        benchmarks[args.benchmark](args.hands)
        print(f"Load average: {os.getloadavg()[0]:.1f}")
