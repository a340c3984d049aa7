"""Measures the console in the real program: start-up, key press to drawing, and idle CPU.

    python scripts/bench/console.py

Linux only. Everything stays on loopback, in a scratch home folder. On a busy machine the
wall times mostly show the wait for a core; the CPU times still hold.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.console.emulator import Emulator
from tests.processes import PROGRAM

PRESSES = 200
STARTS = 7
IDLE_S = 20
SIZES = ((80, 24), (140, 40))
MARKS = "§¶£¥"  # on no screen unless they are typed


def time_to_show(terminal: Emulator, sign: bytes, since: float) -> float:
    """Milliseconds until the program has written these bytes. Nothing is emulated meanwhile."""
    seen = b""
    while sign not in seen:
        seen += terminal.receive(1)
        if time.perf_counter() > since + 30:
            raise SystemExit(f"The program never showed {sign!r}.")
    return 1000 * (time.perf_counter() - since)


def drain(terminal: Emulator, seconds: float) -> None:
    end = time.perf_counter() + seconds
    while (left := end - time.perf_counter()) > 0:
        terminal.receive(left)


def start_screen() -> None:
    """In turn with the least that prompt_toolkit can do, since a machine's speed drifts.

    Both include the start of one more Python, which hands the terminal over.
    """
    empty = "from prompt_toolkit import Application; Application(full_screen=True).run()"
    starts = {
        "start screen": (PROGRAM, b"Settings"),
        "an empty prompt_toolkit application": ((sys.executable, "-c", empty), b"layout"),
    }
    times = {label: [] for label in starts}
    for _ in range(STARTS):
        for label, (program, sign) in starts.items():
            began = time.perf_counter()
            with Emulator(program=program) as terminal:
                times[label].append(time_to_show(terminal, sign, began))
    for label in starts:
        print(f"{label:44} median {statistics.median(times[label]):5.0f} ms")


def key_latency(label: str, size: tuple[int, int], *arguments: str) -> None:
    """Arrows where the player chooses; where a bot does, letters typed into the chat."""
    busy, times = "--auto" in arguments, []
    with Emulator("play", "--to", "10000", *arguments, size=size) as terminal:
        time_to_show(terminal, "♣".encode(), time.perf_counter())
        if busy:
            terminal.press("/")
        before = cpu_s(terminal)
        for press in range(PRESSES):
            mark = MARKS[press % len(MARKS)]
            if busy:
                terminal.press("\x7f")
            drain(terminal, random.uniform(0.08, 0.12))
            pressed = time.perf_counter()
            terminal.press(mark if busy else "right")
            times.append(time_to_show(terminal, (mark if busy else "▲").encode(), pressed))
        cost = "" if busy else f", of CPU {1000 * (cpu_s(terminal) - before) / PRESSES:.1f} ms"
    median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    label = f"key, {label}, {size[0]}x{size[1]}"
    print(f"{label:44} median {median:5.1f} ms, 95% {high:5.1f} ms{cost}")


def cpu_s(terminal: Emulator) -> float:
    fields = Path(f"/proc/{terminal.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def idle(label: str, terminal: Emulator) -> None:
    drain(terminal, 2)
    before = cpu_s(terminal)
    drain(terminal, IDLE_S)
    print(f"{f'idle, {label}':44} {100 * (cpu_s(terminal) - before) / IDLE_S:.1f}% of a core")


def idle_at_a_table(size: tuple[int, int]) -> None:
    """One of four peers, first in the lobby and then with its timer counting down."""
    with Emulator("host", "--rule", "pass-timer=600", size=size) as host:
        code = host.expect(r"join (\d+-\w+-\w+)")[1]
        idle(f"lobby, {size[0]}x{size[1]}", host)
        guests = [("join", code, "--auto", "--plain", "--name", name) for name in "BCD"]
        with Emulator(*guests[0]), Emulator(*guests[1]), Emulator(*guests[2]):
            host.expect("Pick three")
            idle(f"four peers, timer running, {size[0]}x{size[1]}", host)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["P2P_HEARTS_HOME"] = home
        Path(home, "settings.toml").write_text('name = "Ada"\npace = "instant"\n')
        # As after an install, compiled modules are kept.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
        start_screen()
        for size in SIZES:
            key_latency("quiet", size)
            key_latency("proofs without a break", size, "--auto", "--level", "easy")
            key_latency("experts thinking", size, "--auto", "--level", "expert")
            idle_at_a_table(size)


if __name__ == "__main__":
    main()
