"""The rough chances are held to a count of every way to split the suit."""

from itertools import product

import numpy as np
import pytest

from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.sight import BEATEN, CERTAIN, STUCK, TAKING, Outlook, Sight
from tests.rules.deals import position


def counted(holders, above, below, number):
    """By split and seat, the cards above and below; and from those the three chances."""
    owners = np.array(list(product(range(holders), repeat=above + below)))
    holds = owners[:, :, None] == np.arange(holders)
    high, low = holds[:, :above].sum(axis=1), holds[:, above:].sum(axis=1)
    guarded = (high > 0) & (high + low > number)
    forced_now = ((high > 0) & (low == 0))[:, :number]
    outcomes = (
        guarded.any(axis=1),
        ~(guarded & (low <= number)).any(axis=1),
        ~forced_now.any(axis=1),
    )
    return np.mean(outcomes, axis=1)


@pytest.mark.parametrize(("holders", "most_error"), [(1, 0), (2, 0.2), (3, 0.2), (5, 0.2)])
def test_the_chances_are_near_the_true_ones(holders, most_error):
    cases = [(holders, *case) for case in product(range(4), range(1, 4), range(holders + 1))]
    tables = np.stack([BEATEN, STUCK, TAKING], axis=-1) / CERTAIN
    errors = abs(np.array([tables[case] - counted(*case) for case in cases]))
    assert errors.max() <= most_error
    assert errors.mean() <= most_error / 5


def test_the_outlook_counts_the_losers_and_exits_of_each_suit():
    hand = position(["2C AD KD QD JD TD 9D 8D AH KH QH AS 2S", "", "", ""], "")
    outlook = Outlook(Sight(Batch.seen_from(hand.view(0))))
    assert outlook.losers.round(1).tolist() == [[1, 0, 0, 1]]
    assert outlook.exits.tolist() == [[1, 0, 0, 1]]
