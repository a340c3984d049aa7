"""Seeded evenings of real processes, whose people are killed, put to sleep and cut off.

.venv/bin/python scripts/verify/monkey.py --evenings 50 --at-once 3
.venv/bin/python scripts/verify/monkey.py --seed 17 --evenings 1     the same mishaps again

It needs root on Linux, for a private LAN of network namespaces, and chromium.
"""

import argparse
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.lan import obstacle
from tests.monkey.evening import play_evening


def run(seed: int, rounds: int, mishaps: int) -> tuple[bool, str]:
    """Whether the evening reached its podium, and its story. A failure keeps its files."""
    folder = Path(tempfile.mkdtemp(prefix=f"monkey-{seed}-"))
    try:
        story = play_evening(seed, folder, rounds, mishaps)
    except Exception as failure:
        return False, f"FAILED, seed {seed}, {type(failure).__name__}: {failure}\nFiles: {folder}"
    shutil.rmtree(folder)
    return True, "\n".join([f"Seed {seed}", *story])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--evenings", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--rounds", type=int, default=2, help="of one hand each")
    parser.add_argument("--mishaps", type=int, default=4, help="in each evening")
    parser.add_argument("--at-once", type=int, default=1, help="evenings that run side by side")
    args = parser.parse_args()
    if reason := obstacle():
        parser.error(reason)
    failed = 0
    with ProcessPoolExecutor(args.at_once) as pool:
        seeds = range(args.seed, args.seed + args.evenings)
        evenings = [pool.submit(run, seed, args.rounds, args.mishaps) for seed in seeds]
        for evening in as_completed(evenings):
            has_ended, story = evening.result()
            failed += not has_ended
            print(story, flush=True)
    print(f"{args.evenings} evenings, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
