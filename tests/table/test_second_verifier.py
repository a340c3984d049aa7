"""The specification, as the second verifier reads it, plays and scores as the product does."""

import random
from dataclasses import replace

import pytest

from p2p_hearts.rules import Match, Rules
from p2p_hearts.table.audit import Verdict
from tests.rules.deals import lopsided_hand
from tests.table.driver import Table, audited
from tests.table.second import hearts
from tests.table.second.verifier import verify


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
        words = [chance.choice(["to=30", "hands=3"]), *chance.sample(hearts.SWITCHES, 4)]
        words += [f"passing={chance.choice(hearts.CHOICES['passing'])}"]
        least = 4 if "passing=scatter" in words else 3
        seats = 4 if "partners" in words else chance.randint(least, 6)
        rules = Rules.parse([*words, f"seats={seats}"])
        theirs, number = hearts.read_rules(list(rules.words())), chance.randint(1, 8)
        assert hearts.pass_offsets(theirs, number) == list(rules.receivers(number, 0))
        hand, tricks = lopsided_hand(chance, rules, number), hearts.Tricks(theirs)
        greedy = rules.side(0) if chance.random() < 0.5 else ()  # plays for the moon
        while not hand.over:
            by_rank = sorted(hand.legal_cards(), key=lambda card: card.rank)
            card = by_rank[-(hand.turn in greedy)] if greedy else chance.choice(by_rank)
            assert tricks.turn == hand.public.turn
            assert tricks.must_lack(card.index) == {c.index for c in hand.public.must_lack(card)}
            tricks.play(hand.turn, card.index)
            hand = hand.play(card)
        for moon in hearts.CHOICES["moon"] * 5:
            rules, theirs["moon"] = replace(rules, moon=moon), moon
            assert hearts.worst_hand(theirs) == rules.worst_hand
            public, tricks.subtract = replace(hand.public, rules=rules), chance.random() < 0.5
            if public.awaits_moon_choice:
                public = public.choose_moon(tricks.subtract)
            by_side = [chance.choice([-3, 0, 4, 17, 26, 29]) for _ in rules.sides]
            totals = tuple(by_side * (seats // len(by_side)))
            match = Match(rules, totals, number - 1).after(public)
            assert tricks.score(totals, number) == (list(match.totals), match.winner)
            flipped = match.moon and (rules.moon, match.moon.flipped)
            seen |= {flipped, "tie" if match.tied else "", "reset" if match.halved else ""}
            seen |= {
                "sun" if hand.public.sun else "",
                "pair" if rules.partners and match.moon else "",
            }
    assert seen >= {"sun", "pair", ("choose", True), ("choose", False)}
    assert seen >= {("auto", True), ("auto", False), ("subtract", True), "tie", "reset"}
