"""The play proof enforces each rule of play, and protocol/hearts.md states the same rules."""

import os
import random
from dataclasses import replace

import pytest

from p2p_hearts.crypto import group, masking, seals
from p2p_hearts.crypto.group import G
from p2p_hearts.crypto.proof import Context, vanish
from p2p_hearts.rules import Card, Hand, Match, PublicHand, Rules
from p2p_hearts.table import version_1
from p2p_hearts.table.audit import Verdict
from p2p_hearts.table.checks import Refused, check
from p2p_hearts.table.deal import Deal, Phase
from p2p_hearts.table.entry import Play
from tests.table.driver import Table, audited
from tests.table.second import hearts
from tests.table.second.verifier import verify

x = group.scalar(42)
X = group.times(x, G)


def cards(text):
    return [Card.parse(word) for word in text.split()]


def proves(public, held, card):
    """Whether the best proof that the holder of these cards can make gets this one accepted."""
    context = Context(bytes(32), 0)
    played = [play.card for play in public.plays if play.seat == 0]
    points = [masking.card_point(each.index) for each in (*held, *played)]
    hand = masking.mask(group.total(points), group.random_scalar(os.urandom), X)
    r = {each: group.random_scalar(os.urandom) for each in public.rules.deck}
    sealed = {each: seals.seal(r[each], each in (*held, *played)) for each in r}
    deal = Deal(public, Phase.PLAY, keys=(X,), held=(hand,), seals=(sealed,))

    def accepted(deal, proof):
        try:
            return vanish(check(deal, context, Play(card.index, False, proof)).sums)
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


def random_hand(chance, rules, number=1):
    """Most hands are dealt almost in order, so that voids and moons are common."""
    deck, size = list(rules.deck), rules.hand_size
    for _ in range(chance.choice([1, 8, 200])):
        i, j = chance.randrange(len(deck)), chance.randrange(len(deck))
        deck[i], deck[j] = deck[j], deck[i]
    hand = Hand.deal([deck[i : i + size] for i in range(0, len(deck), size)], number, rules)
    return hand.pass_cards([held[:3] for held in hand.cards]) if hand.passing else hand


@pytest.mark.parametrize("seats", [3, 4, 5, 6])
def test_a_proof_passes_exactly_when_the_play_is_legal(seats):
    chance, outcomes = random.Random(seats), set()
    hand = random_hand(chance, Rules(seats=seats))
    while not hand.over:
        hand = hand.play(chance.choice(hand.legal_cards()))
        if not hand.over:
            held = hand.cards[hand.turn]
            card = chance.choice(chance.choice([held, held, sorted(hand.public.unplayed)]))
            assert proves(hand.public, held, card) is (card in hand.legal_cards())
            outcomes.add((card in held, card in hand.legal_cards()))
    assert len(outcomes) == 3


@pytest.mark.slow
@pytest.mark.parametrize("seats", [3, 5, 6])
def test_a_whole_cycle_of_passes_at_other_table_sizes(seats):
    table = Table(f"seats={seats}", f"hands={seats}").finish()
    data, match = table.transcript(), table.referee.match
    found = audited(data)
    assert found.verdict is Verdict.FAIR
    assert [hand.opened.passes is None for hand in found.hands[:seats]].count(True) == 1
    assert verify(data) == ("fair", None, list(match.totals), match.winner)


def test_the_specification_plays_and_scores_as_the_product_does():
    chance, seen = random.Random(1), set()
    for _ in range(150):
        words = [f"seats={chance.randint(3, 6)}", chance.choice(["to=30", "hands=3"])]
        words += [f"{name}={chance.choice(values)}" for name, values in hearts.CHOICES.items()]
        rules = Rules.parse([*words, *chance.sample(hearts.SWITCHES, 3)])
        theirs, number = hearts.read_rules(list(rules.words())), chance.randint(1, 8)
        assert hearts.pass_offset(theirs, number) == rules.pass_offset(number)
        hand, tricks = random_hand(chance, rules, number), hearts.Tricks(theirs)
        while not hand.over:
            card = chance.choice(hand.legal_cards())
            assert tricks.turn == hand.public.turn
            assert tricks.must_lack(card.index) == {c.index for c in hand.public.must_lack(card)}
            tricks.play(hand.turn, card.index)
            hand = hand.play(card)
        for _ in range(20):
            totals = tuple(chance.choice([-3, 0, 4, 17, 26, 29]) for _ in range(rules.seats))
            match = Match(rules, totals, number - 1).after(hand)
            assert tricks.score(totals, number) == (list(match.totals), match.winner)
            flipped = match.moon and (rules.moon, match.moon.flipped)
            seen |= {flipped, "tie" * match.tied, "reset" * bool(match.halved)}
    assert seen >= {("auto", True), ("auto", False), ("subtract", True), "tie", "reset"}
