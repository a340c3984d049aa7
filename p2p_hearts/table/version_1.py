"""The play proof of version 1, with which its transcripts verify and its games can be finished.

That version has no seals: each play proves afresh what the masked hand is made of.
"""

from operator import attrgetter

from p2p_hearts.crypto import group, masking
from p2p_hearts.crypto.group import Entropy, Scalar
from p2p_hearts.crypto.masking import card_point
from p2p_hearts.crypto.proof import Claim, Context
from p2p_hearts.rules import Card
from p2p_hearts.table.deal import DealState


def claim(deal: DealState, seat: int, card: Card | None) -> Claim:
    A, B = deal.held[seat]
    played = (card_point(play.card.index) for play in deal.public.plays if play.seat == seat)
    rest = masking.Masked(A, group.subtract(B, group.total(played)))
    shown = None if card is None else card_point(card.index)
    allowed = [card_point(other.index) for other in _allowed_with(deal, card)]
    return masking.holding_claim(deal.keys[seat], rest, shown, allowed)


def prove(
    deal: DealState,
    context: Context,
    card: Card | None,
    x: Scalar,
    held: set[Card],
    entropy: Entropy,
) -> bytes:
    b = [group.scalar(other in held) for other in _allowed_with(deal, card)]
    return claim(deal, context.seat, card).prove(context, [x, *b], entropy)


def _allowed_with(deal: DealState, card: Card | None) -> list[Card]:
    return sorted(deal.public.unplayed - deal.barred_by(card) - {card}, key=attrgetter("index"))
