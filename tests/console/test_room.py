"""Everything at the table besides cards: chat, pauses, polls and leaving."""

import random

import pytest

from p2p_hearts.console.look import Look
from p2p_hearts.peer import commands
from p2p_hearts.peer.machine import PlayMode
from p2p_hearts.wire.text import MAX_NAME_CHARS, clean
from tests.console import scenes
from tests.console.company import NAMES, UNTIMED, Company
from tests.console.player import Seated, prose
from tests.review.games import RankCoach

SMALL, USUAL = (60, 16), (80, 24)


def test_the_help_has_the_rules_in_force():
    player = Seated(Company("lead-hearts-anytime").ada)
    text = prose(player.press("?", "right"))
    assert "Hearts may be led before they are broken." in text
    assert "No heart may be led" not in text
    assert "Pick three cards" in text
    assert "void" in player.click("Glossary")


def test_chat_takes_every_key_as_text():
    player = Seated(Company().ada)
    player.press("/", *"qs", "space", *"p?x", "backspace", "enter")
    assert player.laptop.sent[1:] == [commands.Say("qs p?")]
    assert "Ada: qs p?" in player.look()


@pytest.mark.parametrize(
    "text", ["<3", "<b>&", "\x1b[2J", "a\nb", "王小明" * 6, "Zoe\u0308", "W" * 20]
)
def test_a_name_or_chat_line_stays_text_in_its_column(text):
    def table_with(typed):
        name = clean(typed, MAX_NAME_CHARS)
        player = Seated(Company(people=2, names=("Ada", name)).ada)
        player.take_turn()
        player.company.laptops[1].send(commands.Say(typed * 8))
        player.look()
        sizes = (SMALL, USUAL, (140, 40))
        return [row for size in sizes if player.draw(size) for row in player.canvas.rows]

    def cards_in(rows):
        return [[cell if cell[2] in ("card", "lit", "dull") else None for cell in r] for r in rows]

    rows = table_with(text)
    assert cards_in(rows) == cards_in(table_with("Bo"))
    assert all(char.isprintable() for row in rows for char, _, _ in row)
    assert text.strip("\x1b")[0] in {char for row in rows for char, _, _ in row}


def test_a_pause_stops_the_keys_until_anyone_lifts_it():
    player = Seated(Company().ada)
    assert "Paused by Ada" in player.press("p", *"2d6dad", "enter")
    assert "Pick three cards" in player.press("p")
    assert not player.laptop.sent_of(commands.Answer)


def test_any_key_takes_the_seat_back_and_does_nothing_else():
    player = Seated(Company().ada)
    player.company.world.think_s = lambda: 1
    assert "A bot is minding your seat" in player.press("b")
    assert "Pick three cards" in player.press("enter")
    assert player.laptop.sent[1:] == [commands.StepAway(True), commands.StepAway(False)]


def test_someone_without_a_seat_can_ask_for_one():
    company = Company(*UNTIMED)
    player = Seated(company.arrive("Bo"))
    player.wait_for("take a seat")
    assert "You have asked for a bot's seat" in player.click("take a seat")


@pytest.mark.parametrize(("key", "for_good"), [("c-c", False), ("x", True)])
def test_leaving_asks_first(key, for_good):
    player = Seated(Company(people=2).ada)
    assert "Leave the table?" not in player.press("q", "c-c", "escape")
    assert "p2p-hearts resume" in prose(player.press("c-c"))
    assert not player.screen.done
    player.press(key)
    assert player.laptop.sent_of(commands.Leave) == [commands.Leave(for_good)]
    assert player.screen.done


@pytest.mark.parametrize(("key", "rematch"), [("r", True), ("q", False), ("c-c", False)])
def test_the_end_shows_the_winner_until_a_key(key, rematch):
    player = scenes.end()
    text = player.press("enter")
    assert "Birch wins with 0 points." in text
    assert not player.screen.done
    player.press(key)
    assert (player.screen.done, player.presenter.wants_rematch) == (True, rematch)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 8))]
)
def test_no_mashing_of_keys_clicks_and_resizes_breaks_the_screen(seed):
    chance, watching = random.Random(seed), seed == 7
    company = Company(f"seats={3 + seed % 4}", "hands=3", seed=seed, at_screens=NAMES)
    company.world.think_s = lambda: 0.2
    laptop = company.arrive("Eve", PlayMode(watching=True)) if watching else company.ada
    if watching:
        company.ada.send(commands.StepAway(True))
    player = Seated(laptop, look=Look(ascii=seed % 2, pace="fast"), coach=RankCoach())
    keys = [*"qs10h2c♠?/iylrpbgftm+-王", "space", "tab", "escape", "escape", "backspace"]
    keys += ["enter", "left", "right", "up", "down"] * 4
    for _ in range(300):
        width, height = player.size = chance.randint(60, 150), chance.randint(16, 45)
        clicked = player.canvas.key_at(chance.randrange(width), chance.randrange(height))
        player.pass_time(0.4)
        key = chance.choice([clicked or "enter", chance.choice(keys)])
        text = player.press("escape" if key == "c-c" else key)
        assert text.isascii() or not seed % 2
    assert player.game
