"""The start screen, on a screen and in lines."""

import threading

import pytest

from p2p_hearts.console.look import Look
from p2p_hearts.console.start.menu import Option, Preferences, StartChoice, Survey
from p2p_hearts.console.start.run import run_start
from p2p_hearts.console.stdio import KEYBOARD
from p2p_hearts.present.help import rules_in_brief
from p2p_hearts.rules import Rules
from tests.console import scenes

SIZE = (60, 16)


@pytest.mark.parametrize(
    ("keys", "choice"),
    [
        (["enter"], StartChoice("play")),
        (["L", "enter"], StartChoice("learn", "a")),
        (["z"], StartChoice("puzzles")),
        (["up", "up", "up", "enter"], StartChoice("record")),
        (["h", "enter"], StartChoice("host", "code")),
        (["down", "enter", "o"], StartChoice("host", "open")),
        (["r", "down", "enter"], StartChoice("resume", "b", "Ada 2")),
        (["h", "escape", "q"], None),
    ],
)
def test_a_choice_is_a_key_or_two_away_and_touches_no_network(keys, choice):
    games = [Option("a", "today"), Option("b", "yesterday", name="Ada 2")]
    looks, threads = [], set(threading.enumerate())

    def look_around():
        looks.append(True)
        yield Survey()

    player = scenes.start(SIZE, games=lambda _: games, look_around=look_around)
    player.press(*keys)
    assert set(threading.enumerate()) <= threads and not looks
    assert (player.screen.done, player.screen.choice) == (True, choice)


def test_with_nothing_to_resume_it_says_so():
    assert "There is no unfinished game." in scenes.start(SIZE).click("Resume")


@pytest.mark.parametrize(
    ("keys", "choice"),
    [
        (["enter", *"maple otter", "enter"], StartChoice("join", "7-maple-otter")),
        ([*"Maple Otter", "enter"], StartChoice("join", "7-maple-otter")),
        (["tab", *"9 MAPLE otter", "enter"], StartChoice("watch", "9-maple-otter")),
        (["down", "enter"], StartChoice("join", "12")),
        (["enter", *"7 maple otter", "enter"], StartChoice("join", "7-maple-otter")),
        (["enter", "paste:7-maple-otter", "enter"], StartChoice("join", "7-maple-otter")),
        (["paste:p2p-hearts join 9-maple-otter", "enter"], StartChoice("join", "9-maple-otter")),
    ],
)
def test_a_table_nearby_is_joined_by_its_code(keys, choice):
    player = scenes.nearby(SIZE)
    player.press(*keys)
    assert player.screen.choice == choice


def test_a_mistyped_code_is_explained_and_can_be_mended():
    player = scenes.nearby(SIZE)
    assert "7 and two words" in player.press("enter", "enter")
    assert 'has the word "otterr"' in player.press(*"maple otterr", "enter")
    player.press("backspace", "enter")
    assert player.screen.choice == StartChoice("join", "7-maple-otter")


def test_listening_ends_when_the_list_is_closed():
    stopped = threading.Event()

    def look_around():
        try:
            while not stopped.wait(0.01):
                yield Survey()
        finally:
            stopped.set()

    scenes.start(SIZE, look_around=look_around).press("j", "escape")
    assert stopped.wait(60)


def test_a_fault_in_the_listening_is_told_and_a_code_can_still_be_typed(caplog):
    def look_around():
        yield Survey()
        raise RuntimeError

    player = scenes.start(SIZE, look_around=look_around)
    player.press("j")
    assert player.woken.wait(60)
    assert "Listening for tables failed." in player.look() and "RuntimeError" in caplog.text
    player.press(*"7 maple otter", "enter")
    assert player.screen.choice == StartChoice("join", "7-maple-otter")


def test_settings_and_house_rules_are_saved_when_kept():
    saved = []
    player = scenes.start(SIZE, save=saved.append)
    player.press("s", "down", "right", "escape")
    player.press("s", *"Zoë", "down", "down", "right", "enter", "u", "down", "right", "enter")
    assert saved[1:] == [Preferences("Zoë", "normal", Rules(seats=5), Look(pace="fast"))]


def test_settings_that_cannot_be_saved_still_apply():
    def refuse(_):
        raise ValueError("The disk is full.")

    player = scenes.start(SIZE, save=refuse)
    assert "The disk is full." in player.press("s", *"Bo", "enter")
    assert player.screen.preferences.name == "Bo"


def test_in_lines_it_offers_the_same(monkeypatch, capsys):
    typed = iter(["4", "rules", "to=50", "s", "1", "Bo", "", "join", "7 x", "j", "7 Maple otter"])
    monkeypatch.setattr(KEYBOARD, "ask", lambda look, question: next(typed))
    look = Look(plain=True)
    choice, kept = run_start(Preferences("Ada", "easy", Rules(), look), scenes.SERVICES)
    assert choice == StartChoice("join", "7-maple-otter")
    assert kept == Preferences("Bo", "easy", Rules(target=50), look)
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("no unfinished game", "7  Ada", "not a table code"))


@pytest.mark.parametrize(
    ("words", "brief"),
    [
        (["pass-timer=0"], []),
        (["seats=5", "hands=2", "moon=add"], ["house rules", "5 players", "2 hands"]),
        (["partners", "to=50"], ["partners", "to 50"]),
        (["from-a-later-version"], ["unknown rules"]),
    ],
)
def test_a_table_nearby_has_its_rules_in_a_guests_words(words, brief):
    assert rules_in_brief(words) == brief
