import pytest

from p2p_hearts.console.rules_form import RulesDraft
from p2p_hearts.present.help import LABELS, bots_level
from p2p_hearts.rules import HOUSE_RULES, Rules
from tests.console import scenes


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("passing=cycle", "each way, then none"),
        ("black-maria", "always right"),
        ("black-maria passing=no-hold", "always right"),
        ("black-maria passing=left", "always left"),
    ],
)
def test_the_form_shows_where_passes_will_really_go(words, shown):
    fields = RulesDraft(Rules.parse(words.split())).fields()
    assert {field.label: field.value for field in fields}["Passing"] == shown


@pytest.mark.parametrize("row", range(len(HOUSE_RULES)))
def test_every_house_rule_can_be_set_in_the_smallest_window(row):
    player = scenes.start((60, 16))
    assert f"▶ {LABELS[HOUSE_RULES[row].name]}" in player.press("u", *["down"] * (row + 1), "right")
    player.press("enter")
    words = player.screen.preferences.rules.words()
    assert HOUSE_RULES[row].name in [word.partition("=")[0] for word in words]


def test_a_number_can_be_typed_and_a_bad_one_is_explained():
    player = scenes.start()
    assert "from 3 to 6" in player.press("u", "down", "9")
    player.press("down", *"77", "enter", "u", "right", "escape")
    assert player.screen.preferences.rules == Rules(target=77)


def test_the_named_games_are_stepped_through_and_a_clash_is_explained():
    player = scenes.start()
    assert "Partners" in player.press("u", "right", "right").splitlines()[2]
    assert "needs four seats" in player.press("down", "right")


def test_the_host_is_told_what_the_expert_does_not_know(monkeypatch):
    monkeypatch.setattr("p2p_hearts.levels._EXPERT_RULES", set())
    assert bots_level("expert", Rules()) == "Bots play at level expert."
    assert bots_level("expert", Rules(seats=5)).startswith('The expert does not know "Players: 5"')
