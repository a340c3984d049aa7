import pytest

from p2p_hearts.rules import IllegalMove, Match, Moon, Rules, Suit
from tests.rules.deals import position, whole_suit


def moon_by_first_seat(*words):
    hand = position([whole_suit(suit) for suit in Suit], rules=words)
    while not hand.over:
        hand = hand.play(hand.legal_cards()[0])
    return hand


@pytest.mark.parametrize(
    ("word", "before", "after", "flipped", "winner"),
    [
        ("moon=auto", (10, 20, 30, 40), (10, 46, 56, 66), False, None),
        ("moon=auto", (60, 80, 50, 70), (60, 106, 76, 96), False, 0),
        ("moon=auto", (77, 80, 50, 60), (51, 80, 50, 60), True, None),
        ("moon=auto", (76, 80, 50, 60), (76, 106, 76, 86), False, None),
        ("moon=auto", (90, 80, 50, 50), (64, 80, 50, 50), True, None),
        ("moon=add", (77, 80, 50, 60), (77, 106, 76, 86), False, 2),
        ("moon=subtract", (0, 0, 0, 0), (-26, 0, 0, 0), True, None),
        ("hands=9", (77, 80, 50, 60), (77, 106, 76, 86), False, None),
        ("jack-of-diamonds", (0, 0, 0, 0), (-10, 26, 26, 26), False, None),
        ("jack-of-diamonds", (86, 80, 50, 60), (76, 106, 76, 86), False, None),
        ("no-tricks-bonus", (0, 0, 0, 0), (0, 26, 26, 26), False, None),
        ("exact-target-resets", (0, 74, 0, 0), (0, 50, 26, 26), False, None),
    ],
)
def test_the_moon(word, before, after, flipped, winner):
    hand = moon_by_first_seat(word)
    match = Match(hand.rules, before).after(hand)
    assert (match.totals, match.moon, match.winner) == (after, Moon(0, flipped), winner)
    assert match == Match(hand.rules, before).after(hand.public)


def test_a_shared_lowest_total_plays_on():
    match = Match(Rules(), (90, 20, 20, 50)).scored((13, 0, 0, 13), None)
    assert (match.winner, match.tied) == (None, True)
    match = match.scored((25, 1, 0, 0), None)
    assert (match.winner, match.tied) == (2, False)


def test_the_end_is_decided_afresh_after_every_hand():
    match = Match(Rules(), (103, 20, 20, 50)).after(moon_by_first_seat())
    assert (match.totals, match.winner, match.tied) == ((77, 20, 20, 50), None, False)


def test_a_game_ends_only_after_a_played_hand():
    assert Match(Rules(), (120, 0, 5, 9)).winner is None


def test_a_game_of_two_hands():
    match = Match(Rules.parse(["hands=2"])).scored((0, 1, 12, 13), None)
    assert match.winner is None
    assert match.scored((1, 0, 12, 13), None).tied
    assert match.scored((0, 1, 12, 13), None).winner == 0


def test_landing_on_the_target_halves_the_total_before_the_end_is_judged():
    match = Match(Rules.parse(["to=51", "exact-target-resets"]), (38, 0, 1, 2))
    match = match.scored((13, 0, 0, 13), None)
    assert (match.totals, match.halved, match.winner) == ((25, 0, 1, 15), (0,), None)


def test_an_unfinished_hand_has_no_score():
    with pytest.raises(IllegalMove, match="last trick"):
        Match(Rules()).after(position(["", "", "", ""], "2C"))
