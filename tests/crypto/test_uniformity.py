"""One honest seed makes the deal uniform, whatever the other seeds are."""

import math
from collections import Counter

import pytest

from p2p_hearts.crypto import seed
from p2p_hearts.crypto.hashing import digest, number
from p2p_hearts.crypto.masking import card_point
from tests.table.driver import secret

DEALS = 3000
FIXED = [secret("fixed", seat) for seat in range(4)]


def dealt(permutations):
    order = range(52)
    for permutation in permutations:
        order = [order[j] for j in permutation]
    return order


def deviations(permutation, honest):
    """How many standard deviations chi-square lies above its mean, for cards against seats."""
    steps = [seed.permutation(each, 52) for each in FIXED]
    seen = Counter()
    for deal in range(DEALS):
        steps[honest] = permutation(secret("honest", honest, deal), 52)
        seen.update((card, position // 13) for position, card in enumerate(dealt(steps)))
    expected, freedom = DEALS / 4, 51 * 3
    squares = sum((seen[card, seat] - expected) ** 2 for card in range(52) for seat in range(4))
    # A seat gets exactly 13 cards, which scales the statistic by 52/51.
    return (squares / expected * 51 / 52 - freedom) / math.sqrt(2 * freedom)


def swap_with_any(fresh, size):
    """The classic mistake: each place is swapped with any place, not only with a later one."""
    order = list(range(size))
    for i in range(size):
        j = int.from_bytes(digest("seed/order", fresh, number(i))) % size
        order[i], order[j] = order[j], order[i]
    return order


def short_tags(fresh, size):
    """Tags of four bits often tie, and ties keep their order."""
    return sorted(range(size), key=lambda i: digest("seed/order", fresh, number(i))[0] % 16)


def test_this_is_how_the_seeds_deal():
    order, _ = seed.deal_again(FIXED, [card_point(index) for index in range(52)])
    assert order == dealt(seed.permutation(each, 52) for each in FIXED)


@pytest.mark.parametrize("honest", range(4))
def test_each_card_is_equally_likely_to_reach_each_seat(honest):
    assert abs(deviations(seed.permutation, honest)) < 4


@pytest.mark.parametrize("biased", [swap_with_any, short_tags])
def test_a_biased_permutation_fails(biased):
    assert deviations(biased, honest=3) > 4
