"""The screens for house rules that change the questions or the scores."""

import pytest

from p2p_hearts.console.look import Look
from p2p_hearts.peer.machine import PlayMode
from tests.console.company import UNTIMED, Company, Moonlit
from tests.console.player import Listener, Seated, prose
from tests.rules.deals import cards

INSTANT, SMALL = Look(pace="instant"), (60, 16)


def test_a_scatter_pass_says_who_gets_each_card():
    player = Seated(Company("passing=scatter").ada, SMALL)
    assert "Pick one for Birch." in player.look()
    assert "Pick one for Cedar." in player.press(*"qs")
    assert "Q♠ to Birch, 2♦ to Cedar, 9♥ to Hazel" in player.press(*"2d9h")
    player.press("enter")
    assert player.game.passed == cards("QS 2D 9H")


def test_a_scatter_pass_in_lines_keeps_its_order():
    listener = Listener(Company("passing=scatter").ada)
    assert "one each to Birch, Cedar and Hazel in that order" in listener.hear()
    listener.say("qs 2d 9h")
    assert listener.laptop.game.passed == cards("QS 2D 9H")


@pytest.mark.parametrize(("key", "totals"), [("a", (0, 26, 26, 26)), ("s", (-26, 0, 0, 0))])
def test_the_shooter_chooses_while_the_others_are_told(key, totals):
    player = Seated(Moonlit("moon=choose").ada, SMALL, INSTANT)
    player.play_until(lambda: player.game.public.over)
    watcher = Seated(player.company.arrive("Bo", PlayMode(watching=True)))
    watcher.wait_for("Ada shot the moon, and must choose")
    text = prose(player.press("enter"))
    assert "a Give everyone else 26." in text and "s Take 26 off your total." in text
    assert "You chose to" in prose(player.press(key))
    assert player.game.totals == totals


def test_a_sun_is_called_a_sun_while_the_shooter_chooses():
    player = Seated(Moonlit("moon=choose", "shoot-the-sun").ada, SMALL, INSTANT)
    player.play_until(lambda: player.game.public.over)
    watcher = Seated(player.company.arrive("Bo", PlayMode(watching=True)))
    watcher.wait_for("Ada shot the sun, and must choose")
    text = prose(player.press("enter"))
    assert "You shot the sun!" in text and "s Take 52 off your total." in text


def test_the_shooter_chooses_in_lines():
    listener = Listener(Moonlit("moon=choose").ada)
    told = listener.hear()
    while held := listener.laptop.game.cards:
        told = listener.say(str(held[0]))
    assert "Type add: Give everyone else 26." in told
    assert listener.say("qs") == "Type add, or subtract."
    assert "You chose to take 26 off." in listener.say("subtract")


def test_partners_have_one_column_and_cards_cost_what_the_rules_say():
    player = Seated(Company(*UNTIMED, "partners", "spot-hearts", "hands=1").ada, (140, 40), INSTANT)
    rows = [row.split("│") for row in player.play_hand().splitlines() if row.count("│") == 4]
    scores, tricks = ([row[panel].split() for row in rows] for panel in (1, 3))
    assert ["hand", "You", "and", "Cedar", "Birch", "and", "Hazel"] in scores
    assert ["total", *map(str, player.game.totals[:2])] in scores
    assert sum(int(row[-1]) for row in tricks if row and row[-1].startswith("+")) == 129
