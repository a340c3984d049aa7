"""What a checked hand shows of the cards, whether or not its seeds were revealed."""

from p2p_hearts.rules import Hand
from p2p_hearts.rules.hand import BySeat
from p2p_hearts.table.audit import CheckedHand


def held(hand: CheckedHand) -> BySeat:
    """Each seat's cards after the pass: it went on to play exactly those."""
    public = hand.scored.public
    return tuple(
        tuple(sorted(play.card for play in public.plays if play.seat == seat))
        for seat in range(public.rules.seats)
    )


def dealt(hand: CheckedHand) -> BySeat | None:
    """None if there was a pass, and a missing seed keeps it hidden."""
    public = hand.scored.public
    if hand.opened:
        return hand.opened.dealt
    return None if public.rules.pass_offset(public.number) else held(hand)


def face_up(hand: CheckedHand) -> Hand:
    """The finished hand. A hidden pass appears as a pass of no cards."""
    if hand.opened:
        return hand.opened
    public = hand.scored.public
    nothing: BySeat = ((),) * public.rules.seats
    return Hand(public, held(hand), nothing, None if dealt(hand) else nothing)
