"""What everyone knows of a hand, and the rules of play.

The referee sees nobody's cards, so each rule is stated as the cards that a seat must lack for a
play to be legal. Legal cards, refusals and the statement of the play proof all come from that.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from p2p_hearts.rules.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, SUIT_CARDS, Card, Suit
from p2p_hearts.rules.moves import IllegalMove, not_held
from p2p_hearts.rules.ruleset import Rules
from p2p_hearts.rules.trick import MOON_POINTS, Play, Trick

JACK_BONUS = -10
NO_TRICKS_BONUS = -5
_HEARTS = SUIT_CARDS[Suit.HEARTS]
_PENALTY_CARDS = _HEARTS | {QUEEN_OF_SPADES}


@dataclass(frozen=True)
class PublicHand:
    rules: Rules
    number: int
    tricks: tuple[Trick, ...] = ()
    """The finished tricks."""
    trick: Trick = Trick()  # noqa: RUF009 (a Trick is frozen)
    shown_to_lack: tuple[frozenset[Card], ...] = ()
    """By seat, the cards that its own plays have ruled out."""

    def __post_init__(self) -> None:
        if not self.shown_to_lack:
            object.__setattr__(self, "shown_to_lack", (frozenset(),) * self.rules.seats)

    @cached_property
    def plays(self) -> tuple[Play, ...]:
        return tuple(play for trick in (*self.tricks, self.trick) for play in trick.plays)

    @cached_property
    def unplayed(self) -> frozenset[Card]:
        return frozenset(self.rules.deck).difference([play.card for play in self.plays])

    @property
    def over(self) -> bool:
        return len(self.tricks) == self.rules.hand_size

    @cached_property
    def turn(self) -> int | None:
        """None before the opening card, whose holder is not public, and after the last."""
        if self.trick.plays:
            return (self.trick.plays[-1].seat + 1) % self.rules.seats
        return self.tricks[-1].winner if self.tricks and not self.over else None

    @property
    def hearts_broken(self) -> bool:
        breakers = _PENALTY_CARDS if self.rules.queen_breaks_hearts else _HEARTS
        return not breakers <= self.unplayed

    @cached_property
    def penalties(self) -> tuple[int, ...]:
        """By seat, the points for hearts and the queen."""
        points = [0] * self.rules.seats
        for trick in self.tricks:
            if (winner := trick.winner) is not None:
                points[winner] += trick.points
        return tuple(points)

    @property
    def shooter(self) -> int | None:
        """The seat that has taken every heart and the queen."""
        return self.penalties.index(MOON_POINTS) if MOON_POINTS in self.penalties else None

    @cached_property
    def taken(self) -> tuple[int, ...]:
        """By seat, penalties and bonuses, before the moon."""
        points = list(self.penalties)
        for seat in range(self.rules.seats):
            won = [trick for trick in self.tricks if trick.winner == seat]
            if self.rules.jack_of_diamonds and any(JACK_OF_DIAMONDS in t.cards for t in won):
                points[seat] += JACK_BONUS
            if self.rules.no_tricks_bonus and self.over and not won and self.shooter is None:
                points[seat] += NO_TRICKS_BONUS
        return tuple(points)

    @property
    def points_left(self) -> int:
        """Penalty points that are in no finished trick."""
        return MOON_POINTS - sum(self.penalties)

    @property
    def settled(self) -> bool:
        """Whether the scores are the same however the rest is played."""
        in_play = self.unplayed.union(self.trick.cards)
        jack_open = self.rules.jack_of_diamonds and JACK_OF_DIAMONDS in in_play
        trickless = len({trick.winner for trick in self.tricks}) < self.rules.seats
        bonus_open = self.rules.no_tricks_bonus and trickless and self.shooter is None
        return self.over or not (self.points_left or jack_open or bonus_open)

    def must_lack(self, card: Card) -> frozenset[Card]:
        """The cards that the seat on turn must not hold for this card to be legal."""
        return frozenset().union(*(cards for cards, _ in self._restrictions(card)))

    def _restrictions(self, card: Card) -> list[tuple[frozenset[Card], str]]:
        """Each rule that bears on the card: what it forbids holding, and how to say so."""
        rules, led = self.rules, self.trick.led
        if card not in self.unplayed:
            why = "has been played" if card in rules.deck else "is not in this deck"
            raise IllegalMove(f"The {card.pretty} {why}.")
        if not self.plays and card != rules.opening_card:
            raise IllegalMove(f"The {rules.opening_card.pretty} leads the first trick.")
        found = []
        if led and card.suit is not led:
            found.append((self.unplayed & SUIT_CARDS[led], f"You must follow {led.word}."))
        if card.points and not self.tricks and not rules.first_trick_points:
            found.append((self.unplayed - _PENALTY_CARDS, "No points on the first trick."))
        if not led and card in _HEARTS and not (self.hearts_broken or rules.lead_hearts_anytime):
            allowed = _PENALTY_CARDS if rules.hearts_before_queen else _HEARTS
            found.append((self.unplayed - allowed, "Hearts are not broken yet."))
        return found

    def refusal(self, cards: Collection[Card], card: Card) -> str | None:
        """Why a seat on turn with these cards may not play this one; None if it may."""
        if card not in cards:
            return not_held(card)
        try:
            restrictions = self._restrictions(card)
        except IllegalMove as error:
            return str(error)
        return next((why for lack, why in restrictions if not lack.isdisjoint(cards)), None)

    def legal(self, cards: Collection[Card]) -> tuple[Card, ...]:
        held = frozenset(cards)
        return tuple(sorted(card for card in held if self.refusal(held, card) is None))

    def play(self, seat: int, card: Card) -> PublicHand:
        """Refuses what public facts rule out. The caller vouches for the seat's hidden cards."""
        if self.over:
            raise IllegalMove("The hand is over.")
        if seat not in range(self.rules.seats) or self.turn not in (None, seat):
            raise IllegalMove("It is not your turn.")
        lack = list(self.shown_to_lack)
        lack[seat] |= self.must_lack(card)
        if card in lack[seat]:
            raise IllegalMove(f"An earlier play showed that you don't hold the {card.pretty}.")
        tricks, trick = self.tricks, Trick((*self.trick.plays, Play(seat, card)))
        if len(trick.plays) == self.rules.seats:
            tricks, trick = (*tricks, trick), Trick()
        return PublicHand(self.rules, self.number, tricks, trick, tuple(lack))
