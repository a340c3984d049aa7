"""The simulator's long run: real peers under seeded faults. Opens no socket.

.venv/bin/python scripts/simulate.py --hands 1000
.venv/bin/python scripts/simulate.py --seed 17 --hands 1     replays one run
"""

import argparse
import itertools
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.sim.promises import Broken
from tests.sim.scenario import simulate
from tests.sim.shortcuts import shortcuts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--hands", type=int, default=1000, help="stop after so many")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--curve", action="store_true", help="the real group, not its stand-in")
    args = parser.parse_args()
    hands, broken, tally = 0, 0, Counter[str]()
    with shortcuts(curve=args.curve):
        for seed in itertools.count(args.seed):
            try:
                result = simulate(seed, hands=6)
                hands, tally = hands + result.hands, tally + result.tally
            except Broken as promise:
                print(f"seed {seed} breaks a promise: {promise}", flush=True)
                broken += 1
            except Exception as error:
                error.add_note(f"seed {seed}")
                raise
            print(f"seed {seed}: {hands} hands so far", end="\r", file=sys.stderr)
            if hands + broken >= args.hands:
                break
    print(f"seeds {args.seed} to {seed}: {hands} hands, {broken} broken promises")
    print(", ".join(f"{what} {count}" for what, count in sorted(tally.items())))
    return bool(broken)


if __name__ == "__main__":
    sys.exit(main())
