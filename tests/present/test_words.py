"""What is announced."""

import pytest

from p2p_hearts.console.drawing.sheet import score_lines
from p2p_hearts.peer.view import Update
from p2p_hearts.present import words
from p2p_hearts.rules import Match, PublicHand, Rules
from p2p_hearts.table.events import Scored
from tests.console.company import Company, updates_of
from tests.console.player import Seated


def scored(before, taken, shooter=None, rules=()):
    match = Match(Rules.parse(rules), before)
    return Scored(PublicHand(match.rules, 1), before, match.scored(taken, shooter))


@pytest.mark.parametrize(
    ("before", "rules", "told"),
    [
        ((10, 20, 30, 40), [], "Bo shot the moon! Everyone else gets 26."),
        ((80, 77, 50, 60), [], "would end the game with Bo losing, so 26 come off instead."),
        ((0, 0, 0, 0), ["moon=subtract"], "By the house rule, 26 come off for Bo."),
        ((50, 76, 80, 60), [], "Tie-break: you and Bo share the lowest total"),
        ((80, 60, 50, 70), [], "Bo wins with 60 points."),
        ((74, 0, 0, 0), ["exact-target-resets"], "You landed exactly on 100"),
    ],
)
def test_a_score_is_explained(before, rules, told):
    update = Update(scored(before, (0, 26, 0, 0), 1, rules), game=Company(people=2).ada.game)
    assert told in " ".join(words.announcements(update))


def test_the_queen_and_the_breaking_of_hearts_are_announced_once():
    company = Company("hands=1", seed=2, at_screens=())
    company.run(1)
    updates = updates_of(company.ada)
    said = " ".join(line for update in updates for line in words.announcements(update))
    assert said.count("Hearts are broken.") == said.count("the queen: 13 points.") == 1


def test_timeouts_are_announced():
    player = Seated(Company(people=2, at_screens=("Ada", "Bo")).ada)
    player.press(*"2d6dad", "enter")
    player.wait_for("Bo ran out of time and passed the three highest cards.")
    player.wait_for("Hazel passed you")
    player.wait_for("You ran out of time and played the 4♣.")


def test_the_sheet_adds_up_with_a_charge_between_hands():
    scores = [scored((0, 0, 0, 0), (1, 25, 0, 0)), scored((1, 25, 26, 0), (0, 0, 0, 26), 3)]
    lines = score_lines("ABCD", scores, scores[-1].match.totals, 60)
    assert ["".join(text for text, _ in line).split() for line in lines if len(line) > 1] == [
        ["hand", "A", "B", "C", "D"],
        ["1", "1", "25", "0", "0"],
        ["extra", "+26"],
        ["1", "26", "26", "26", "★", "0"],
        ["total", "27", "51", "52", "0"],
    ]
