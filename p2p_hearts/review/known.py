"""What a checked hand shows of the cards, whether or not its seeds were revealed."""

from dataclasses import replace

from p2p_hearts.rules import Hand, Match
from p2p_hearts.rules.hand import BySeat
from p2p_hearts.table.audit import CheckedHand
from p2p_hearts.table.events import Scored


def points(scored: Scored) -> tuple[int, ...]:
    """By seat, what the hand cost its side: after the moon, but before a total is halved."""
    public = scored.public
    unhalved = Match(replace(public.rules, exact_target_resets=False), scored.before).after(public)
    return tuple(new - old for old, new in zip(scored.before, unhalved.totals, strict=True))


def held(hand: CheckedHand) -> BySeat:
    """Each seat's cards after the pass: it went on to play exactly those."""
    public = hand.scored.public
    return tuple(
        tuple(sorted(play.card for play in public.plays if play.seat == seat))
        for seat in range(public.rules.seats)
    )


def dealt(hand: CheckedHand) -> BySeat | None:
    """The cards as they were dealt; None if a missing seed keeps the pass hidden."""
    public = hand.scored.public
    if hand.opened:
        return hand.opened.dealt
    return None if public.rules.has_pass(public.number) else held(hand)


def face_up(hand: CheckedHand) -> Hand:
    """The finished hand. A hidden pass appears as a pass of no cards."""
    if hand.opened:
        return hand.opened
    public = hand.scored.public
    nothing: BySeat = ((),) * public.rules.seats
    return Hand(public, held(hand), nothing, None if dealt(hand) else nothing)
