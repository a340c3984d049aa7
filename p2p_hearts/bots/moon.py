"""A club player's habits about the moon: take one that is there, and spoil another's."""

from p2p_hearts.bots.reading import Reading, highest, lowest
from p2p_hearts.rules import QUEEN_OF_SPADES, Card, Suit


def run_for_the_moon(r: Reading) -> tuple[Card, str] | None:
    """Only when the rest of the tricks are there for the taking."""
    if not r.moon_open or not r.view.public.points_left:
        return None
    winners = [card for card in r.legal if r.wins_for_sure(card)]
    if not winners or not all(_runs(r, suit) for suit in Suit):
        return None
    return highest(winners), "Your cards can take every point: go for the moon."


def _runs(r: Reading, suit: Suit) -> bool:
    """Whether our cards of the suit all win, when led from the top."""
    mine, out = r.mine(suit), r.out(suit)
    return not out or not mine or sum(card > max(out) for card in mine) >= min(len(mine), len(out))


def sure_spoilers(r: Reading) -> list[Card]:
    """The cards that surely end another seat's run for the moon, for a few hearts at most."""
    shooter, trick = r.moon_threat, r.trick
    if shooter is None or QUEEN_OF_SPADES in trick.cards:
        return []

    def spoils(card: Card) -> bool:
        if r.ducks(card):
            goes_elsewhere = trick.winner != shooter and shooter not in r.behind
            return goes_elsewhere and bool(trick.points or card.points)
        safe = card != QUEEN_OF_SPADES and not (card > QUEEN_OF_SPADES and r.queen_behind)
        return safe and bool(trick.points or card.points) and r.wins_for_sure(card)

    return [card for card in r.legal if spoils(card)]


def spoil_the_moon(r: Reading) -> tuple[Card, str] | None:
    if r.moon_threat is None or QUEEN_OF_SPADES in r.trick.cards:
        return None
    if spoilers := sure_spoilers(r):
        if given := [card for card in spoilers if r.ducks(card)]:
            card = max(given, key=lambda card: (card.points, card.rank))
            return card, "One player has every point: see that another gets some."
        return highest(spoilers), "One player has every point: take some to stop the moon."
    led = r.trick.led
    if led is Suit.HEARTS and not r.ducks(highest(r.legal)):
        return highest(r.legal), "One player has every point: try for this trick."
    if led and r.legal[0].suit is not led and QUEEN_OF_SPADES not in r.legal:
        stoppers = {highest(r.mine(card.suit)) for card in r.legal}
        rest = [card for card in r.legal if card not in stoppers]
        if rest and r.view.public.points_left < 9:
            return lowest(rest), "One player has every point: keep your high cards to stop them."
    return None
