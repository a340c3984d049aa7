"""Bots under the variants, and what they owe to the others at the table."""

import random
from dataclasses import replace

import pytest

from p2p_hearts.bots import LEVELS, make_bot
from p2p_hearts.bots.arena import play_hand
from p2p_hearts.bots.moon import suspect
from p2p_hearts.bots.reading import Reading
from p2p_hearts.rules import QUEEN_OF_SPADES, Card, Match, PublicHand, Rules, SeatView
from tests.rules.deals import cards, position

# Seat 1 wins the first trick and leads the top diamond. Seat 3 has no diamond.
HANDS = ["2C 2D", "AC AD", "3C 3D", "4C 5C 6C 7C 8C 9C 2S 3S QS AS 2H 9H AH"]
PLAYS = "2C AC 3C 4C AD 3D"


def discard(level, words, totals=None):
    view = position(HANDS, PLAYS, words.split()).view(3, totals)
    return make_bot(level, think_s=0).choose_play(view)


@pytest.mark.parametrize("level", LEVELS)
def test_nothing_is_dumped_on_a_partner(level):
    assert not Rules().cost(discard(level, "partners"))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("totals", "dumps"),
    [((20, 90, 50, 60), False), ((60, 90, 50, 20), True), ((20, 80, 50, 60), True)],
)
def test_only_the_leader_pushes_a_player_over_the_target(level, totals, dumps):
    assert (discard(level, "", totals) == QUEEN_OF_SPADES) is dumps


def test_black_marias_ace_is_dropped_like_the_queen():
    hands = [*HANDS[:3], HANDS[3].replace("QS", "4S 5S").replace("9C", "")]
    view = position(hands, PLAYS, ["black-maria"]).view(3)
    assert make_bot().choose_play(view) == Card.parse("AS")


def test_a_scattered_queen_goes_right_and_never_to_the_partner():
    rules = Rules(partners=True, passing="scatter")
    view = SeatView(0, cards("2C 5C 7C 9C 3D 4D 6D 8D 2H 4H 6H 8H QS"), PublicHand(rules, 1))
    for level in LEVELS:
        gifts = dict(zip(make_bot(level, 0).choose_pass(view), view.receivers, strict=True))
        assert gifts[QUEEN_OF_SPADES] == 3


@pytest.mark.parametrize("level", LEVELS)
def test_the_queen_is_not_passed_across_to_a_partner(level):
    def passed(rules):
        hand = cards("2C 5C 7C 9C 3D 4D 6D 8D 2H 4H 6H 8H QS")
        return make_bot(level, 0).choose_pass(SeatView(0, hand, PublicHand(rules, 3)))

    assert QUEEN_OF_SPADES in passed(Rules())
    assert QUEEN_OF_SPADES not in passed(Rules(partners=True))


def test_the_jack_is_cashed_on_a_partners_trick():
    hands = ["2C 5C 6C 7C 8C 9C 2S 3S 4S 2H 9H JD QD", "AC 2D", "3C AD", "4C 3D"]
    hand = position(hands, "2C AC 3C 4C 2D AD 3D", ["partners", "jack-of-diamonds"])
    assert make_bot().choose_play(hand.view(0)) == Card.parse("JD")


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("words", ["partners spot-hearts", "seats=5 black-maria shoot-the-sun"])
def test_no_move_is_illegal_under_the_variants(level, words):
    rules = replace(Rules.parse(words.split()), passing="scatter", moon="choose")
    for number in range(3):
        bots = [make_bot(level, think_s=0)] * rules.seats
        assert play_hand(bots, Match(rules), random.Random(number)).over


def test_a_moon_is_seen_coming_before_a_point_has_fallen():
    hands = ["2C 2D 3D 4D", "AC AD KD QD", "3C 5D 6D 7D", "4C 5C 6C 7C KC 8D 2S 3S 4S 2H 3H 9H AH"]
    hand = position(hands, "2C AC 3C 4C AD 5D 8D 2D KD 6D")
    view = replace(hand.view(3), public=replace(hand.public, rules=Rules(), number=3))
    assert suspect(Reading(view)) is None
    warned = replace(view, received=cards("5C 2H 3H"))
    assert suspect(Reading(warned)) == 1
    assert make_bot("yardstick").choose_play(warned) == Card.parse("AH")
    assert make_bot("normal").choose_play(warned) == Card.parse("9H")
