"""Everything at the table besides cards: the lobby, chat, pauses, polls and leaving."""

import random
from dataclasses import replace

import pytest

from p2p_hearts.console.look import Look
from p2p_hearts.peer import commands, view
from p2p_hearts.rules import HOUSE_RULES, Rules
from p2p_hearts.table.events import Accusation
from tests.console import scenes
from tests.console.fake import FakeTable, Player, lobby

SMALL, USUAL = (60, 16), (80, 24)


def prose(text):
    return " ".join(text.replace("│", " ").split())


def test_the_host_arranges_the_table_with_keys():
    player = scenes.in_lobby(USUAL, Look())
    player.press("b", "l", "t", "x", "down", "x", "m")
    assert player.table.sent == [
        commands.AddBot(),
        commands.SetLevel("expert"),
        commands.SetRules(Rules(pass_timer_s=120, play_timer_s=60)),
        commands.Remove(1),
        commands.Swap(1, 2),
    ]


def test_a_guest_sees_the_rules_and_can_only_agree():
    rules = Rules.parse(["to=50", "jack-of-diamonds"])
    player = scenes.in_lobby(USUAL, Look(), hosting=False, must_agree=True, rules=rules)
    text = player.press(*"brtlxm")
    assert "The game is to 50." in text
    assert "The J♦ takes 10 off" in text
    player.press("enter")
    assert player.table.sent == [commands.Agree(rules)]


def test_a_lobby_warning_is_shown_whole_in_the_smallest_window():
    warning = "Bo's machine runs the bot, so it could work out the other person's cards."
    player = scenes.in_lobby(SMALL, Look(), seats=3, warnings=(warning,))
    assert warning in prose(player.look())


@pytest.mark.parametrize("row", range(len(HOUSE_RULES)))
def test_every_house_rule_can_be_set_in_the_lobby(row):
    player = scenes.in_lobby(SMALL, Look())
    assert f"▶ {HOUSE_RULES[row].name}" in player.press("r", *["down"] * row, "right")
    player.press("enter")
    (sent,) = player.table.sent
    assert [word.partition("=")[0] for word in sent.rules.words()] == [HOUSE_RULES[row].name]


def test_a_number_can_be_typed_and_a_bad_one_is_explained():
    player = scenes.in_lobby(USUAL, Look())
    assert "from 3 to 6" in player.press("r", "9")
    player.press("down", *"77", "enter", "r", "right", "escape")
    assert player.table.sent == [commands.SetRules(Rules(target=77))]


def test_the_help_has_the_rules_in_force():
    player = Player(FakeTable(Rules.parse(["lead-hearts-anytime"])))
    text = prose(player.press("?", "right"))
    assert "Hearts may be led before they are broken." in text
    assert "No heart may be led" not in text
    assert "Pick three cards" in text
    assert "void" in player.click("Glossary")


def test_chat_takes_every_key_as_text():
    player = Player(FakeTable())
    player.press("/", *"qs", "space", *"p?x", "backspace", "enter")
    assert player.table.sent[1:] == [commands.Say("qs p?")]
    assert "Ada: qs p?" in player.look()


@pytest.mark.parametrize("size", [SMALL, USUAL, (140, 40)])
@pytest.mark.parametrize(
    "text", ["<3", "<b>&", "\x1b[2J", "a\nb", "王小明" * 6, "Zoe\u0308", "W" * 20]
)
def test_a_name_or_chat_line_stays_text_in_its_column(size, text):
    def table_with(name):
        player = Player(FakeTable(names=("Ada", name, name, name)), size)
        player.take_turn()
        player.table.push(view.Said(1, name, name * 8))
        player.look()
        return player.canvas.rows

    def cards_in(rows):
        return [[cell if cell[2] in ("card", "lit", "dull") else None for cell in r] for r in rows]

    rows = table_with(text)
    assert cards_in(rows) == cards_in(table_with("Bo"))
    assert all(char.isprintable() for row in rows for char, _, _ in row)
    assert text.strip("\x1b")[0] in {char for row in rows for char, _, _ in row}


def test_a_pause_stops_the_keys_until_anyone_lifts_it():
    player = Player(FakeTable())
    assert "Paused by Ada" in player.press("p", *"2d6dad", "enter")
    assert "Pick three cards" in player.press("p")
    assert not player.table.sent_of(commands.Answer)


def test_any_key_takes_the_seat_back_and_does_nothing_else():
    player = Player(FakeTable())
    assert "A bot is minding your seat" in player.press("b")
    assert "Pick three cards" in player.press("enter")
    assert player.table.sent[1:] == [commands.StepAway(True), commands.StepAway(False)]


def test_the_time_that_a_seat_has_been_missing_counts_on():
    player = scenes.playing(SMALL, Look())
    player.table.push(absent=(view.Absence(1, 4),))
    player.look()
    assert "lost 14 s" in player.wait(10.5)


@pytest.mark.parametrize(("key", "forgive"), [("g", False), ("f", True)])
def test_the_poll_names_the_charge_and_takes_an_answer(key, forgive):
    player = scenes.poll(SMALL, Look())
    assert "Bo is not answering, and would be charged 26." in player.press(key)
    assert player.table.sent[-1] == commands.GoOn(forgive)
    player.table.push(poll=replace(player.table.room.poll, agreed=True, waiting_for=("Di",)))
    assert "You agreed. Waiting for Di." in player.look()


def test_the_poll_can_be_answered_while_a_bot_minds_the_seat():
    player = scenes.poll(SMALL, Look())
    player.press("b")
    player.press("g")
    assert player.table.sent[-2:] == [commands.StepAway(False), commands.GoOn()]


def test_fraud_stays_on_the_screen():
    player = scenes.playing(SMALL, Look())
    accusation = Accusation(1, 1, 4, "Bo played the 4♥ but could not prove that it was legal.")
    player.table.push(view.Fraud(accusation), fraud=(accusation,))
    player.look()
    assert accusation.text in prose(player.wait(60))


def test_someone_without_a_seat_can_ask_for_one():
    player = Player(FakeTable(seat=None))
    player.table.push(can_sit=True)
    player.click("take a seat")
    assert player.table.sent == [commands.TakeSeat()]


@pytest.mark.parametrize(("key", "for_good"), [("c-c", False), ("x", True)])
def test_leaving_asks_first(key, for_good):
    player = Player(FakeTable())
    assert "Leave the table?" not in player.press("q", "c-c", "escape")
    assert "p2p-hearts resume" in prose(player.press("c-c"))
    assert not player.screen.done
    player.press(key)
    assert player.table.sent_of(commands.Leave) == [commands.Leave(for_good)]
    assert player.screen.done


@pytest.mark.parametrize(("key", "rematch"), [("r", True), ("q", False), ("c-c", False)])
def test_the_end_shows_the_winner_and_the_transcript_until_a_key(key, rematch):
    player = scenes.end(USUAL, Look())
    text = player.press("enter")
    assert "Bo wins with 0 points!" in text
    assert "games/9f2c41d7.hearts" in text
    assert not player.screen.done
    player.press(key)
    assert (player.screen.done, player.screen.rematch) == (True, rematch)


def test_the_learner_gets_each_lesson_once_and_the_table_waits():
    player = Player(FakeTable(seed=3), teach=True)
    lessons = []
    while not player.screen.follower.on_sheet or "to go on" in player.look():
        player.settle()
        if "Press enter to go on" in player.look():
            shown = player.screen.follower.game
            lessons.append(prose(" ".join(player.wait(30).splitlines()[-4:])))
            assert player.screen.follower.game == shown
            player.press("enter")
        elif player.table.question:
            player.press(*["enter", "right"] * 3 * player.table.question.passing, "enter")
    for rule in ("few points", "passes three", "must follow", "discard", "broken", "13 points,"):
        assert any(rule in lesson for lesson in lessons), rule
    assert "shoot the moon" in lessons[-1]
    assert len(set(lessons)) == len(lessons)


@pytest.mark.parametrize("seed", range(8))
def test_no_mashing_of_keys_clicks_and_resizes_breaks_the_screen(seed):
    chance = random.Random(seed)
    table = FakeTable(Rules(3 + seed % 4), seat=None if seed == 7 else seed % 3, deal=False)
    table.push(lobby=lobby(3 + seed % 4))
    player = Player(table, look=Look(ascii=seed % 2, pace="fast"), teach=seed == 2)
    keys = [*"qs10h2c♠?/lrpbgftm+-王", "space", "tab", "escape", "escape", "backspace"]
    keys += ["enter", "left", "right", "up", "down"] * 4
    for step in range(400):
        if step == 100:
            table.deal()
        width, height = player.size = chance.randint(60, 150), chance.randint(16, 45)
        clicked = player.canvas.key_at(chance.randrange(width), chance.randrange(height))
        player.now += 0.4
        key = chance.choice([clicked or "enter", chance.choice(keys)])
        text = player.press("escape" if key == "c-c" else key)
        assert text.isascii() or not seed % 2
    assert len(table.sent) > 0
