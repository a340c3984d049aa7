"""The one proof: "I know scalars that satisfy these linear equations over points".

It is a Sigma protocol, made non-interactive by Fiat-Shamir. A proof is its commitments, one an
equation, followed by its responses, one a secret. Checking it yields sums that must vanish, and
`vanish` settles any number of those at once.
"""

import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from p2p_hearts.crypto import group
from p2p_hearts.crypto.group import IDENTITY, WORD_BYTES, Entropy, Point, Scalar
from p2p_hearts.crypto.hashing import number

Sum = list[tuple[int, Point]]
Spread = Callable[[Callable[[Sum], Point], list[Sum]], Iterable[Point]]

_ONE = group.scalar(1)
_WEIGHT_BITS = 128
_TERMS_PER_TASK = 128


class Term(NamedTuple):
    """`secrets[secret] · factor · point`."""

    secret: int
    point: Point
    factor: int = 1


class Equation(NamedTuple):
    public: Sum
    hidden: Sequence[Term]


@dataclass(frozen=True)
class Context:
    """Where a proof stands, so that it is worthless anywhere else."""

    history: bytes
    seat: int

    @property
    def parts(self) -> tuple[bytes, bytes]:
        return self.history, number(self.seat)


@dataclass(frozen=True)
class Claim:
    name: str
    secrets: int
    equations: Sequence[Equation]

    def prove(self, context: Context, witness: Sequence[Scalar], entropy: Entropy) -> bytes:
        nonces = [group.random_scalar(entropy) for _ in range(self.secrets)]
        commitments = b"".join(_commit(equation.hidden, nonces) for equation in self.equations)
        e = self.challenge(context, commitments)
        responses = (
            group.plus(k, group.product(e, w)) for k, w in zip(nonces, witness, strict=True)
        )
        return commitments + b"".join(responses)

    def check(self, context: Context, proof: bytes) -> list[Sum]:
        """The sums that must `vanish` for the proof to be good. May raise `Invalid`."""
        split = len(self.equations) * WORD_BYTES
        commitments = group.read_points(proof[:split], len(self.equations))
        z = group.read_scalars(proof[split:], self.secrets)
        e = group.integer(self.challenge(context, proof[:split]))
        return [
            [
                (-1, commitment),
                *((-e * factor, point) for factor, point in equation.public),
                *((z[secret] * factor, point) for secret, point, factor in equation.hidden),
            ]
            for equation, commitment in zip(self.equations, commitments, strict=True)
        ]

    def challenge(self, context: Context, commitments: bytes) -> Scalar:
        sides = []
        for public, hidden in self.equations:
            sides.append(b"".join([_written(factor) + point for factor, point in public]))
            sides.append(b"".join([number(s) + _written(f) + point for s, point, f in hidden]))
        return group.hash_to_scalar(f"proof/{self.name}", *context.parts, *sides, commitments)


def _written(factor: int) -> Scalar:
    return _ONE if factor == 1 else group.scalar(factor)


def _commit(hidden: Iterable[Term], nonces: Sequence[Scalar]) -> Point:
    """Terms that share a point cost one multiplication."""
    factors: dict[Point, Scalar] = {}
    for secret, point, factor in hidden:
        k = nonces[secret] if factor == 1 else group.product(nonces[secret], group.scalar(factor))
        factors[point] = group.plus(factors[point], k) if point in factors else k
    return group.total(group.times(k, point) for point, k in factors.items())


def vanish(sums: Iterable[Sum], spread: Spread = map) -> bool:
    """Whether every sum is the identity, and every point in them is in the group.

    The sums are added up under fresh random weights, so each distinct point is multiplied once.
    A false sum survives that with probability 2^-128. `spread` may map across threads.
    """
    factors: dict[Point, int] = {}
    for terms in sums:
        weight = secrets.randbits(_WEIGHT_BITS)
        for factor, point in terms:
            factors[point] = factors.get(point, 0) + weight * factor
    merged = [(factor, point) for point, factor in factors.items()]
    tasks = [merged[i : i + _TERMS_PER_TASK] for i in range(0, len(merged), _TERMS_PER_TASK)]
    try:
        return group.total(spread(_evaluate, tasks)) == IDENTITY
    except group.Invalid:
        return False


def _evaluate(terms: Sum) -> Point:
    return group.total(group.times(group.scalar(factor), point) for factor, point in terms)
