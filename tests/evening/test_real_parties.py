"""Whole evenings between real processes."""

import json
import sys
from pathlib import Path

import pytest

import p2p_hearts as hearts
from p2p_hearts.rules import timer_play
from tests.processes import run

pytestmark = pytest.mark.slow
SHORT = "--rule", "hands=1", "--rule", "passing=none"


@pytest.fixture
def guest(start, lan, tmp_path):
    """`guest(n, "join", code)` runs on host n of a private LAN, with a home folder of its own."""
    hosts = lan(9)

    def guest(number, *args, **options):
        return start(
            *args,
            "--name",
            f"P{number}",
            lan=hosts,
            host=number,
            home=tmp_path / f"{number}",
            **options,
        )

    guest.lan = hosts
    return guest


def the_same_night(players, homes, rounds):
    """Each person's number of games, once all have ended with the same standings and files."""
    assert [(player.status(), player.error) for player in players] == [(0, "")] * len(players)
    last, *others = [player.all("standings")[-1] for player in players]
    assert last["round"] == rounds and others == [last] * len(others)
    folders = [next(home.glob("transcripts/party-*")) for home in homes]
    files = [
        {path.name: path.read_bytes() for path in folder.glob("*.hearts")} for folder in folders
    ]
    assert files == [files[0]] * len(files)
    return {player["name"]: player["games"] for player in last["players"]}, folders[0]


def test_nine_play_three_rounds_and_end_with_the_same_standings(guest, tmp_path):
    opener = guest(1, "party", "--rounds", 3, "--players", 9, "--fill", "uneven", *SHORT)
    players = [opener, *(guest(n, "join", opener.wait("party")["code"]) for n in range(2, 10))]
    games, folder = the_same_night(players, [tmp_path / f"{n}" for n in range(1, 10)], 3)
    assert games == {f"P{n}": 3 for n in range(1, 10)}
    for player in players:
        told = [
            e["event"]
            for e in player.events
            if e["event"] in ("round", "start", "end", "standings")
        ]
        assert told == ["round", "start", "end", "standings"] * 3
        assert (player.all("round"), player.all("standings")) == (
            opener.all("round"),
            opener.all("standings"),
        )
    assert list(map(len, opener.wait("round")["tables"])) == [5, 4]
    assert run("verify", folder).returncode == 0
    assert json.loads(run("standings", "--json", folder).stdout)["games"] == 6


def test_so_they_do_through_a_lost_opener_a_crash_a_latecomer_and_a_forger(guest, tmp_path):
    invented, patient = tmp_path / "invented.hearts", ("--patience", 20)
    run("play", "--auto", "--json", *SHORT, "--transcript", invented)
    opener = guest(1, "party", "--rounds", 3, "--players", 8, *SHORT)
    code = opener.wait("party")["code"]
    players = {n: guest(n, "join", code, *patient) for n in range(2, 8)}
    forger = [sys.executable, Path(__file__).with_name("forger.py"), invented]
    players[8] = guest(8, "join", code, *patient, program=forger)
    opener.wait("start")
    opener.kill()
    players[9] = guest(9, "join", code, *patient)
    players[2].wait("start", 2)
    players[2].kill()
    players[2] = guest(2, "resume", *patient)
    players.pop(8).wait("standings", round=3)
    games, _ = the_same_night(list(players.values()), [tmp_path / f"{n}" for n in players], 3)
    assert games.pop("P9") >= 2 and games == {"P1": 1} | {f"P{n}": 3 for n in range(2, 9)}
    assert players[3].all("note", text="P8 sent a false transcript; it does not count.")


def test_a_program_that_joins_a_room_plays_one_game_and_the_room_goes_on():
    rules = "hands=1", "passing=none", "seats=3"
    with (
        hearts.party(one_table=True, bots=1, rules=rules, bot="easy", name="Ada") as ada,
        hearts.join(ada.code, name="Bo") as bo,
    ):
        for question in bo.questions():
            bo.answer(question, timer_play(question.view))
        assert bo.result.finished and hearts.verify(bo.result.transcript).verdict == "fair"
        end = next(event for event in ada if isinstance(event, hearts.events.End))
        assert end.totals == bo.result.totals and ada.result is None
