"""The card play of a club player, as a list of habits. The first that applies decides."""

from collections.abc import Callable

from p2p_hearts.bots.bot import Hint
from p2p_hearts.bots.moon import run_for_the_moon, spoil_the_moon
from p2p_hearts.bots.reading import Reading, highest, lowest
from p2p_hearts.rules import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card, SeatView, Suit

Choice = tuple[Card, str]
Habit = Callable[[Reading], Choice | None]

# Taking a trick is worth this many expected points when it rids the hand of a high card.
_ACCEPTABLE_RISK = 0.6


def plan_play(view: SeatView) -> Hint:
    reading, led = Reading(view), view.public.trick.led
    if len(view.legal) == 1:
        return Hint(view.legal, "It is your only legal card.")
    habits = _LEADING if not led else _FOLLOWING if view.legal[0].suit is led else _DISCARDING
    choices = (habit(reading) for habit in (run_for_the_moon, spoil_the_moon, *habits))
    card, reason = next(choice for choice in choices if choice)
    return Hint((card,), reason)


def _spare(r: Reading) -> list[Card]:
    """The legal cards without the queen and a bonus jack, unless there is nothing else."""
    jack = JACK_OF_DIAMONDS if r.view.rules.jack_of_diamonds else None
    return [card for card in r.legal if card not in (QUEEN_OF_SPADES, jack)] or list(r.legal)


def _discard_risk(r: Reading, suit: Suit) -> float:
    """The points that the seats behind us may throw on a trick in this suit."""
    if not r.view.public.tricks and not r.view.rules.first_trick_points:
        return 0.0
    heart = 0.7 if r.out(Suit.HEARTS) else 0.0
    holders = sum(QUEEN_OF_SPADES in cards for cards in r.possible.values())
    return sum(
        r.void_chance(seat, suit)
        * (heart + (QUEEN_OF_SPADES.points / holders if QUEEN_OF_SPADES in r.possible[seat] else 0))
        for seat in r.behind
    )


def _courts_the_queen(r: Reading, card: Card) -> bool:
    return card > QUEEN_OF_SPADES and r.queen_behind


def cash_the_jack(r: Reading) -> Choice | None:
    jack = JACK_OF_DIAMONDS
    if not r.view.rules.jack_of_diamonds or QUEEN_OF_SPADES in r.trick.cards:
        return None
    if jack in r.legal and r.wins_for_sure(jack):
        return jack, "The jack wins this trick, and its bonus."
    if jack in r.trick.cards and not r.ducks(highest(r.legal)):
        return highest(r.legal), "Go for the jack's bonus."
    return None


def smoke_out_the_queen(r: Reading) -> Choice | None:
    spades = r.mine(Suit.SPADES)
    if r.queen_out and spades and highest(spades) < QUEEN_OF_SPADES:
        return highest(spades), "Smoke out the queen: none of your spades can catch her."
    return None


def lead_safely(r: Reading) -> Choice:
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
        points = 0.3 + card.points + _discard_risk(r, card.suit)
        if card.suit is Suit.HEARTS:
            points += min(len(r.behind), len(r.out(Suit.HEARTS)))
        if _courts_the_queen(r, card):
            points += QUEEN_OF_SPADES.points
        guarding = card.suit is Suit.SPADES and r.mine(Suit.SPADES)[-1] >= QUEEN_OF_SPADES
        spends_a_guard = guarding and QUEEN_OF_SPADES in r.view.public.unplayed
        return win_chance(card) * points + 1.5 * spends_a_guard + 0.15 * len(r.mine(card.suit))

    jackless = [c for c in r.legal if c == QUEEN_OF_SPADES or c in _spare(r)]
    card = min(jackless, key=lambda card: (cost(card), -card.rank))
    if len(r.mine(card.suit)) <= 2 and card.suit is not Suit.HEARTS and len(r.view.cards) > 5:
        return card, f"Work towards a void in {card.suit.word}."
    return card, "It is the lead least likely to bring you points."


def drop_the_queen(r: Reading) -> Choice | None:
    if QUEEN_OF_SPADES in r.legal and r.ducks(QUEEN_OF_SPADES):
        return QUEEN_OF_SPADES, "Someone else takes this trick: give them the queen."
    return None


def take_a_clean_trick(r: Reading) -> Choice | None:
    cards = [c for c in _spare(r) if not c.points and not _courts_the_queen(r, c)]
    if r.trick.points or not cards or _discard_risk(r, cards[0].suit) > _ACCEPTABLE_RISK:
        return None
    card = highest(cards)
    if r.ducks(card) or (len(r.view.cards) < 7 and any(map(r.ducks, cards))):
        return None
    return card, "This trick looks clean: spend a high card on it."


def duck(r: Reading) -> Choice | None:
    under = [card for card in _spare(r) if r.ducks(card)]
    under = under or [card for card in r.legal if r.ducks(card) and r.trick.points > 10]
    return (highest(under), "Duck, with the highest card that loses.") if under else None


def play_over(r: Reading) -> Choice:
    cards = [card for card in _spare(r) if not _courts_the_queen(r, card)] or _spare(r)
    if r.wins_for_sure(lowest(cards)):
        return highest(cards), "The trick is yours anyway: use your highest card."
    return lowest(cards), "You can't duck: stay low, and hope to be overtaken."


def shed_high_spades(r: Reading) -> Choice | None:
    high = [card for card in r.legal if card > QUEEN_OF_SPADES]
    if r.queen_out and high and len(r.mine(Suit.SPADES)) - len(high) < 4:
        return highest(high), "Lose a spade that could catch the queen."
    return None


def shed_danger(r: Reading) -> Choice:
    def danger(card: Card) -> float:
        out, mine = r.out(card.suit), r.mine(card.suit)
        if not out:
            return -1.0
        beaten = [sum(other.rank < own.rank for other in out) / len(out) for own in mine]
        if card.suit is Suit.SPADES and QUEEN_OF_SPADES in r.view.public.unplayed:
            return beaten[mine.index(card)] - 1
        weight = 1.2 if card.suit is Suit.HEARTS else 1.0
        return weight * (beaten[mine.index(card)] + min(beaten)) - 0.05 * len(mine)

    card = max(_spare(r), key=lambda card: (danger(card), card.rank))
    return card, "Throw the card most likely to win you a trick later."


_LEADING: tuple[Habit, ...] = (cash_the_jack, smoke_out_the_queen, lead_safely)
_FOLLOWING: tuple[Habit, ...] = (cash_the_jack, drop_the_queen, take_a_clean_trick, duck, play_over)
_DISCARDING: tuple[Habit, ...] = (drop_the_queen, shed_high_spades, shed_danger)
