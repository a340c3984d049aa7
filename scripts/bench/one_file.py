"""Times the start screen from dist/p2p-hearts and from an installed copy, in turn. Linux only."""

import os
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from scripts.bench.console import STARTS, time_to_show
from scripts.release.wheelhouse import ROOT
from tests.console.emulator import Emulator
from tests.processes import PROGRAM


def start_and_quit(program: list[str]) -> tuple[float, float]:
    """Milliseconds until the screen shows, and of CPU for the whole run."""
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    with Emulator(program=program) as terminal:
        shown_ms = time_to_show(terminal, b"Settings", began)
        terminal.press("q")
        terminal.until(lambda: terminal.process.poll() is not None)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return shown_ms, 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def main() -> None:
    bundle = ROOT / "dist" / "p2p-hearts"
    programs = {"installed": PROGRAM, f"{bundle.stat().st_size / 1e6:.1f} MB file": [str(bundle)]}
    runs = {label: [] for label in programs}
    with tempfile.TemporaryDirectory() as home:
        os.environ["P2P_HEARTS_HOME"] = home
        for _ in range(STARTS):
            for label, program in programs.items():
                runs[label].append(start_and_quit(program))
    for label, times in runs.items():
        shown_ms, cpu_ms = map(statistics.median, zip(*times, strict=True))
        print(f"{label:14} start screen in {shown_ms:5.0f} ms; {cpu_ms:5.0f} ms of CPU (medians)")


if __name__ == "__main__":
    main()
