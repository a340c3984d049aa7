"""A hand with every card face up, the part of it that one seat sees, and what the timers choose."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from p2p_hearts.rules.cards import Card
from p2p_hearts.rules.match import Match
from p2p_hearts.rules.public import IllegalMove, PublicHand, check_pass
from p2p_hearts.rules.ruleset import PASS_SIZE, Rules


@dataclass(frozen=True)
class SeatView:
    """All that a person, a bot or an engine is shown."""

    seat: int
    cards: tuple[Card, ...]
    public: PublicHand
    passed: tuple[Card, ...] = ()
    received: tuple[Card, ...] = ()
    totals: tuple[int, ...] = ()
    """By seat, before this hand. Empty means that all are 0."""

    @property
    def rules(self) -> Rules:
        return self.public.rules

    @property
    def direction(self) -> str:
        return self.rules.direction(self.public.number)

    @property
    def receivers(self) -> tuple[int, ...]:
        """Who gets each card of `passed`."""
        return self.rules.receivers(self.public.number, self.seat)

    @property
    def givers(self) -> tuple[int, ...]:
        """Who gave each card of `received`."""
        return self.rules.givers(self.public.number, self.seat)

    @property
    def match(self) -> Match:
        """The score sheet before this hand."""
        return Match(self.rules, self.totals, self.public.number - 1)

    @cached_property
    def legal(self) -> tuple[Card, ...]:
        """The cards that this seat may play; none on another seat's turn."""
        return self.public.legal(self.cards) if self.public.turn in (None, self.seat) else ()


def _height(card: Card) -> tuple[int, int]:
    return card.rank, card.suit


def timer_pass(cards: Iterable[Card]) -> tuple[Card, ...]:
    """The three highest cards."""
    return tuple(sorted(sorted(cards, key=_height)[-PASS_SIZE:]))


def timer_play(view: SeatView) -> Card:
    """The lowest legal card."""
    return min(view.legal, key=_height)


def timer_moon(view: SeatView) -> bool:
    """Whether to subtract. Adding brings the end nearer, which suits only a side that leads."""
    return view.seat not in match_after_moon(view, subtract=False).leaders


def match_after_moon(view: SeatView, subtract: bool) -> Match:
    return view.match.after(view.public.choose_moon(subtract))


BySeat = tuple[tuple[Card, ...], ...]


@dataclass(frozen=True)
class Hand:
    """One hand with every card face up, from the deal to the last trick."""

    public: PublicHand
    dealt: BySeat
    cards: BySeat
    """What each seat holds now."""
    passes: BySeat | None = None
    """What each seat gave; None before the pass, and on a hold hand."""

    @staticmethod
    def deal(
        cards_by_seat: Iterable[Iterable[Card]], number: int = 1, rules: Rules | None = None
    ) -> Hand:
        rules = rules or Rules()
        dealt = tuple(tuple(sorted(cards)) for cards in cards_by_seat)
        whole_deck = tuple(sorted(card for cards in dealt for card in cards)) == rules.deck
        if not whole_deck or any(len(cards) != rules.hand_size for cards in dealt):
            raise IllegalMove(
                f"A deal gives each of {rules.seats} seats {rules.hand_size} cards, "
                "and uses every card of the deck once."
            )
        return Hand(PublicHand(rules, number), dealt, dealt)

    @property
    def rules(self) -> Rules:
        return self.public.rules

    @property
    def passing(self) -> bool:
        """Whether the pass is still to come."""
        return self.passes is None and self.rules.has_pass(self.public.number)

    @property
    def over(self) -> bool:
        return self.public.over

    @property
    def taken(self) -> tuple[int, ...]:
        return self.public.taken

    @property
    def turn(self) -> int | None:
        """The seat to play; None before the pass and after the last card."""
        if self.passing:
            return None
        if self.public.plays:
            return self.public.turn
        return next(s for s, cards in enumerate(self.cards) if self.rules.opening_card in cards)

    def pass_cards(self, three_by_seat: Iterable[Iterable[Card]]) -> Hand:
        if not self.passing:
            raise IllegalMove("The pass is over." if self.passes else "This hand has no pass.")
        passes = tuple(self.rules.arranged(three) for three in three_by_seat)
        if len(passes) != self.rules.seats:
            raise IllegalMove(f"All {self.rules.seats} seats pass at once.")
        for held, three in zip(self.cards, passes, strict=True):
            check_pass(held, three)
        cards = (
            tuple(sorted({*held, *self._received(passes, seat)} - set(passes[seat])))
            for seat, held in enumerate(self.cards)
        )
        return replace(self, cards=tuple(cards), passes=passes)

    def _received(self, passes: BySeat, seat: int) -> tuple[Card, ...]:
        return self.rules.delivered(self.public.number, passes, seat)

    def legal_cards(self) -> tuple[Card, ...]:
        seat = self.turn
        return () if seat is None else self.public.legal(self.cards[seat])

    def play(self, card: Card) -> Hand:
        seat = self.turn
        if seat is None:
            raise IllegalMove("The pass comes first." if self.passing else "The hand is over.")
        if why := self.public.refusal(self.cards[seat], card):
            raise IllegalMove(why)
        cards = list(self.cards)
        cards[seat] = tuple(held for held in cards[seat] if held.index != card.index)
        return Hand(self.public.play(seat, card), self.dealt, tuple(cards), self.passes)

    def choose_moon(self, subtract: bool) -> Hand:
        """The hand once its shooter has chosen, after the last trick, under `moon=choose`."""
        return replace(self, public=self.public.choose_moon(subtract))

    def view(self, seat: int, totals: Sequence[int] | None = None) -> SeatView:
        return SeatView(
            seat,
            self.cards[seat],
            self.public,
            passed=self.passes[seat] if self.passes else (),
            received=self._received(self.passes, seat) if self.passes and all(self.passes) else (),
            totals=tuple(totals or (0,) * self.rules.seats),
        )
