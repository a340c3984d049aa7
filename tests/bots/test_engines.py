import json
import re
import shlex
import socket
import subprocess
import sys
import threading
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2p_hearts.bots import LEVELS, Engine, engine_arguments, make_bot
from p2p_hearts.bots.dialogue import Nonsense, read_request, respond, write_request
from p2p_hearts.rules import Hand, Rules, timer_pass, timer_play
from tests.processes import run, verdict
from tests.rules.deals import position
from tests.rules.test_scoring import moon_by_first_seat

PAGE = Path(__file__).parents[2] / "docs" / "bots.md"
VIEW = position(["2C", "5C 9C", "", ""], "2C").view(1)
PLAY_THE_NINE = """print('{"card": "9C"}', flush=True)"""
JOIN = subprocess.list2cmdline if sys.platform == "win32" else shlex.join


def python(program):
    return JOIN([sys.executable, "-c", program])


def example_engine():
    program = re.search(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]
    assert len(program.splitlines()) <= 20
    return python(program)


def test_the_manuals_engine_plays_in_the_arena():
    done = run("arena", f"engine:{example_engine()}", "easy", "--hands=12", "--workers=1", "--json")
    assert (done.returncode, done.stderr, json.loads(done.stdout)["hands"]) == (0, "", 12)


@pytest.mark.parametrize("broken", [False, True])
@pytest.mark.slow
def test_an_engine_sits_at_a_real_table(broken):
    engine = python("print('hello')") if broken else example_engine()
    done = run("play", "--engine", engine, "--rule", "to=1", "--json")
    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert verdict(events[-1]["transcript"])["verdict"] == "fair"
    assert ("The timer chooses" in done.stdout + done.stderr) is broken


@pytest.mark.parametrize(
    ("program", "complaint"),
    [
        ("input(); print('pardon?')", "'pardon?' is not a JSON object"),
        ("""input(); print('{"card": "AS"}')""", "You don't hold the A♠"),
        ("""input(); print('{"card": 9}')""", '"card" must be a string'),
        ("input(); print('\\x1b[2J')", "\\x1b[2J"),
        ("input()\nwhile True: print('x', end='')", "at most 16384 bytes"),
        ("input(); 1 / 0", "stopped, saying 'ZeroDivisionError"),
    ],
)
def test_a_fault_is_reported_and_the_timers_card_is_played(program, complaint):
    reports = []
    with closing(Engine(python(program), reports.append)) as engine:
        assert engine.choose_play(VIEW) == timer_play(VIEW)
    assert len(reports) == 1
    assert complaint in reports[0]
    assert reports[0].isprintable()


def test_an_engine_that_hangs_is_given_up_after_three_tries():
    reports = []
    view = Hand.deal([Rules().deck[seat::4] for seat in range(4)], 1, Rules(pass_timer_s=1)).view(0)
    with closing(Engine(python("import time; time.sleep(999)"), reports.append)) as engine:
        assert {engine.choose_pass(view) for _ in range(5)} == {timer_pass(view.cards)}
    assert ["no answer in 1 s" in report for report in reports] == [True] * 3
    assert "from now on" in reports[-1]


def test_an_engine_that_answers_without_reading_holds_nothing_up():
    reports, view = [], replace(VIEW, public=replace(VIEW.public, rules=Rules(play_timer_s=1)))
    with closing(Engine(python(f"while True: {PLAY_THE_NINE}"), reports.append)) as engine:
        while not reports:  # until the pipe to it is full
            engine.choose_play(view)
    assert "no answer in 1 s" in reports[0]


def test_an_engine_may_write_any_amount_to_standard_error():
    program = f"import sys; input(); print('x' * 300_000, file=sys.stderr); {PLAY_THE_NINE}"
    threads = set(threading.enumerate())
    with closing(Engine(python(program), pytest.fail)) as engine:
        assert str(engine.choose_play(VIEW)) == "9C"
        assert set(threading.enumerate()) <= threads


def test_an_engine_that_died_is_started_again():
    reports = []
    with closing(Engine(python(f"input(); {PLAY_THE_NINE}"), reports.append)) as engine:
        played = [str(engine.choose_play(VIEW)) for _ in range(7)]
    assert played == ["9C", "5C"] * 3 + ["9C"]
    assert len(reports) == 3


@pytest.mark.parametrize("command", ["", "no-such-engine-here", "'unclosed"])
def test_a_command_that_cannot_run_is_reported(command):
    reports = []
    with closing(Engine(command, reports.append)) as engine:
        assert engine.choose_play(VIEW) == timer_play(VIEW)
    done = run("arena", f"engine:{command}", "easy")
    assert done.returncode == 2
    assert reports[0].startswith(done.stderr.strip())


def test_quotes_group_in_the_middle_of_a_word():
    weights = Path("My Bots", "O'Neil.bin").absolute()
    words = engine_arguments(f'"{sys.executable}" --weights="{weights}" ""')
    assert words[1:] == [f"--weights={weights}", ""]


def test_what_a_script_in_a_folder_with_spaces_started_ends_with_the_engine(tmp_path):
    folder = tmp_path / "My Bots"
    folder.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as server:
        (folder / "bot.py").write_text(
            f"import socket; socket.create_connection({server.getsockname()}).recv(1)"
        )
        line = JOIN([sys.executable, str(folder / "bot.py")])
        script = folder / "run.bat"
        script.write_text(f"@{line}" if sys.platform == "win32" else f"#!/bin/sh\n{line}\nexit")
        script.chmod(0o755)
        with closing(Engine(JOIN([str(script)]), print)):
            bot, _ = server.accept()
    with bot, suppress(ConnectionResetError):
        bot.settimeout(60)
        assert bot.recv(1) == b""


def test_a_request_carries_the_whole_view():
    rules = Rules.parse(["seats=5", "hands=9", "jack-of-diamonds"])
    hand = Hand.deal([rules.deck[seat::5] for seat in range(5)], 8, rules)
    view = hand.view(2, (1, 2, 3, 4, -5))
    assert read_request(write_request(view, True).encode()) == (view, "pass")
    hand = hand.pass_cards([held[:3] for held in hand.cards])
    for _ in range(12):
        hand = hand.play(hand.legal_cards()[-1])
    view = hand.view(hand.turn, view.totals)
    assert read_request(write_request(view, False).encode()) == (view, "play")


def shooters_view(totals):
    hand = moon_by_first_seat()
    public = replace(hand.public, rules=replace(hand.rules, moon="choose"))
    return replace(hand.view(0, totals), public=public)


@pytest.mark.parametrize(
    ("program", "subtracts", "faults"),
    [("""input(); print('{"moon": "subtract"}')""", True, 0), ("input(); print({})", False, 1)],
)
def test_an_engine_decides_on_its_moon_or_the_timer_does(program, subtracts, faults):
    reports = []
    with closing(Engine(python(program), reports.append)) as engine:
        assert engine.choose_moon(shooters_view((0, 0, 0, 0))) is subtracts
    assert len(reports) == faults


def test_our_engine_answers_every_line_and_survives_bad_ones():
    bare = {"ask": "play", "seat": 1, "hand": ["9C", "QS"], "plays": [[0, "2C"]]}
    lines = ["nonsense", "x" * 50_000, "", json.dumps(bare), write_request(VIEW, False)]
    done = run("engine", "--level", "easy", input="\n".join(lines))
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [answer.get("card") for answer in answers] == [None, None, "9C", "5C"]
    assert (done.returncode, done.stderr.count("\n")) == (2, 2)


@pytest.mark.parametrize("level", LEVELS)
def test_a_hand_with_cards_missing_still_gets_a_legal_answer(level):
    request = write_request(replace(VIEW, cards=VIEW.legal, totals=(99, 0, 0, 0)), False)
    assert json.loads(respond(make_bot(level), request.encode()))["card"] in map(str, VIEW.legal)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["2C", "QS", "pass", "left", "to"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["to", "seats", "x"]), inner),
    max_leaves=6,
)
REQUEST = json.loads(write_request(VIEW, False))


@given(st.sampled_from(sorted(REQUEST)), JSON)
def test_any_request_is_answered_or_called_nonsense(field, value):
    try:
        answer = respond(make_bot(), json.dumps(REQUEST | {field: value}).encode())
    except Nonsense as error:
        assert str(error).endswith(".")
    else:
        assert "card" in json.loads(answer)
