"""The prime-order group of Ed25519, by way of libsodium.

A secret is always a `Scalar`, which only libsodium's constant-time code computes with.
Python integers are for public numbers.
"""

import functools
import itertools
from collections.abc import Callable, Iterable
from typing import NewType

from nacl import bindings as sodium
from nacl.exceptions import CryptoError

from p2p_hearts.crypto.hashing import number, wide_digest

Point = NewType("Point", bytes)
Scalar = NewType("Scalar", bytes)
Entropy = Callable[[int], bytes]

WORD_BYTES = 32
ORDER = 2**252 + 27742317777372353535851937790883648493
G = Point(bytes.fromhex("58" + "66" * 31))
IDENTITY = Point(bytes([1]) + bytes(31))


class Invalid(ValueError):
    """Bytes that are not the points or scalars that they stand for."""


def scalar(value: int) -> Scalar:
    return Scalar((value % ORDER).to_bytes(WORD_BYTES, "little"))


def integer(value: bytes) -> int:
    return int.from_bytes(value, "little")


def random_scalar(entropy: Entropy) -> Scalar:
    return Scalar(sodium.crypto_core_ed25519_scalar_reduce(entropy(64)))


def hash_to_scalar(label: str, *parts: bytes) -> Scalar:
    return Scalar(sodium.crypto_core_ed25519_scalar_reduce(wide_digest(label, *parts)))


def hash_to_scalars(label: str, source: bytes, count: int) -> list[Scalar]:
    return [hash_to_scalar(label, source, number(i)) for i in range(count)]


def plus(a: Scalar, b: Scalar) -> Scalar:
    return Scalar(sodium.crypto_core_ed25519_scalar_add(a, b))


def product(a: Scalar, b: Scalar) -> Scalar:
    return Scalar(sodium.crypto_core_ed25519_scalar_mul(a, b))


def negated(a: Scalar) -> Scalar:
    return Scalar(sodium.crypto_core_ed25519_scalar_negate(a))


def dot(left: Iterable[Scalar], right: Iterable[Scalar]) -> Scalar:
    return functools.reduce(plus, itertools.starmap(product, zip(left, right, strict=True)))


def in_group(point: bytes) -> bool:
    """Whether it is a canonically written point of the prime-order group, and not the identity."""
    return len(point) == WORD_BYTES and bool(sodium.crypto_core_ed25519_is_valid_point(point))


def times(k: Scalar, point: Point) -> Point:
    """`k·point`. This is where a point from outside the group is caught, whatever `k` is."""
    try:
        if point == G:
            return Point(sodium.crypto_scalarmult_ed25519_base_noclamp(k))
        return Point(sodium.crypto_scalarmult_ed25519_noclamp(k, point))
    except CryptoError:
        # libsodium also refuses to return the identity, which an honest sum may need.
        if point == IDENTITY or in_group(point):
            return IDENTITY
        raise Invalid("a point outside the group") from None


def add(p: Point, q: Point) -> Point:
    """The sum of two points.

    Accepts any point of the curve, so each term must also pass through `times`.
    """
    try:
        return Point(sodium.crypto_core_ed25519_add(p, q))
    except CryptoError:
        raise Invalid("a point off the curve") from None


def subtract(p: Point, q: Point) -> Point:
    try:
        return Point(sodium.crypto_core_ed25519_sub(p, q))
    except CryptoError:
        raise Invalid("a point off the curve") from None


def total(points: Iterable[Point]) -> Point:
    rest = iter(points)
    return functools.reduce(add, rest, next(rest, IDENTITY))


@functools.cache
def nothing_up_the_sleeve(label: str, index: int) -> Point:
    """A point whose logarithm nobody knows: the first hash that happens to be in the group."""
    tries = (wide_digest(label, number(index), number(n))[:WORD_BYTES] for n in itertools.count())
    return Point(next(filter(in_group, tries)))


def _words(data: bytes, count: int) -> list[bytes]:
    if len(data) != count * WORD_BYTES:
        raise Invalid("the wrong length")
    return [data[start : start + WORD_BYTES] for start in range(0, len(data), WORD_BYTES)]


def read_points(data: bytes, count: int) -> tuple[Point, ...]:
    """Split bytes into so many points.

    Membership of the group is left to `times`: every point read is part of some proof.
    """
    words = _words(data, count)
    if IDENTITY in words:
        raise Invalid("the identity")
    return tuple(map(Point, words))


def read_scalars(data: bytes, count: int) -> tuple[int, ...]:
    values = tuple(map(integer, _words(data, count)))
    if any(value >= ORDER for value in values):
        raise Invalid("an unreduced scalar")
    return values
