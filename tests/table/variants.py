"""Games under the variants, honest and not, for the gallery. A docstring is the exhibit's story."""

from dataclasses import replace

from p2p_hearts.crypto import group, masking
from p2p_hearts.rules import Hand, timer_pass
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.entry import Choose, Give, Pick
from tests.table.cheats import Attempt
from tests.table.driver import Table, bot, moon, signed, write


def _high_cards_to_the_even_seats(view, passing):
    lowest = sorted(view.cards, key=lambda card: card.rank)[:3]
    return timer_pass(view.cards) if view.seat % 2 else lowest


def wild():
    rules = "hands=1", "passing=scatter", "moon=choose", "partners", "shoot-the-sun"
    return Table(*rules, choose=_high_cards_to_the_even_seats)


def _sun_from(hand):
    """The hand played out so that seats 0 and 2 take every trick, or None."""
    if any(trick.winner % 2 for trick in hand.public.tricks):
        return None
    if hand.over:
        return hand
    cards = sorted(hand.legal_cards(), key=lambda card: card.rank, reverse=hand.turn % 2 == 0)
    return next(filter(None, (_sun_from(hand.play(card)) for card in cards)), None)


def until_the_sun():
    table = wild().until(Phase.OPEN)
    held = tuple(seat.view().cards for seat in table.seats)
    plays = _sun_from(Hand(table.deal.public, (), held, ((),))).public.plays
    table.choose = lambda view, passing: [plays[len(view.public.plays)].card]
    return table.until(Phase.CHOOSE)


def scattered_sun():
    """Passes scatter. Two partners take every trick, and choose to take 52 off."""
    return until_the_sun().step(True).finish()


def spot_maria():
    """Spot hearts with Black Maria. Cy leaves and is charged 146; then a moon is chosen to add."""
    table = Table("seats=3", "hands=1", "moon=choose", "spot-hearts", "black-maria")
    table.until(Phase.SHUFFLE).change_players({2: bot("Cedar", table.terms.players[0])}, charge=146)
    return table.steer(moon).step(False).finish()


def scattered_to_one_seat():
    """Seat 0 masks all three cards of a scattered pass for the seat on its left."""
    table = wild().until(Phase.GIVE)
    seat, deal = table.seats[0], table.deal
    t = [group.random_scalar(seat.entropy) for _ in range(3)]
    points = (masking.card_point(card.index) for card in seat.view().passed)
    given = tuple(masking.mask(M, t_i, deal.keys[1]) for M, t_i in zip(points, t, strict=True))
    claim = masking.scatter_claim(deal.keys[0], [deal.keys[1]] * 3, deal.picked(0), given)
    proof = claim.prove(seat.context, [seat.x, *t], seat.entropy)
    return Attempt(table, (seat.sign(Give(masking.write_deck(given), proof)),), 0)


def one_card_scattered_twice():
    """Seat 0 picks one card for two receivers."""
    table = wild().until(Phase.PICK)
    return Attempt(table, (table.seats[0].sign(Pick((5, 2, 5), False)),), 0)


def moon_chosen_by_the_partner():
    """The partner who did not take the queen decides on the moon."""
    table = until_the_sun()
    partner = table.deal.rules.partner(table.deal.public.shooter)
    return Attempt(table, (table.seats[partner].sign(Choose(False, False)),), partner)


def cheap_walkout():
    """Cy leaves a game of spot hearts, and is charged only 26."""
    table = Table("seats=3", "spot-hearts")
    return table.transcript(signed(table.next_terms({2: bot("Cedar", table.terms.players[0])})))


def partner_spared():
    """Di leaves and is charged, but her partner's total stays as it was."""
    table = Table("partners")
    terms = table.next_terms({3: bot("Hazel", table.terms.players[0])})
    spared = replace(terms.previous, totals=(0, 0, 0, 26))
    return table.transcript(signed(replace(terms, previous=spared)))


def three_partners():
    """Three seats sign for partners."""
    return write([signed(replace(Table("seats=3").terms, rules=("seats=3", "partners")))])


FAIR = scattered_sun, spot_maria
CHEATING = {
    scattered_to_one_seat: "could not prove that they passed the cards they had picked",
    one_card_scattered_twice: "picked a card twice",
    moon_chosen_by_the_partner: "acted out of turn",
}
ALTERED = {
    cheap_walkout: "makes a wrong charge",
    partner_spared: "does not carry over",
    three_partners: "needs four seats",
}
