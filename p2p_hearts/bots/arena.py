"""Bots against each other. Each deal is played in every seating, so that luck cancels."""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from itertools import combinations
from multiprocessing.sharedctypes import Synchronized

from p2p_hearts.bots.bot import Bot, choose_moon
from p2p_hearts.process_pool import CONTEXT, pool
from p2p_hearts.rules import Hand, Match, Rules

Entrant = Callable[[], AbstractContextManager[Bot]]
"""Opens a bot. It is sent to the worker processes, so it must be picklable."""

# Two bots that can only tie would otherwise play for ever.
_LONGEST_GAME = 2000


@dataclass(frozen=True)
class Contest:
    """Two bots against each other."""

    entrants: tuple[Entrant, Entrant]
    count: int
    """Of hands, or of whole games."""
    games: bool = False
    seed: int = 0
    rules: Rules = Rules()  # noqa: RUF009 (Rules is frozen)
    totals: tuple[int, ...] = ()
    """The score at which play starts."""


@dataclass(frozen=True)
class Bout:
    """One hand or game. Pairs are for A and B: the mean points of a seat, moons, and wins."""

    deal: int
    hands: int
    points: tuple[float, ...]
    moons: tuple[int, ...]
    wins: tuple[int, ...]


def seatings(seats: int) -> list[tuple[int, ...]]:
    """Every even split of the seats between sides 0 and 1, each followed by its mirror image."""
    splits = []
    for half in combinations(range(seats), seats // 2):
        splits += [tuple((seat in half) ^ side for seat in range(seats)) for side in (1, 0)]
    return list(dict.fromkeys(splits))


def seatings_under(rules: Rules) -> list[tuple[int, ...]]:
    """Those of `seatings` that keep partners on one side."""
    return [
        sides
        for sides in seatings(rules.seats)
        if all(len({sides[seat] for seat in side}) == 1 for side in rules.sides)
    ]


def play_hand(bots: Sequence[Bot], match: Match, rng: random.Random) -> Hand:
    """Deals the match's next hand, and has these bots, by seat, play it."""
    rules, seats = match.rules, range(match.rules.seats)
    deck = rng.sample(rules.deck, len(rules.deck))
    hand = Hand.deal([deck[seat :: rules.seats] for seat in seats], match.hands_played + 1, rules)
    if hand.passing:
        hand = hand.pass_cards([bots[s].choose_pass(hand.view(s, match.totals)) for s in seats])
    while (seat := hand.turn) is not None:
        hand = hand.play(bots[seat].choose_play(hand.view(seat, match.totals)))
    if hand.public.awaits_moon_choice and (shooter := hand.public.shooter) is not None:
        hand = hand.choose_moon(choose_moon(bots[shooter], hand.view(shooter, match.totals)))
    return hand


def play_bout(contest: Contest, pair: Sequence[Bot], index: int) -> Bout:
    """Bouts go through every seating of one deal, and then on to the next deal."""
    rules, every_seating = contest.rules, seatings_under(contest.rules)
    deal, seating = divmod(index, len(every_seating))
    sides, rng = every_seating[seating], random.Random(f"{contest.seed} {deal}")
    # Single hands take the pass directions in turn.
    match = start = Match(rules, contest.totals, 0 if contest.games else deal)
    moons = [0, 0]
    for _ in range(_LONGEST_GAME if contest.games else 1):
        match = match.after(play_hand([pair[side] for side in sides], match, rng))
        if match.moon:
            moons[sides[match.moon.shooter]] += 1
        if match.winner is not None:
            break
    points = [0.0, 0.0]
    for side, before, after in zip(sides, start.totals, match.totals, strict=True):
        points[side] += (after - before) / sides.count(side)
    wins = tuple(int(match.winner is not None and sides[match.winner] == side) for side in (0, 1))
    return Bout(deal, match.hands_played - start.hands_played, tuple(points), tuple(moons), wins)


_next_bout: Synchronized[int]


def _enlist(next_bout: Synchronized[int]) -> None:
    global _next_bout
    _next_bout = next_bout


def _work(contests: Sequence[Contest]) -> list[tuple[int, Bout]]:
    """Plays the bouts that no other worker has taken."""

    def take() -> int:
        with _next_bout.get_lock():
            _next_bout.value += 1
            return _next_bout.value - 1

    return list(_play(contests, iter(take, None)))


def _play(contests: Sequence[Contest], numbers: Iterable[int]) -> Iterator[tuple[int, Bout]]:
    """Plays the bouts of these rising numbers, which count on from one contest to the next."""
    with ExitStack() as stack:
        entrants = dict.fromkeys(entrant for contest in contests for entrant in contest.entrants)
        bots = {entrant: stack.enter_context(entrant()) for entrant in entrants}
        for number in numbers:
            which, index = divmod(number, contests[0].count)
            if which >= len(contests):
                return
            pair = [bots[entrant] for entrant in contests[which].entrants]
            yield number, play_bout(contests[which], pair, index)


def hold(
    contests: Sequence[Contest], workers: int, progress: Callable[[float], None]
) -> list[list[Bout]]:
    """The bouts of contests of one length. A single worker is this process itself."""
    count = contests[0].count
    total = count * len(contests)
    if workers == 1:
        bouts = []
        for number, bout in _play(contests, range(total)):
            bouts.append(bout)
            progress((number + 1) / total)
    else:
        bouts = _in_processes(contests, total, min(workers, total), progress)
    return [bouts[start : start + count] for start in range(0, total, count)]


def _in_processes(
    contests: Sequence[Contest], total: int, workers: int, progress: Callable[[float], None]
) -> list[Bout]:
    next_bout = CONTEXT.Value("q", 0)
    with pool(workers, _enlist, next_bout) as executor:
        shares = [executor.submit(_work, contests) for _ in range(workers)]
        while (waited := wait(shares, timeout=0.2)).not_done:
            progress(min(1, max(0, next_bout.value - workers) / total))
            if any(share.exception() for share in waited.done):
                next_bout.value = total
    return [bout for _, bout in sorted(item for share in shares for item in share.result())]


@dataclass(frozen=True)
class Duel:
    """The figures of bot A against bot B. Errors are None until there are two deals."""

    hands: int
    a: float
    b: float
    """The mean points a hand of one seat."""
    stderr: float | None
    """Of a − b."""
    moons: tuple[int, int]
    wins: tuple[int, int]
    wins_stderr: float | None
    """Of A's share of the games."""

    @staticmethod
    def of(bouts: Sequence[Bout]) -> Duel:
        hands = sum(bout.hands for bout in bouts)
        return Duel(
            hands,
            sum(bout.points[0] for bout in bouts) / hands,
            sum(bout.points[1] for bout in bouts) / hands,
            _stderr(bouts, lambda bout: (bout.points[0] - bout.points[1], bout.hands)),
            (sum(bout.moons[0] for bout in bouts), sum(bout.moons[1] for bout in bouts)),
            (sum(bout.wins[0] for bout in bouts), sum(bout.wins[1] for bout in bouts)),
            _stderr(bouts, lambda bout: (bout.wins[0], 1)),
        )


def _stderr(bouts: Sequence[Bout], ratio: Callable[[Bout], tuple[float, int]]) -> float | None:
    """Of a ratio of sums. Bouts on one deal are not independent, so the deal is the unit."""
    top, bottom = map(sum, zip(*map(ratio, bouts), strict=True))
    surprises: dict[int, float] = defaultdict(float)
    for bout in bouts:
        amount, weight = ratio(bout)
        surprises[bout.deal] += amount - weight * top / bottom
    deals = len(surprises)
    if deals < 2:
        return None
    return math.sqrt(sum(s * s for s in surprises.values()) * deals / (deals - 1)) / float(bottom)
