"""The line mode."""

import pytest

from p2p_hearts.console.plain.lines import LineTable
from p2p_hearts.console.plain.orders import read_cards
from p2p_hearts.peer import commands, view
from p2p_hearts.rules import Rules
from p2p_hearts.table.events import Cause
from tests.console.fake import FakeTable, lobby
from tests.rules.deals import cards


class Listener:
    def __init__(self, table, pace=0.0, **options):
        self.table, self.now, self._lines = table, 0.0, []
        self.talk = LineTable(table, pace, self._lines.append, lambda: None, **options)

    def hear(self, seconds=0):
        self.now += seconds
        self.talk.tick(self.now)
        while update := self.table.next_update(0):
            self.talk.follower.receive(update)
            self.talk.tick(self.now)
        text = "\n".join(self._lines)
        self._lines.clear()
        return text

    def say(self, line):
        self.talk.hear(line)
        return self.hear()


@pytest.fixture
def listener():
    listener = Listener(FakeTable())
    listener.hear()
    return listener


@pytest.mark.parametrize(
    "text",
    ["qs 10h 2c", "SQ,th,C2", "the Queen of Spades, 10 of hearts and two clubs", "Q♠ 10 h 2♣"],
)
def test_cards_are_read_in_any_spelling(text):
    assert read_cards(text) == cards("QS TH 2C")


def test_a_whole_game_is_told_in_words():
    listener = Listener(FakeTable(Rules.parse(["hands=2"])))
    told = listener.hear()
    while not listener.talk.follower.ended:
        question = listener.table.question
        if question:
            chosen = question.view.cards[:3] if question.passing else question.view.legal[:1]
        told += "\n" + listener.say(", ".join(card.words for card in chosen) if question else "")
    hands = listener.table.match.hands_played
    assert told.count(" lead the ") + told.count(" leads the ") == 13 * hands
    assert told.count("Totals:") == hands >= 2
    assert "Di passed you queen of clubs, king of clubs, ace of spades." in told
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
    assert not listener.table.sent_of(commands.Answer)


def test_a_card_typed_before_the_turn_is_not_played():
    listener = Listener(FakeTable(), pace=1)
    listener.hear()
    listener.say("2d 6d ad")
    assert listener.say("4c") == "It is not your turn."
    assert "Your turn." in "".join(listener.hear(1) for _ in range(5))
    assert len(listener.table.sent_of(commands.Answer)) == 1


def test_the_timer_is_told_and_warns_once(listener):
    assert "You have 15 seconds." in listener.say("2d 6d ad")
    assert [listener.hear(seconds) for seconds in (9, 1, 1)] == ["", "5 seconds left.", ""]


def test_the_table_can_be_looked_at(listener):
    listener.say("2d 6d ad")
    assert "On the table: Cy 2 of clubs, Di 10 of clubs." in listener.say("table")
    assert listener.say("cards").startswith("Your cards: clubs 4 6 queen king ace; spades 5")
    listener.say("ac")
    assert listener.say("last").endswith("You take the trick.")


def test_chat_is_passed_on_as_it_was_typed(listener):
    assert listener.say("/Q♠ <3") == "Ada says: Q♠ <3"
    assert listener.say("say \x1b[2J") == "Ada says: [2J"


def test_changes_in_the_room_are_told_once(listener):
    poll = view.Poll((view.Leaver(1, "Bo", Cause.LEFT, 26),), False, ("Ada",), True)
    listener.table.push(absent=(view.Absence(1, 3),), poll=poll)
    listener.table.push(absent=(view.Absence(1, 4),))
    told = listener.hear()
    assert told.count("No word from Bo") == told.count("Bo has left, and would be charged") == 1
    listener.say("forgive")
    assert listener.table.sent[-1] == commands.GoOn(forgive=True)


def test_the_host_runs_the_lobby_in_lines():
    table = FakeTable(deal=False)
    table.push(lobby=lobby())
    listener = Listener(table)
    assert "p2p-hearts join 7-maple-otter" in listener.hear()
    for line in ("bot", "remove 2", "swap 1 4", "rule to=50", "level easy"):
        listener.say(line)
    assert "remove SEAT" in listener.say("remove 9")
    assert table.sent == [
        commands.AddBot(),
        commands.Remove(1),
        commands.Swap(0, 3),
        commands.SetRules(Rules(target=50)),
        commands.SetLevel("easy"),
    ]


def test_a_guest_is_told_that_only_the_host_adds_bots():
    table = FakeTable(deal=False)
    table.push(lobby=lobby(hosting=False, seat=1))
    listener = Listener(table)
    listener.hear()
    assert "Only the host" in listener.say("bot")
    assert not table.sent


def test_the_end_of_a_pause_is_told(listener):
    listener.table.push(paused_by="Bo")
    assert "Paused by Bo" in listener.hear()
    listener.table.push(paused_by=None)
    assert listener.hear() == "The pause is over."


def test_a_learner_misses_no_lesson_when_nothing_is_paced():
    listener = Listener(FakeTable(Rules.parse(["hands=1"])), teach=True)
    told = listener.hear()
    while not listener.talk.follower.ended:
        asked = listener.table.question
        chosen = (asked.view.cards[:3] if asked.passing else asked.view.legal[:1]) if asked else ()
        told += listener.say(" ".join(map(str, chosen)))
    for lesson in ("A trick without points", "A heart has fallen", "There goes the queen"):
        assert told.count(lesson) == 1
