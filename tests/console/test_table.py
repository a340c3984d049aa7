"""What the table shows, and the words in which it does."""

import re

import pytest

from p2p_hearts.console.look import Look
from p2p_hearts.present.help import rules_in_force
from p2p_hearts.rules import Rules
from tests.console import scenes
from tests.console.company import CODE, Company, Moonlit
from tests.console.player import Listener, Seated, prose

SIZES = [(60, 16), (80, 24), (140, 40)]
INSTANT = Look(pace="instant")


def header(player):
    return player.look().splitlines()[0]


def test_the_header_speaks_of_the_pass_only_during_it_and_knows_where_the_queen_went():
    keeper, giver = Seated(Company().ada), Seated(Company().ada)
    assert "pass left to Birch" in header(keeper)
    keeper.press(*"2d6dad", "enter")
    giver.press(*"2d6dqs", "enter")
    assert "pass" not in header(keeper)
    assert "Q♠ yours" in header(keeper)
    assert "Q♠ with Birch" in header(giver)


@pytest.mark.parametrize("size", SIZES)
def test_the_code_is_in_the_header_of_every_screen_of_a_table(size):
    shown = [player for player in scenes.reached().values() if isinstance(player, Seated)]
    with_code = [player for player in shown if player.company.code]
    assert len(with_code) >= 4
    for player in with_code:
        assert player.draw(size).splitlines()[0].endswith(CODE)


@pytest.mark.parametrize("size", SIZES)
def test_the_cards_held_and_taken_are_shown_and_a_moon_is_seen_coming(size):
    player = Seated(Moonlit().ada, size, INSTANT)
    assert "moon?" not in player.look()
    player.play_until(lambda: len(player.game.public.tricks) == 3)
    text = player.wait(20)
    assert len(re.findall("10 cards|││10 │", text)) == 3
    assert "Q♠ ♥×5" in text or "Q♠ 2♥ 3♥ 4♥ 5♥ 6♥" in text
    assert "You have every point so far" in text


def test_lines_warn_of_a_moon_once():
    told = Listener(Moonlit("hands=1").ada).play_on()
    assert told.count("every point so far") == 1


def test_a_game_against_bots_has_no_talk_of_proofs_or_charges():
    player = Seated(Company().ada)
    seen = player.look() + player.press("c-c") + Listener(Company().ada).hear()
    assert not re.search(r"(?i)checked|fair|fingerprint|[0-9a-f]{4} |cost you|for good", seen)
    assert "p2p-hearts resume" in prose(seen)


def test_the_screens_answers_to_keys_are_not_kept_in_the_talk():
    player = Seated(Company().ada, (140, 40))
    assert player.press("+", "+").count("Pace") == 1
    assert "Pace" not in player.wait(6)


@pytest.mark.parametrize(
    ("seats", "told"),
    [(3, "The 2♦ is left out."), (5, "The 2♣ and 2♦ are"), (6, "The 2♣, 3♣, 2♦ and 2♠ are")],
)
def test_the_rules_name_the_cards_that_are_left_out(seats, told):
    assert told in " ".join(rules_in_force(Rules(seats)))


def test_a_lent_seat_names_its_lender():
    company = Company(empty=1)
    phone = company.arrive("Eve", lender=company.ada)
    player = Seated(company.ada)
    player.wait_for("Eve plays on a phone, through Ada's laptop.", limit_s=5)
    player.take_turn()
    listener = Listener(phone)
    told = listener.hear()
    listener.say(" ".join(map(str, phone.game.cards[:3])))
    assert "You play on a phone, through Ada's laptop." in told
    player.wait_for("via Ada", limit_s=10)
