"""The club player's habits, each in a position that shows it."""

import pytest

from p2p_hearts.bots import make_bot
from p2p_hearts.rules import PublicHand, Rules, SeatView
from tests.rules.deals import cards, position


def pass_from(text):
    return make_bot("normal").choose_pass(SeatView(0, cards(text), PublicHand(Rules(), 1)))


def test_a_bare_queen_is_passed_with_the_ace():
    three = pass_from("2C 5C 7C 9C 3D 6D 8D 2H 4H 6H 3S QS AS")
    assert set(cards("QS AS")) < set(three)


def test_a_well_guarded_queen_is_kept_and_a_void_is_made():
    three = pass_from("2C 4C 5C 8D TD KD 2H 2S 4S 6S 8S TS QS")
    assert three == cards("8D TD KD")


@pytest.mark.parametrize(
    ("hands", "plays", "card", "habit"),
    [
        (["2C", "AC 3S 9S", "3C 2S 4S 5S 6S 7S", "4C"], "2C AC 3C 4C", "9S", "Smoke out"),
        (["2C", "AC KS", "3C QS 2S", "4C"], "2C AC 3C 4C KS", "QS", "give them the queen"),
        (["2C", "AC TS", "3C 9S 2S AS", "4C"], "2C AC 3C 4C TS", "9S", "Duck"),
        (["2C", "3C", "4C", "5C AC"], "2C 3C 4C", "AC", "clean"),
    ],
)
def test_a_habit(hands, plays, card, habit):
    hand = position(hands, plays)
    assert (make_bot("normal").choose_play(hand.view(hand.turn)),) == cards(card), habit
