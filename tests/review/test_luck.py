import random
import statistics

import pytest

from p2p_hearts.review.report import DANGERS, luck, surprise
from p2p_hearts.rules import Rules
from tests.review.games import checked, cut, gallery, true_game


def test_the_dealt_cards_stand_beside_what_chance_predicts():
    found = checked(gallery("fair-five-seats"))
    _, *rows = luck(found).rows
    for row, cards in zip(rows, found.hands[0].opened.dealt, strict=True):
        held = set(map(str, cards))
        counts = [len(held & set(each.split())) for each in ("QS", "KS AS", "JH QH KH AH")]
        assert " ".join(row[1:5]) == "1 {} (0.2) {} (0.4) {} (0.8)".format(*counts)


def test_a_deal_counts_for_whoever_had_the_seat():
    _, *rows = luck(checked(gallery("fair-change-of-player"))).rows
    assert [" ".join(row[:2]) for row in rows] == ["Ada 2", "Bo 2", "Cy 2", "Di 1", "Hazel 1"]


def test_a_hidden_deal_is_left_out():
    section = luck(checked(cut(true_game(), -1)))
    assert not section.rows
    assert section.notes == ["This leaves out 1 hand whose deal was not opened."]


@pytest.mark.parametrize("seats", [3, 4, 5, 6])
def test_surprise_is_in_standard_deviations(seats):
    rules, chance = Rules(seats=seats), random.Random(seats)
    deck = [any(card in cards for cards in DANGERS.values()) for card in rules.deck]
    games = [
        surprise(sum(sum(chance.sample(deck, rules.hand_size)) for _ in range(3)), 3, rules)
        for _ in range(4000)
    ]
    assert statistics.fmean(games) == pytest.approx(0, abs=0.05)
    assert statistics.stdev(games) == pytest.approx(1, abs=0.035)
