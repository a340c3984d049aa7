"""What everyone knows of a hand, and the rules of play.

The referee sees nobody's cards, so each rule is stated as the cards that a seat must lack for a
play to be legal. Legal cards, refusals and the statement of the play proof all come from that.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from p2p_hearts.rules.cards import QUEEN_OF_SPADES, SUIT_CARDS, Card, Suit
from p2p_hearts.rules.ruleset import NO_TRICKS_BONUS, PASS_SIZE, Rules


class IllegalMove(ValueError):
    """The rules forbid the move. The message tells the player why."""


def not_held(card: Card) -> str:
    return f"You don't hold the {card.pretty}."


def check_pass(held: Collection[Card], chosen: Collection[Card]) -> None:
    """Raise `IllegalMove` unless these are three different cards that the seat holds."""
    if len(chosen) != PASS_SIZE:
        raise IllegalMove(f"Pass three cards, not {len(chosen)}.")
    for card in chosen:
        if card not in held:
            raise IllegalMove(not_held(card))
        if list(chosen).count(card) > 1:
            raise IllegalMove(f"You can't pass the {card.pretty} twice.")


MOON_POINTS = 26
"""In the standard game. `Rules.moon_points` knows the variants."""


@dataclass(frozen=True, slots=True)
class PlayedCard:
    seat: int
    card: Card


@dataclass(frozen=True, slots=True)
class Trick:
    """One trick, finished or not."""

    plays: tuple[PlayedCard, ...] = ()

    @property
    def cards(self) -> tuple[Card, ...]:
        return tuple(play.card for play in self.plays)

    @property
    def led(self) -> Suit | None:
        return self.plays[0].card.suit if self.plays else None

    @property
    def high(self) -> PlayedCard | None:
        """The play that takes the trick, so far."""
        led = self.led
        following = (play for play in self.plays if play.card.suit is led)
        return max(following, key=lambda play: play.card.rank, default=None)

    @property
    def winner(self) -> int | None:
        high = self.high
        return high.seat if high else None

    @property
    def points(self) -> int:
        """What its cards cost in the standard game. `Rules.points` knows the variants."""
        return sum(play.card.points for play in self.plays)


_HEARTS = SUIT_CARDS[Suit.HEARTS]


@dataclass(frozen=True)
class PublicHand:
    """The plays of one hand so far, and all that follows from them."""

    rules: Rules
    number: int
    tricks: tuple[Trick, ...] = ()
    """The finished tricks."""
    trick: Trick = Trick()
    shown_to_lack: tuple[frozenset[Card], ...] = ()
    """By seat, the cards that its own plays have ruled out."""
    moon_subtracted: bool | None = None
    """The shooter's decision under `moon=choose`, once it is made."""

    def __post_init__(self) -> None:
        if not self.shown_to_lack:
            object.__setattr__(self, "shown_to_lack", (frozenset(),) * self.rules.seats)

    @cached_property
    def plays(self) -> tuple[PlayedCard, ...]:
        return tuple(play for trick in (*self.tricks, self.trick) for play in trick.plays)

    @cached_property
    def unplayed(self) -> frozenset[Card]:
        return frozenset(self.rules.deck).difference([play.card for play in self.plays])

    @property
    def over(self) -> bool:
        return len(self.tricks) == self.rules.hand_size

    @cached_property
    def turn(self) -> int | None:
        """The seat to play; None before the opening card, whose holder is secret, and after."""
        if self.trick.plays:
            return (self.trick.plays[-1].seat + 1) % self.rules.seats
        return self.tricks[-1].winner if self.tricks and not self.over else None

    @cached_property
    def hearts_broken(self) -> bool:
        return any(self.rules.breaks_hearts(play.card) for play in self.plays)

    @cached_property
    def penalties(self) -> tuple[int, ...]:
        """By seat, the points for the penalty cards that it has taken."""
        points = [0] * self.rules.seats
        for trick in self.tricks:
            if (winner := trick.winner) is not None:
                points[winner] += self.rules.points(trick.cards)
        return tuple(points)

    @property
    def queen_taker(self) -> int | None:
        return next((t.winner for t in self.tricks if QUEEN_OF_SPADES in t.cards), None)

    @cached_property
    def shooter(self) -> int | None:
        """The seat that took the queen, if its side has taken every penalty card."""
        shot = self.rules.moon_points in self.rules.by_side(self.penalties)
        return self.queen_taker if shot else None

    @property
    def sun(self) -> bool:
        """Whether one side took every trick, where that doubles the moon."""
        return self.over and self._sun_open

    @property
    def _sun_open(self) -> bool:
        rules = self.rules
        return rules.shoot_the_sun and len({rules.side(t.winner or 0) for t in self.tricks}) <= 1

    @property
    def awaits_moon_choice(self) -> bool:
        undecided = self.rules.moon == "choose" and self.moon_subtracted is None
        return undecided and self.over and self.shooter is not None

    @cached_property
    def taken(self) -> tuple[int, ...]:
        """By seat, its own penalties and bonuses, before the moon."""
        points = list(self.penalties)
        trickless = set(range(self.rules.seats))
        for trick in self.tricks:
            if (winner := trick.winner) is not None:
                points[winner] += sum(map(self.rules.bonus, trick.cards))
                trickless.discard(winner)
        if self.rules.no_tricks_bonus and self.over and self.shooter is None:
            for seat in trickless:
                points[seat] += NO_TRICKS_BONUS
        return tuple(points)

    @property
    def taken_by_side(self) -> tuple[int, ...]:
        """By seat, what it and any partner have taken."""
        return self.rules.by_side(self.taken)

    @property
    def points_left(self) -> int:
        """Penalty points that are in no finished trick."""
        return self.rules.moon_points - sum(self.penalties)

    @property
    def settled(self) -> bool:
        """Whether the scores are the same however the rest is played."""
        if self.over or self.points_left:
            return self.over
        jack_open = any(map(self.rules.bonus, self.unplayed.union(self.trick.cards)))
        trickless = len({trick.winner for trick in self.tricks}) < self.rules.seats
        bonus_open = self.rules.no_tricks_bonus and trickless and self.shooter is None
        return not (jack_open or bonus_open or self._sun_open)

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
        if not self.tricks and rules.cost(card) and not rules.first_trick_points:
            found.append((self.unplayed - rules.penalty_cards, "No points on the first trick."))
        if not led and card in _HEARTS and not (self.hearts_broken or rules.lead_hearts_anytime):
            allowed = rules.penalty_cards if rules.hearts_before_queen else _HEARTS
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
        """The hand after this play, unless public facts rule it out.

        The caller vouches for the seat's hidden cards.
        """
        if self.over:
            raise IllegalMove("The hand is over.")
        if seat not in range(self.rules.seats) or self.turn not in (None, seat):
            raise IllegalMove("It is not your turn.")
        lack = list(self.shown_to_lack)
        lack[seat] |= self.must_lack(card)
        if card in lack[seat]:
            raise IllegalMove(f"An earlier play showed that you don't hold the {card.pretty}.")
        tricks, trick = self.tricks, Trick((*self.trick.plays, PlayedCard(seat, card)))
        if len(trick.plays) == self.rules.seats:
            tricks, trick = (*tricks, trick), Trick()
        return PublicHand(self.rules, self.number, tricks, trick, tuple(lack))

    def choose_moon(self, subtract: bool) -> PublicHand:
        if not self.awaits_moon_choice:
            raise IllegalMove("There is no moon to decide on.")
        return replace(self, moon_subtracted=subtract)
