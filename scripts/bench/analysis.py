"""Is the analysis quick, do its costs come true, and do points lost put players in order?

.venv/bin/python scripts/bench/analysis.py speed|arena|scores|skill [HANDS]

`arena` ranks six bots, against none of which the judge trained. `scores` and `skill` seat four of
them for each hand, and rank them by their scores and by their points lost. `skill` also holds the
costs against the true deals. It prints its figures every 15 hands, so it can be stopped early.
"""

import math
import random
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, cycle
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import p2p_hearts.bots.expert

# isort: split
import numpy as np

import p2p_hearts as hearts
from p2p_hearts.advice import Analysis
from p2p_hearts.bots import Bot, ExpertCoach, make_bot
from p2p_hearts.bots.arena import play_hand
from p2p_hearts.rules import Card, Hand, Match, Rules, SeatView, timer_pass, timer_play

BANDS = {1: (0.5, 1.5), 3: (2, 4), 8: (6, 10)}
RIGHT_PAIRS, DRAWS, MOST_HANDS = 0.9, 500, 400
TABLES = math.comb(6, 4)
COACH = ExpertCoach()
Figures = Sequence[Sequence[float]]
"""By bot, the best first, a figure for each of its hands."""
Sample = tuple[int, float, float]
"""The hand's number, the cost claimed, and the cost on the true deal."""


class Careless:
    """One of our bots, which makes a share of its choices at random."""

    def __init__(self, level: str, share: float) -> None:
        self._bot, self._share, self._rng = make_bot(level, 0), share, random.Random(0)

    def choose_pass(self, view: SeatView) -> tuple[Card, ...]:
        if self._rng.random() < self._share:
            return tuple(self._rng.sample(view.cards, 3))
        return self._bot.choose_pass(view)

    def choose_play(self, view: SeatView) -> Card:
        if self._rng.random() < self._share:
            return self._rng.choice(view.legal)
        return self._bot.choose_play(view)


class Timid:
    """Passes its highest cards, and plays its lowest."""

    def choose_pass(self, view: SeatView) -> tuple[Card, ...]:
        return timer_pass(view.cards)

    def choose_play(self, view: SeatView) -> Card:
        return timer_play(view)


def choices(done: Hand) -> Iterator[tuple[Hand, int, tuple[Card, ...]]]:
    """Each position of a finished hand in which a seat had a choice, and what it chose."""
    hand = Hand.deal(done.dealt, done.public.number)
    if done.passes:
        yield from ((hand, seat, three) for seat, three in enumerate(done.passes))
        hand = hand.pass_cards(done.passes)
    for play in done.public.plays:
        if len(hand.legal_cards()) > 1 and not hand.public.settled:
            yield hand, play.seat, (play.card,)
        hand = hand.play(play.card)


def score(hand: Hand, seat: int) -> float:
    """The seat's points, less the table's mean."""
    totals = Match(hand.rules).after(hand).totals
    return totals[seat] - statistics.fmean(totals)


def speed(hands: int) -> None:
    rng, hints, totals = random.Random(0), [], []
    COACH.analyse(Hand.deal([Rules().deck[seat::4] for seat in range(4)]).view(0))  # warms up
    for number in range(hands):
        done = play_hand([make_bot("normal")] * 4, Match(Rules(), (), number), rng)
        totals.append(0.0)
        for hand, seat, cards in choices(done):
            if seat == 0:
                start = time.process_time()
                COACH.analyse(hand.view(seat))
                hints.append(time.process_time() - start)
                COACH.analyse(hand.view(seat), asked=cards)
                totals[-1] += time.process_time() - start
    for what, seconds in (("a hint", hints), ("one player's hand", totals)):
        median, longest = statistics.median(seconds), max(seconds)
        print(f"{what}: median {median:.2f} s of CPU, longest {longest:.2f}, of {len(seconds)}")


def finished(hand: Hand, seat: int, card: Card) -> float:
    """The seat's score on the true deal if it plays on as the expert, among `normal` bots."""
    hand, normal = hand.play(card), make_bot("normal")
    while (turn := hand.turn) is not None:
        view = hand.view(turn)
        hand = hand.play(COACH.choose(view)[0] if turn == seat else normal.choose_play(view))
    return score(hand, seat)


def true_costs(hand: Hand, seat: int, found: Analysis) -> Iterator[tuple[str, int, float, float]]:
    """For choices that are said to cost about 1, 3 or 8: the claim, and what came of it."""
    bands = {
        band: [n for n, choice in enumerate(found.choices) if low <= choice.cost < high]
        for band, (low, high) in BANDS.items()
    }
    if not any(bands.values()):
        return
    true_deal = COACH.hindsight(hand, seat, found)
    best = 0.0 if hand.passing else finished(hand, seat, found.best.card)
    for band, places in bands.items():
        for place in places:
            real = true_deal[place].cost - true_deal[0].cost
            yield "passes" if hand.passing else "plays", band, found.choices[place].cost, real
        if places and not hand.passing:
            choice = found.choices[places[0]]
            yield "plays, among normal", band, choice.cost, finished(hand, seat, choice.card) - best


def calibration(samples: Sequence[Sample]) -> str:
    """Choices in one hand share their luck, so the hand is the unit of the error."""
    claimed, real = (statistics.fmean(each[column] for each in samples) for column in (1, 2))
    surprises: dict[int, float] = defaultdict(float)
    for number, _, cost in samples:
        surprises[number] += cost - real
    error = sum(each**2 for each in surprises.values()) ** 0.5 / len(samples)
    return f"said {claimed:.2f}, cost {real:.2f} ± {error:.2f}, in {len(samples)} choices"


def right_shares(figures: Figures) -> np.ndarray:
    """For 1, 2, 3… hands of each bot, the share of pairs that the means put in the right order.

    No hand is drawn twice, which makes each share an unbiased estimate for fresh hands.
    """
    rng, most = np.random.default_rng(0), min(MOST_HANDS, *map(len, figures))
    sums = [
        np.array([rng.choice(own, most, replace=False) for _ in range(DRAWS)]).cumsum(axis=1)
        for own in map(np.array, figures)
    ]
    signs = [np.sign(worse - better).mean(axis=0) for better, worse in combinations(sums, 2)]
    return (1 + np.mean(signs, axis=0)) / 2


def hands_needed(figures: Figures) -> float:
    """How many hands each it takes to order nine pairs in ten; NaN if these are too few."""
    enough = np.flatnonzero(right_shares(figures) >= RIGHT_PAIRS)
    return enough[0] + 1 if len(enough) else math.nan


def in_order(figures: Figures) -> None:
    """The error is a jackknife's, which leaves out a tenth of the hands at a time."""
    for name, own in zip(six_bots(), figures, strict=True):
        print(f"  {name}: {mean(own)}, spread {statistics.stdev(own):.1f}")
    shares = right_shares(figures)
    shown = (f"{shares[n - 1]:.0%} from {n}" for n in (1, 3, 10, 30, 100) if n <= len(shares))
    print(f"  pairs in order: {', '.join(shown)}")
    tenths = [hands_needed([np.delete(own, np.s_[n::10]) for own in figures]) for n in range(10)]
    print(f"  hands needed: {hands_needed(figures):.0f} ± {3 * np.std(tenths):.0f}")


def tables(hands: int, seed: int) -> Iterator[tuple[list[int], Hand]]:
    """Every four of the six bots in turn, in any seats."""
    rng, bots = random.Random(seed), list(six_bots().values())
    for number, four in zip(range(hands), cycle(combinations(range(len(bots)), 4))):
        sitting = rng.sample(four, 4)
        yield sitting, play_hand([bots[n] for n in sitting], Match(Rules(), (), number), rng)


def six_bots() -> dict[str, Bot]:
    """In the order that `arena` gives them, the best first. None uses a network."""
    return {
        "normal": make_bot("normal"),
        "normal, 12% at random": Careless("normal", 0.12),
        "normal, 25% at random": Careless("normal", 0.25),
        "easy": make_bot("easy"),
        "easy, 15% at random": Careless("easy", 0.15),
        "timid": Timid(),
    }


def arena(hands: int) -> None:
    bots = six_bots()
    print(replace(hearts.arena(*bots.values(), hands=hands), names=tuple(bots)))


def scores(hands: int) -> None:
    scored: list[list[float]] = [[] for _ in six_bots()]
    for sitting, done in tables(hands, seed=1):
        for seat, bot in enumerate(sitting):
            scored[bot].append(score(done, seat))
    in_order(scored)


def skill(hands: int) -> None:
    lost: list[list[float]] = [[] for _ in six_bots()]
    samples: dict[tuple[str, int], list[Sample]] = defaultdict(list)
    for number, (sitting, done) in enumerate(tables(hands, seed=2), start=1):
        for bot in sitting:
            lost[bot].append(0.0)
        for hand, seat, cards in choices(done):
            found = COACH.analyse(hand.view(seat), asked=cards)
            lost[sitting[seat]][-1] += found.of(cards).cost
            for kind, band, *costs in true_costs(hand, seat, found):
                samples[kind, band].append((number, costs[0], costs[1]))
        if number % TABLES == 0:
            print(f"\nAfter {number} hands and {time.process_time():.0f} s of CPU:")
            in_order(lost)
            for (kind, _), found_costs in sorted(samples.items()):
                print(f"  {kind}: {calibration(found_costs)}", flush=True)


def mean(figures: Sequence[float]) -> str:
    error = statistics.stdev(figures) / len(figures) ** 0.5
    return f"{statistics.fmean(figures):.2f} ± {error:.2f} in {len(figures)}"


if __name__ == "__main__":
    runs = {
        "speed": (speed, 12),
        "arena": (arena, 240),
        "scores": (scores, 2400),
        "skill": (skill, 60),
    }
    if len(sys.argv) < 2 or sys.argv[1] not in runs:
        sys.exit(__doc__)
    run, usual = runs[sys.argv[1]]
    run(int(sys.argv[2]) if sys.argv[2:] else usual)
