"""The real program, played through a terminal emulator."""

import os
import re
import shlex
import signal
import subprocess
import sys

import pytest

from p2p_hearts.rules import Card
from tests.console.emulator import Emulator
from tests.processes import DEADLINE_S, PROGRAM, run

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

ONE_HAND = ("--rule", "hands=1", "--level", "easy")
CARD = r"(?:10|[2-9JQKA])[♣♦♥♠]"
OVER = ("rematch", "back to the start", "back to the room")
ASKING = "|".join(["Pick three", "Your turn", "enter for the next hand", "enter to go on", *OVER])
RESTORED = (b"\x1b[?1049l", b"\x1b[?1000l", b"\x1b[?25h")  # main screen, no mouse, a cursor


@pytest.fixture(autouse=True)
def settings(home):
    home.mkdir()
    path = home / "settings.toml"
    path.write_text('name = "Ada"\npace = "instant"\n', encoding="utf-8")
    return path


def hand_of(terminal):
    """Each card in the hand with its place, the raised ones first. For an 80 by 24 window."""
    return [
        (found[1], found.start(1), y)
        for y, row in enumerate(terminal.rows[15:17], start=15)
        for found in re.finditer(f"[│┃]({CARD})", row)
    ]


def by_keys(terminal, asked):
    if asked == "Pick three":
        terminal.press(*["enter", "right"] * 3, "enter")
    elif asked == "Your turn":
        terminal.press("right", "left", "enter")
    else:
        terminal.press("enter")


def by_typing(terminal, asked):
    count = {"Pick three": 3, "Your turn": 1}.get(asked, 0)
    terminal.press(*(str(Card.parse(card)) for card, _, _ in hand_of(terminal)[:count]), "enter")


def by_mouse(terminal, asked):
    if asked == "Pick three":
        for _, x, y in hand_of(terminal)[:3]:
            terminal.click(x, y + 1)
        terminal.click_on("Enter passes")
    elif asked == "Your turn":
        # A click in the first instant of a turn is ignored, so click until it is taken.
        card, x, y = hand_of(terminal)[0]
        while (card, x, y) in hand_of(terminal) and "Your turn" in terminal.text:
            terminal.click(x, y)
            terminal.read(0.3)
    else:
        terminal.click_on(asked)


def state(terminal):
    return re.findall(ASKING, terminal.text), hand_of(terminal), terminal.rows[-4:-2]


def play_out(terminal, act):
    """Until the game is over. Returns how many turns were taken."""
    turns = 0
    while True:
        terminal.expect(ASKING)
        terminal.read()
        before = state(terminal)
        if not before[0]:
            continue
        if (asked := before[0][-1]) in OVER:
            return turns
        act(terminal, asked)
        turns += asked == "Your turn"
        watched = 3 if asked == "enter to go on" else 2
        terminal.until(lambda b=before, n=watched: state(terminal)[:n] != b[:n], "an answer")


def assert_restored(terminal):
    last = terminal.raw[terminal.raw.rindex(b"\x1b[?1049h") :]
    assert all(code in last for code in RESTORED)
    assert b"Traceback" not in terminal.raw


@pytest.mark.parametrize("act", [by_keys, by_mouse, by_typing])
@pytest.mark.slow
def test_a_whole_game_is_played_from_the_start_screen(act, settings):
    with settings.open("a", encoding="utf-8") as file:
        file.write('level = "easy"\nrules = ["hands=2"]\n')
    with Emulator() as terminal:
        terminal.expect("Play against bots")
        terminal.click_on("Play against") if act is by_mouse else terminal.press("enter")
        assert play_out(terminal, act) >= 26
        terminal.expect(r"wins? with(?s:.*)is saved")
        terminal.click_on("quit") if act is by_mouse else terminal.press("q")
        assert terminal.wait_for_exit() == 0
        assert_restored(terminal)
    assert run("verify").returncode == 0


@pytest.mark.slow
def test_learning_explains_a_hand_and_returns_to_the_start(home):
    with Emulator() as terminal:
        terminal.click_on("Learn")
        terminal.click_on("Tricks and points")
        terminal.expect("you want few points")
        turns = 0
        while turns < 13:
            asked = terminal.expect(r"enter (pass|play|go on)(?s:.*)r again")[1]
            before, turns = terminal.text, turns + (asked == "play")
            terminal.press(*["space", "right"] * 3 if asked == "pass" else [], "enter")
            terminal.until(lambda before=before: terminal.text != before, "the lesson go on")
        assert "enter play" not in terminal.text and "saved" not in terminal.text
        terminal.press("q")
        terminal.expect("Play against bots")
        assert b"Transcript" not in terminal.raw and b"resume" not in terminal.raw
    assert not list(home.rglob("*.hearts")) + list(home.rglob("*.journal"))


@pytest.mark.slow
def test_two_people_meet_chat_play_and_have_a_rematch():
    with Emulator("host", *ONE_HAND) as host, Emulator() as guest:
        code = host.expect(r"join (\d+)-(\w+)-(\w+)")
        guest.click_on("Settings")
        guest.press("Zoë", "enter", "j")
        guest.expect(f"{code[1]}  Ada's table")
        guest.press(f"{code[1]} {code[2].upper()} {code[3]}", "enter")
        guest.expect("The game lasts one hand(?s:.*)enter I'm in")
        host.expect("Zoë +deciding")
        host.press("b")
        host.expect("The table has 1 bot")
        host.press("b")
        guest.expect("The table has 2 bots")
        guest.press("enter")
        guest.expect("Pick three(?s:.*)help")
        assert "hint" not in guest.text
        guest.press("/<3 <b>", "enter", "b")
        host.expect("Zoë: <3 <b>")
        play_out(host, lambda terminal, asked: guest.read(0) or by_keys(terminal, asked))
        host.until(lambda: guest.read(0) or all("to the room" in t.text for t in (host, guest)))
        for each in (host, guest):
            each.until(
                lambda each=each: each.press("escape") or each.read() or "People" in each.text
            )
            each.expect(r"Ada .* (0|50|100) (?s:.*)v verdict")
        # The room ignores an enter that comes too soon after the game's last screen.
        guest.until(
            lambda: host.press("enter") or host.read(0) or re.search("Ada host +in ", guest.text)
        )
        guest.press("v")
        guest.expect("Verdict: fair")
        guest.until(lambda: guest.press("enter") or host.read(0) or "Pick three" in guest.text)
        host.expect(code[0].removeprefix("join "))


@pytest.mark.slow
def test_the_start_screen_comes_back_after_a_replay_and_after_a_wrong_code():
    assert run("play", "--auto", *ONE_HAND).returncode == 0
    with Emulator("host") as host, Emulator() as terminal:
        terminal.click_on("Replay")
        terminal.click_on("Ada, ")
        terminal.expect("(?i)hand 1")
        terminal.press("c-c")
        terminal.expect("Play against bots")
        number, word = host.expect(r"join (\d+)-(\w+)-").groups()
        wrong = "otter" if word == "maple" else "maple"
        terminal.press(f"j{number} {wrong} otter", "enter")
        terminal.until(lambda: "Learn" in terminal.text and "code" in "".join(terminal.rows[-3:]))


@pytest.mark.parametrize("how", ["keys", "SIGTERM"])
def test_leaving_restores_the_terminal_and_the_start_screen_resumes(how):
    with Emulator("play") as terminal:
        terminal.expect("Pick three")
        held = terminal.until(lambda: len(cards := hand_of(terminal)) == 13 and cards)
        terminal.press("c-c", "c-c") if how == "keys" else terminal.process.terminate()
        assert terminal.wait_for_exit() == 3
        assert_restored(terminal)
        assert b"p2p-hearts resume" in terminal.raw
    with Emulator() as terminal:
        terminal.click_on("Resume")
        terminal.click_on("Ada with")
        terminal.until(lambda: hand_of(terminal) == held, "the same cards")


def test_a_crash_restores_the_terminal_and_tells_the_way_back():
    broken = "import p2p_hearts.console.table.hand as t; t.HandKeys.type = None; "
    program = (
        sys.executable,
        "-c",
        broken + "import runpy; runpy.run_module('p2p_hearts', {}, '__main__')",
    )
    with Emulator("play", program=program) as terminal:
        terminal.expect("Pick three")
        terminal.press("q")
        assert terminal.wait_for_exit() == 3
        assert_restored(terminal)
        assert b"p2p-hearts resume" in terminal.raw


@pytest.mark.parametrize(
    ("arguments", "sign"), [((), "Play against"), (("play", *ONE_HAND), "is saved")]
)
@pytest.mark.slow
def test_sigterm_ends_the_first_screen_and_the_last(arguments, sign):
    with Emulator(*arguments) as terminal:
        if arguments:
            terminal.click_on("step away")
        terminal.expect(sign)
        terminal.process.send_signal(signal.SIGTERM)
        terminal.wait_for_exit()
        assert_restored(terminal)


def test_against_bots_alone_there_is_a_hint():
    with Emulator("play") as terminal:
        terminal.expect("Pick three(?s:.*)hint")
        terminal.press("i")
        terminal.expect("Hint: ")


def test_a_resize_loses_nothing_and_escape_acts_alone():
    with Emulator("play") as terminal:
        terminal.expect("Pick three")
        terminal.press("enter")
        terminal.expect("Pick 2 more")
        held = [card for card, _, _ in hand_of(terminal)]
        terminal.resize(40, 10)
        terminal.expect("enlarge the window")
        terminal.resize(60, 16)
        terminal.until(lambda: "Pick 2" in terminal.text and all(c in terminal.text for c in held))
        terminal.press("escape")
        terminal.expect("Pick three")
        assert b"\a" in terminal.raw


@pytest.mark.parametrize("env", [{}, {"NO_COLOR": "1"}])
def test_drawing_only_the_rows_that_change_leaves_nothing_behind(env):
    with Emulator(env=env) as terminal:
        terminal.expect("q quit")
        first = terminal.rows
        for keys, sign in [("s王小明", "王小明"), (["up", "up", "right"], "left/")]:
            terminal.press(*keys)
            terminal.expect(sign)
        terminal.press("escape")
        terminal.expect("q quit")
        terminal.press("down")
        terminal.until(lambda: terminal.rows == first, "the first screen again")


def test_a_paste_goes_to_a_text_field_or_nowhere_and_a_foreign_layout_is_explained():
    with Emulator("play") as terminal:
        terminal.expect("Pick three")
        terminal.paste("stop\r\r")
        terminal.press("з")
        terminal.expect("Switch your keyboard")
        terminal.press("/з ")
        terminal.paste("stop\rit")
        terminal.expect("Say: з stop it_")
        assert "Switch your" not in terminal.text
        terminal.press("enter")
        terminal.expect("Ada: з stop it")
        assert "Pick three" in terminal.text


@pytest.mark.parametrize("how", ["Ctrl-Z", pytest.param("SIGTSTP", marks=pytest.mark.slow)])
def test_a_suspended_game_gives_the_shell_its_terminal_and_comes_back_whole(how):
    shell = ("/bin/bash", "--norc", "--noprofile", "-i")
    with Emulator(program=shell, env={"PS1": "ready> ", "HISTFILE": ""}) as terminal:
        terminal.press(shlex.join([*PROGRAM, "play"]), "enter")
        terminal.until(lambda: len(hand_of(terminal)) == 13 and "Pick three" in terminal.text)
        held = hand_of(terminal)
        terminal.press("\x1a") if how == "Ctrl-Z" else terminal.signal_job(signal.SIGTSTP)
        terminal.expect("Stopped(?s:.*)ready> ")
        assert_restored(terminal)
        terminal.press("clear; fg", "enter")
        terminal.until(lambda: hand_of(terminal) == held, "the same cards")
        terminal.press("space")
        terminal.expect("Pick 2 more")
        terminal.press("c-c", "c-c")
        terminal.expect("To go back")


def test_no_color_and_the_c_locale_are_obeyed():
    with Emulator("play", env={"NO_COLOR": "1", "LC_ALL": None, "LANG": "C"}) as terminal:
        terminal.expect("Pick three")
        assert terminal.raw.isascii()
        cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
        assert {(cell.fg, cell.bg) for cell in cells} == {("default", "default")}


def test_a_whole_game_is_played_through_pipes():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*PROGRAM, "play", *ONE_HAND], **pipes) as game:
        told = ""
        for line in game.stdout:
            told += line
            if offer := re.search(r"(?:Your cards|Playable): ([^.]*)", line):
                suits = [part.split() for part in offer[1].split("; ")]
                cards = [f"{rank} of {suit}" for suit, *ranks in suits for rank in ranks]
            if line.startswith(("Type three", "Your turn", "Press enter")):
                count = {"T": 3, "Y": 1, "P": 0}[line[0]]
                print(", ".join(cards[:count]), file=game.stdin, flush=True)
    assert game.returncode == 0
    assert told.count("Your turn") >= 13
    assert "\x1b" not in told


def test_the_end_of_the_input_leaves_with_the_way_back():
    ended = run("play", stdin=subprocess.DEVNULL, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert ended.returncode == 3
    assert "p2p-hearts resume" in ended.stderr


@pytest.mark.slow
def test_ctrl_c_in_lines_leaves_only_for_now():
    with Emulator("host", "--plain", "--bots", "2") as ada:
        code = ada.expect(r"join (\d+-\w+-\w+)")[1]
        with Emulator("join", code, "--name", "Bo") as bo:
            ada.expect("Type three cards")
            ada.press("c-c")
            assert ada.wait_for_exit() == 3
            bo.expect("Go on without Ada")
            assert "has left" not in bo.text


def test_lines_piped_with_the_code_reach_the_room(start):
    host = start("host", "--bots", 2)
    at = f"127.0.0.1:{host.wait('table')['port']}"
    told = run("join", "--at", at, input=f"{host.code}\nglossary\n").stdout
    assert "the moon: Taking" in told


def test_settings_apply_to_reports_and_to_timers_at_their_usual_values(settings):
    assert not run("rules", env=os.environ | {"LC_ALL": "C.UTF-8"}).stdout.isascii()
    settings.write_text('ascii = true\nrules = ["pass-timer=30"]\n', encoding="utf-8")
    assert run("rules", env=os.environ | {"LC_ALL": "C.UTF-8"}).stdout.isascii()
    with Emulator("play", "--plain", size=(200, 24)) as terminal:
        terminal.expect("You have 30 seconds")


def test_a_wrong_setting_is_named_with_its_line(settings):
    settings.write_text('name = "Ada"\r\npase = "fast"\r\n', encoding="utf-8-sig", newline="")
    refused = run(stdin=subprocess.DEVNULL)
    assert refused.returncode == 2
    assert "line 2: there is no setting pase. Did you mean pace?" in refused.stderr


def test_a_closed_terminal_ends_the_program_and_keeps_the_game(home):
    with Emulator("play") as terminal:
        terminal.expect("Pick three")
        terminal.hang_up()
        assert terminal.process.wait(DEADLINE_S) == 3
    assert len(list((home / "journals").glob("*.journal"))) == 1
