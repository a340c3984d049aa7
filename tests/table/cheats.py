"""Seats that really cheat: each signs the best entry that it can make for its lie."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace

from p2p_hearts.crypto import group, masking, seals, seed
from p2p_hearts.crypto.group import IDENTITY, ORDER, G
from p2p_hearts.crypto.masking import card_point
from p2p_hearts.crypto.shuffle import prove_shuffle
from p2p_hearts.rules import Suit
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.entry import (
    CardPlay,
    Commit,
    Entry,
    Give,
    Lack,
    Pick,
    Reveal,
    Seal,
    Share,
    Shuffle,
)
from p2p_hearts.table.seat import Seat
from p2p_hearts.table.transcript import write_evidence
from tests.table.driver import Table, secret, timers_choice

ORDER_TWO = bytes.fromhex("ec" + "ff" * 30 + "7f")
OFF_CURVE = bytes([2]) + bytes(31)
FALSE_KEY = "could not prove that it was their own"
FALSE_SHUFFLE = "could not prove that the cards stayed the same"
FALSE_SEALS = "could not prove that they sealed the cards they held"
FALSE_PLAY = "could not prove that the play was legal"
IMPOSSIBLE_PLAY = "which nobody could play just then"


@dataclass(frozen=True)
class Attempt:
    table: Table
    evidence: tuple[Entry, ...]
    culprit: int

    def transcript(self):
        """As an honest machine would write it."""
        return self.table.transcript(write_evidence(self.evidence))


@dataclass(frozen=True)
class Cheat:
    name: str
    story: str
    deed: str
    attempt: Callable[[], Attempt]


CHEATS = []


def cheat(deed):
    def register(attempt):
        CHEATS.append(Cheat(attempt.__name__.replace("_", "-"), attempt.__doc__, deed, attempt))
        return attempt

    return register


def _void_clubs(view, passing):
    if not passing:
        return timers_choice(view, passing)
    return view.cards[-3:] if view.cards[3].suit is Suit.CLUBS else view.cards[:3]


def three():
    """The smallest table, with a deal that leaves one seat without clubs after the pass."""
    return Table("seats=3", "hands=1", salt="d", choose=_void_clubs)


def _at(phase, number=None):
    table = three().until(phase, number)
    return table, table.seat(Seat, table.referee.waiting_for[0])


def _tries(table, seat, content):
    return Attempt(table, (seat.sign(content),), seat.seat)


def _commit(seat, X, x):
    proof = masking.key_claim(X).prove(seat.context, [x], seat.entropy)
    return Commit(seed.commitment(seat.seed), X, proof)


@cheat(FALSE_KEY)
def rogue_key():
    """The last seat subtracts the others' keys from its own, to hold the table key alone."""
    table, seat = _at(Phase.COMMIT, 2)
    others = group.total(commit.key for _, commit in table.referee.entered.values())
    X = group.subtract(group.times(seat.x, G), others)
    return _tries(table, seat, _commit(seat, X, seat.x))


@cheat(FALSE_KEY)
def proof_of_another_seat():
    """A seat copies its neighbour's key and proof."""
    table, seat = _at(Phase.COMMIT, 1)
    return _tries(table, seat, table.entry(0).content())


@cheat(FALSE_KEY)
def proof_of_another_game():
    """A seat sends the key and proof that it used in another game."""
    table, seat = _at(Phase.COMMIT)
    return _tries(table, seat, Table("seats=3", salt="elsewhere").entry(0).content())


@cheat(FALSE_KEY)
def key_outside_the_group():
    """The key has a part of order 2, and an even challenge hides that from the equation."""
    table, seat = _at(Phase.COMMIT)
    X = group.add(group.times(seat.x, G), ORDER_TWO)
    tries = (_commit(seat, X, seat.x) for _ in itertools.count())
    challenge = masking.key_claim(X).challenge
    even = next(each for each in tries if challenge(seat.context, each.proof[:32])[0] % 2 == 0)
    return _tries(table, seat, even)


@cheat("(the identity)")
def identity_key():
    """The key is the identity, with a true proof that its secret is 0."""
    table, seat = _at(Phase.COMMIT)
    return _tries(table, seat, _commit(seat, IDENTITY, group.scalar(0)))


@cheat("(an unreduced scalar)")
def unreduced_scalar():
    """A true proof, with the order of the group added to its response."""
    table, seat = _at(Phase.COMMIT)
    honest = seat.content()
    z = (group.integer(honest.proof[32:]) + ORDER).to_bytes(32, "little")
    return _tries(table, seat, replace(honest, proof=honest.proof[:32] + z))


@cheat("(the wrong length)")
def padded_proof():
    """A true proof, with one more word after it."""
    table, seat = _at(Phase.COMMIT)
    honest = seat.content()
    return _tries(table, seat, replace(honest, proof=honest.proof + bytes(32)))


@cheat("signed an entry that cannot be read")
def gibberish():
    """The content is not msgpack."""
    table, seat = _at(Phase.COMMIT)
    game = table.log.charter.game
    return Attempt(table, (Entry.sign(seat.signer, game, 0, 0, game, b"\xc1"),), 0)


@cheat("the wrong kind of entry")
def wrong_kind():
    """A seat reveals a seed where it must commit to one."""
    table, seat = _at(Phase.COMMIT)
    return _tries(table, seat, Reveal(seat.seed))


@cheat("signed two different entries for one round")
def double_signature():
    """A seat shows two true commitments to different machines."""
    table, seat = _at(Phase.COMMIT)
    both = table.entry(0), seat.sign(seat.content())
    return Attempt(table.until(Phase.SHUFFLE), both, 0)


@cheat("acted out of turn")
def out_of_turn():
    """Seat 1 makes a true shuffle when it is seat 0's turn."""
    table = three().until(Phase.SHUFFLE)
    return Attempt(table, (table.entry(1),), 1)


@cheat("acted out of turn")
def out_of_turn_earlier():
    """The same entry comes to light after its round has closed."""
    attempt = out_of_turn()
    attempt.table.step()
    return attempt


def _shuffle(seat, mix, change=lambda deck: deck):
    K, before = seat.deal.table_key, seat.deal.decks[-1]
    after = change(mix.apply(before, K))
    proof = prove_shuffle(seat.context, K, before, after, mix, seat.entropy)
    return Shuffle(masking.write_deck(after), proof)


@cheat(FALSE_SHUFFLE)
def doubled_card():
    """A shuffle has one card twice, and lacks another."""
    table, seat = _at(Phase.SHUFFLE)
    mix = seed.mix(seat.seed, 51)
    return _tries(table, seat, _shuffle(seat, replace(mix, p=(mix.p[1], *mix.p[1:]))))


@cheat(FALSE_SHUFFLE)
def marked_cards():
    """A shuffle adds a point to one card and takes it from another, so the sum is unchanged."""

    def mark(deck):
        up, down = group.add(deck[0].B, G), group.subtract(deck[1].B, G)
        return (deck[0]._replace(B=up), deck[1]._replace(B=down), *deck[2:])

    table, seat = _at(Phase.SHUFFLE)
    return _tries(table, seat, _shuffle(seat, seed.mix(seat.seed, 51), mark))


@cheat(FALSE_SHUFFLE)
def card_off_the_curve():
    """A shuffled deck holds 32 bytes that are no point."""
    table, seat = _at(Phase.SHUFFLE)
    honest = table.entry(0).content()
    return _tries(table, seat, replace(honest, deck=OFF_CURVE + honest.deck[32:]))


@cheat("could not prove that they dealt the others' cards unchanged")
def false_share():
    """Two shares are false, by amounts that cancel in their sum."""
    table, seat = _at(Phase.SHARE)
    first, second, *rest = group.read_points(table.entry(0).content().shares, 34)
    shares = [group.add(first, G), group.subtract(second, G), *rest]
    proof = table.deal.share_claim(seat.context, shares).prove(seat.context, [seat.x], seat.entropy)
    return _tries(table, seat, Share(b"".join(shares), proof))


@cheat("cards to pass instead of")
def four_cards_picked():
    """A seat would be rid of four cards."""
    return _tries(*_at(Phase.PICK), Pick((0, 1, 2, 3), False))


@cheat("picked a card twice")
def one_card_picked_twice():
    """A seat would pass one card twice."""
    return _tries(*_at(Phase.PICK), Pick((0, 0, 1), False))


@cheat("from outside their own hand")
def neighbours_card_picked():
    """A seat picks the first position after its own."""
    return _tries(*_at(Phase.PICK), Pick((0, 1, 17), False))


@cheat("could not prove that they passed the cards they had picked")
def swapped_pass():
    """Having seen what it receives, the last seat gives a card that it holds but did not pick."""
    table, seat = _at(Phase.GIVE, 2)
    view, Y = seat.view(), table.deal.receiver_keys(2)[0]
    picked = [masked.opened(seat.x) for masked in table.deal.picked(2)]
    kept = next(card for card in view.cards if card not in view.passed)
    t = [group.random_scalar(seat.entropy) for _ in picked]
    given = tuple(map(masking.mask, [card_point(kept.index), *picked[1:]], t, [Y] * 3))
    proof = table.deal.give_claim(2, given).prove(seat.context, [seat.x, *t], seat.entropy)
    return _tries(table, seat, Give(masking.write_deck(given), proof))


def _seals(seat, held, change=lambda sealed: sealed):
    """Seals that say `held`, once changed, and the proof with the seat's true hand as witness."""
    deck, hand, cards = seat.deal.rules.deck, seat.deal.held[seat.seat], seat.view().cards
    r = [seed.seal_key(seat.seed, card.index) for card in deck]
    sealed = change([seals.seal(r_j, card in held) for r_j, card in zip(r, deck, strict=True)])
    w = seals._weights(seat.context, seat.deal.keys[seat.seat], hand, sealed)
    witness = [seat.x, group.dot(w, r), *(group.scalar(card in cards) for card in deck)]
    proof = seat.deal.seal_claim(seat.context, sealed).prove(seat.context, witness, seat.entropy)
    return Seal(b"".join(sealed), proof)


@cheat(FALSE_SEALS)
def card_sealed_as_absent():
    """A seat seals a no for a card that it holds, so as to revoke later."""
    table, seat = _at(Phase.SEAL)
    return _tries(table, seat, _seals(seat, seat.view().cards[1:]))


@cheat(FALSE_SEALS)
def seals_exchanged():
    """A seat's seals name as many cards as it holds, but one of them is another seat's."""
    table, seat = _at(Phase.SEAL)
    cards = seat.view().cards
    wanted = min(table.deal.public.unplayed - set(cards))
    return _tries(table, seat, _seals(seat, [wanted, *cards[1:]]))


@cheat(FALSE_SEALS)
def seal_outside_the_group():
    """A true seal has a part of order 2 added to it."""
    table, seat = _at(Phase.SEAL)
    entry = _seals(seat, seat.view().cards, lambda C: [group.add(C[0], ORDER_TWO), *C[1:]])
    return _tries(table, seat, entry)


def _opener(holds):
    table = three().until(Phase.OPEN)
    number = next(seat.seat for seat in table.seats if seat.must_choose() is holds)
    return table, table.seat(Seat, number)


@cheat("denied holding the")
def false_lack():
    """The holder of the 2C says that it is elsewhere."""
    table, seat = _opener(holds=True)
    return _tries(table, seat, Lack(seat.prove_holding(None)))


@cheat(FALSE_PLAY)
def false_opener():
    """A seat leads the 2C without holding it."""
    table, seat = _opener(holds=False)
    return _tries(table, seat, seat.content([table.deal.rules.opening_card]))


@cheat(IMPOSSIBLE_PLAY)
def wrong_opening_card():
    """The holder of the 2C leads another card, with a true proof that they hold it."""
    table, seat = _opener(holds=True)
    card = seat.view().cards[1]
    return _tries(table, seat, CardPlay(card.index, False, seed.seal_key(seat.seed, card.index)))


@cheat(IMPOSSIBLE_PLAY)
def card_played_twice():
    """The second player plays the 2C again."""
    return _tries(*_at(Phase.PLAY), CardPlay(0, False, b""))


@cheat(IMPOSSIBLE_PLAY)
def card_not_in_the_deck():
    """A seat plays the 2D, which a game of three leaves out."""
    return _tries(*_at(Phase.PLAY), CardPlay(13, False, b""))


@cheat(FALSE_PLAY)
def card_not_held():
    """A seat follows suit with a club that another seat holds."""
    table, seat = _at(Phase.PLAY)
    club = min(table.deal.public.unplayed - set(seat.view().cards))
    return _tries(table, seat, seat.content([club]))


def _breaks(rule):
    """Play on until the seat on turn holds a card that only `rule` forbids, and play that."""

    def forbidden(public, cards):
        return [card for card in cards if rule in (public.refusal(cards, card) or "")]

    table = three().steer(
        lambda hand: not hand.over and forbidden(hand.public, hand.cards[hand.turn])
    )
    seat = table.seat(Seat, table.deal.public.turn)
    return _tries(table, seat, seat.content(forbidden(table.deal.public, seat.view().cards)[:1]))


@cheat(FALSE_PLAY)
def revoke():
    """A seat discards although it can follow suit."""
    return _breaks("must follow")


@cheat(FALSE_PLAY)
def heart_too_early():
    """A seat leads a heart before hearts are broken, holding other suits."""
    return _breaks("not broken")


@cheat(FALSE_PLAY)
def points_on_the_first_trick():
    """A seat without clubs drops a heart on the first trick, holding safe cards."""
    return _breaks("No points")


@cheat("revealed a seed other than")
def another_seed():
    """A seat reveals a seed that it never committed to."""
    return _tries(*_at(Phase.REVEAL), Reveal(secret("another seed")))


class _OwnKey(Seat):
    x = group.scalar(7)


@cheat("used a key that did not come from their seed")
def key_not_from_the_seed():
    """A seat plays a whole proved hand under a key of its own choice."""
    table = three()
    table.seats[0] = table.seat(_OwnKey, 0)
    return Attempt(table, (table.until(Phase.REVEAL).entry(0),), 0)


class _Stacker(Seat):
    def content(self, choice=(), timed_out=False):
        if self.deal.phase is not Phase.SHUFFLE:
            return super().content(choice, timed_out)
        return _shuffle(self, replace(seed.mix(self.seed, 51), p=tuple(range(51))))


@cheat("made a shuffle that did not come from their seed")
def shuffle_not_from_the_seed():
    """Seat 1 leaves the order as it is. The proof is true, so only the seeds can show it."""
    table = three()
    table.seats[1] = table.seat(_Stacker, 1)
    table.until(Phase.REVEAL, 2)
    return Attempt(table, tuple(map(table.entry, range(3))), 1)
