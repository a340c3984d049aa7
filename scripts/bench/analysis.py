"""Is the analysis quick, do its costs come true, and do points lost put players in order?

.venv/bin/python scripts/bench/analysis.py speed|arena|scores|skill [HANDS]

`arena` ranks six bots, against none of which the judge trained. `scores` and `skill` seat four of
them for each hand, and rank them by their scores and by their points lost. `skill` also holds the
costs against the true deals. It prints its figures as it goes, so it can be stopped at any time.
"""

import random
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import p2p_hearts as hearts
from p2p_hearts.advice import Analysis
from p2p_hearts.bots import Bot, ExpertCoach, make_bot
from p2p_hearts.bots.arena import play_hand
from p2p_hearts.rules import Card, Hand, Match, Rules, SeatView, timer_pass, timer_play

BANDS = {1: (0.5, 1.5), 3: (2, 4), 8: (6, 10)}
RIGHT_PAIRS = 0.9
COACH = ExpertCoach()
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
    COACH.analyse(Hand.deal([Rules().deck[seat::4] for seat in range(4)]).view(0))  # loads numpy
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


def hands_needed(figures: Sequence[Sequence[float]]) -> str:
    """How many hands each it takes to order nine pairs in ten. `figures` are the best bot first."""
    rng = random.Random(0)
    for hands in (round(1.2**power) for power in range(42)):
        right = []
        for _ in range(100):
            means = [statistics.fmean(rng.choices(own, k=hands)) for own in figures]
            right += [better < worse for better, worse in combinations(means, 2)]
        if statistics.fmean(right) >= RIGHT_PAIRS:
            return str(hands)
    return "over 1,700"


def tables(bots: Sequence[Bot], hands: int, seed: int) -> Iterator[tuple[list[int], Hand]]:
    rng = random.Random(seed)
    for number in range(hands):
        sitting = rng.sample(range(len(bots)), 4)
        yield sitting, play_hand([bots[n] for n in sitting], Match(Rules(), (), number), rng)


def six_bots() -> dict[str, Bot]:
    """In the order that `arena` gives them, the best first."""
    return {
        "expert, 5% at random": Careless("expert", 0.05),
        "normal": make_bot("normal"),
        "normal, 25% at random": Careless("normal", 0.25),
        "easy": make_bot("easy"),
        "timid": Timid(),
        "random": Careless("easy", 1),
    }


def arena(hands: int) -> None:
    bots = six_bots()
    print(replace(hearts.arena(*bots.values(), hands=hands), names=tuple(bots)))


def in_order(figures: Sequence[Sequence[float]]) -> None:
    for name, own in zip(six_bots(), figures, strict=True):
        print(f"  {name}: {mean(own)}")
    print(f"  hands needed: {hands_needed([own or [0.0] for own in figures])}")


def scores(hands: int) -> None:
    bots = list(six_bots().values())
    scored: list[list[float]] = [[] for _ in bots]
    for sitting, done in tables(bots, hands, seed=1):
        for seat, bot in enumerate(sitting):
            scored[bot].append(score(done, seat))
    in_order(scored)


def skill(hands: int) -> None:
    bots = list(six_bots().values())
    lost: list[list[float]] = [[] for _ in bots]
    samples: dict[tuple[str, int], list[Sample]] = defaultdict(list)
    for number, (sitting, done) in enumerate(tables(bots, hands, seed=2), start=1):
        for bot in sitting:
            lost[bot].append(0.0)
        for hand, seat, cards in choices(done):
            found = COACH.analyse(hand.view(seat), asked=cards)
            lost[sitting[seat]][-1] += found.of(cards).cost
            for kind, band, *costs in true_costs(hand, seat, found):
                samples[kind, band].append((number, costs[0], costs[1]))
        if number % 5 == 0 or number == hands:
            print(f"\nAfter {number} hands and {time.process_time():.0f} s of CPU:")
            in_order(lost)
            for (kind, _), found_costs in sorted(samples.items()):
                print(f"  {kind}: {calibration(found_costs)}", flush=True)


def mean(figures: Sequence[float]) -> str:
    if len(figures) < 2:
        return "too few"
    error = statistics.stdev(figures) / len(figures) ** 0.5
    return f"{statistics.fmean(figures):.2f} ± {error:.2f} in {len(figures)}"


if __name__ == "__main__":
    runs = {
        "speed": (speed, 12),
        "arena": (arena, 360),
        "scores": (scores, 1500),
        "skill": (skill, 100),
    }
    if len(sys.argv) < 2 or sys.argv[1] not in runs:
        sys.exit(__doc__)
    run, usual = runs[sys.argv[1]]
    run(int(sys.argv[2]) if sys.argv[2:] else usual)
