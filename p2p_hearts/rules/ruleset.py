"""The rules that one table plays by, and what follows from them: deck, costs, sides, passes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from p2p_hearts.rules.cards import (
    ALL_CARDS,
    JACK_OF_DIAMONDS,
    QUEEN_OF_SPADES,
    SUIT_CARDS,
    Card,
    Suit,
)
from p2p_hearts.rules.house import ChosenRules

JACK_BONUS = -10
NO_TRICKS_BONUS = -5
_SPOT_HEARTS = {card: card.rank for card in SUIT_CARDS[Suit.HEARTS]} | {QUEEN_OF_SPADES: 25}
_BLACK_MARIA = {Card.parse("KS"): 10, Card.parse("AS"): 7}


def _penalty_costs(spot_hearts: bool, black_maria: bool) -> dict[Card, int]:
    """The points of every card that has any."""
    standard = {card: card.points for card in ALL_CARDS if card.points}
    return (_SPOT_HEARTS if spot_hearts else standard) | (_BLACK_MARIA if black_maria else {})


PASS_SIZE = 3
_CYCLES = {3: (1, 2), 4: (1, 3, 2), 5: (1, 4, 2, 3), 6: (1, 5, 2, 4, 3)}


def _offsets(seats: int, passing: str, hand_number: int) -> tuple[int, ...]:
    """How many seats to the left each card of a pass goes; none on a hold hand."""
    if passing == "scatter":
        return 1, seats // 2, seats - 1
    cycle = {
        "cycle": (*_CYCLES[seats], 0),
        "no-hold": _CYCLES[seats],
        "left": (1,),
        "right": (seats - 1,),
        "none": (0,),
    }[passing]
    offset = cycle[(hand_number - 1) % len(cycle)]
    return (offset,) * PASS_SIZE if offset else ()


def _direction_of(seats: int, offsets: tuple[int, ...]) -> str:
    if not offsets:
        return "hold"
    if len(set(offsets)) > 1:
        return "scatter"
    offset = offsets[0]
    if 2 * offset == seats:
        return "across"
    near = {1: "left", seats - 1: "right"}
    return near.get(offset, "second-left" if offset == 2 else "second-right")


_LEFT_OUT = {3: ("2D",), 4: (), 5: ("2D", "2C"), 6: ("2D", "2C", "3C", "2S")}
_Item = TypeVar("_Item", Card, int)
_Given = TypeVar("_Given")


@dataclass(frozen=True)
class Rules(ChosenRules):
    """The chosen house rules, and all that follows from them. `Rules()` is the standard game."""

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        return tuple(card for card in ALL_CARDS if str(card) not in _LEFT_OUT[self.seats])

    @property
    def hand_size(self) -> int:
        return len(self.deck) // self.seats

    @property
    def opening_card(self) -> Card:
        """The lowest club."""
        return self.deck[0]

    def timer_s(self, passing: bool) -> int:
        """The time for a pass or a play; 0 is no limit."""
        return self.pass_timer_s if passing else self.play_timer_s

    @cached_property
    def _costs(self) -> dict[Card, int]:
        return _penalty_costs(self.spot_hearts, self.black_maria)

    def cost(self, card: Card) -> int:
        return self._costs.get(card, 0)

    def points(self, cards: Iterable[Card]) -> int:
        """What the cards cost together, without bonuses."""
        return sum(map(self.cost, cards))

    def bonus(self, card: Card) -> int:
        """What a card adds besides its cost: below 0 for one that is worth taking."""
        return JACK_BONUS if self.jack_of_diamonds and card == JACK_OF_DIAMONDS else 0

    @cached_property
    def penalty_cards(self) -> frozenset[Card]:
        return frozenset(self._costs)

    @cached_property
    def costly_spades(self) -> tuple[Card, ...]:
        """The spades that cost points, the queen first."""
        return tuple(sorted(card for card in self._costs if card.suit is Suit.SPADES))

    def breaks_hearts(self, card: Card) -> bool:
        return card.suit is Suit.HEARTS or (self.queen_breaks_hearts and card == QUEEN_OF_SPADES)

    @cached_property
    def moon_points(self) -> int:
        """All the penalty points in the deck."""
        return sum(self._costs.values())

    def moon_worth(self, sun: bool) -> int:
        return self.moon_points * (2 if sun else 1)

    @property
    def worst_hand(self) -> int:
        """The most that one hand can add to a total."""
        return self.moon_worth(self.shoot_the_sun and self.moon != "subtract")

    @cached_property
    def sides(self) -> tuple[tuple[int, ...], ...]:
        """The groups of seats that share a score. Without partners, each seat is a side."""
        return ((0, 2), (1, 3)) if self.partners else tuple((seat,) for seat in range(self.seats))

    def side(self, seat: int) -> tuple[int, ...]:
        return self.sides[seat % len(self.sides)]

    def partner(self, seat: int) -> int | None:
        return next((other for other in self.side(seat) if other != seat), None)

    def by_side(self, points: Sequence[int]) -> tuple[int, ...]:
        """For each seat, the points of all the seats on its side."""
        return tuple(sum(points[each] for each in self.side(seat)) for seat in range(self.seats))

    @property
    def passing_in_effect(self) -> str:
        """`passing`, or `right` where Black Maria replaces a cycle."""
        right = self.black_maria and self.passing in ("cycle", "no-hold")
        return "right" if right else self.passing

    def _pass_offsets(self, hand_number: int) -> tuple[int, ...]:
        return _offsets(self.seats, self.passing_in_effect, hand_number)

    def has_pass(self, hand_number: int) -> bool:
        return bool(self._pass_offsets(hand_number))

    def pass_offset(self, hand_number: int) -> int:
        """How many seats to the left the first card of a pass goes; 0 is a hold."""
        return next(iter(self._pass_offsets(hand_number)), 0)

    def receivers(self, hand_number: int, seat: int) -> tuple[int, ...]:
        """Who gets each card of the seat's pass. Hands count from 1."""
        return tuple((seat + offset) % self.seats for offset in self._pass_offsets(hand_number))

    def givers(self, hand_number: int, seat: int) -> tuple[int, ...]:
        """Who gives the seat each card that it receives."""
        return tuple((seat - offset) % self.seats for offset in self._pass_offsets(hand_number))

    def direction(self, hand_number: int) -> str:
        return _direction_of(self.seats, self._pass_offsets(hand_number))

    def arranged(self, passed: Iterable[_Item]) -> tuple[_Item, ...]:
        """A pass in its one form: sorted, unless the order says who gets each card."""
        return tuple(passed if self.passing == "scatter" else sorted(passed))

    def delivered(
        self, hand_number: int, passes: Sequence[Sequence[_Given]], seat: int
    ) -> tuple[_Given, ...]:
        """What reaches the seat, out of every seat's pass."""
        return tuple(passes[giver][i] for i, giver in enumerate(self.givers(hand_number, seat)))
