"""The line mode."""

import pytest

from p2p_hearts.console.plain.table import read_cards
from p2p_hearts.peer import commands
from tests.console.company import UNTIMED, Company
from tests.console.player import Listener
from tests.rules.deals import cards


@pytest.fixture
def listener():
    listener = Listener(Company().ada)
    listener.hear()
    return listener


@pytest.mark.parametrize(
    "text",
    ["qs 10h 2c", "SQ,th,C2", "the Queen of Spades, 10 of hearts and two clubs", "Q♠ 10 h 2♣"],
)
def test_cards_are_read_in_any_spelling(text):
    assert read_cards(text) == cards("QS TH 2C")


def test_a_whole_game_is_told_in_words():
    listener = Listener(Company("hands=2").ada)
    told, hands = listener.play_on(), len(listener.laptop.game.scores)
    assert told.count(" lead the ") + told.count(" leads the ") == 13 * hands
    assert told.count("Totals:") == hands >= 2
    assert "Hazel passed you queen of clubs, king of clubs, ace of spades." in told
    assert " with " in told.splitlines()[-1]
    assert told.isascii()


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("qs 4h", "Pass three cards, not 2."),
        ("qs qs 4h", "You can't pass the queen of spades twice."),
        ("qs 3h 4h", "You don't hold the 3 of hearts."),
        ("banana", "'banana' is no card or command. Type help for help."),
        ("rest", "There are still points to play for."),
    ],
)
def test_a_refusal_gives_the_reason(listener, line, why):
    assert listener.say(line) == why
    assert not listener.laptop.sent_of(commands.Answer)


def test_a_card_typed_before_the_turn_is_not_played():
    listener = Listener(Company().ada, pace=1)
    listener.hear()
    listener.say("2d 6d ad")
    assert listener.say("4c") == "It is not your turn."
    assert "Your turn." in "".join(listener.hear(1) for _ in range(5))
    assert len(listener.laptop.sent_of(commands.Answer)) == 1


def test_the_timer_is_told_and_warns_once(listener):
    assert "You have 15 seconds." in listener.say("2d 6d ad")
    assert [listener.hear(seconds) for seconds in (9, 2, 2)] == ["", "5 seconds left.", ""]


def test_the_table_can_be_looked_at(listener):
    listener.say("2d 6d ad")
    assert "On the table: Cedar 2 of clubs, Hazel 10 of clubs." in listener.say("table")
    assert listener.say("cards").startswith("Your cards: clubs 4 6 queen king ace; spades 5")
    listener.say("ac")
    assert listener.say("last").endswith("You take the trick.")


def test_chat_is_passed_on_as_it_was_typed(listener):
    assert listener.say("/Q♠ <3") == "Ada says: Q♠ <3"
    assert listener.say("say \x1b[2J") == "Ada says: [2J"


def test_changes_in_the_room_are_told_once():
    company = Company(*UNTIMED, people=3)
    listener = Listener(company.ada)
    company.laptops[1].kill()
    told = listener.hear(45)
    assert told.count("No word from Bo") == told.count("would be charged") == 1


def test_the_end_of_a_pause_is_told():
    ada, bo = Company(people=2).laptops
    listener = Listener(ada)
    bo.send(commands.Pause(True))
    assert "Paused by Bo" in listener.hear(1)
    bo.send(commands.Pause(False))
    told = listener.hear(1)
    assert told.startswith("The pause is over.") and "Type three cards to pass" in told


@pytest.mark.parametrize(
    ("typed", "rematch"), [("r", True), ("Rematch", True), ("", False), ("x", False), (None, False)]
)
def test_a_rematch_is_offered_after_a_game_against_bots(typed, rematch):
    listener, asked = Listener(Company("hands=1").ada), []
    assert "rematch" not in listener.play_on()
    listener.talk.ask_how_to_go_on(lambda question: asked.append(question) or typed)
    assert asked == ["Type rematch, or press enter to quit."]
    assert listener.presenter.wants_rematch is rematch
