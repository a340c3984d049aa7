"""A shuffle of masked cards, and the proof of it by Terelius and Wikström (2010).

The letters are those of protocol/deal.md.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from p2p_hearts.crypto import group
from p2p_hearts.crypto.group import ORDER, WORD_BYTES, Entropy, G, Point, Scalar
from p2p_hearts.crypto.hashing import digest
from p2p_hearts.crypto.masking import Deck, write_deck
from p2p_hearts.crypto.proof import Claim, Context, Equation, Sum, Term


@dataclass(frozen=True)
class Mix:
    """One shuffle: output `i` is input `p[i]`, masked again with `r[i]`."""

    p: tuple[int, ...]
    r: tuple[Scalar, ...]

    def apply(self, deck: Deck, K: Point) -> Deck:
        return tuple(deck[j].masked_again(r, K) for j, r in zip(self.p, self.r, strict=True))


def prove_shuffle(
    context: Context, K: Point, before: Deck, after: Deck, mix: Mix, entropy: Entropy
) -> bytes:
    H, *H_ = _generators(len(before))
    s = [group.random_scalar(entropy) for _ in before]
    t = [group.random_scalar(entropy) for _ in before]
    C = [G] * len(before)
    for j, s_i, H_i in zip(mix.p, s, H_, strict=True):
        C[j] = group.add(group.times(s_i, G), H_i)
    u = _challenges(context, K, before, after, C)
    v = [u[j] for j in mix.p]
    D, b = [H], group.scalar(0)
    for t_i, v_i in zip(t, v, strict=True):
        D.append(group.add(group.times(t_i, G), group.times(v_i, D[-1])))
        b = group.plus(t_i, group.product(v_i, b))
    a = functools.reduce(group.plus, s)
    witness = [a, b, group.dot(v, s), group.negated(group.dot(v, mix.r)), *t, *v]
    proof = _claim(K, before, after, C, D[1:], u).prove(context, witness, entropy)
    return b"".join([*C, *D[1:], proof])


def check_shuffle(context: Context, K: Point, before: Deck, after: Deck, proof: bytes) -> list[Sum]:
    n = len(before)
    split = 2 * n * WORD_BYTES
    points = group.read_points(proof[:split], 2 * n)
    C, D = points[:n], points[n:]
    u = _challenges(context, K, before, after, C)
    return _claim(K, before, after, C, D, u).check(context, proof[split:])


def _generators(n: int) -> list[Point]:
    return [group.nothing_up_the_sleeve("shuffle/generator", i) for i in range(n + 1)]


def _challenges(
    context: Context, K: Point, before: Deck, after: Deck, C: Sequence[Point]
) -> list[Scalar]:
    decks = write_deck(before), write_deck(after)
    statement = digest("shuffle/statement", *context.parts, K, *decks, b"".join(C))
    return group.hash_to_scalars("shuffle/challenge", statement, len(C))


def _claim(
    K: Point,
    before: Deck,
    after: Deck,
    C: Sequence[Point],
    D: Sequence[Point],
    challenges: Sequence[Scalar],
) -> Claim:
    n = len(before)
    H, *H_ = _generators(n)
    u = [group.integer(u_j) for u_j in challenges]
    a, b, c, d = range(4)
    t, v = range(4, 4 + n), range(4 + n, 4 + 2 * n)

    def permuted(old: Sequence[Point], new: Sequence[Point], blinding: Term) -> Equation:
        return Equation(list(zip(u, old, strict=True)), [blinding, *map(Term, v, new)])

    u_product = functools.reduce(lambda x, y: x * y % ORDER, u)
    equations = [
        Equation([*((1, C_j) for C_j in C), *((-1, H_i) for H_i in H_)], [Term(a, G)]),
        Equation([(1, D[-1]), (-u_product, H)], [Term(b, G)]),
        permuted(C, H_, Term(c, G)),
        permuted([A for A, _ in before], [A for A, _ in after], Term(d, G)),
        permuted([B for _, B in before], [B for _, B in after], Term(d, K)),
        *(
            Equation([(1, D_i)], [Term(t_i, G), Term(v_i, previous)])
            for D_i, t_i, v_i, previous in zip(D, t, v, [H, *D[:-1]], strict=True)
        ),
    ]
    return Claim("shuffle", 4 + 2 * n, equations)
