"""The group and the linear proof at their edges, where batching could change a verdict."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from p2p_hearts.crypto import group, masking
from p2p_hearts.crypto.group import IDENTITY, ORDER, G, Invalid, scalar, times
from p2p_hearts.crypto.proof import Claim, Context, Equation, Term, vanish
from tests.crypto.vectors import CONTEXT, INVALID_POINTS

P = masking.card_point(0)
STRAYS = {name: point for name, point in INVALID_POINTS.items() if point != IDENTITY}


def one_by_one(sums):
    """The plain check: no weights, and nothing merged."""
    try:
        return all(
            group.total(times(scalar(k), point) for k, point in terms) == IDENTITY for terms in sums
        )
    except Invalid:
        return False


def accepted(sums):
    plain = one_by_one(sums)
    assert vanish(sums) is plain
    return plain


def knows(a, b, name="test"):
    """The claim to know the two parts of aG + bP."""
    point = group.add(times(scalar(a), G), times(scalar(b), P))
    return Claim(name, 2, [Equation([(1, point)], [Term(0, G), Term(1, P)])])


@pytest.mark.parametrize("point", STRAYS.values(), ids=STRAYS)
@pytest.mark.parametrize("k", [0, 1, 8, ORDER - 1])
def test_a_point_outside_the_group_is_refused_whatever_its_factor(point, k):
    assert not group.in_group(point)
    with pytest.raises(Invalid):
        times(scalar(k), point)
    assert not accepted([[(k, point), (-k, point)]])


def test_the_identity_may_be_computed_but_not_sent():
    assert times(scalar(0), G) == times(scalar(0), P) == times(scalar(5), IDENTITY) == IDENTITY
    with pytest.raises(Invalid):
        group.read_points(P + IDENTITY, 2)


@pytest.mark.parametrize("operation", [group.add, group.subtract])
def test_a_point_off_the_curve_cannot_be_added(operation):
    with pytest.raises(Invalid):
        operation(P, INVALID_POINTS["off the curve"])


@pytest.mark.parametrize("value", [ORDER, ORDER + 1, 2**256 - 1])
def test_an_unreduced_scalar_is_refused(value):
    assert group.read_scalars(scalar(-1) + scalar(0), 2) == (ORDER - 1, 0)
    with pytest.raises(Invalid):
        group.read_scalars(value.to_bytes(32, "little"), 1)


@pytest.mark.parametrize("size", [0, 31, 64, 95, 97, 128])
def test_a_proof_has_one_length(size):
    proof = knows(3, 4).prove(CONTEXT, [scalar(3), scalar(4)], os.urandom)
    with pytest.raises(Invalid):
        knows(3, 4).check(CONTEXT, proof.ljust(size, b"\0")[:size])


def test_a_true_proof_with_a_zero_response_is_accepted():
    nonces = iter([os.urandom(64), bytes(64)])
    proof = knows(3, 0).prove(CONTEXT, [scalar(3), scalar(0)], lambda _: next(nonces))
    assert proof[64:] == bytes(32)
    assert accepted(knows(3, 0).check(CONTEXT, proof))


def test_a_false_proof_with_zero_responses_is_refused():
    assert not accepted(knows(3, 4).check(CONTEXT, G + bytes(64)))


@pytest.mark.parametrize(
    ("claim", "context"),
    [
        (knows(3, 4), Context(bytes(32), CONTEXT.seat)),
        (knows(3, 4), Context(CONTEXT.history, 0)),
        (knows(3, 4, name="other"), CONTEXT),
        (knows(3, 5), CONTEXT),
    ],
    ids=["history", "seat", "name", "statement"],
)
def test_a_proof_cannot_be_replayed_under_another(claim, context):
    proof = knows(3, 4).prove(CONTEXT, [scalar(3), scalar(4)], os.urandom)
    assert accepted(knows(3, 4).check(CONTEXT, proof))
    assert not accepted(claim.check(context, proof))


def test_a_statement_cannot_be_chosen_after_its_challenge():
    e = group.integer(masking.key_claim(G).challenge(CONTEXT, P))
    X = times(scalar(pow(e, -1, ORDER)), group.subtract(G, P))
    assert not accepted(masking.key_claim(X).check(CONTEXT, P + scalar(1)))


def test_a_commitment_cannot_be_chosen_after_its_challenge():
    claim = masking.key_claim(P)
    R = group.subtract(G, times(claim.challenge(CONTEXT, G), P))
    assert not accepted(claim.check(CONTEXT, R + scalar(1)))


def test_two_false_equations_do_not_cancel_in_a_batch():
    assert not accepted([[(1, P)], [(-1, P)]])


@pytest.mark.parametrize("false_at", [None, 0, 150, 299])
def test_threads_find_one_false_sum_among_many(false_at):
    sums = [[(k + (k - 1 == false_at), G), (-1, times(scalar(k), G))] for k in range(1, 301)]
    with ThreadPoolExecutor(2) as pool:
        assert vanish(sums, pool.map) is (false_at is None)


def test_terms_that_share_a_point_are_multiplied_once(monkeypatch):
    claim = Claim("test", 2, [Equation([(13, P)], [Term(1, P), Term(0, P, 3)])])
    multiplied = []
    with monkeypatch.context() as patch:
        patch.setattr(group, "times", lambda k, p: multiplied.append(p) or times(k, p))
        proof = claim.prove(CONTEXT, [scalar(3), scalar(4)], os.urandom)
    assert multiplied == [P]
    assert accepted(claim.check(CONTEXT, proof))
