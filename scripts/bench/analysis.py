"""Is the analysis quick, do its costs come true, and do points lost put players in order?

speed    times a hint, and one player's hand
arena    ranks the six bots of each field (training/fields.py)
scores   seats four of a field for each hand, and ranks them by their scores
judge    seats them so, and keeps every choice's playouts in --folder; it goes on where it stopped
skill    ranks them by their points lost in that folder, and says where the spread comes from
costs    holds the costs in that folder against the true deals, in the hands that were not fitted;
         --hands says how many of each field are also finished among `normal` bots
"""

import argparse
import math
import random
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import p2p_hearts.bots.expert

# isort: split
import numpy as np

import p2p_hearts as hearts
from p2p_hearts.bots import ExpertCoach, make_bot
from p2p_hearts.bots.arena import play_hand
from p2p_hearts.rules import Card, Hand, Match, Rules
from scripts.training import duel, judged, league
from scripts.training.fields import FIELDS, Blurred, Field, tables
from scripts.training.judged import JudgedHand, Position
from scripts.training.model import Model

RIGHT_PAIRS, DRAWS, MOST_HANDS = 0.9, 500, 600
FAST_HANDS = 16
"""Networks play in the trainer's code, which gets through so many times the hands asked for."""
COACH = ExpertCoach()
Figures = Sequence[Sequence[float]]
"""By bot, the best first, a figure for each of its hands."""
Sample = tuple[int, float, float]
"""The hand's number, the cost claimed, and the cost on the true deal."""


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
        for hand, seat, cards in judged.choices(done):
            if seat == 0:
                start = time.process_time()
                COACH.analyse(hand.view(seat))
                hints.append(time.process_time() - start)
                COACH.analyse(hand.view(seat), asked=cards)
                totals[-1] += time.process_time() - start
    for what, seconds in (("a hint", hints), ("one player's hand", totals)):
        median, longest = statistics.median(seconds), max(seconds)
        print(f"{what}: median {median:.2f} s of CPU, longest {longest:.2f}, of {len(seconds)}")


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


def mean(figures: Sequence[float]) -> str:
    error = statistics.stdev(figures) / len(figures) ** 0.5
    return f"{statistics.fmean(figures):.2f} ± {error:.2f} in {len(figures)}"


def in_order(field: Field, figures: Figures) -> None:
    """The error is a jackknife's, which leaves out a tenth of the hands at a time."""
    for name, own in zip(field, figures, strict=True):
        print(f"  {name}: {mean(own)}, spread {statistics.stdev(own):.1f}")
    shares = right_shares(figures)
    shown = (f"{shares[n - 1]:.0%} from {n}" for n in (1, 3, 10, 30, 100) if n <= len(shares))
    print(f"  pairs in order: {', '.join(shown)}")
    tenths = [hands_needed([np.delete(own, np.s_[n::10]) for own in figures]) for n in range(10)]
    print(f"  hands needed: {hands_needed(figures):.0f} ± {3 * np.std(tenths):.0f}")


def networks(field: Field) -> list[Model]:
    """The field's bots for the trainer's code, if they are bare networks."""
    return [Model(bot.network.layers) for bot in field.values() if isinstance(bot, Blurred)]


def arena(field: Field, hands: int) -> None:
    if not (models := networks(field)):
        print(replace(hearts.arena(*field.values(), hands=hands), names=tuple(field)))
        return
    leads = np.zeros((len(models), len(models)))
    for a, b in combinations(range(len(models)), 2):
        leads[a, b] = duel.duel((models[a], models[b]), Rules(), FAST_HANDS * hands // 6).points
    for name, own in zip(field, leads - leads.T, strict=True):
        print(f"  {name}: mean lead {own.sum() / (len(own) - 1):.2f}")


def scores(field: Field, hands: int) -> None:
    if models := networks(field):
        rng = np.random.default_rng(1)
        batch = league.deal(Rules(), FAST_HANDS * hands, rng)
        sittings = rng.random((len(batch), len(field))).argsort(axis=1)[:, :4]
        duel.play_out(batch, models, sittings)
        scored = batch.margins().astype(np.float64) * -3 / 4
    else:
        played = list(tables(field, range(hands), "scores"))
        sittings = np.array([sitting for _, sitting, _ in played])
        scored = np.array([[score(done, seat) for seat in range(4)] for *_, done in played])
    in_order(field, [scored[sittings == bot] for bot in range(len(field))])


def by_bot(hands: list[JudgedHand]) -> list[list[list[Position]]]:
    """For each bot and each of its hands, its choices."""
    found = defaultdict(list)
    for hand in hands:
        for seat, bot in enumerate(hand.sitting):
            found[bot].append([each for each in hand.positions if each.seat == seat])
    return [found[bot] for bot in sorted(found)]


def lost(positions: list[Position]) -> float:
    return sum(each.costs()[each.chosen] for each in positions)


def judges_noise(positions: list[Position], rng: np.random.Generator) -> float:
    """The variance of the points lost in one hand, when its guesses are drawn again from theirs."""

    def again(each: Position) -> float:
        guesses = each.losses.shape[1]
        return each.costs(rng.integers(guesses, size=guesses))[each.chosen]

    return np.var([sum(map(again, positions)) for _ in range(4)], ddof=1)


def moon_charged_again(positions: list[Position]) -> float:
    """The costs that are mostly of a moon, missed or let through, but for the largest."""
    charges = [0.0]
    for each in positions:
        costs = each.costs()
        own, others = (
            (each.moons & side).mean(axis=1) for side in (each.losses < 0, each.losses > 0)
        )
        moons = 26 * own - 6.5 * others
        if moons[costs.argmin()] - moons[each.chosen] > costs[each.chosen] / 2:
            charges.append(costs[each.chosen])
    return sum(charges) - max(charges)


def skill(field: Field, hands: list[JudgedHand]) -> None:
    """The floor keeps each bot's mean, and shrinks its spread to what its own mistakes give."""
    rng, own = np.random.default_rng(0), by_bot(hands)
    figures = [np.array([lost(hand) for hand in each]) for each in own]
    in_order(field, figures)
    floor, parts = [], []
    for each, points in zip(own, figures, strict=True):
        whole, noise = points.var(ddof=1), np.mean([judges_noise(hand, rng) for hand in each])
        once = (points - [moon_charged_again(hand) for hand in each]).var(ddof=1)
        parts.append([whole, noise, whole - once])
        floor.append(points.mean() + (points - points.mean()) * np.sqrt((once - noise) / whole))
    whole, noise, again = np.mean(parts, axis=0)
    print(f"  of the variance: {noise / whole:.0%} noise, {again / whole:.0%} a moon charged again")
    print(f"  hands needed without those: {hands_needed(floor):.0f}")


def finished(hand: Hand, seat: int, card: Card) -> float:
    """The seat's score on the true deal if it plays on as the expert, among `normal` bots."""
    hand, normal = hand.play(card), make_bot("normal")
    while (turn := hand.turn) is not None:
        view = hand.view(turn)
        hand = hand.play(COACH.choose(view)[0] if turn == seat else normal.choose_play(view))
    return score(hand, seat)


def true_costs(each: Position, among_normal: bool) -> Iterator[tuple[str, int, float, float]]:
    """For choices that are said to cost about 1, 3 or 8: the claim, and what came of it."""
    said, true = each.costs(), each.true_losses
    best, kind = said.argmin(), "passes" if each.hand.passing else "plays"
    ending = cache(lambda place: finished(each.hand, each.seat, each.cards[place][0]))
    for band, (low, high) in judged.BANDS.items():
        places = np.flatnonzero((low <= said) & (said < high))
        yield from ((kind, band, said[place], true[place] - true[best]) for place in places)
        if among_normal and len(places) and not each.hand.passing:
            yield "plays, among normal", band, said[places[0]], ending(places[0]) - ending(best)


def calibration(samples: Sequence[Sample]) -> str:
    """Choices in one hand share their luck, so the hand is the unit of the error."""
    claimed, real = (statistics.fmean(each[column] for each in samples) for column in (1, 2))
    surprises: dict[int, float] = defaultdict(float)
    for number, _, cost in samples:
        surprises[number] += cost - real
    error = sum(each**2 for each in surprises.values()) ** 0.5 / len(samples)
    return f"said {claimed:.2f}, cost {real:.2f} ± {error:.2f}, in {len(samples)} choices"


def costs(hands: list[JudgedHand], among_normal: int) -> None:
    """The first `among_normal` fresh hands of each field are finished that slow way too."""
    fresh = [hand for hand in hands if hand.number >= judged.FITTED_HANDS]
    samples: dict[tuple[str, int], list[Sample]] = defaultdict(list)
    for number, hand in enumerate(fresh):
        for each in hand.positions:
            slowly = hand.number < judged.FITTED_HANDS + among_normal
            for kind, band, said, real in true_costs(each, slowly):
                samples[kind, band].append((number, said, real))
    print(f"In {len(fresh)} fresh hands:")
    for (kind, _), found in sorted(samples.items()):
        print(f"  {kind}: {calibration(found)}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    usual_hands = {"speed": 12, "arena": 240, "scores": 2400, "judge": 120, "skill": 0, "costs": 0}
    parser.add_argument("what", choices=usual_hands)
    parser.add_argument("--hands", type=int)
    parser.add_argument("--field", choices=FIELDS, help="default: each in turn")
    parser.add_argument("--folder", type=Path, default=judged.FOLDER)
    args = parser.parse_args()
    hands, names = args.hands or usual_hands[args.what], [args.field] if args.field else [*FIELDS]
    if args.what == "speed":
        speed(hands)
        return
    if args.what == "costs":
        costs([hand for name in names for hand in judged.load(args.folder, name)], hands)
        return
    for name in names:
        print(f"{name}:", flush=True)
        if args.what == "judge":
            judged.judge(args.folder, name, hands)
        elif args.what == "skill":
            skill(FIELDS[name](), judged.load(args.folder, name))
        else:
            {"arena": arena, "scores": scores}[args.what](FIELDS[name](), hands)


if __name__ == "__main__":
    main()
