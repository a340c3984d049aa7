"""What a seat's seed decides in one hand: its key, its shuffle and its seals."""

from collections.abc import Sequence

from p2p_hearts.crypto import group
from p2p_hearts.crypto.group import G, Point, Scalar
from p2p_hearts.crypto.hashing import digest, number
from p2p_hearts.crypto.masking import Deck, Masked
from p2p_hearts.crypto.shuffle import Mix


def commitment(seed: bytes) -> bytes:
    return digest("seed/commitment", seed)


def secret_key(seed: bytes) -> Scalar:
    return group.hash_to_scalar("seed/key", seed)


def permutation(seed: bytes, size: int) -> tuple[int, ...]:
    """The seed's order of the cards. Sorting by independent 256-bit tags favours no order."""
    return tuple(sorted(range(size), key=lambda i: digest("seed/order", seed, number(i))))


def mix(seed: bytes, size: int) -> Mix:
    r = tuple(group.hash_to_scalars("seed/mask", seed, size))
    return Mix(permutation(seed, size), r)


def seal_key(seed: bytes, card: int) -> Scalar:
    return group.hash_to_scalar("seed/seal", seed, number(card))


def deal_again(seeds: Sequence[bytes], points: Sequence[Point]) -> tuple[list[int], Deck]:
    """The order of the cards after every shuffle, and the masked deck that must have resulted.

    With all seeds public every logarithm is known, so only multiples of G are needed.
    """
    order, masks = list(range(len(points))), [1] * len(points)
    for seed in seeds:
        step = mix(seed, len(points))
        order = [order[j] for j in step.p]
        masks = [masks[j] + group.integer(r) for j, r in zip(step.p, step.r, strict=True)]
    k = sum(group.integer(secret_key(seed)) for seed in seeds)
    deck = tuple(
        Masked(
            group.times(group.scalar(r), G),
            group.add(points[j], group.times(group.scalar(r * k), G)),
        )
        for j, r in zip(order, masks, strict=True)
    )
    return order, deck
