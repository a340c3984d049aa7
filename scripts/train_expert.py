"""Trains the expert by self-play. Stop it at any time; the same command goes on from there.

FOLDER gets mimic.npz (a copy of `normal` to practise against), state.npz (for going on),
weights.npz (to copy into p2p_hearts/bots/expert/) and a checkpoint minute-N.npz for every five
minutes of CPU.
"""

import argparse
import multiprocessing
import random
import time
from contextlib import suppress
from pathlib import Path

import p2p_hearts.bots.expert  # noqa: F401 (keeps numpy to one thread, so it comes first)

# isort: split
import numpy as np
from training import mimic, ppo, selfplay
from training.state import CPU_S, HANDS, State

from p2p_hearts.bots.expert.network import Network

HANDS_A_BATCH = 1024
DECISIONS_A_STEP = 1536
CHECKPOINT_MINUTES = 5
# Each follows straight lines through these values, from the start of the run to its end.
RATE = (8e-4, 1e-5)
CURIOSITY = (0.02, 0.003)
# Points off every seat in a hand with a moon. Without them self-play settles into a game in which
# everyone shoots and nobody defends.
DREAD = (10, 2, 0)


def learn(state: State, folder: Path, budget_s: float, rng: np.random.Generator) -> str:
    """Plays one batch and learns from it. Returns a line on how the hands went."""
    network, elders = state.network(), sorted(folder.glob("minute-*.npz"))
    elder = Network.load(elders[rng.integers(len(elders))]) if elders else network
    guests = {selfplay.ELDER: elder, selfplay.MIMIC: Network.load(folder / "mimic.npz")}
    batch, players = selfplay.deal(rng, HANDS_A_BATCH), selfplay.seat_players(rng, HANDS_A_BATCH)
    rate, curiosity, dread = (
        float(np.interp(state.counters[CPU_S], np.linspace(0, budget_s, len(values)), values))
        for values in (RATE, CURIOSITY, DREAD)
    )
    seen = selfplay.play(batch, players, network, guests, rng, dread)
    for rows in np.array_split(rng.permutation(len(seen)), len(seen) // DECISIONS_A_STEP):
        state.step(ppo.gradient(state.network(), seen.sample(rows), curiosity), rate)
    margins, moons = batch.margins(), batch.outcome()[1].any(axis=1)
    return (
        f"mimic {margins[players == selfplay.MIMIC].mean():+.1f}, "
        f"elder {margins[players == selfplay.ELDER].mean():+.1f}, moons {moons.mean():.1%}, "
        f"entropy {-seen.log_chance.mean():.2f}, surprise {seen.advantage.std():.2f}"
    )


def work(state: State, folder: Path, budget_s: float) -> None:
    rng, parent = np.random.default_rng(), multiprocessing.parent_process()
    with suppress(KeyboardInterrupt):
        while state.counters[CPU_S] < budget_s and (parent is None or parent.is_alive()):
            started = time.process_time()
            news = learn(state, folder, budget_s, rng)
            with state.lock:
                before = int(state.counters[CPU_S] // 60)
                state.counters[[CPU_S, HANDS]] += time.process_time() - started, HANDS_A_BATCH
                minute = int(state.counters[CPU_S] // 60)
                if minute > before:
                    save(state, folder)
                    print(f"minute {minute}: {state.counters[HANDS]:.0f} hands, {news}", flush=True)
                    if minute % CHECKPOINT_MINUTES == 0:
                        state.export(folder / f"minute-{minute}.npz")


def save(state: State, folder: Path) -> None:
    state.save(folder / "state.npz")
    state.export(folder / "weights.npz")


def make_mimic(path: Path, hands: int) -> None:
    print(f"Watching normal play {hands} hands.", flush=True)
    state = mimic.study(mimic.lessons(hands, random.Random()), np.random.default_rng())
    state.export(path)
    share = mimic.agreement(state.network(), mimic.lessons(hands // 20 + 1, random.Random()))
    print(f"The mimic makes normal's choice {share:.0%} of the time, in new hands.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hours", type=float, default=2, help="of CPU in all (default 2)")
    parser.add_argument("--workers", type=int, default=1, help="processes (default 1)")
    parser.add_argument(
        "--watch", type=int, default=8000, help="hands for the mimic (default 8000)"
    )
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    if not (args.folder / "mimic.npz").exists():
        make_mimic(args.folder / "mimic.npz", args.watch)
    state = State(np.random.default_rng())
    if (args.folder / "state.npz").exists():
        state.load(args.folder / "state.npz")
    job = (state, args.folder, args.hours * 3600)
    others = [multiprocessing.Process(target=work, args=job) for _ in range(args.workers - 1)]
    for process in others:
        process.start()
    work(*job)
    for process in others:
        process.join()
    save(state, args.folder)


if __name__ == "__main__":
    main()
