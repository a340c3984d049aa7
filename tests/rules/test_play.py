import random

import pytest

from p2p_hearts.rules import (
    QUEEN_OF_SPADES,
    SUIT_CARDS,
    Card,
    Hand,
    IllegalMove,
    PublicHand,
    Rules,
    Suit,
    timer_pass,
    timer_play,
)
from tests.rules.deals import cards, passed_at_random, position, whole_suit

ONE_SUIT_EACH = [cards(whole_suit(suit)) for suit in Suit]
HEARTS_AND_QUEEN = whole_suit(Suit.HEARTS, without="2") + " QS"
# The second seat takes the first trick with its only club, and must lead.
ON_LEAD = (["2C", "AC QS " + whole_suit(Suit.HEARTS, without="23"), "3C", "4C"], "2C AC 3C 4C")


def test_the_holder_of_the_two_of_clubs_leads_it_on_a_hold_hand():
    hand = Hand.deal(ONE_SUIT_EACH[2:] + ONE_SUIT_EACH[:2], number=4)
    assert (hand.turn, hand.legal_cards()) == (2, cards("2C"))
    with pytest.raises(IllegalMove, match="The 2♣ leads the first trick"):
        hand.play(Card.parse("3C"))
    with pytest.raises(IllegalMove, match="no pass"):
        hand.pass_cards([held[:3] for held in hand.cards])


@pytest.mark.parametrize(("number", "receiver"), [(1, 1), (2, 3), (3, 2), (5, 1)])
def test_the_pass_goes_left_right_and_across(number, receiver):
    hand = Hand.deal(ONE_SUIT_EACH, number)
    assert (hand.turn, hand.view(receiver).received) == (None, ())
    hand = hand.pass_cards([held[:3] for held in hand.cards])
    assert hand.turn == receiver
    assert hand.view(receiver).received == hand.view(0).passed == cards("2C 3C 4C")


@pytest.mark.parametrize(
    ("three", "reason"),
    [("2C 3C", "not 2"), ("2C 3C 3C", "3♣ twice"), ("2C 3C 3H", "You don't hold the 3♥")],
)
def test_a_bad_pass_is_refused_with_the_reason(three, reason):
    with pytest.raises(IllegalMove, match=reason):
        Hand.deal(ONE_SUIT_EACH).pass_cards([cards(three), *(h[:3] for h in ONE_SUIT_EACH[1:])])


def test_no_card_is_played_before_the_pass():
    with pytest.raises(IllegalMove, match="The pass comes first"):
        Hand.deal(ONE_SUIT_EACH).play(Card.parse("2C"))


def test_a_deal_uses_every_card_once():
    with pytest.raises(IllegalMove, match="every card"):
        Hand.deal([ONE_SUIT_EACH[0], *ONE_SUIT_EACH[:3]])


def test_a_card_on_the_table_is_not_held():
    hand = position(["2C", "", "", ""], "2C")
    with pytest.raises(IllegalMove, match="You don't hold the 2♣"):
        hand.play(Card.parse("2C"))


def test_you_must_follow_suit():
    hand = position(["2C", "9C 2D", "", ""], "2C")
    assert hand.public.refusal(hand.cards[1], Card.parse("2D")) == "You must follow clubs."
    assert hand.public.must_lack(Card.parse("2D")) == SUIT_CARDS[Suit.CLUBS] - {Card.parse("2C")}


def test_no_points_fall_on_the_first_trick():
    hands = [whole_suit(Suit.CLUBS), "QS 2D " + whole_suit(Suit.HEARTS, without="23"), "", ""]
    assert position(hands, "2C").legal_cards() == cards("2D")
    assert len(position(hands, "2C", ["first-trick-points"]).legal_cards()) == 13


def test_a_hand_of_points_alone_may_play_any_on_the_first_trick_and_breaks_hearts():
    hand = position(["2C", HEARTS_AND_QUEEN, "", ""], "2C")
    assert hand.legal_cards() == cards(HEARTS_AND_QUEEN)
    assert hand.play(Card.parse("3H")).public.hearts_broken


@pytest.mark.parametrize(("rules", "broken"), [([], False), (["queen-breaks-hearts"], True)])
def test_the_queen_breaks_hearts_only_by_house_rule(rules, broken):
    assert position(["2C", HEARTS_AND_QUEEN, "", ""], "2C QS", rules).public.hearts_broken is broken


def test_the_queen_must_be_led_before_an_unbroken_heart():
    assert position(*ON_LEAD).legal_cards() == (QUEEN_OF_SPADES,)


@pytest.mark.parametrize("rule", ["hearts-before-queen", "lead-hearts-anytime"])
def test_house_rules_spare_the_queen_that_lead(rule):
    assert len(position(*ON_LEAD, [rule]).legal_cards()) == 12


def test_a_hand_of_hearts_alone_leads_one_and_breaks_them():
    hands = ["2C", "AC " + whole_suit(Suit.HEARTS, without="2"), "3C", "4C"]
    assert position(hands, "2C AC 3C 4C 3H").public.hearts_broken


def test_the_public_hand_refuses_what_public_facts_rule_out():
    public = Hand.deal(ONE_SUIT_EACH, 4).public
    for seat, card in enumerate(cards("2C 2D 3C 4C")):
        public = public.play(seat, card)
    for seat, card in zip((3, 0), cards("5C 6C"), strict=True):
        public = public.play(seat, card)
    for seat, card, reason in [(2, "7C", "turn"), (1, "2D", "been played"), (1, "7C", "earlier")]:
        with pytest.raises(IllegalMove, match=reason):
            public.play(seat, Card.parse(card))
    with pytest.raises(IllegalMove, match="not in this deck"):
        PublicHand(Rules(seats=5), 1).must_lack(Card.parse("2C"))


def test_the_timers_go_by_rank_then_suit():
    assert timer_pass(cards("AC KC KD KH KS 2S")) == cards("AC KH KS")
    hand = position([whole_suit(Suit.CLUBS), "2S 2D 2H", "", ""], "2C")
    assert str(timer_play(hand.view(1))) == "2D"


@pytest.mark.parametrize("seats", [3, 4, 5, 6])
@pytest.mark.parametrize("bonus", ["to=100", "jack-of-diamonds", "no-tricks-bonus"])
def test_random_hands_agree_with_must_lack_and_stay_settled(seats, bonus):
    rng, rules = random.Random(seats), Rules.parse([f"seats={seats}", bonus])
    for number in range(1, 13):
        hand = passed_at_random(rng, rules, number, skewed=number % 2).play(rules.opening_card)
        settled_at = []
        while not hand.over:
            held = hand.cards[hand.turn]
            provable = tuple(card for card in held if hand.public.must_lack(card).isdisjoint(held))
            assert hand.legal_cards() == provable
            hand = hand.play(rng.choice(provable))
            if hand.public.settled:
                settled_at.append(hand.taken)
        assert set(settled_at) == {hand.taken}
        assert (sum(hand.public.penalties), hand.turn) == (26, None)
