"""The one file that `scripts/release/bundle.py` made for this system, with no Python in reach."""

import json
import os
import re
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from tests.console.emulator import Emulator
from tests.processes import one_fair_game

MADE = Path(__file__).parents[2] / "dist" / ("p2p-hearts.exe" if os.name == "nt" else "p2p-hearts")
ONE_HAND = ("--rule", "hands=1")


@pytest.fixture
def program(tmp_path):
    """The words that run it, from a folder whose name has a space and an accent."""
    (tmp_path / "Zoë's stick").mkdir()
    return [shutil.copy(MADE, tmp_path / "Zoë's stick")]


@pytest.fixture
def run(program, tmp_path):
    def run(*args, **changes):
        env = {name: value for name, value in os.environ.items() if "PYTHON" not in name}
        argv = [*program, *map(str, args)]
        # Standard error is left to pytest: Wine's desktop would inherit a pipe, and keep it open.
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        done = subprocess.run(argv, cwd=tmp_path, env=env | {"PATH": ""} | changes, **pipes)
        assert done.returncode == 0
        return done.stdout

    return run


def end(process):
    """The file runs as two processes, and killing the first would leave the second."""
    if os.name == "nt" and process.poll() is None:
        subprocess.run(["taskkill", "/f", "/t", "/pid", str(process.pid)])
    process.terminate()


def test_it_is_under_40_mb_and_holds_its_licences(run):
    assert MADE.stat().st_size < 40_000_000
    titles = re.findall(r"(?m)^=+\n(\S+).*\n=+$", run("--licences").lower())
    assert {"p2p-hearts", "python", "pyzmq", "pynacl", "numpy", "cffi", "aiohttp"} <= {*titles}


def test_the_expert_plays_and_the_game_is_verified_and_replayed(run, tmp_path):
    run("play", "--auto", "--json", *ONE_HAND, "--level", "expert", "--think", 0, "--name", "Аня")
    report = json.loads(run("verify", "--json"))
    assert report["verdict"] == "fair" and "Аня" in report["players"]
    run("replay", "--html", "game.html", "--no-coach")
    assert "Аня" in (tmp_path / "game.html").read_text("utf-8").encode().decode("unicode_escape")


def test_the_arenas_workers_and_an_engine_are_the_same_file(run, program):
    engine = f'engine:"{program[0]}" engine'
    tally = json.loads(run("arena", engine, "easy", "--hands", 12, "--workers", 2, "--json"))
    assert tally["hands"] == 12


def test_it_plays_an_installed_copy(program, start):
    host = start("host", "--seats", 3, "--bots", 1, *ONE_HAND, program=program)
    try:
        one_fair_game([host, start("join", host.code)])
    finally:
        end(host.process)


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let a running file be deleted")
def test_it_plays_on_when_its_stick_is_pulled_out(program, start):
    party = "party", "--players", 2, "--rounds", 1, "--seats", 3, "--level", "easy"
    host = start(*party, *ONE_HAND, program=program)
    try:
        code = host.wait("party")["code"]
        shutil.rmtree(Path(program[0]).parent)
        guest = start("join", code, "--name", "Bo")
        assert host.wait("standings") == guest.wait("standings")
        assert (host.status(), host.error) == (0, "")
    finally:
        end(host.process)


def test_it_serves_the_page(program):
    argv = [*program, "play", "--web", "--json"]
    with subprocess.Popen(argv, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as lender:
        try:
            url = json.loads(lender.stdout.readline())["url"]
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as page:
                assert b"<html" in page.read().lower()
        finally:
            end(lender)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems open the window themselves")
def test_a_double_click_opens_a_terminal_in_which_an_error_stays(run, program, tmp_path, home):
    fake = tmp_path / "xterm"
    fake.write_text('#!/bin/sh\nshift; printf "%s\\n" "$@" > command')
    fake.chmod(0o755)
    run(DISPLAY=":0", PATH=str(tmp_path))
    command = (tmp_path / "command").read_text().splitlines()
    command[0] = shutil.which(command[0])
    with Emulator(program=command) as terminal:
        terminal.expect("Play against bots")
        terminal.press("q")
        assert terminal.until(lambda: terminal.process.poll() is not None)
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text("pace = 7")
    with Emulator(program=command) as terminal:
        terminal.expect("pace cannot(?s:.*)Press Enter")
        assert terminal.process.poll() is None
        terminal.press("enter")
        assert terminal.process.wait(60) == 2
