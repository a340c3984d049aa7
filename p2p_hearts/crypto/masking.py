"""Masked cards (ElGamal pairs), and the claims that a seat makes about them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from p2p_hearts.crypto import group
from p2p_hearts.crypto.group import IDENTITY, G, Point, Scalar
from p2p_hearts.crypto.hashing import digest
from p2p_hearts.crypto.proof import Claim, Context, Equation, Term


class Masked(NamedTuple):
    """A masked card. Under the key `X = xG` it opens to `B − xA`."""

    A: Point
    B: Point

    def opened(self, x: Scalar) -> Point:
        return group.subtract(self.B, group.times(x, self.A))

    def masked_again(self, r: Scalar, K: Point) -> "Masked":
        return Masked(group.add(self.A, group.times(r, G)), group.add(self.B, group.times(r, K)))


Deck = tuple[Masked, ...]


def card_point(index: int) -> Point:
    """The point that stands for a card.

    Proofs about a hand are sound only because nobody knows a relation among these points.
    """
    return group.nothing_up_the_sleeve("card", index)


def mask(M: Point, t: Scalar, Y: Point) -> Masked:
    return Masked(group.times(t, G), group.add(M, group.times(t, Y)))


def first_deck(points: Iterable[Point], K: Point) -> Deck:
    return tuple(Masked(G, group.add(M, K)) for M in points)


def bundle(cards: Sequence[Masked]) -> Masked:
    """One pair that opens to the sum of the cards."""
    return Masked(group.total(A for A, _ in cards), group.total(B for _, B in cards))


def write_deck(deck: Iterable[Masked]) -> bytes:
    return b"".join(A + B for A, B in deck)


def read_deck(data: bytes, size: int) -> Deck:
    points = group.read_points(data, 2 * size)
    return tuple(map(Masked, points[::2], points[1::2]))


def owns(X: Point) -> Equation:
    return Equation([(1, X)], [Term(0, G)])


def key_claim(X: Point) -> Claim:
    """The claim to know a key's secret.

    Secret: x. Without it, a seat could choose its key so as to cancel the others'.
    """
    return Claim("key", 1, [owns(X)])


def share_claim(context: Context, X: Point, A: Sequence[Point], S: Sequence[Point]) -> Claim:
    """The claim that shares were made with a key's secret.

    Secret: x. Every `S_i` is `x·A_i`; hashed weights fold them into one equation.
    """
    statement = digest("share/statement", *context.parts, X, b"".join(A), b"".join(S))
    w = list(map(group.integer, group.hash_to_scalars("share/weight", statement, len(A))))
    folded = Equation(
        list(zip(w, S, strict=True)), [Term(0, A_i, w_i) for A_i, w_i in zip(A, w, strict=True)]
    )
    return Claim("share", 1, [owns(X), folded])


def scatter_claim(X: Point, keys: Sequence[Point], before: Deck, after: Deck) -> Claim:
    """The claim that a pass holds the picked cards.

    Secrets: x, then a t for each card. Each card has moved from key X to its key in `keys`.
    """
    equations = [owns(X)]
    for t, (Y, old, new) in enumerate(zip(keys, before, after, strict=True), start=1):
        minus_Y = group.subtract(IDENTITY, Y)
        equations.append(Equation([(1, new.A)], [Term(t, G)]))
        equations.append(Equation([(1, old.B), (-1, new.B)], [Term(0, old.A), Term(t, minus_Y)]))
    return Claim("give", 1 + len(before), equations)


def holding_claim(X: Point, held: Masked, shown: Point | None, allowed: Sequence[Point]) -> Claim:
    """The claim that a hand holds a card, and no barred one.

    Secrets: x, then a b for each allowed card. `held` is `shown` plus allowed cards only.
    """
    public = [(1, held.B)] if shown is None else [(1, held.B), (-1, shown)]
    hidden = [Term(0, held.A), *(Term(b, M) for b, M in enumerate(allowed, start=1))]
    return Claim("holding", 1 + len(allowed), [owns(X), Equation(public, hidden)])
