"""Pacing, and what the screen tells the peer of it."""

from itertools import pairwise

import pytest

from p2p_hearts.console.look import Look
from p2p_hearts.peer.commands import Answer, GoOn, Leave, Ready, Say, ScoresShown, Shown
from p2p_hearts.peer.machine import PlayMode
from p2p_hearts.present.paces import PACES
from p2p_hearts.present.pacing import CARD_S, TRICK_S
from tests.console.company import UNTIMED, Company
from tests.console.player import Seated


def plays_shown(player):
    return len(player.follower.game.public.plays)


@pytest.mark.parametrize("pace", ["slow", "normal", "fast"])
def test_other_seats_cards_arrive_one_by_one_at_the_pace_set(pace):
    player = Seated(Company(*UNTIMED).ada, look=Look(pace=pace))
    player.take_turn()
    player.press("enter")
    times = {}
    while not player.follower.question:
        times.setdefault(plays_shown(player), player.now)
        player.pass_time(0.01)
    assert len(times) > 1
    assert min(b - a for a, b in pairwise(times.values())) >= CARD_S * PACES[pace] - 0.05


def test_the_timer_starts_only_when_the_question_is_on_the_screen():
    player = Seated(Company().ada)
    player.press(*"2d6dad", "enter")
    assert player.game.question
    assert len(player.laptop.sent_of(Shown)) == 1
    assert "15 s" in player.settle()
    assert "10 s" in player.wait(5)
    assert player.laptop.sent_of(Shown)[1:] == [Shown(player.game.question.number)]


def test_the_last_trick_of_a_hand_stays_and_can_be_called_back():
    player = Seated(Company(*UNTIMED).ada)
    player.play_until(lambda: len(player.game.cards) == 1)
    player.press("enter")
    while not player.follower.resting:
        player.wait(0.02)
    last = player.follower.game.public.tricks[-1]
    text = player.wait(TRICK_S - 0.1)
    assert all(f"│{card.pretty}" in text for card in last.cards)
    assert not player.laptop.sent_of(ScoresShown)
    player.settle()
    assert player.laptop.sent_of(ScoresShown) == [ScoresShown()]
    row = next(row for row in player.press("l").splitlines() if row.strip("│ ").startswith("13 "))
    assert all(card.pretty in row for card in last.cards)


def test_a_full_trick_slides_to_its_winner():
    player = Seated(Company().ada)
    player.take_turn()
    player.press("enter")
    frames = set()
    while not player.follower.resting:
        player.wait(0.1)
    while player.follower.resting:
        frames.add(player.wait(0.05).splitlines()[6])
    assert len(frames) > 2


def test_the_last_trick_can_be_seen_in_a_small_window():
    player = Seated(Company(*UNTIMED).ada, (60, 16))
    player.play_until(lambda: player.game.public.tricks)
    text = player.press("l")
    assert all(card.pretty in text for card in player.game.public.tricks[-1].cards)
    assert "Last trick" not in player.press("escape")


def test_the_next_hand_waits_for_enter():
    player = Seated(Company(*UNTIMED).ada)
    player.play_hand()
    assert "After hand 1" in player.wait(15)
    assert not player.laptop.sent_of(Ready)
    assert "Pick three cards to pass right to Hazel." in player.press("enter")


def test_a_hand_that_is_dealt_again_needs_no_enter():
    player = Seated(Company(*UNTIMED, people=3).ada)
    player.play_hand()
    player.company.laptops[1].send(Leave())
    player.wait_for("Go on without Bo?")
    player.wait(1)
    player.press("g")
    player.company.laptops[2].send(GoOn())
    player.wait_for("Pick three cards to pass right", limit_s=10)


def test_the_news_of_one_hand_is_gone_in_the_next():
    player = Seated(Company(*UNTIMED).ada, (140, 40))
    player.press("/", *"hi", "enter")
    assert "Hearts are broken." in player.play_hand()
    text = player.press("enter")
    assert "Hearts are broken." not in text
    assert "Ada: hi" in text


def test_a_screen_far_behind_catches_up():
    company = Company("hands=3", at_screens=())
    assert company.run(1, lambda: company.ada.ended)
    player = Seated(company.ada, auto=True)
    player.wait(30)
    assert len(player.follower.game.scores) >= 3


def test_chat_and_the_room_do_not_wait_behind_the_cards():
    player = Seated(Company(people=2).ada)
    player.press(*"2d6dad", "enter")
    player.company.laptops[1].send(Say("hello"))
    assert "Bo: hello" in player.look()
    assert plays_shown(player) < len(player.game.public.plays)


def test_an_answer_that_the_peer_ignored_is_asked_again():
    player = Seated(Company().ada)
    player.laptop.send = player.laptop.sent.append
    assert "Enter passes" not in player.press(*"2d6dad", "enter", "enter")
    assert len(player.laptop.sent_of(Answer)) == 1
    assert "Enter passes" in player.wait(3)


def test_with_nothing_counting_the_screen_sleeps():
    player = Seated(Company(*UNTIMED).ada)
    player.play_hand()
    player.wait(10)
    assert player.wait_s is None


def test_with_auto_nothing_is_asked_and_the_screen_ends_by_itself():
    company = Company("hands=1", seed=2, at_screens=(), auto=PlayMode(auto=True))
    player = Seated(company.ada, auto=True)
    while not player.screen.done:
        assert "Your turn" not in player.press("enter")
        player.pass_time(1)
        assert player.now < 120, "the peer waited for the screen in vain"
    assert player.game.winner is not None
    assert (player.bells, player.laptop.sent_of(Answer)) == (0, [])
