"""Feeds seeded damage to every decoder, and stops at the first unpromised error. Opens no socket.

.venv/bin/python scripts/verify/fuzz.py [TARGET…] [--seconds 60] [--seed 0]
"""

import argparse
import random
import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.fuzz.targets import TARGETS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)}; by default all")
    parser.add_argument("--seconds", type=float, default=60, help="of CPU, for each target")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if unknown := set(args.targets) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}")
    for name in args.targets or TARGETS:
        print(f"{name}, seed {args.seed}: ", end="", flush=True)
        outcomes, deadline = Counter[str](), time.process_time() + args.seconds
        for outcome in TARGETS[name](random.Random(args.seed)):
            outcomes[outcome] += 1
            if time.process_time() > deadline:
                break
        print(f"{outcomes.total()} tries;", *(f"{n} {what}" for what, n in outcomes.most_common()))


if __name__ == "__main__":
    main()
