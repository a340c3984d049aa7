"""The proof of a play enforces each rule of play, in both versions."""

import os
import random
from dataclasses import replace

import pytest

from p2p_hearts.crypto import group, masking, seals
from p2p_hearts.crypto.group import G
from p2p_hearts.crypto.proof import Context, vanish
from p2p_hearts.rules import Card, PublicHand, Rules
from p2p_hearts.table import version_1
from p2p_hearts.table.checks import Refused, check
from p2p_hearts.table.deal import DealState, Phase
from p2p_hearts.table.entry import CardPlay
from tests.rules.deals import cards, lopsided_hand

x = group.scalar(42)
X = group.times(x, G)


def proves(public, held, card):
    """Whether the best proof that the holder of these cards can make gets this one accepted."""
    context = Context(bytes(32), 0)
    played = [play.card for play in public.plays if play.seat == 0]
    points = [masking.card_point(each.index) for each in (*held, *played)]
    hand = masking.mask(group.total(points), group.random_scalar(os.urandom), X)
    r = {each: group.random_scalar(os.urandom) for each in public.rules.deck}
    sealed = {each: seals.seal(r[each], each in (*held, *played)) for each in r}
    deal = DealState(public, Phase.PLAY, keys=(X,), held=(hand,), seals=(sealed,))

    def accepted(deal, proof):
        try:
            return vanish(check(deal, context, CardPlay(card.index, False, proof)).sums)
        except Refused:
            return False

    verdict = accepted(deal, seals.unseal(r[card], map(r.get, deal.barred_by(card))))
    old_proof = version_1.prove(deal, context, card, x, set(held), os.urandom)
    assert accepted(replace(deal, version=1), old_proof) is verdict
    return verdict


def after(plays, *words):
    public = PublicHand(Rules.parse(words), 1)
    for card in cards(plays):
        public = public.play(public.turn or 0, card)
    return public


@pytest.mark.parametrize(
    ("rule", "plays", "held", "card"),
    [
        ("first-trick-points", "2C", "5D 5H QS", "5H"),
        ("first-trick-points", "2C", "5D 5H QS", "QS"),
        ("lead-hearts-anytime", "2C 3C 4C 5C", "5D 5H", "5H"),
        ("hearts-before-queen", "2C 3C 4C 5C", "5H QS", "5H"),
        ("queen-breaks-hearts", "2C 3C 4C 5C 2S QS 3S AS", "5D 5H", "5H"),
    ],
)
def test_a_house_rule_lets_through_what_the_standard_game_refuses(rule, plays, held, card):
    assert not proves(after(plays), cards(held), Card.parse(card))
    assert proves(after(plays, rule), cards(held), Card.parse(card))


@pytest.mark.parametrize(
    ("rules", "plays", "held", "card", "legal"),
    [
        ((), "2C", "5H QS", "QS", True),
        ((), "2C 3C 4C 5C", "5H 6H", "5H", True),
        ((), "2C 3C 4C 5C 2S 2H 3S AS", "5D 5H", "5H", True),
        (("first-trick-points",), "2C", "9C 5H", "5H", False),
        (("hearts-before-queen",), "2C 3C 4C 5C", "5D 5H QS", "5H", False),
        (("queen-breaks-hearts",), "2C 3C 4C 5C", "5D 5H QS", "5H", False),
        (("lead-hearts-anytime",), "2C 3C 4C 5C 2D", "5D 5H", "5H", False),
    ],
)
def test_a_rule_gives_way_no_further_than_it_says(rules, plays, held, card, legal):
    assert proves(after(plays, *rules), cards(held), Card.parse(card)) is legal


@pytest.mark.parametrize("seats", [3, 4, 5, 6])
def test_a_proof_passes_exactly_when_the_play_is_legal(seats):
    chance, outcomes = random.Random(seats), set()
    hand = lopsided_hand(chance, Rules(seats=seats))
    while not hand.over:
        hand = hand.play(chance.choice(hand.legal_cards()))
        if not hand.over:
            held = hand.cards[hand.turn]
            card = chance.choice(chance.choice([held, held, sorted(hand.public.unplayed)]))
            assert proves(hand.public, held, card) is (card in hand.legal_cards())
            outcomes.add((card in held, card in hand.legal_cards()))
    assert len(outcomes) == 3
