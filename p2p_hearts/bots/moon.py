"""A club player's habits about the moon: take one that is there, see one coming, and spoil it."""

from collections.abc import Collection

from p2p_hearts.bots.reading import Reading, highest, lowest
from p2p_hearts.rules import QUEEN_OF_SPADES, Card, SeatView, Suit, Trick


def run_for_the_moon(r: Reading) -> Card | None:
    """Goes for the moon, but only when the rest of the tricks are there for the taking."""
    if not r.moon_open or not r.view.public.points_left:
        return None
    winners = [card for card in r.legal if r.wins_for_sure(card)]
    if not winners or not all(_runs(r, suit) for suit in Suit):
        return None
    return highest(winners)


def _runs(r: Reading, suit: Suit) -> bool:
    """Whether our cards of the suit all win, when led from the top."""
    mine, out = r.mine(suit), r.out(suit)
    return not out or not mine or sum(card > max(out) for card in mine) >= min(len(mine), len(out))


def sure_spoilers(r: Reading, suspect: int | None = None) -> list[Card]:
    """The cards that surely end another seat's run for the moon, for a few hearts at most."""
    shooter = r.moon_threat if suspect is None else suspect
    if shooter is None or r.spade_on_table:
        return []
    shooters = r.rules.side(shooter)

    def spoils(card: Card) -> bool:
        if not (r.stake or r.rules.cost(card)):
            return False
        if r.ducks(card):
            return not any(seat in shooters for seat in (r.trick.winner, *r.behind))
        risky = card in r.rules.costly_spades or (card > QUEEN_OF_SPADES and r.queen_behind)
        return not risky and r.wins_for_sure(card)

    return [card for card in r.legal if spoils(card)]


def spoil_the_moon(r: Reading) -> Card | None:
    """Against a seat that has every point: takes some, or gives some to another."""
    if r.moon_threat is None or r.spade_on_table:
        return None
    if spoilers := sure_spoilers(r):
        if given := [card for card in spoilers if r.ducks(card)]:
            return max(given, key=lambda card: (r.rules.cost(card), card.rank))
        return highest(spoilers)
    led = r.trick.led
    if led is Suit.HEARTS and not r.ducks(highest(r.legal)):
        return highest(r.legal)
    if led and r.legal[0].suit is not led and QUEEN_OF_SPADES not in r.legal:
        stoppers = {highest(r.mine(card.suit)) for card in r.legal}
        rest = [card for card in r.legal if card not in stoppers]
        if rest and r.view.public.points_left < 9 * r.heart_cost:
            return lowest(rest)
    return None


# The signs of a moon are weighed in rough units, fitted to hands in which the expert shot.
_ALARM = 5
_HAS_EVERY_POINT = 1.5
_STOPPER_WORTH = 0.7
_HIGH_ENOUGH_TO_STOP = 11


def moon_risk(view: SeatView, three: Collection[Card]) -> float:
    """Below 0 for passing a heart that one of ours can beat: its receiver can hardly shoot."""
    hearts = [card for card in view.cards if card.suit is Suit.HEARTS]
    kept = max((card.rank for card in hearts if card not in three), default=0)
    beaten = any(card in three and card.rank < kept for card in hearts)
    to_partner = set(view.receivers) == {view.rules.partner(view.seat)}
    return -_STOPPER_WORTH if beaten and kept >= _HIGH_ENOUGH_TO_STOP and not to_partner else 0.0


def suspect(r: Reading) -> int | None:
    """The opponent who can still make the moon, and plays as if they meant to."""
    public = r.view.public
    if not any(public.penalties):
        seats, head_start = tuple(range(r.rules.seats)), 0.0
    elif r.sole_taker is not None and public.points_left:
        seats, head_start = r.rules.side(r.sole_taker), _HAS_EVERY_POINT
    else:
        return None
    signs = {seat: head_start + _signs(r.view, seat) for seat in seats if seat not in r.side}
    return max((s for s in signs if signs[s] >= _ALARM), key=signs.__getitem__, default=None)


def _signs(view: SeatView, seat: int) -> float:
    """A shooter passes low cards and keeps high ones, the opposite of everyone else."""
    gifts = [card for card, by in zip(view.received, view.givers, strict=False) if by == seat]
    low_gifts = sum((card.rank <= 8) - (card.rank >= 12) for card in gifts)
    return low_gifts + sum(_signs_in(view, trick, seat) for trick in view.public.tricks)


def _signs_in(view: SeatView, trick: Trick, seat: int) -> float:
    """A shooter takes the lead and keeps it, and throws low cards rather than high ones."""
    card = next(play.card for play in trick.plays if play.seat == seat)
    led = card == trick.cards[0]
    if trick.winner == seat:
        return (0.5 if led else 2) + bool(view.rules.points(trick.cards))
    if led:
        return 0 if card == view.rules.opening_card else -2
    return -1 if card.rank >= 10 else card.suit is not trick.led


def guard_against_the_moon(r: Reading) -> Card | None:
    """Against a suspect: stops the moon if it surely can, or keeps the cards that could."""
    shooter, led = suspect(r), r.trick.led
    if shooter is None or r.spade_on_table:
        return None
    if spoilers := sure_spoilers(r, shooter):
        given = [card for card in spoilers if r.ducks(card)]
        return highest(given or spoilers)
    if not led:
        return None
    following, top = r.legal[0].suit is led, highest(r.legal)
    if following and led is Suit.HEARTS and not r.ducks(top) and shooter not in r.behind:
        return top
    return _follow_low(r) if following else _throw_no_stopper(r)


def _follow_low(r: Reading) -> Card | None:
    led = r.trick.led
    beaten = led is not Suit.SPADES and all(map(r.ducks, r.legal))
    return lowest(r.legal) if led is Suit.HEARTS or beaten else None


def _throw_no_stopper(r: Reading) -> Card | None:
    """Keeps the top card of each suit, and a low heart to guard the top one."""
    if any(card in r.rules.costly_spades for card in r.legal):
        return None
    kept = {highest(r.mine(card.suit)) for card in r.legal}.union(r.mine(Suit.HEARTS)[:1])
    rest = [card for card in r.legal if card not in kept and not r.rules.bonus(card)]
    return highest(rest) if rest else None
