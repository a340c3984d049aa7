"""The fast simulator is held to the real rules, card by card."""

import random

import numpy as np
import pytest

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.features import describe
from p2p_hearts.rules import Hand, Match, Rules
from tests.rules.deals import random_deal

SWITCHES = [
    "queen-breaks-hearts",
    "first-trick-points",
    "lead-hearts-anytime",
    "hearts-before-queen",
    "jack-of-diamonds",
    "no-tricks-bonus",
]
TABLES = [
    "seats=3 black-maria hearts-before-queen",
    "seats=5 spot-hearts no-tricks-bonus",
    "seats=6 jack-of-diamonds queen-breaks-hearts",
    "partners shoot-the-sun no-tricks-bonus jack-of-diamonds",
    "seats=5 passing=scatter",
    "shoot-the-sun spot-hearts black-maria queen-breaks-hearts",
]


def masks(sets):
    return np.array([bits.mask(cards) for cards in sets], np.int64)


def in_step(rules, count):
    """Plays the same random hands both ways, and yields them before each card and at the end."""
    rng = random.Random(str(rules))
    hands = [Hand.deal(random_deal(rng, rules, n % 3 == 0), n + 1, rules) for n in range(count)]
    offsets = np.array([rules.pass_offset(hand.public.number) for hand in hands], np.int64)
    batch = Batch.deal(rules, np.array([masks(hand.dealt) for hand in hands]), offsets)
    passes = [[sorted(rng.sample(held, 3)) for held in hand.dealt] for hand in hands]
    for pick in range(3 * rules.seats):
        moves = masks([three[pick // 3][pick % 3]] for three in passes)
        batch.move(moves & batch.legal())
    hands = [h.pass_cards(p) if h.passing else h for h, p in zip(hands, passes, strict=True)]
    while not batch.over:
        yield batch, hands
        cards = [rng.choice(hand.legal_cards()) for hand in hands]
        batch.move(masks([card] for card in cards))
        hands = [hand.play(card) for hand, card in zip(hands, cards, strict=True)]
    yield batch, hands


@pytest.mark.parametrize("words", ["", *SWITCHES, " ".join(SWITCHES), *TABLES])
def test_turns_legal_cards_and_scores_are_those_of_the_rules(words):
    rules = Rules.parse(words.split())
    for batch, hands in in_step(rules, 60 if words else 120):
        if not batch.over:
            assert batch.turn.tolist() == [hand.turn for hand in hands]
            assert (batch.legal() == masks(hand.legal_cards() for hand in hands)).all()
    taken, shot = batch.outcome()
    assert taken.tolist() == [list(hand.taken) for hand in hands]
    assert shot.any() or rules.seats > 4
    assert batch.suns().tolist() == [hand.public.sun for hand in hands]
    totals = np.array([Match(rules).after(hand).totals for hand in hands])
    allies = len(rules.side(0))
    others = (totals.sum(axis=1, keepdims=True) - allies * totals) / (rules.seats - allies)
    assert np.allclose(batch.margins(), others - totals, atol=1e-4)


@pytest.mark.parametrize("words", ["", *TABLES[:3]])
def test_only_touching_cards_of_one_value_count_as_one_move(words):
    rules = Rules.parse(words.split())
    for batch, hands in in_step(rules, 6):
        for moves, hand in zip(batch.distinct(batch.legal()), hands, strict=True):
            legal = hand.legal_cards()
            live = sorted({*hand.public.unplayed, *hand.public.trick.cards})
            just_below = dict(zip(live[1:], live, strict=False))
            touching = {
                card
                for card in legal
                if (below := just_below.get(card)) in legal
                and below.suit is card.suit
                and rules.cost(card) + rules.bonus(card) == rules.cost(below) + rules.bonus(below)
            }
            assert moves == bits.mask(set(legal) - touching)


@pytest.mark.parametrize("words", ["jack-of-diamonds", *TABLES[:5]])
def test_the_network_is_told_in_training_only_what_a_seat_sees_at_the_table(words):
    """The view has no hidden card, so the same numbers from both show that none leaks."""
    compared = 0
    for batch, hands in in_step(Rules.parse(words.split()), 5):
        for row, hand in enumerate(hands):
            if row % 3 == 0 or hand.over or not hand.public.hearts_broken:
                continue
            whole, seen = batch.rows(np.array([row])), Batch.seen_from(hand.view(hand.turn))
            unplayed = bits.mask(hand.public.unplayed)
            assert not (whole.lack & ~seen.lack & unplayed).any()
            seen.lack = whole.lack  # a view also knows what a forced heart shows
            a, b = describe(whole, whole.legal()), describe(seen, seen.legal())
            assert np.array_equal(a.situation, b.situation)
            assert np.array_equal(a.traits, b.traits)
            compared += 1
    assert compared > 60
