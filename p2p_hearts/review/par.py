"""Par: what a dealt hand costs a decent player on average, beside what it did cost.

The weights are a least-squares fit to hands played by bots; scripts/training/fit_par.py makes them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from p2p_hearts.review import known
from p2p_hearts.review.section import Row, Section
from p2p_hearts.rules import MOON_POINTS, QUEEN_OF_SPADES, Card, Rules, Suit
from p2p_hearts.table.audit import Audit
from p2p_hearts.wire.phrases import counted

TITLE = "Was it the cards, or the play?"
# Points for each trait of `traits`, in a hand with a pass and in one without.
WEIGHTS = {
    True: (-2.09, 0.85, -0.12, 0.31, -0.78, 0.15, -1.47, 0.1, 0.37, 0.4, -1.05, -0.09, 0.72),
    False: (9.15, -1.95, 4.62, -1.09, 0.04, 0.76, -0.68, 0.35, -0.16, 0.49, -0.76, -0.05, 1.25),
}
# Standard deviations for one hand, in points: of par, and of a bot's result about its par.
CARDS_SPREAD, PLAY_SPREAD = 2.3, 7.2


@dataclass(frozen=True)
class Tally:
    """`luck` is par less the table's average, so good cards make it negative."""

    name: str
    hands: int = 0
    points: int = 0
    par: float = 0.0
    luck: float = 0.0


def traits(cards: Sequence[Card]) -> list[float]:
    ranks = {suit: [card.rank for card in cards if card.suit is suit] for suit in Suit}
    queen, spades = QUEEN_OF_SPADES.rank, ranks[Suit.SPADES]
    guards = sum(rank < queen for rank in spades)
    has_queen, above = queen in spades, sum(rank > queen for rank in spades)
    hearts, minors = ranks[Suit.HEARTS], [ranks[Suit.CLUBS], ranks[Suit.DIAMONDS]]
    return [
        has_queen,
        has_queen * min(guards + above, 5),
        above * (not has_queen),
        above * (not has_queen) * min(guards, 4),
        min(guards, 4),
        sum(rank >= 11 for rank in hearts),
        sum(rank <= 5 for rank in hearts),
        min(hearts, default=2),
        len(hearts),
        sum(rank >= 11 for suit in minors for rank in suit),
        sum(rank <= 5 for suit in minors for rank in suit),
        sum(min(suit, default=2) for suit in minors),
        min(map(len, minors)),
    ]


def deal_luck(dealt: Sequence[Sequence[Card]], rules: Rules, number: int) -> list[float]:
    """By seat, how many points above the table's average these cards should cost its side."""
    weights, scale = WEIGHTS[rules.has_pass(number)], rules.moon_points / MOON_POINTS
    costs = [scale * sum(w * t for w, t in zip(weights, traits(c), strict=True)) for c in dealt]
    sides = [sum(costs[each] for each in rules.side(seat)) for seat in range(rules.seats)]
    return [cost - sum(sides) / rules.seats for cost in sides]


def tallies(found: Audit) -> list[Tally]:
    """For each player, by seat, over the hands whose deal is known."""
    sums: dict[tuple[int, bytes], Tally] = {}
    for part in found.parts:
        for hand in part.hands:
            if (dealt := known.dealt(hand)) is None:
                continue
            points = known.points(hand.scored)
            lucks = deal_luck(dealt, part.charter.rules, hand.scored.public.number)
            for seat, player in enumerate(part.charter.players):
                old = sums.get((seat, player.key), Tally(player.name))
                sums[seat, player.key] = replace(
                    old,
                    hands=old.hands + 1,
                    points=old.points + points[seat],
                    par=old.par + sum(points) / len(points) + lucks[seat],
                    luck=old.luck + lucks[seat],
                )
    return [tally for _, tally in sorted(sums.items(), key=lambda item: item[0][0])]


def cards_or_play(found: Audit) -> Section:
    notes = []
    if hidden := sum(known.dealt(hand) is None for hand in found.hands):
        notes.append(f"This leaves out {counted(hidden, 'hand')} whose deal was not opened.")
    if not (players := tallies(found)):
        return Section(TITLE, notes=notes or ["No hand was finished."])
    rules = found.parts[0].charter.rules
    method = (
        "Par is what the cards you were dealt cost a decent bot on average, judged by their "
        "spades, high cards and low cards. The rest is play, and how the tricks fell."
    )
    if rules.variants:
        method += " It was measured on the standard game, so here it is a rough guide."
    rows = [_row(player, rules.moon_points / MOON_POINTS) for player in players]
    return Section(TITLE, [("", "took", "par", "cards", "play"), *rows], "<>><<", [method, *notes])


def _row(player: Tally, scale: float) -> Row:
    root, par = scale * math.sqrt(player.hands), round(player.par)
    cards = _graded(player.luck / (CARDS_SPREAD * root), "good", "ordinary", "bad")
    over = player.points - par
    play = f"{abs(over)} {'worse' if over > 0 else 'better'} than par" if over else "on par"
    if abs(over) >= 2 * PLAY_SPREAD * root:
        play += ", which chance seldom does"
    return player.name, str(player.points), str(par), cards, play


def _graded(deviations: float, low: str, middle: str, high: str) -> str:
    if abs(deviations) < 1:
        return middle
    return "very " * (abs(deviations) >= 2) + (high if deviations > 0 else low)
