"""What holds for all bots, and the cases in which the upper two must not blunder."""

import random
from dataclasses import replace

import pytest

from p2p_hearts.bots import LEVELS, make_bot
from p2p_hearts.bots.arena import play_hand
from p2p_hearts.rules import QUEEN_OF_SPADES, Card, Hand, Match, Rules, Suit
from tests.bots.players import unhurried
from tests.rules.deals import passed_at_random, position, whole_suit

UNUSUAL = [
    "seats=3 jack-of-diamonds",
    "seats=5 no-tricks-bonus first-trick-points",
    "seats=6 lead-hearts-anytime passing=no-hold",
    "hands=1 queen-breaks-hearts hearts-before-queen moon=subtract",
    "to=20 jack-of-diamonds exact-target-resets",
]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("words", UNUSUAL)
def test_no_move_is_illegal_under_house_rules(level, words):
    rules, rng = Rules.parse(words.split()), random.Random(words)
    for number in range(4):
        bot = unhurried(level, ticks=20) if number == 0 else make_bot(level, think_s=0)
        assert play_hand([bot] * rules.seats, Match(rules, (), number), rng).over


@pytest.mark.parametrize("level", LEVELS)
def test_no_move_is_illegal_with_freak_hands(level):
    rng, bot = random.Random(1), make_bot(level, think_s=0)
    for _ in range(15):
        hand = passed_at_random(rng, Rules(), number=4, skewed=True)
        while not hand.over:
            view = hand.view(hand.turn)
            card = bot.choose_play(view)
            assert card in view.legal
            hand = hand.play(card)


@pytest.mark.parametrize("word", ["seats=3", "seats=6", "no-tricks-bonus"])
def test_under_rules_that_it_never_learned_the_expert_plays_as_normal(word, monkeypatch):
    monkeypatch.setattr("p2p_hearts.levels._EXPERT_RULES", set())
    match = Match(Rules.parse([word]))
    expert, normal = (
        play_hand([make_bot(level)] * match.rules.seats, match, random.Random(0))
        for level in ("expert", "normal")
    )
    assert expert == normal


def rearranged(hand, seat, rng):
    """The same hand for the seat, with two hidden cards of one suit swapped, many times over."""
    held, known = [list(cards) for cards in hand.cards], hand.view(seat).passed
    for _ in range(200):
        a, b = rng.sample([cards for other, cards in enumerate(held) if other != seat], 2)
        i, j = rng.randrange(len(a)), rng.randrange(len(b))
        if a[i].suit is b[j].suit and not {a[i], b[j]} & {*known, hand.rules.opening_card}:
            a[i], b[j] = b[j], a[i]
    cards = tuple(tuple(sorted(cards)) for cards in held)
    assert cards != hand.cards
    return replace(hand, cards=cards)


@pytest.mark.parametrize("level", LEVELS)
def test_a_choice_does_not_change_when_the_hidden_cards_are_rearranged(level):
    rng = random.Random(2)
    hand = Hand.deal([Rules().deck[seat::4] for seat in range(4)])
    threes = [unhurried(level).choose_pass(hand.view(seat)) for seat in range(4)]
    assert unhurried(level).choose_pass(rearranged(hand, 1, rng).view(1)) == threes[1]
    hand = hand.pass_cards(threes)
    for _ in range(12):
        card = unhurried(level).choose_play(hand.view(hand.turn))
        other = rearranged(hand, hand.turn, rng)
        assert unhurried(level).choose_play(other.view(hand.turn)) == card
        hand = hand.play(card)


@pytest.mark.parametrize("level", LEVELS)
def test_the_queen_is_played_when_she_is_the_last_card(level):
    hand = position([whole_suit(suit) for suit in Suit])
    while len(hand.public.plays) < 51:
        hand = hand.play(min(set(hand.legal_cards()) - {QUEEN_OF_SPADES}))
    assert make_bot(level).choose_play(hand.view(3)) == QUEEN_OF_SPADES


def positions(wanted, count):
    """Views from hands between beginners that meet the condition."""
    rng, bot, found = random.Random(3), make_bot("easy"), []
    while len(found) < count:
        hand = passed_at_random(rng, Rules())
        while not hand.over:
            view = hand.view(hand.turn)
            if len(view.public.trick.plays) == 3 and wanted(view):
                found.append(view)
            hand = hand.play(bot.choose_play(view))
    return found


def takes_the_trick(view, card):
    return view.public.play(view.seat, card).tricks[-1].winner == view.seat


def may_take_or_duck(view):
    return len({takes_the_trick(view, card) for card in view.legal}) == 2


@pytest.mark.parametrize("level", ["normal", "expert"])
def test_the_last_to_play_ducks_under_the_queen(level):
    def wanted(view):
        no_moon = sum(view.public.penalties) > view.public.penalties[view.seat]
        return QUEEN_OF_SPADES in view.public.trick.cards and no_moon and may_take_or_duck(view)

    for view in positions(wanted, 8):
        assert not takes_the_trick(view, unhurried(level).choose_play(view))


@pytest.mark.parametrize("level", ["normal", "expert"])
def test_a_poor_hand_ducks_the_queen_although_the_moon_is_still_open(level):
    hands = ["2C 5C 9C 3D 7D 8D 2H 4H 8H 9H 3S 5S KS", "AC 9S", "3C QS", "4C TS"]
    hand = position(hands, "2C AC 3C 4C 9S QS TS")
    assert unhurried(level).choose_play(hand.view(0)) < Card.parse("KS")


@pytest.mark.parametrize("level", ["normal", "expert"])
@pytest.mark.slow
def test_a_moon_is_spoiled(level):
    def wanted(view):
        trick, points = view.public.trick, view.public.penalties
        running = points[trick.winner] == sum(points) >= 15
        return running and trick.points and may_take_or_duck(view)

    for view in positions(wanted, 5):
        assert takes_the_trick(view, unhurried(level).choose_play(view))


def test_an_unknown_level_is_refused():
    with pytest.raises(ValueError, match="easy, normal, expert"):
        make_bot("grandmaster")
