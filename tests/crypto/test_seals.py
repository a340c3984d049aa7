"""Seals say just what the masked hand holds, and unseal to nothing else."""

import itertools
import os

import pytest

from p2p_hearts.crypto import group, masking, seals
from p2p_hearts.crypto.group import ORDER, G, Invalid, add, scalar, subtract, times
from p2p_hearts.crypto.masking import Masked, card_point
from tests.crypto.test_claims import X, other, proves, x
from tests.crypto.vectors import CONTEXT

M = [card_point(index) for index in range(4)]
HELD = (True, False, True, False)
HAND = masking.mask(add(M[0], M[2]), scalar(7), X)
R = [group.random_scalar(os.urandom) for _ in M]
C = list(map(seals.seal, R, HELD))
H = seals._generator()


def accepted(C, b=HELD, hand=HAND, secret=x):
    r = group.dot(seals._weights(CONTEXT, X, hand, C), R)
    return proves(seals.seal_claim(CONTEXT, X, hand, M, C), secret, r, *map(scalar, b))


@pytest.mark.parametrize("said", list(itertools.product([False, True], repeat=4)), ids=str)
def test_only_true_seals_are_proved_with_either_witness(said):
    sealed = list(map(seals.seal, R, said))
    assert accepted(sealed, b=HELD) is (said == HELD)
    assert accepted(sealed, b=said) is (said == HELD)


def test_seals_cannot_be_chosen_after_their_weights():
    w = seals._weights(CONTEXT, X, HAND, C)
    assert not accepted([add(C[0], times(w[1], H)), subtract(C[1], times(w[0], H)), *C[2:]])


def test_a_hand_cannot_be_sealed_as_it_opens_under_another_key():
    assert not accepted(C, hand=Masked(G, add(add(M[0], M[2]), times(other, G))), secret=other)


@pytest.mark.parametrize("shown", [None, *range(4)])
def test_unsealing_works_exactly_for_a_held_card_and_others_not_held(shown):
    rest = [j for j in range(4) if j != shown]
    for barred in (each for n in range(5) for each in itertools.combinations(rest, n)):
        r, yes = (None, None) if shown is None else (R[shown], C[shown])
        proof = seals.unseal(r, [R[j] for j in barred])
        true = (shown is None or HELD[shown]) and not any(HELD[j] for j in barred)
        assert seals.shows(proof, yes, [C[j] for j in barred]) is true


@pytest.mark.parametrize("yes", [0, 1])
def test_a_barred_card_cannot_stand_in_for_the_one_played_whatever_the_signs(yes):
    """Seal 2 is a yes: added it makes up for a no, and subtracted it cancels a yes."""
    for sign in (1, -1):
        proof = scalar(group.integer(R[yes]) + sign * group.integer(R[2]))
        assert not seals.shows(proof, C[yes], [C[2]])


@pytest.mark.parametrize(
    "proof", [b"", R[0] * 2, (group.integer(R[0]) + ORDER).to_bytes(32, "little")], ids=len
)
def test_an_unsealing_is_one_reduced_scalar(proof):
    with pytest.raises(Invalid):
        seals.shows(proof, C[0], [])
