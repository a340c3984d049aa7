"""The threads of a party player's process, in each mode, and the order in which workers work."""

import re
import subprocess
import sys
import threading
import urllib.request
from concurrent.futures import wait

import pytest

from p2p_hearts.console.stdio import Keyboard
from p2p_hearts.runtime.workers import Errands, Priority, Workers
from tests.bots.test_engines import example_engine
from tests.console import test_program
from tests.console.emulator import Emulator
from tests.processes import DEADLINE_S
from tests.web.client import Client

# The program, which writes down the names of its threads whenever it has more than ever before.
_COUNTING = """
import pathlib, runpy, sys, threading
note, start, most = pathlib.Path(sys.argv.pop(1)), threading.Thread.start, []
def start_and_count(thread):
    start(thread)
    if len(names := [each.name for each in threading.enumerate()]) > len(most):
        most[:] = names
        note.write_text(" ".join(names))
threading.Thread.start = start_and_count
{prepare}
runpy.run_module("p2p_hearts", run_name="__main__")
"""
NIGHT = "party", "--club", "Thursdays", "--rounds", "1", "--players", "2", "--level", "easy"
SHORT = "--rule", "hands=1", "--rule", "passing=none", "--rule", "play-timer=0"
ANSWERS = {"Type in or out": "in", "Press enter": ""}  # a tie is played off


def counting(note, prepare=""):
    return [sys.executable, "-c", _COUNTING.format(prepare=prepare), str(note)]


def assert_at_most(most, note):
    names = note.read_text().split()
    assert "worker" in names and len(names) <= most, names


def test_five_are_enough_for_lines_an_engine_a_club_the_coach_and_the_page(start, tmp_path, home):
    argv = [*counting(tmp_path / "lines"), *NIGHT, *SHORT, "--plain", "--name", "Ada"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(argv, encoding="utf-8", **pipes) as ada:

        def read_until(pattern):
            while not (found := re.search(pattern, line := ada.stdout.readline())):
                assert line, f"It ended before {pattern!r}."
            return found

        def type_in(line):
            print(line, file=ada.stdin, flush=True)

        try:
            code = read_until(r"The code is (\S+)\.")[1]
            engine = "--engine", example_engine(), "--name", "Bo"
            options = {"home": tmp_path / "Bo", "program": counting(tmp_path / "engine")}
            bo = start("join", code, *engine, **options)
            cue = r"Playable: (\w+) (\w+)|Type in or out|Press enter|Type .*\bpage\b"
            while not (asked := read_until(cue))[0].endswith("page"):
                type_in(f"{asked[2]} of {asked[1]}" if asked[1] else ANSWERS[asked[0]])
            type_in("page")
            type_in("quit")  # at once, and yet the page is finished
            ada.stdout.read()
            assert ada.wait(DEADLINE_S) == bo.status() == 0
        finally:
            ada.kill()
    (folder,) = (home / "transcripts").glob("party-*")
    assert (folder / "night.html").read_text("utf-8").count(">Replay</button>") == 1
    assert (folder / "club.record").exists()
    assert_at_most(5, tmp_path / "lines")
    assert_at_most(5, tmp_path / "engine")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_lender_has_one_more_for_the_server(tmp_path, home):
    home.mkdir()
    (home / "settings.toml").write_text('name = "Ada"\npace = "instant"\n', encoding="utf-8")
    (served := tmp_path / "p2p-hearts").write_bytes(b"the program")
    prepare = f"""
from p2p_hearts.present.paces import PACES
from p2p_hearts.web import files
PACES["normal"], files.programs = 0.0, lambda: {{"Linux": pathlib.Path({str(served)!r})}}
"""
    program = counting(tmp_path / "lender", prepare)
    with Emulator(*NIGHT, *SHORT, "--web", program=program) as terminal:
        url = terminal.expect(r"http://127\S+#\w+")[0]
        phone = Client(url).join("Pat")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{url.partition('#')[0]}program/p2p-hearts") as download:
            assert download.read() == b"the program"
        phone.press("I'm in")
        playing = threading.Thread(target=phone.play_game, daemon=True)
        playing.start()
        terminal.press("escape")
        terminal.expect("Pat")
        terminal.press("enter")
        test_program.play_out(terminal, test_program.by_keys)
        playing.join()
        phone.until(lambda state: state["keepsakes"]["podium"])
        assert b">Replay</button>" in phone.fetch("hearts-night.html")
        terminal.press("enter")
        terminal.expect("the night's page")
        terminal.press("k")
        terminal.expect("is ready to send")
        terminal.press("c")
        terminal.expect("Ada lost")  # in the first mistake, or else in the sum
    assert_at_most(6, tmp_path / "lender")


@pytest.fixture
def workers():
    workers = Workers()
    yield workers
    workers.stop()
    workers.join(DEADLINE_S)


def occupy(workers, priority):
    """Returns what ends the job."""
    has_begun, may_end = threading.Event(), threading.Event()
    workers.run(lambda: (has_begun.set(), may_end.wait(DEADLINE_S)), priority)
    assert has_begun.wait(DEADLINE_S)
    return may_end.set


def test_a_worker_is_always_left_for_the_tables(workers):
    release = occupy(workers, Priority.COACH)
    file = Errands(workers, Priority.FILES).submit(int)
    assert not Workers.any_at_work()
    assert Errands(workers, Priority.TABLE).submit(int, "7").result(DEADLINE_S) == 7
    assert not file.done()
    release()
    assert file.result(DEADLINE_S) == 0


def test_tables_go_before_files_and_files_before_the_coach(workers):
    releases, done = [occupy(workers, Priority.TABLE) for _ in range(2)], []
    jobs = [Errands(workers, each).submit(done.append, each) for each in reversed(Priority)]
    releases[0]()
    wait(jobs, DEADLINE_S)
    releases[1]()
    assert done == [Priority.TABLE, Priority.FILES, Priority.COACH]


def test_a_job_after_the_end_is_done_and_its_fault_is_kept():
    threads, workers = set(threading.enumerate()), Workers()
    workers.stop()
    job = Errands(workers, Priority.FILES).submit(sys.exit)
    assert isinstance(job.exception(DEADLINE_S), SystemExit)
    workers.join(DEADLINE_S)
    assert set(threading.enumerate()) <= threads


def test_a_worker_outlives_a_job_that_raises(workers, caplog):
    workers.run(sys.exit, Priority.FILES)
    assert Errands(workers, Priority.FILES).submit(int).result(DEADLINE_S) == 0
    assert "A worker's job failed." in caplog.text


def test_a_fault_of_the_keyboards_thread_is_raised_to_whoever_waits(monkeypatch):
    def faulty():
        raise LookupError

    keyboard = Keyboard()
    monkeypatch.setattr(keyboard, "_read", faulty)
    threading.Thread(target=keyboard._read_all).start()  # as `start` does on Windows
    with pytest.raises(LookupError):
        keyboard.wait(DEADLINE_S)


def test_closing_does_not_wait_for_the_coach(workers):
    release, job = occupy(workers, Priority.COACH), Errands(workers, Priority.COACH).submit(int)
    workers.stop()
    workers.join(2 * DEADLINE_S)
    assert not job.done()
    release()
    job.result(DEADLINE_S)


def test_a_library_can_be_loaded_while_a_line_is_awaited_from_a_pipe():
    program = """
from p2p_hearts.console.stdio import KEYBOARD
KEYBOARD.start()
while not KEYBOARD.has_line():
    KEYBOARD.wait(1)
import numpy, wcwidth
print(KEYBOARD.lines.get(), flush=True)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], text=True, **pipes) as child:
        print("first", file=child.stdin, flush=True)
        assert child.wait(DEADLINE_S) == 0 and child.stdout.read() == "first\n"
