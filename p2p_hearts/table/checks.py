"""What the content of each kind of entry must satisfy, and what to say when it does not."""

from collections.abc import Sequence
from dataclasses import dataclass

from p2p_hearts.crypto import group, masking, seals, seed
from p2p_hearts.crypto.proof import Context, Sum
from p2p_hearts.crypto.shuffle import check_shuffle
from p2p_hearts.rules import PASS_SIZE, Card, Hand, IllegalMove
from p2p_hearts.table import version_1
from p2p_hearts.table.deal import DealState, Phase
from p2p_hearts.table.entry import (
    CardPlay,
    Choose,
    Commit,
    Content,
    Give,
    Lack,
    Pick,
    Reveal,
    Seal,
    Share,
    Shuffle,
)


class Refused(Exception):
    """An entry that breaks the rules.

    `deed` completes a sentence that begins with the seat's name.
    """

    def __init__(self, seat: int, deed: str) -> None:
        super().__init__(deed)
        self.seat = seat
        self.deed = deed


@dataclass(frozen=True)
class Obligation:
    """Sums that must vanish; if they do not, the seat did `deed`."""

    sums: list[Sum]
    deed: str = ""


def check(deal: DealState, context: Context, content: Content) -> Obligation:
    """Check an entry's content, and return the sums that must still vanish.

    Raises `Refused` for what can be seen at once.
    """
    try:
        return _check(deal, context, content)
    except group.Invalid as error:
        raise Refused(context.seat, f"sent a proof that cannot be read ({error})") from error


def _check(deal: DealState, context: Context, content: Content) -> Obligation:
    seat = context.seat
    match deal.phase, content:
        case Phase.COMMIT, Commit(_, key, proof):
            sums = masking.key_claim(*group.read_points(key, 1)).check(context, proof)
            return Obligation(sums, "offered a key but could not prove that it was their own")
        case Phase.SHUFFLE, Shuffle(deck, proof):
            after = masking.read_deck(deck, len(deal.rules.deck))
            sums = check_shuffle(context, deal.table_key, deal.decks[-1], after, proof)
            return Obligation(sums, "shuffled but could not prove that the cards stayed the same")
        case Phase.SHARE, Share(shares, proof):
            points = group.read_points(shares, len(deal.shared_positions(seat)))
            sums = deal.share_claim(context, points).check(context, proof)
            return Obligation(sums, "could not prove that they dealt the others' cards unchanged")
        case Phase.PICK, Pick(positions):
            return _check_pick(deal, seat, positions)
        case Phase.GIVE, Give(cards, proof):
            sums = deal.give_claim(seat, masking.read_deck(cards, PASS_SIZE)).check(context, proof)
            return Obligation(sums, "could not prove that they passed the cards they had picked")
        case Phase.SEAL, Seal(sealed, proof):
            points = group.read_points(sealed, len(deal.rules.deck))
            sums = deal.seal_claim(context, points).check(context, proof)
            return Obligation(sums, "could not prove that they sealed the cards they held")
        case Phase.OPEN, Lack(proof):
            deed = f"denied holding the {deal.rules.opening_card.pretty} but could not prove it"
            return _check_holding(deal, context, None, proof, deed)
        case Phase.OPEN | Phase.PLAY, CardPlay(index, _, proof):
            return _check_play(deal, context, Card.from_index(index), proof)
        case Phase.CHOOSE, Choose():
            return Obligation([])
        case Phase.REVEAL, Reveal(revealed):
            return _check_seed(deal, seat, revealed)
    raise Refused(seat, f"sent the wrong kind of entry for the {deal.phase.value} round")


def _check_pick(deal: DealState, seat: int, positions: tuple[int, ...]) -> Obligation:
    if len(positions) != PASS_SIZE:
        raise Refused(seat, f"picked {len(positions)} cards to pass instead of {PASS_SIZE}")
    if len(set(positions)) < PASS_SIZE or positions != deal.rules.arranged(positions):
        raise Refused(seat, "picked a card twice, or out of order, for the pass")
    if max(positions) >= deal.rules.hand_size:
        raise Refused(seat, "picked a card to pass from outside their own hand")
    return Obligation([])


def _check_play(deal: DealState, context: Context, card: Card, proof: bytes) -> Obligation:
    played = f"played the {card.pretty}"
    deed = f"{played} but could not prove that the play was legal"
    try:
        return _check_holding(deal, context, card, proof, deed)
    except IllegalMove as error:
        raise Refused(context.seat, f"{played}, which nobody could play just then") from error
    except group.Invalid as error:
        raise Refused(context.seat, deed) from error


def _check_holding(
    deal: DealState, context: Context, card: Card | None, proof: bytes, deed: str
) -> Obligation:
    """Check that the seat holds `card`, if one is named, and nothing that this bars."""
    if deal.version == 1:
        return Obligation(version_1.claim(deal, context.seat, card).check(context, proof), deed)
    sealed = deal.seals[context.seat]
    noes = [sealed[other] for other in deal.barred_by(card)]
    if not seals.shows(proof, None if card is None else sealed[card], noes):
        raise Refused(context.seat, deed)
    return Obligation([])


def _check_seed(deal: DealState, seat: int, revealed: bytes) -> Obligation:
    if seed.commitment(revealed) != deal.seed_hashes[seat]:
        raise Refused(seat, "revealed a seed other than the one they had committed to")
    if group.times(seed.secret_key(revealed), group.G) != deal.keys[seat]:
        raise Refused(seat, "used a key that did not come from their seed")
    return Obligation([])


def open_hand(deal: DealState, seeds: Sequence[bytes]) -> Hand:
    """The second check, which leans on no proof: deal from the seeds, and play face up."""
    rules = deal.rules
    order, deck = seed.deal_again(seeds, deal.card_points)
    if deck != deal.decks[-1]:
        for seat, revealed in enumerate(seeds):
            honest = seed.mix(revealed, len(deck)).apply(deal.decks[seat], deal.table_key)
            if honest != deal.decks[seat + 1]:
                raise Refused(seat, "made a shuffle that did not come from their seed")
    dealt = [[rules.deck[order[i]] for i in deal.positions(seat)] for seat in range(rules.seats)]
    hand = Hand.deal(dealt, number=deal.public.number, rules=rules)
    if deal.picks:
        hand = hand.pass_cards([[dealt[s][i] for i in pick] for s, pick in enumerate(deal.picks)])
    for play in deal.public.plays:
        if hand.public.refusal(hand.cards[play.seat], play.card):
            deed = f"played the {play.card.pretty}, which the opened hand shows to be illegal"
            raise Refused(play.seat, deed)
        hand = hand.play(play.card)
    subtracted = deal.public.moon_subtracted
    return hand if subtracted is None else hand.choose_moon(subtracted)
