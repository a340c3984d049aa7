"""Counting cards, and good company: what every level works out from one seat's view."""

from collections.abc import Iterable
from functools import cached_property

from p2p_hearts.rules import QUEEN_OF_SPADES, SUIT_CARDS, Card, SeatView, Suit

# Fewer hearts than this in one pile is common bad luck, not a try for the moon.
_ALARMING_HEARTS = 4
_ALARMING_HEARTS_WITH_QUEEN = 2


def highest(cards: Iterable[Card]) -> Card:
    return max(cards, key=lambda card: card.rank)


def lowest(cards: Iterable[Card]) -> Card:
    return min(cards, key=lambda card: card.rank)


class Reading:
    """The facts of a position. `among` narrows the legal cards that the seat will consider."""

    def __init__(self, view: SeatView, among: Iterable[Card] | None = None) -> None:
        self.view, self.rules = view, view.rules
        self.legal = view.legal if among is None else tuple(among)
        self.trick = view.public.trick
        self.stake = self.rules.points(self.trick.cards)
        """The points on the table."""
        self.side = self.rules.side(view.seat)
        self.unseen = view.public.unplayed.difference(view.cards)
        self.queen_out = QUEEN_OF_SPADES in self.unseen
        seats = view.rules.seats
        self.behind = [(view.seat + i) % seats for i in range(1, seats - len(self.trick.plays))]
        """The seats that have yet to play to this trick."""

    def mine(self, suit: Suit) -> list[Card]:
        return [card for card in self.view.cards if card.suit is suit]

    def out(self, suit: Suit) -> list[Card]:
        """The cards of the suit in other hands."""
        return [card for card in self.unseen if card.suit is suit]

    @cached_property
    def possible(self) -> dict[int, frozenset[Card]]:
        """For each other seat, the cards that it may hold, given its plays and our pass."""
        view = self.view
        gifts = list(zip(view.passed, view.receivers, strict=False))
        return {
            seat: self.unseen.difference(lack, [card for card, to in gifts if to != seat])
            for seat, lack in enumerate(view.public.shown_to_lack)
            if seat != view.seat
        }

    @cached_property
    def queen_behind(self) -> bool:
        """Whether the queen may still fall on this trick."""
        return any(QUEEN_OF_SPADES in self.possible[seat] for seat in self.behind)

    @property
    def spade_on_table(self) -> bool:
        """Whether the trick holds a spade that costs."""
        return any(card in self.rules.costly_spades for card in self.trick.cards)

    @cached_property
    def heart_cost(self) -> float:
        """What an average heart costs."""
        return self.rules.points(SUIT_CARDS[Suit.HEARTS]) / len(SUIT_CARDS[Suit.HEARTS])

    def void_chance(self, seat: int, suit: Suit) -> float:
        """Roughly how likely the seat is to hold none of the suit."""
        chance = 1.0
        for card in self.possible[seat]:
            if card.suit is suit:
                chance *= 1 - 1 / sum(card in cards for cards in self.possible.values())
        return chance

    def ducks(self, card: Card) -> bool:
        """Whether the card loses to what is on the table."""
        high = self.trick.high
        return high is not None and (card.suit is not high.card.suit or card < high.card)

    def wins_for_sure(self, card: Card) -> bool:
        return not self.ducks(card) and not any(
            other.suit is card.suit and other.rank > card.rank
            for seat in self.behind
            for other in self.possible[seat]
        )

    @cached_property
    def sole_taker(self) -> int | None:
        """The seat that has every point so far, if there is one; of two partners, the first."""
        takers = [seat for seat, points in enumerate(self.view.public.penalties) if points]
        return takers[0] if len({self.rules.side(seat) for seat in takers}) == 1 else None

    @property
    def moon_open(self) -> bool:
        """Whether our side could still take every point."""
        return self.sole_taker in self.side or not any(self.view.public.penalties)

    @cached_property
    def moon_threat(self) -> int | None:
        """A seat of the other side that has taken enough to be going for the moon."""
        seat, public = self.sole_taker, self.view.public
        if seat is None or seat in self.side or not public.points_left:
            return None
        hearts = sum(card.suit is Suit.HEARTS for trick in public.tricks for card in trick.cards)
        enough = _ALARMING_HEARTS if public.queen_taker is None else _ALARMING_HEARTS_WITH_QUEEN
        return seat if hearts >= enough else None


def considerate(view: SeatView) -> tuple[Card, ...]:
    """The legal cards, less those that burden a partner or end a game that the seat is losing."""
    partner_takes = view.public.trick.winner in view.rules.side(view.seat)
    resented = _needless_points(view) if partner_takes else game_losers(view)
    return tuple(card for card in view.legal if card not in resented)


def game_losers(view: SeatView) -> list[Card]:
    """The cards whose points on an opponent's trick would end the game, and lose it."""
    taker, cost = view.public.trick.winner, view.rules.cost
    if taker is None or taker in view.rules.side(view.seat):
        return []
    stake, dumps = view.rules.points(view.public.trick.cards), _needless_points(view)
    if not dumps or _loses_the_game(view, taker, stake + min(map(cost, view.legal))):
        return []
    return [card for card in dumps if _loses_the_game(view, taker, stake + cost(card))]


def _needless_points(view: SeatView) -> list[Card]:
    """The cards that lose the trick, and add more points to it than the seat must."""
    r, cost = Reading(view), view.rules.cost
    least = min(map(cost, view.legal))
    return [card for card in view.legal if r.ducks(card) and cost(card) > least]


def _loses_the_game(view: SeatView, taker: int, points: int) -> bool:
    """Whether these points, with those taken so far, push their taker out while another leads."""
    taken = list(view.public.taken)
    taken[taker] += points
    match = view.match.scored(taken, None)
    over = match.winner is not None or match.tied
    return view.rules.target is not None and over and view.seat not in match.leaders


def overtake_the_partner(r: Reading) -> Card | None:
    """Last to play, it is all one which partner takes the trick, so a high card goes for free."""
    if r.behind or r.trick.winner not in r.side:
        return None
    if bonus := next(filter(r.rules.bonus, r.legal), None):
        return bonus
    if r.legal[0].suit is not r.trick.led:
        return None
    least = min(map(r.rules.cost, r.legal))
    return highest(card for card in r.legal if r.rules.cost(card) == least)


def giveable(view: SeatView) -> tuple[Card, ...]:
    """The cards for a pass. A partner is never handed a spade that costs."""
    to_partner = set(view.receivers) <= set(view.rules.side(view.seat))
    spared = view.rules.costly_spades if to_partner else ()
    return tuple(card for card in view.cards if card not in spared)


def addressed(view: SeatView, three: Iterable[Card]) -> tuple[Card, ...]:
    """A pass in the order of its receivers. Scattered, a partner gets the mildest card.

    The worst goes to the right, since that player then has to play before us.
    """
    mild, middling, worst = sorted(
        three, key=lambda card: (card >= QUEEN_OF_SPADES, view.rules.cost(card), card.rank)
    )
    order = (middling, mild, worst) if view.rules.partners else (mild, middling, worst)
    return view.rules.arranged(order)
