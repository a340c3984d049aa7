"""Real processes and real sockets, with nothing going wrong."""

import json
import os
import shutil
import sys

import pytest

from tests.processes import one_fair_game, run, verdict

NAMES = ("Ada", "Bo", "Cy", "Di")


@pytest.mark.slow
def test_four_hosts_find_each_other_and_play_to_a_hundred(start, lan, tmp_path):
    net = lan(4)

    def sit(i, *args):
        return start(*args, "--name", NAMES[i], lan=net, host=i + 1, home=tmp_path / NAMES[i])

    host = sit(0, "host")
    players = [host, *(sit(i, "join", host.code) for i in (1, 2, 3))]
    assert max(one_fair_game(players)["totals"]) >= 100


@pytest.fixture
def unprivileged():
    """Options for a process that has no privilege: as root, every capability is dropped."""
    if sys.platform != "linux" or os.geteuid() != 0:
        return {}
    if not shutil.which("setpriv"):
        pytest.skip("dropping root's privileges needs setpriv")
    return {"prefix": ["setpriv", "--bounding-set=-all", "--inh-caps=-all", "--no-new-privs"]}


@pytest.mark.parametrize("target", [15, pytest.param(100, marks=pytest.mark.slow)])
def test_four_terminals_with_one_home_and_no_names_play_on_loopback(
    start, home, unprivileged, target
):
    host = start("host", "--to", target, **unprivileged)
    players = [host, *(start("join", host.code, **unprivileged) for _ in range(3))]
    assert max(one_fair_game(players)["totals"]) >= target
    assert len(set(host.wait("start")["players"])) == 4
    assert {player.wait("start")["seat"] for player in players} == {0, 1, 2, 3}
    hands = [player.wait("deal")["cards"] for player in players]
    assert len({card for cards in hands for card in cards}) == 52
    assert not list((home / "parties").iterdir())


@pytest.mark.slow
def test_two_people_each_run_a_bot_and_a_spectator_keeps_the_transcript(start):
    host = start("host", "--bots", 2, "--rule", "hands=1", "--name", "Ada", "--spectators")
    watcher = start("watch", host.code, "--name", "Eve")
    watcher.wait("note")
    at = f"127.0.0.1:{host.wait('table')['port']}"
    guest = start("join", *host.code.upper().split("-"), "--at", at, "--name", "Bo")
    one_fair_game([host, guest, watcher])
    assert sorted(filter(None, guest.wait("start")["run_by"])) == ["Ada", "Bo"]
    assert watcher.wait("deal")["cards"] == [] and len(watcher.all("play")) >= 52


def test_play_leaves_a_transcript_whose_export_is_the_game_that_was_played(start, tmp_path):
    path = tmp_path / "game.hearts"
    player = start("play", "--rule", "hands=2", "--name", "Zoë", "--transcript", path)
    assert player.finish() == path and verdict(path)["verdict"] == "fair"
    game = json.loads(run("export").stdout)
    for number, played in enumerate(game["hands"], start=1):
        assert played["hands"][0] == player.wait("deal", hand=number)["cards"]
    assert len(game["hands"]) >= 2 and game["totals"] == player.wait("end")["totals"]
    assert game["players"][0] == "Zoë"
