"""After how many nights do a club's ratings find the true order?

.venv/bin/python scripts/bench/ratings.py [SEASONS] [NIGHTS]

Eight bots meet for nights of four games to 100, at two tables drawn by lot. Each is the normal bot,
except that it plays a random card for a fixed share of its turns, so their true order is known.
"""

import itertools
import random
import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from p2p_hearts.bots import make_bot
from p2p_hearts.bots.arena import play_hand
from p2p_hearts.rules import Card, Match, Rules, SeatView
from tests.club.nights import night, season
from tests.review.test_results import game

SLIPS = {"A": 0, "B": 0.1, "C": 0.2, "D": 0.3, "E": 0.45, "F": 0.6, "G": 0.8, "H": 1}
ROUNDS = 4


class Careless:
    def __init__(self, slips: float, chance: random.Random) -> None:
        self._bot, self._slips, self._chance = make_bot("normal"), slips, chance
        self.choose_pass = self._bot.choose_pass

    def choose_play(self, view: SeatView) -> Card:
        if len(view.legal) == 1 or self._chance.random() < self._slips:
            return self._chance.choice(view.legal)
        return self._bot.choose_play(view)


def played_night(number: int, chance: random.Random):
    games = []
    for round in range(1, ROUNDS + 1):
        order = chance.sample(sorted(SLIPS), len(SLIPS))
        for names in (order[:4], order[4:]):
            bots, match = [Careless(SLIPS[name], chance) for name in names], Match(Rules())
            while match.winner is None:
                match = match.after(play_hand(bots, match, chance))
            totals = dict(zip(names, match.totals, strict=True))
            games.append(game(round, f"{round}{names[0]}", **totals))
    return night(number, *games)


def main(seasons: int = 8, nights: int = 12) -> None:
    played = [
        [played_night(n, random.Random(f"{seed} {n}")) for n in range(1, nights + 1)]
        for seed in range(seasons)
    ]
    print("nights  pairs in order  A, C, E and G in order  stated ±  spread between seasons")
    for count in (each for each in (1, 2, 4, 8, 12, 16, 24, 32) if each <= nights):
        rows = [{p.name: p for p in season(*each[:count]).players} for each in played]
        pairs = [
            r[a].rating > r[b].rating for r in rows for a, b in itertools.combinations(SLIPS, 2)
        ]
        right = sum(
            all(r[a].rating > r[b].rating for a, b in itertools.pairwise("ACEG")) for r in rows
        )
        stated = statistics.mean(player.uncertainty for row in rows for player in row.values())
        spread = statistics.mean(statistics.stdev(r[name].rating for r in rows) for name in SLIPS)
        print(f"{count:6}  {statistics.mean(pairs):14.0%}  {right:17} of {seasons}", end="")
        print(f"  {stated:8.0f}  {spread:22.0f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
