"""Choosing cards by arrows, typing and mouse."""

import pytest

from p2p_hearts.console.look import Look
from p2p_hearts.peer.commands import Answer, Shown
from p2p_hearts.rules import Rules
from tests.console.company import Company, Moonlit
from tests.console.player import Seated
from tests.rules.deals import cards

# Seed 1 deals 4♣ 6♣ A♣ 2♦ 6♦ A♦ 5♠ 6♠ 10♠ Q♠ 4♥ 9♥ J♥, and the pass brings Q♣ K♣ A♠.


def answers(player):
    return [answer.cards for answer in player.laptop.sent_of(Answer)]


@pytest.fixture
def player():
    return Seated(Company().ada)


@pytest.fixture
def passed(player):
    """The pass is made, and the other seats' cards have yet to be shown."""
    player.press(*"2d6dad", "enter")
    player.laptop.sent.clear()
    return player


@pytest.mark.parametrize("typed", ["qs10s4h", "SQTS4♥", "Q♠s10H4"])
def test_cards_are_typed_in_any_usual_spelling(player, typed):
    player.press(*typed, "enter")
    assert answers(player) == [cards("4H TS QS")]


def test_a_pass_needs_exactly_three(player):
    assert "Pick 1 more to pass left to Birch" in player.press(*"qs4h")
    assert "Pick 2 more" in player.press(*"qs")
    assert "Put one back first" in player.press(*"qs9hjh")
    assert "Pick three cards" in player.press("escape")
    assert answers(player) == []


def test_the_mouse_passes_and_plays(player):
    for card in ("Q♠", "9♥", "2♦"):
        player.click(card)
    player.click("Enter passes")
    player.settle()
    player.click("6♣")
    assert answers(player) == [cards("2D 9H QS"), cards("6C")]


def test_the_cards_received_are_named_and_marked(passed):
    assert "Hazel passed you Q♣ K♣ A♠." in passed.look()
    assert passed.look().count("★") == 3


def test_an_illegal_card_says_why(passed):
    passed.settle()
    assert "You must follow clubs." in passed.press(*"4h")
    assert "You must follow clubs." in passed.press("enter")
    assert "You must follow clubs." in passed.click("9♥")
    assert answers(passed) == []


def test_a_card_that_is_not_held_plays_no_other(passed):
    passed.settle()
    assert "Your turn. You don't hold the 2♣." in passed.press(*"2c")
    assert "Choose a card first" in passed.press("enter")
    assert "Choose a card first" in passed.press(*"4c", "k", "enter")
    assert answers(passed) == []


def test_playable_cards_stand_out_without_colour(passed):
    rows = passed.settle().splitlines()
    row_of = lambda card: max(y for y, row in enumerate(rows) if f"│{card}" in row)  # noqa: E731
    assert row_of("K♣") == row_of("Q♣") == row_of("9♥") - 1


def test_keys_pressed_just_before_the_turn_play_nothing(passed):
    while not passed.laptop.sent_of(Shown):
        passed.press("enter", *"4c", "enter")
        passed.wait(0.05)
    passed.press("enter")
    passed.click("4♣")
    assert answers(passed) == []
    passed.wait(0.3)
    passed.press("enter")
    assert len(answers(passed)) == 1


def test_a_card_chosen_ahead_shows_and_needs_only_enter(passed):
    assert "Your next card: K♣." in passed.press(*"kc")
    passed.settle()
    assert answers(passed) == []
    passed.press("enter")
    assert answers(passed) == [cards("KC")]


def test_a_card_chosen_ahead_that_turns_out_illegal_is_explained(passed):
    passed.press(*"jh")
    assert "Your turn. You must follow clubs." in passed.settle()


def test_the_last_card_is_not_played_for_the_player(player):
    player.play_until(lambda: len(player.game.cards) == 1)
    assert "Your turn." in player.wait(10)
    assert len(player.game.cards) == 1


def test_the_rest_plays_itself_only_once_no_points_are_left():
    player = Seated(Moonlit().ada)
    while not player.game.public.settled:
        assert "play the rest" not in player.look()
        player.take_turn()
    assert len(player.game.cards) > 1
    player.click("play the rest")
    assert "Press enter for the next hand." in player.wait(45)
    player.press("enter")
    player.take_turn()
    assert "Your turn." in player.wait(10)


def test_there_is_no_hint_key_unless_hints_are_given(player):
    assert "hint" not in player.press("i")


@pytest.mark.parametrize(("bell", "rings"), [(True, 2), (False, 0)])
def test_the_bell_rings_once_a_turn(bell, rings):
    player = Seated(Company().ada, look=Look(bell=bell))
    player.take_turn()
    player.wait(5)
    assert player.bells == rings


@pytest.mark.parametrize("seats", [3, 4, 5, 6])
def test_every_card_can_be_read_and_clicked_in_the_smallest_window(seats):
    rules = Rules(seats)
    widest = sorted(rules.deck, key=lambda card: card.rank != 10)  # four tens, and so four suits
    hands = [widest[seat * rules.hand_size :][: rules.hand_size] for seat in range(seats)]
    player = Seated(Company(f"seats={seats}", hands=hands).ada, (60, 16))
    text, held = player.look(), player.game.cards
    assert sorted(held) == sorted(hands[0])
    assert all(card.pretty in text for card in held)
    assert {player.canvas.key_at(x, 12) for x in range(60)} >= {f"card:{c}" for c in held}
