"""The simulator's long run: real peers under seeded faults. Opens no socket.

.venv/bin/python scripts/verify/simulate.py --hands 1000
.venv/bin/python scripts/verify/simulate.py --seed 17 --hands 1     replays one run
"""

import argparse
import functools
import gc
import multiprocessing
import sys
import traceback
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.sim.broken import Broken
from tests.sim.no_proofs import no_proofs
from tests.sim.scenario import simulate
from tests.sim.shortcuts import shortcuts

HANDS_A_GAME = 12


def run(seed: int, proofs: str | None) -> tuple[int, Counter[str], str | None]:
    """The faulty hands, what went wrong in them, and any promise that broke."""
    gc.set_threshold(100_000)  # a run keeps every update that it has seen
    try:
        with no_proofs() if proofs == "none" else nullcontext(), shortcuts(proofs == "real"):
            result = simulate(seed, HANDS_A_GAME)
    except Broken as promise:
        return 0, Counter(), str(promise)
    except Exception:
        return 0, Counter(), traceback.format_exc()
    return result.hands, result.tally, None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--hands", type=int, default=1000, help="stop after so many")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    add = functools.partial(parser.add_argument, dest="proofs", action="store_const")
    add("--curve", const="real", help="the real group, not its stand-in")
    add("--no-proofs", const="none", help="a stand-in for every proof and signature")
    parser.add_argument("--workers", type=int, help="processes; by default one for each core")
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.hands)
    hands, broken, tally = 0, 0, Counter[str]()
    with multiprocessing.Pool(args.workers) as pool:
        results = pool.imap(functools.partial(run, proofs=args.proofs), seeds)
        for seed, (more, faults, failure) in zip(seeds, results, strict=True):
            hands, tally = hands + more, tally + faults
            if failure:
                print(f"seed {seed} breaks a promise: {failure}", flush=True)
                broken += 1
            print(f"seed {seed}: {hands} hands so far", end="\r", file=sys.stderr)
            if hands >= args.hands:
                break
    print(f"seeds {args.seed} to {seed}: {hands} hands, {broken} broken promises")
    print(", ".join(f"{what} {count}" for what, count in sorted(tally.items())))
    return bool(broken)


if __name__ == "__main__":
    sys.exit(main())
