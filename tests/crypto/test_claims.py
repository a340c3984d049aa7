"""Each claim against provers who satisfy all of its equations but one."""

import itertools
import os

import pytest

from p2p_hearts.crypto import group, masking, seed, shuffle
from p2p_hearts.crypto.group import G, add, scalar, subtract, times
from p2p_hearts.crypto.masking import Masked, card_point, mask
from p2p_hearts.crypto.shuffle import Mix, check_shuffle, prove_shuffle
from tests.crypto.test_proof import accepted
from tests.crypto.vectors import CONTEXT, SEED

x, other = scalar(1234), scalar(99)
X, Y = times(x, G), times(scalar(5678), G)
CARDS = [card_point(index) for index in range(3)]
DECK = tuple(mask(M, scalar(10 + i), X) for i, M in enumerate(CARDS))
MIX = seed.mix(SEED, 3)
PAIR = DECK[:2]
H, *H_ = shuffle._generators(2)


def proves(claim, *witness):
    return accepted(claim.check(CONTEXT, claim.prove(CONTEXT, witness, os.urandom)))


def shuffles(mix, after):
    proof = prove_shuffle(CONTEXT, X, DECK, after, mix, os.urandom)
    return accepted(check_shuffle(CONTEXT, X, DECK, after, proof))


def forged(after, C, u, v, links):
    """A proof for two cards from freely chosen values, with every blinding factor 1."""
    D, one = [add(G, times(links[0], H))], scalar(1)
    D.append(add(G, times(links[1], D[0])))
    witness = [scalar(2), group.plus(one, links[1]), group.plus(*u), scalar(0), one, one, *v]
    proof = shuffle._claim(X, PAIR, after, C, D, u).prove(CONTEXT, witness, os.urandom)
    return accepted(check_shuffle(CONTEXT, X, PAIR, after, b"".join([*C, *D, proof])))


@pytest.mark.parametrize("p", list(itertools.product(range(3), repeat=3)), ids=str)
def test_only_a_permutation_is_a_shuffle(p):
    mix = Mix(p, MIX.r)
    assert shuffles(mix, mix.apply(DECK, X)) is (len(set(p)) == 3)


@pytest.mark.parametrize("half", ["A", "B"])
def test_a_shuffle_cannot_change_either_half_of_a_card(half):
    first, *rest = MIX.apply(DECK, X)
    assert not shuffles(MIX, (first._replace(**{half: add(getattr(first, half), G)}), *rest))


@pytest.mark.parametrize(
    ("rows", "lie", "good"),
    [
        ([(0, 1), (1, 0)], None, True),
        ([(0, 1), (1, 0)], "commitment", False),
        ([(2, -1), (-1, 2)], None, False),
        ([(2, -1), (-1, 2)], "chain", False),
        ([(2, 0), (0, pow(2, -1, group.ORDER))], None, False),
    ],
    ids=["a swap", "a swap not committed to", "a blend", "a blend with a false chain", "a scaling"],
)
def test_a_shuffle_cannot_blend_or_scale_cards(rows, lie, good):
    """The prover commits to a matrix that is no permutation, and applies its inverse."""
    (a, b), (c, d) = rows
    inverse = pow(a * d - b * c, -1, group.ORDER)
    columns = [(d * inverse, -c * inverse), (-b * inverse, a * inverse)]

    def blend(factors, points):
        return group.total(map(times, map(scalar, factors), points))

    after = tuple(Masked(*(blend(f, half) for half in zip(*PAIR, strict=True))) for f in columns)
    C = [add(G, blend(column, H_)) for column in zip(*rows, strict=True)]
    if lie == "commitment":
        C.reverse()
    u = shuffle._challenges(CONTEXT, X, PAIR, after, C)
    v = [group.dot(map(scalar, row), u) for row in rows]
    assert forged(after, C, u, v, links=u if lie == "chain" else v) is good


def test_a_shuffle_cannot_choose_its_deck_after_its_challenges():
    C = [add(G, H_i) for H_i in H_]
    u = shuffle._challenges(CONTEXT, X, PAIR, PAIR, C)
    assert forged(PAIR, C, u, u, links=u)
    marked = add(PAIR[0].B, times(u[1], G)), subtract(PAIR[1].B, times(u[0], G))
    assert not forged(tuple(map(Masked, (card.A for card in PAIR), marked)), C, u, u, links=u)


def test_shares_must_all_use_the_seats_own_key():
    A = [card.A for card in DECK]
    S = [times(x, point) for point in A]

    def shares(S, witness=x):
        return proves(masking.share_claim(CONTEXT, X, A, S), witness)

    assert shares(S)
    assert not shares([times(other, point) for point in A], other)
    assert not shares([S[1], S[0], S[2]])
    (w0, _), (w1, _), _ = masking.share_claim(CONTEXT, X, A, S).equations[1].public
    cancelling = add(S[0], times(scalar(w1), G)), subtract(S[1], times(scalar(w0), G))
    assert not shares([*cancelling, S[2]])


def test_a_pass_moves_the_same_cards_to_the_receiver():
    t = [scalar(20 + i) for i in range(3)]

    def gives(cards, witness=x, to=Y, change=lambda card: card):
        given = [mask(M, t_i, to) for M, t_i in zip(cards, t, strict=True)]
        claim = masking.scatter_claim(X, [Y] * 3, DECK, (*given[:2], change(given[2])))
        return proves(claim, witness, *t)

    assert gives(CARDS)
    assert not gives([*CARDS[:2], card_point(3)])
    assert not gives(CARDS, to=X)
    assert not gives(CARDS, change=lambda card: card._replace(A=G))
    assert not gives([card.opened(other) for card in DECK], other)


def test_a_holder_cannot_open_its_hand_under_another_key():
    held = Masked(G, add(CARDS[0], times(other, G)))
    assert proves(masking.holding_claim(times(other, G), held, CARDS[0], []), other)
    assert not proves(masking.holding_claim(X, held, CARDS[0], []), other)


@pytest.mark.parametrize("shown", range(4))
@pytest.mark.parametrize("barred", range(5))
def test_a_holding_claim_needs_the_shown_card_and_no_barred_one(shown, barred):
    allowed = [index for index in range(5) if index not in (shown, barred)]
    points = list(map(card_point, allowed))
    claim = masking.holding_claim(X, masking.bundle(DECK), card_point(shown), points)
    honest = shown < 3 and (barred == shown or barred >= 3)
    assert proves(claim, x, *(scalar(index < 3) for index in allowed)) is honest
