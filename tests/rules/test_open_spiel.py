"""Plays random hands here and in OpenSpiel, comparing every turn, legal card and score."""

import random
from collections import Counter
from itertools import combinations

import pyspiel
import pytest

from p2p_hearts.rules import Hand, Match, Rules, Suit
from tests.rules.deals import random_deal

THEIR_NAMES = {
    "queen-breaks-hearts": {"qs_breaks_hearts": True},
    "first-trick-points": {"no_pts_on_first_trick": False},
    "lead-hearts-anytime": {"must_break_hearts": False},
    "hearts-before-queen": {"can_lead_hearts_instead_of_qs": True},
    "jack-of-diamonds": {"jd_bonus": True},
    "no-tricks-bonus": {"avoid_all_tricks_bonus": True},
}


def action(card):
    return (card.rank - 2) * 4 + card.suit


def compare(words, hands):
    """Returns how often each rare case came up."""
    rng, rules, seen = random.Random(" ".join(words)), Rules.parse(words), Counter()
    options = {"qs_breaks_hearts": False}
    for word in words:
        options |= THEIR_NAMES[word]
    game = pyspiel.load_game("hearts", options)
    for number in range(1, hands + 1):
        hand = Hand.deal(random_deal(rng, rules, skewed=number % 3 == 0), number, rules)
        state = game.new_initial_state()
        state.apply_action(rules.pass_offset(number))
        for one_each in zip(*hand.dealt, strict=True):
            for card in one_each:
                state.apply_action(action(card))
        if hand.passing:
            hand = hand.pass_cards([rng.sample(held, 3) for held in hand.cards])
            for three in hand.passes:
                for card in three:
                    state.apply_action(action(card))
        while not hand.over:
            legal = hand.legal_cards()
            assert hand.turn == state.current_player()
            assert sorted(map(action, legal)) == state.legal_actions()
            card = rng.choice(legal)
            seen.update(rare_cases(hand, card))
            hand = hand.play(card)
            state.apply_action(action(card))
        # OpenSpiel pays each seat a constant less its points.
        totals = Match(rules).after(hand).totals
        assert [26 - points for points in totals] == state.returns()
        seen["moon"] += hand.public.shooter is not None
    return seen


def rare_cases(hand, card):
    public = hand.public
    if card.points and not public.tricks:
        yield "points on the first trick"
    if not public.trick.plays and not public.hearts_broken:
        if card.suit is Suit.HEARTS:
            yield "a heart led unbroken"
        elif len(hand.cards[hand.turn]) > 1 and all(c.points for c in hand.cards[hand.turn]):
            yield "the queen forced"


@pytest.mark.parametrize("hands", [600, pytest.param(4000, marks=pytest.mark.slow)])
def test_the_standard_game(hands):
    seen = compare((), hands)
    assert len(seen) == 4
    assert min(seen.values()) >= 3, seen


@pytest.mark.parametrize("words", [*combinations(THEIR_NAMES, 1), tuple(THEIR_NAMES)], ids="+".join)
def test_each_house_rule_alone_and_all_together(words):
    assert compare(words, 120)["moon"]


@pytest.mark.slow
@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_every_combination_of_house_rules(size):
    for words in combinations(THEIR_NAMES, size):
        assert compare(words, 90)["moon"]
