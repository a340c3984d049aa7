"""Pacing, and what the screen tells the peer of it."""

import queue
from itertools import pairwise

import pytest

from p2p_hearts.console.follow import CARD_S, TRICK_S
from p2p_hearts.console.link import listen
from p2p_hearts.console.look import PACES, Look
from p2p_hearts.peer import view
from p2p_hearts.peer.commands import Answer, Ready, ScoresShown, Shown
from p2p_hearts.rules import Rules
from tests.console.fake import FakeTable, Player


def plays_shown(player):
    return len(player.screen.follower.game.public.plays)


@pytest.mark.parametrize("pace", ["slow", "normal", "fast"])
def test_other_seats_cards_arrive_one_by_one_at_the_pace_set(pace):
    player = Player(FakeTable(), look=Look(pace=pace))
    player.take_turn()
    player.press("enter")
    times = {}
    while not player.screen.follower.question:
        times.setdefault(plays_shown(player), player.now)
        player.wait(0.01)
    assert len(times) > 1
    assert min(b - a for a, b in pairwise(times.values())) >= CARD_S * PACES[pace] - 0.02


def test_the_timer_starts_only_when_the_question_is_on_the_screen():
    player = Player(FakeTable())
    player.press(*"2d6dad", "enter")
    assert player.table.question
    assert len(player.table.sent_of(Shown)) == 1
    assert "15 s" in player.settle()
    assert "10 s" in player.wait(5)
    assert player.table.sent_of(Shown) == [Shown(1), Shown(2)]


def test_the_last_trick_of_a_hand_stays_and_can_be_called_back():
    player = Player(FakeTable())
    player.play_until(lambda: len(player.table.hand.cards[0]) == 1)
    player.press("enter")
    while not player.screen.follower.resting:
        player.wait(0.02)
    last = player.table.hand.public.tricks[-1]
    text = player.wait(TRICK_S - 0.1)
    assert all(f"│{card.pretty}" in text for card in last.cards)
    assert not player.table.sent_of(ScoresShown)
    player.settle()
    assert player.table.sent_of(ScoresShown) == [ScoresShown()]
    row = next(row for row in player.press("l").splitlines() if row.strip("│ ").startswith("13 "))
    assert all(card.pretty in row for card in last.cards)


def test_a_full_trick_slides_to_its_winner():
    player = Player(FakeTable(seat=None))
    player.screen.follower.pace = 30  # far behind the peer, the screen would hurry
    frames = set()
    while not player.screen.follower.resting:
        player.wait(0.1)
    while player.screen.follower.resting:
        frames.add(player.wait(0.1).splitlines()[6])
    assert len(frames) > 2


def test_the_last_trick_can_be_seen_in_a_small_window():
    player = Player(FakeTable(), (60, 16))
    player.play_until(lambda: player.table.hand.public.tricks)
    text = player.press("l")
    assert all(card.pretty in text for card in player.table.hand.public.tricks[-1].cards)
    assert "Last trick" not in player.press("escape")


def test_the_next_hand_waits_for_enter():
    player = Player(FakeTable())
    player.play_hand()
    assert "After hand 1" in player.wait(15)
    assert not player.table.sent_of(Ready)
    assert "Pick three cards to pass right to Di." in player.press("enter")


def test_a_hand_that_is_dealt_again_needs_no_enter():
    player = Player(FakeTable())
    player.play_hand()
    player.table.push(view.Reseated("Bo left."))
    assert "Press enter" not in player.look()


def test_the_news_of_one_hand_is_gone_in_the_next():
    player = Player(FakeTable(), (140, 40))
    player.press("/", *"hi", "enter")
    assert "Hearts are broken." in player.play_hand()
    text = player.press("enter")
    assert "Hearts are broken." not in text
    assert "Ada: hi" in text


def test_a_screen_far_behind_catches_up():
    table = FakeTable(Rules(target=10_000), seat=None)
    for _ in range(20):
        table.deal()
    assert "After hand 21" in Player(table).wait(40)


def test_chat_and_the_room_do_not_wait_behind_the_cards():
    player = Player(FakeTable(seat=None))
    player.table.push(view.Said(1, "Bo", "hello"), absent=(view.Absence(3, 4),))
    text = player.look()
    assert plays_shown(player) == 0
    assert "Bo: hello" in text
    assert "No word from Di for 4 s." in text


def test_an_answer_that_the_peer_ignored_is_asked_again():
    player = Player(FakeTable())
    player.table.send = player.table.sent.append
    assert "Enter passes" not in player.press(*"2d6dad", "enter", "enter")
    assert len(player.table.sent_of(Answer)) == 1
    assert "Enter passes" in player.wait(3)


def test_the_peers_own_ticks_wake_the_screen_only_now_and_then():
    table, heard = FakeTable(), queue.SimpleQueue()
    for left_s in range(30, 20, -1):
        table.push(timer=view.Countdown(30, left_s, True))
    table.push(timer=view.Countdown(30, 21, False))
    table.push(view.Ended(view.Outcome.LEFT, ""))
    listen(table, heard.put)
    timers = [heard.get(timeout=60).room.timer for _ in range(5)]
    assert [timer and timer.left_s for timer in timers] == [None, 30, 25, 21, 21]


def test_with_nothing_counting_the_screen_sleeps():
    player = Player(FakeTable())
    player.play_hand()
    player.wait(10)
    assert player.wait_s is None


def test_with_auto_nothing_is_asked_and_the_screen_ends_by_itself():
    player = Player(FakeTable(Rules.parse(["hands=1"]), totals=(0, 30, 60, 90)), auto=True)
    while not player.table.hand.over:
        assert "Your turn" not in player.press("enter")
        question = player.table.question
        assert Shown(question.number) in player.table.sent
        player.table.answer(question.view.cards[:3] if question.passing else question.view.legal)
        player.look()
        player.settle()
    assert player.screen.done
    assert (player.bells, player.table.sent_of(Answer)) == (0, [])
