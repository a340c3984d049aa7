"""Searches the runs of the vote on a change of players, with one altered program."""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.peer import model

PROPOSALS_IN_PLAY = {2: 4, 3: 3, 4: 2}  # by the number of people
RUNS_A_SEED = {4: 20, 5: 20, 6: 4}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=6, help="for each of 4, 5 and 6 people")
    seeds = range(parser.parse_args().seeds)
    for people, in_play in PROPOSALS_IN_PLAY.items():
        choices = model.every_choice(people, in_play)
        states = sum(model.search_all(people, proposals) for proposals in choices)
        print(f"{people} people, any {in_play} proposals: all {states} states", flush=True)
    for people, runs in RUNS_A_SEED.items():
        states = sum(model.search_randomly(people, seed, runs=runs) for seed in seeds)
        print(f"{people} people, 5 proposals, {len(seeds)} seeds: {states} steps", flush=True)


if __name__ == "__main__":
    main()
