"""Measures the expert in ways that `p2p-hearts arena` does not.

The expert's time is counted in CPU seconds here, so that a busy machine does not weaken it.
"""

import argparse
import os
import random
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import p2p_hearts.bots.expert  # noqa: F401 (keeps numpy to one thread, so it comes first)

# isort: split
from p2p_hearts.api.arena import CrossTable
from p2p_hearts.bots import Bot, make_bot
from p2p_hearts.bots.arena import Contest, Duel, hold, play_hand
from p2p_hearts.bots.expert.network import RELEASED_WEIGHTS, WEIGHTS, PolicyNetwork
from p2p_hearts.bots.expert.player import ExpertBot
from p2p_hearts.cli.transcripts import progress
from p2p_hearts.rules import Card, Match, Rules, SeatView
from scripts.training.duel import duel
from scripts.training.ismcts import Ismcts
from scripts.training.model import Model

# One seat is about to end the game, and the other three could each still win it.
LAST_HAND_TOTALS = (92, 60, 64, 68)


@contextmanager
def expert(weights: Path, think_s: float) -> Iterator[Bot]:
    bot = ExpertBot(think_s, make_bot("normal"), PolicyNetwork.load(weights), time.process_time)
    # The six seatings of a deal share many positions, which need to be searched only once.
    bot.choose_play = lru_cache(maxsize=1024)(bot.choose_play)
    yield bot


@contextmanager
def ismcts() -> Iterator[Bot]:
    yield Ismcts()


def time_moves(think_s: float, hands: int, rules: Rules) -> None:
    """On the wall clock, as at a table."""
    bot, times_s = make_bot("expert", think_s), []

    def timed(view: SeatView, choose=bot.choose_play) -> Card:
        started = time.monotonic()
        card = choose(view)
        if len(view.legal) > 1:
            times_s.append(time.monotonic() - started)
        return card

    bot.choose_play = timed
    for number in range(hands):
        play_hand([bot] * rules.seats, Match(rules, (), number), random.Random(number))
    print(
        f"Of {len(times_s)} plays with a choice, the median took "
        f"{1000 * statistics.median(times_s):.1f} ms and the longest {1000 * max(times_s):.1f} ms."
    )


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "opponent",
        help="ismcts, released (the first network), network (the same weights, no search), "
        "a checkpoint's file, or clock (times the plays)",
    )
    add("--weights", default=WEIGHTS, help="the expert's: a file or released (default: shipped)")
    add("--think", type=float, default=0, help="the expert's CPU seconds for a move (default 0)")
    add("--hands", type=int, default=1500)
    add("--seed", type=int, default=0)
    add("--rule", action="append", default=[], help="a house rule")
    add("--endings", action="store_true", help=f"play games out from {LAST_HAND_TOTALS} instead")
    add("--bare", type=int, metavar="DEALS", help="two bare networks, in the trainer's fast code")
    add("--workers", type=int, default=os.cpu_count())
    return parser.parse_args()


def main() -> None:
    args = arguments()
    rules = Rules.parse(args.rule)
    if args.opponent == "clock":
        time_moves(args.think, args.hands, rules)
        return
    ours = RELEASED_WEIGHTS if args.weights == "released" else Path(args.weights)
    theirs = {"released": RELEASED_WEIGHTS, "network": ours}.get(args.opponent, Path(args.opponent))
    if args.bare:
        pair = Model(PolicyNetwork.load(ours).layers), Model(PolicyNetwork.load(theirs).layers)
        print(duel(pair, rules, args.bare, args.seed))
        return
    opponent = ismcts if args.opponent == "ismcts" else partial(expert, theirs, 0)
    totals = LAST_HAND_TOTALS if args.endings else ()
    entrants = partial(expert, ours, args.think), opponent
    contest = Contest(entrants, args.hands, args.endings, args.seed, rules, totals)
    with progress("Playing") as show:
        figures = Duel.of(*hold([contest], args.workers, show))
    games = args.hands if args.endings else None
    print(CrossTable(("expert", args.opponent), {(0, 1): figures}, games))


if __name__ == "__main__":
    main()
