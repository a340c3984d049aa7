"""Trains the expert. Stop it at any time; the same command goes on, and ends with the same weights.

It needs a C compiler. FOLDER gets state.npz (for going on), a checkpoint step-N.npz now and then,
and weights.npz, to copy into p2p_hearts/bots/expert/.
"""

import argparse
import math
import os
import sys
import time
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import p2p_hearts.bots.expert  # noqa: F401 (keeps numpy to one thread, so it comes first)

# isort: split
import numpy as np

from p2p_hearts.bots.expert.network import RELEASED_WEIGHTS, PolicyNetwork
from p2p_hearts.rules import Rules
from scripts.training import league, lessons, mimic, step
from scripts.training.decisions import joined
from scripts.training.model import Model
from scripts.training.state import State, export, write

START = Path(__file__).with_name("start.npz")
MIMIC = START.with_name("mimic.npz")
SAVE_STEPS, CHECKPOINT_STEPS = 25, 100
# Each holds its first value, and in the last `--cooling` steps falls to its second, at first fast.
RATE = (1e-3, 1e-5)
CURIOSITY = (0.006, 0.001)


def guests_at(steps: int, folder: Path, mimic_file: Path, rng: np.random.Generator) -> list[Path]:
    """The files of the elder, the released network and the mimic."""
    elders = [folder / f"step-{n}.npz" for n in range(0, steps + 1, CHECKPOINT_STEPS)]
    return [elders[rng.integers(len(elders))], RELEASED_WEIGHTS, mimic_file]


def take_step(pool: Executor, state: State, args: argparse.Namespace) -> np.ndarray:
    """Returns some signs of health, ending with the lead over each guest."""
    rng = np.random.default_rng([args.seed, state.steps])
    if args.exploit:
        guests, tables = [args.exploit], league.EXPLOITER_TABLES
    else:
        guests = guests_at(state.steps, args.folder, args.mimic, rng)
        tables = league.tables_at(state.steps, rng, args.game)
    models = [state.model, *(Model(PolicyNetwork.load(path).layers) for path in guests)]
    seen, moons, leads = step.play(pool, tables, models, rng)
    cooled = math.sqrt(max(0, state.steps + args.cooling - args.steps) / max(args.cooling, 1))
    rate, curiosity = (hot + (cold - hot) * cooled for hot, cold in (RATE, CURIOSITY))
    step.learn(pool, state, seen, (rate, curiosity), rng)
    entropy = -np.average(seen["log_chance"], weights=seen["weight"])
    surprise = math.sqrt(np.average(seen["advantage"] ** 2, weights=seen["weight"]))
    return np.array([100 * moons, entropy, surprise, *leads])


def make_mimic(path: Path, folder: Path, hands: int) -> None:
    if not (folder / "lessons.npz").exists():
        counts = {seats: hands if seats == 4 else hands * 3 // 8 for seats in range(3, 7)}
        watched = {str(seats): lessons.watch(Rules(seats=seats), n) for seats, n in counts.items()}
        write(folder / "lessons.npz", watched)
    with np.load(folder / "lessons.npz") as stored:
        seen = joined([p for n in stored for p in mimic.lessons(Rules(seats=int(n)), stored[n])])
    model = mimic.study(seen, np.random.default_rng(0))
    agreement = mimic.agreement(model, seen)
    export(model, path)
    print(f"The mimic makes the yardstick's choice in {agreement:.0%} of its lessons.", flush=True)


def begin(args: argparse.Namespace) -> State:
    args.folder.mkdir(parents=True, exist_ok=True)
    if not args.exploit and not args.mimic.exists():
        make_mimic(args.mimic, args.folder, args.watch)
    network = PolicyNetwork.load(args.exploit or args.start)
    # A finished network is too sure of itself to explore.
    doubtful = PolicyNetwork({**network.layers, "query": network.layers["query"] * 0.7})
    state = State(Model.grown_from(doubtful, np.random.default_rng(args.seed)))
    export(state.model, args.folder / "step-0.npz")
    if (args.folder / "state.npz").exists():
        state.load(args.folder / "state.npz")
    return state


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path)
    add("--steps", type=int, default=2200, help="of 8,192 hands each")
    add("--cooling", type=int, default=2000, help="the last steps, in which learning slows down")
    add("--seed", type=int, default=0)
    add("--game", action="append", default=[], help="more rules to practise, as 'passing=scatter'")
    add("--mimic", type=Path, default=MIMIC, help="a copy of the yardstick; made if it is missing")
    add("--watch", type=int, default=4000, help="four-seat hands for a new mimic to study")
    add("--threads", type=int, default=os.cpu_count(), help="they change only the time taken")
    add("--start", type=Path, default=START, help="the weights to start from")
    add("--exploit", type=Path, help="start from these weights, and learn only to beat them")
    args = parser.parse_args()
    state, signs, pool = begin(args), [], ThreadPoolExecutor(args.threads)
    while state.steps < args.steps:
        signs.append(take_step(pool, state, args))
        if state.steps % CHECKPOINT_STEPS == 0:
            export(state.model, args.folder / f"step-{state.steps}.npz")
        if state.steps % SAVE_STEPS == 0 or state.steps == args.steps:
            state.save(args.folder / "state.npz")
            (moons, entropy, surprise, *leads), signs = np.mean(signs, axis=0), []
            print(
                f"step {state.steps} after {time.process_time():.0f} s: moons {moons:.1f}%, "
                f"entropy {entropy:.2f}, surprise {surprise:.3f}, leads {np.round(leads, 2)}",
                flush=True,
            )
    export(state.model, args.folder / "weights.npz")


if __name__ == "__main__":
    main()
