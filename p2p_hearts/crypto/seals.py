"""A sealed yes or no for each card of the deck: whether one seat holds it.

A seal is the Pedersen commitment `C = sG + bJ`, with `b` 1 or 0. One proof ties all of a seat's
seals to its masked hand. After that, one scalar shows a yes and any number of noes.
The letters are those of protocol/deal.md.
"""

import functools
from collections.abc import Iterable, Sequence

from p2p_hearts.crypto import group
from p2p_hearts.crypto.group import IDENTITY, Entropy, G, Point, Scalar
from p2p_hearts.crypto.hashing import digest
from p2p_hearts.crypto.masking import Masked, owns
from p2p_hearts.crypto.proof import Claim, Context, Equation, Term


def seal(s: Scalar, held: bool) -> Point:
    """Seal a yes or a no. A no takes the same steps as a yes."""
    return group.add(group.times(s, G), (IDENTITY, _generator())[held])


def seal_claim(
    context: Context, X: Point, hand: Masked, M: Sequence[Point], C: Sequence[Point]
) -> Claim:
    """The claim that the seals tell the truth about a hand.

    Secrets: x, r, then a b for each card. `hand` is the sum of each `M_j` whose `C_j` is yes.
    """
    w = list(map(group.integer, _weights(context, X, hand, C)))
    b, J = range(2, 2 + len(M)), _generator()
    answers = [Term(b_j, J, w_j) for b_j, w_j in zip(b, w, strict=True)]
    equations = [
        owns(X),
        Equation([(1, hand.B)], [Term(0, hand.A), *map(Term, b, M)]),
        Equation(list(zip(w, C, strict=True)), [Term(1, G), *answers]),
    ]
    return Claim("seal", 2 + len(M), equations)


def prove_seals(
    context: Context,
    x: Scalar,
    hand: Masked,
    M: Sequence[Point],
    s: Sequence[Scalar],
    held: Sequence[bool],
    entropy: Entropy,
) -> tuple[list[Point], bytes]:
    X, C = group.times(x, G), list(map(seal, s, held))
    witness = [x, group.dot(_weights(context, X, hand, C), s), *map(group.scalar, held)]
    return C, seal_claim(context, X, hand, M, C).prove(context, witness, entropy)


def unseal(yes: Scalar | None, noes: Iterable[Scalar]) -> Scalar:
    """What `shows` needs, from the `s` of each of those seals."""
    return functools.reduce(group.plus, map(group.negated, noes), yes or group.scalar(0))


def shows(proof: bytes, yes: Point | None, noes: Iterable[Point]) -> bool:
    """Whether the one seal holds a yes and all the others a no. May raise `Invalid`.

    The seals must have passed `seal_claim`. Each `b` is then 0 or 1, so nothing else cancels `J`.
    """
    (rho,) = group.read_scalars(proof, 1)
    shown = IDENTITY if yes is None else group.subtract(yes, _generator())
    return group.total([group.times(group.scalar(rho), G), *noes]) == shown


def _generator() -> Point:
    return group.nothing_up_the_sleeve("seal/generator", 0)


def _weights(context: Context, X: Point, hand: Masked, C: Sequence[Point]) -> list[Scalar]:
    statement = digest("seal/statement", *context.parts, X, *hand, b"".join(C))
    return group.hash_to_scalars("seal/weight", statement, len(C))
