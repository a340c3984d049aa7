"""Measures the expert against opponents that `p2p-hearts arena` does not have.

The expert's time is counted in CPU seconds here, so that a busy machine does not weaken it.
"""

import argparse
import os
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path

import p2p_hearts.bots.expert  # noqa: F401 (keeps numpy to one thread, so it comes first)

# isort: split
import numpy as np
import pyspiel

from p2p_hearts.bots import Bot, make_bot
from p2p_hearts.bots.arena import Contest, hold, play_hand
from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.network import WEIGHTS, Network
from p2p_hearts.bots.expert.player import ExpertBot
from p2p_hearts.bots.expert.worlds import Worlds
from p2p_hearts.bots.tally import Tally
from p2p_hearts.cli.arena import report
from p2p_hearts.cli.progress import Progress
from p2p_hearts.rules import Card, Match, Rules, SeatView

# One seat is about to end the game, and the other three could each still win it.
LAST_HAND_TOTALS = (92, 60, 64, 68)
EXPLORATION_POINTS = 10.0


class Ismcts:
    """OpenSpiel's information-set search, with `normal`'s passes, since it cannot pass."""

    def __init__(self, simulations: int = 1000) -> None:
        self._game = pyspiel.load_game("hearts", {"qs_breaks_hearts": False})
        self._bot = pyspiel.ISMCTSBot(
            0,
            pyspiel.RandomRolloutEvaluator(1, 0),
            EXPLORATION_POINTS,
            simulations,
            -1,
            pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
            False,
            False,
        )

    def choose_pass(self, view: SeatView) -> tuple[Card, ...]:
        return make_bot("normal").choose_pass(view)

    def choose_play(self, view: SeatView) -> Card:
        if len(view.legal) == 1:
            return view.legal[0]
        chosen = self._bot.step(self._state(view))
        return next(card for card in view.legal if _action(card) == chosen)

    def _state(self, view: SeatView) -> pyspiel.State:
        """Some state that the seat cannot tell from the true one. The search guesses anew."""

        def cards(mask: int) -> list[Card]:
            return [card for card in view.rules.deck if bits.mask([card]) & mask]

        guess = Worlds(view).sample(1, np.random.default_rng(0))
        offset, passed = int(guess.offset[0]), guess.passed[0]
        dealt = (guess.held | guess.played)[0] & ~np.roll(passed, offset) | passed
        state = self._game.new_initial_state()
        state.apply_action(offset)
        deal = [card for one_each in zip(*map(cards, dealt), strict=True) for card in one_each]
        passes = [card for three in passed for card in cards(three)]
        for card in (*deal, *passes, *(play.card for play in view.public.plays)):
            state.apply_action(_action(card))
        return state


def _action(card: Card) -> int:
    return (card.rank - 2) * 4 + card.suit


@contextmanager
def expert(weights: Path, think_s: float) -> Iterator[Bot]:
    bot = ExpertBot(think_s, make_bot("normal"), Network.load(weights), time.process_time)
    # The six seatings of a deal share many positions, which need to be searched only once.
    bot.choose_play = lru_cache(maxsize=1024)(bot.choose_play)
    yield bot


@contextmanager
def ismcts() -> Iterator[Bot]:
    yield Ismcts()


def time_moves(think_s: float, hands: int) -> None:
    """On the wall clock, as at a table."""
    bot, times_s = make_bot("expert", think_s), []

    def timed(view: SeatView, choose=bot.choose_play) -> Card:
        started = time.monotonic()
        card = choose(view)
        times_s.append(time.monotonic() - started)
        return card

    bot.choose_play = timed
    for number in range(hands):
        play_hand([bot] * 4, Match(Rules(), (), number), random.Random(number))
    over = sum(each > think_s for each in times_s)
    print(f"Of {len(times_s)} plays, {over} overran; the longest took {max(times_s):.3f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "opponent",
        help="ismcts, network (the same weights, no search), a checkpoint's file, "
        "or clock (times the plays)",
    )
    add("--weights", type=Path, default=WEIGHTS, help="the expert's (default: those shipped)")
    add("--think", type=float, default=0, help="the expert's CPU seconds for a move (default 0)")
    add("--hands", type=int, default=1500)
    add("--seed", type=int, default=0)
    add("--endings", action="store_true", help=f"play games out from {LAST_HAND_TOTALS} instead")
    add("--workers", type=int, default=os.cpu_count())
    args = parser.parse_args()
    if args.opponent == "clock":
        time_moves(args.think, args.hands)
        return
    named = {"ismcts": ismcts, "network": partial(expert, args.weights, 0)}
    opponent = named.get(args.opponent, partial(expert, Path(args.opponent), 0))
    contest = Contest(
        (partial(expert, args.weights, args.think), opponent),
        args.hands,
        games=args.endings,
        seed=args.seed,
        totals=LAST_HAND_TOTALS if args.endings else (),
    )
    with Progress("Playing") as bar:
        tally = Tally.of(hold(contest, args.workers, bar.show))
    print(report(tally, ("expert", args.opponent), args.hands if args.endings else None))


if __name__ == "__main__":
    main()
