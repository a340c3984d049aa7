"""The club player: a list of habits, of which the first that applies decides, and a safe pass."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import combinations

from p2p_hearts.bots.moon import guard_against_the_moon, moon_risk, run_for_the_moon, spoil_the_moon
from p2p_hearts.bots.reading import (
    Reading,
    addressed,
    considerate,
    giveable,
    highest,
    lowest,
    overtake_the_partner,
)
from p2p_hearts.rules import (
    JACK_OF_DIAMONDS,
    PASS_SIZE,
    QUEEN_OF_SPADES,
    SUIT_CARDS,
    Card,
    Rules,
    SeatView,
    Suit,
)

Tactic = Callable[[Reading], Card | None]

# Taking a trick is worth this many expected hearts when it rids the hand of a high card.
_ACCEPTABLE_RISK = 0.6
# Where hearts differ in cost, each point beyond the first makes one this much better to throw.
_DEARNESS = 0.05


class NormalBot:
    """A decent club player."""

    def choose_pass(self, view: SeatView) -> tuple[Card, ...]:
        return addressed(view, safest_pass(view, partial(moon_risk, view), giveable(view)))

    def choose_play(self, view: SeatView) -> Card:
        if len(view.legal) == 1:
            return view.legal[0]
        first = run_for_the_moon, spoil_the_moon, guard_against_the_moon, overtake_the_partner
        return by_habit(Reading(view, considerate(view)), *first)


class YardstickBot:
    """`normal` as it was first released. A test pins its choices, so that figures compare."""

    def choose_pass(self, view: SeatView) -> tuple[Card, ...]:
        return safest_pass(view)

    def choose_play(self, view: SeatView) -> Card:
        if len(view.legal) == 1:
            return view.legal[0]
        return by_habit(Reading(view), run_for_the_moon, spoil_the_moon)


def by_habit(r: Reading, *first: Tactic) -> Card:
    """Tries `first`, and then the habits for leading, following or discarding."""
    led = r.trick.led
    habits = _LEADING if not led else _FOLLOWING if r.legal[0].suit is led else _DISCARDING
    return next(choice for habit in (*first, *habits) if (choice := habit(r)))


def _spare(r: Reading) -> list[Card]:
    """The legal cards without costly spades and bonus cards, unless there is nothing else."""
    rules = r.rules
    plain = [c for c in r.legal if c not in rules.costly_spades and not rules.bonus(c)]
    if not plain and r.legal[0].suit is r.legal[-1].suit is Suit.SPADES:
        return [min(r.legal, key=rules.cost)]
    return plain or list(r.legal)


def _discard_risk(r: Reading, suit: Suit) -> float:
    """The points that the opponents behind us may throw on a trick in this suit."""
    if not r.view.public.tricks and not r.rules.first_trick_points:
        return 0.0
    heart = 0.7 * r.heart_cost if r.out(Suit.HEARTS) else 0.0

    def spades(seat: int) -> float:
        return sum(
            r.rules.cost(card) / sum(card in cards for cards in r.possible.values())
            for card in r.rules.costly_spades
            if card in r.possible[seat]
        )

    opponents = (seat for seat in r.behind if seat not in r.side)
    return sum(r.void_chance(seat, suit) * (heart + spades(seat)) for seat in opponents)


def _courts_the_queen(r: Reading, card: Card) -> bool:
    return card > QUEEN_OF_SPADES and r.queen_behind


def cash_the_jack(r: Reading) -> Card | None:
    """Wins the jack's bonus, where the rules give one."""
    jack = JACK_OF_DIAMONDS
    if not r.rules.bonus(jack) or r.spade_on_table:
        return None
    if jack in r.legal and r.wins_for_sure(jack):
        return jack
    if jack in r.trick.cards and not r.ducks(highest(r.legal)):
        return highest(r.legal)
    return None


def smoke_out_the_queen(r: Reading) -> Card | None:
    """Leads a spade while none of its own could catch the queen."""
    spades = r.mine(Suit.SPADES)
    if r.queen_out and spades and highest(spades) < QUEEN_OF_SPADES:
        return highest(spades)
    return None


def lead_safely(r: Reading) -> Card:
    """The lead least likely to bring points, from a short suit if it can."""

    def win_chance(card: Card) -> float:
        out = r.out(card.suit)
        over = sum(other.rank > card.rank for other in out)
        under = len(out) - over
        if not over:
            return 1.0
        # Whoever can duck will, so we lose the trick only to a seat that holds nothing lower.
        share = 1 / len(r.behind)
        forced_over = (1 - share) ** under * (1 - (1 - share) ** over)
        return float((1 - forced_over) ** len(r.behind)) if under else 0.0

    def cost(card: Card) -> float:
        points = 0.3 * r.heart_cost + r.rules.cost(card) + _discard_risk(r, card.suit)
        if card.suit is Suit.HEARTS:
            points += r.heart_cost * min(len(r.behind), len(r.out(Suit.HEARTS)))
        if _courts_the_queen(r, card):
            points += r.rules.cost(QUEEN_OF_SPADES)
        guarding = card.suit is Suit.SPADES and r.mine(Suit.SPADES)[-1] >= QUEEN_OF_SPADES
        spends_a_guard = guarding and QUEEN_OF_SPADES in r.view.public.unplayed
        return win_chance(card) * points + 1.5 * spends_a_guard + 0.15 * len(r.mine(card.suit))

    jackless = [c for c in r.legal if c in r.rules.costly_spades or c in _spare(r)]
    return min(jackless, key=lambda card: (cost(card), -card.rank))


def drop_the_queen(r: Reading) -> Card | None:
    """Gives a costly spade to whoever takes the trick."""
    for card in r.rules.costly_spades:
        if card in r.legal and r.ducks(card):
            return card
    return None


def take_a_clean_trick(r: Reading) -> Card | None:
    """Spends a high card on a trick that is unlikely to draw points."""
    cards = [c for c in _spare(r) if not r.rules.cost(c) and not _courts_the_queen(r, c)]
    if r.stake or not cards or _discard_risk(r, cards[0].suit) > _ACCEPTABLE_RISK * r.heart_cost:
        return None
    card = highest(cards)
    if r.ducks(card) or (len(r.view.cards) < 7 and any(map(r.ducks, cards))):
        return None
    return card


def duck(r: Reading) -> Card | None:
    """The highest card that loses the trick."""
    under = [card for card in _spare(r) if r.ducks(card)]
    under = under or [card for card in r.legal if r.ducks(card) and r.stake > -r.rules.bonus(card)]
    return highest(under) if under else None


def play_over(r: Reading) -> Card:
    """Unable to duck: the highest card if the trick is its own anyway, or else the lowest."""
    cards = [card for card in _spare(r) if not _courts_the_queen(r, card)] or _spare(r)
    if r.wins_for_sure(lowest(cards)):
        return highest(cards)
    return lowest(cards)


def shed_high_spades(r: Reading) -> Card | None:
    """Discards a spade that could catch the queen."""
    high = [card for card in r.legal if card > QUEEN_OF_SPADES]
    if r.queen_out and high and len(r.mine(Suit.SPADES)) - len(high) < 4:
        return highest(high)
    return None


def shed_danger(r: Reading) -> Card:
    """Discards the card most likely to win a trick later."""

    def danger(card: Card) -> float:
        out, mine = r.out(card.suit), r.mine(card.suit)
        if not out:
            return -1.0
        beaten = [sum(other.rank < own.rank for other in out) / len(out) for own in mine]
        if card.suit is Suit.SPADES and QUEEN_OF_SPADES in r.view.public.unplayed:
            return beaten[mine.index(card)] - 1
        weight = 1.2 if card.suit is Suit.HEARTS else 1.0
        dear = _DEARNESS * max(0, r.rules.cost(card) - 1)
        return weight * (beaten[mine.index(card)] + min(beaten)) - 0.05 * len(mine) + dear

    return max(_spare(r), key=lambda card: (danger(card), card.rank))


_LEADING: tuple[Tactic, ...] = (cash_the_jack, smoke_out_the_queen, lead_safely)
_FOLLOWING: tuple[Tactic, ...] = (
    cash_the_jack,
    drop_the_queen,
    take_a_clean_trick,
    duck,
    play_over,
)
_DISCARDING: tuple[Tactic, ...] = (drop_the_queen, shed_high_spades, shed_danger)


Three = tuple[Card, ...]

# Danger is counted roughly in points. These two go by the number of low spades held as guards.
_QUEEN_DANGER = (9.0, 8.0, 6.0, 3.0, 1.0, 0.0)
_HIGH_SPADE_DANGER = (4.0, 3.5, 2.2, 1.0, 0.3, 0.0)
_GUARD_WORTH = 0.5
_SHORT_SUIT_WORTH = (1.3, 0.7, 0.3)
_JACK_WORTH = 2.0


def safest_pass(
    view: SeatView, risk: Callable[[Three], float] = lambda three: 0.0, among: Sequence[Card] = ()
) -> Three:
    """The three cards, of `among` if given, that leave the safest hand. `risk` adds to a pass."""
    held, rules = sorted(view.cards), view.rules
    suits = [(suit, [card for card in held if card.suit is suit]) for suit in Suit]
    weights = _weights(rules)

    def danger_after(three: Three) -> float:
        given = {card.index for card in three}
        danger = sum(
            weights[suit]
            * _suit_danger(
                suit,
                tuple(card.rank for card in cards if card.index not in given),
                len(rules.costly_spades) > 1,
            )
            for suit, cards in suits
        )
        if any(map(rules.bonus, three)):
            danger += _JACK_WORTH
        return danger + risk(three)

    return min(combinations(sorted(among) or held, PASS_SIZE), key=danger_after)


def _weights(rules: Rules) -> dict[Suit, float]:
    """How much more each suit can cost than in the standard game."""
    hearts = rules.points(SUIT_CARDS[Suit.HEARTS]) / len(SUIT_CARDS[Suit.HEARTS])
    spades = rules.cost(QUEEN_OF_SPADES) / Rules().cost(QUEEN_OF_SPADES)
    others = rules.moon_points / Rules().moon_points
    return {Suit.CLUBS: others, Suit.DIAMONDS: others, Suit.HEARTS: hearts, Suit.SPADES: spades}


@lru_cache(maxsize=4096)
def _suit_danger(suit: Suit, ranks: tuple[int, ...], high_spades_cost: bool) -> float:
    if suit is Suit.SPADES:
        guards = min(5, sum(rank < QUEEN_OF_SPADES.rank for rank in ranks))
        high = sum(rank > QUEEN_OF_SPADES.rank for rank in ranks)
        if high_spades_cost:
            costly = high + (QUEEN_OF_SPADES.rank in ranks)
            return costly * _QUEEN_DANGER[guards] - 2 * _GUARD_WORTH * guards
        if QUEEN_OF_SPADES.rank in ranks:
            return _QUEEN_DANGER[min(5, guards + high)] - _GUARD_WORTH * guards
        return high * _HIGH_SPADE_DANGER[guards] - _GUARD_WORTH * guards
    # Each lower card is a round of the suit that can be ducked, which shelters those above it.
    exposure = sum(max(0.0, rank - 4 - 2.5 * lower) for lower, rank in enumerate(ranks))
    if suit is Suit.HEARTS:
        return 0.25 * exposure
    short = _SHORT_SUIT_WORTH[len(ranks)] if len(ranks) < len(_SHORT_SUIT_WORTH) else 0.0
    return 0.16 * exposure - short
