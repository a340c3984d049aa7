"""A hand with every card face up, from the deal to the last trick."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from p2p_hearts.rules.cards import Card
from p2p_hearts.rules.moves import IllegalMove, check_pass
from p2p_hearts.rules.public import PublicHand
from p2p_hearts.rules.ruleset import Rules
from p2p_hearts.rules.view import SeatView

BySeat = tuple[tuple[Card, ...], ...]


@dataclass(frozen=True)
class Hand:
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
        return self.passes is None and self._offset != 0

    @property
    def _offset(self) -> int:
        return self.rules.pass_offset(self.public.number)

    @property
    def over(self) -> bool:
        return self.public.over

    @property
    def taken(self) -> tuple[int, ...]:
        return self.public.taken

    @property
    def turn(self) -> int | None:
        """None before the pass and after the last card."""
        if self.passing:
            return None
        if self.public.plays:
            return self.public.turn
        return next(s for s, cards in enumerate(self.cards) if self.rules.opening_card in cards)

    def pass_cards(self, three_by_seat: Iterable[Iterable[Card]]) -> Hand:
        if not self.passing:
            raise IllegalMove("The pass is over." if self.passes else "This hand has no pass.")
        passes = tuple(tuple(sorted(three)) for three in three_by_seat)
        if len(passes) != self.rules.seats:
            raise IllegalMove(f"All {self.rules.seats} seats pass at once.")
        cards = []
        for seat, (held, three) in enumerate(zip(self.cards, passes, strict=True)):
            check_pass(held, three)
            cards.append(tuple(sorted({*held, *passes[seat - self._offset]} - set(three))))
        return replace(self, cards=tuple(cards), passes=passes)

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

    def view(self, seat: int, totals: Sequence[int] | None = None) -> SeatView:
        passes = self.passes or ((),) * self.rules.seats
        return SeatView(
            seat,
            self.cards[seat],
            self.public,
            passed=passes[seat],
            received=passes[seat - self._offset],
            totals=tuple(totals or (0,) * self.rules.seats),
        )
