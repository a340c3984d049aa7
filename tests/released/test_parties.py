"""Parties, and their phones, as party format 1 stored them. Never remake these files.

Each holds Ada's and Bo's home folders, from processes that were killed in mid-hand, but for
`finished`, which is the folder of transcripts that a party of two rounds left.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.processes import run, verdict
from tests.web.client import Client

STORED = Path(__file__).parent / "party-1"
EXPECTED = json.loads((STORED / "expected.json").read_text())


@pytest.fixture
def resume(start, tmp_path):
    """`resume("round-2")` starts Ada and Bo from copies of those homes."""

    def resume(night):
        # With today's dates, because a list of phones is kept for only a day.
        shutil.copytree(STORED / night, tmp_path / night, copy_function=shutil.copy)
        return [
            start("resume", "--level", "easy", home=tmp_path / night / name)
            for name in ("Ada", "Bo")
        ]

    return resume


def assert_the_game_went_on(players, expected):
    """It is the stored game, with its cards and its plays so far, and is now fair and whole."""
    assert [player.wait("start")["game"] for player in players] == [expected["game"]] * 2
    transcript = players[0].wait("end")["transcript"]
    assert [player.status() for player in players] == [0, 0], [player.error for player in players]
    assert verdict(transcript)["verdict"] == "fair"
    (hand,) = json.loads(run("export", transcript).stdout)["hands"]
    assert {seat: hand["hands"][int(seat)] for seat in expected["dealt"]} == expected["dealt"]
    played = [play["card"] for play in hand["plays"]]
    assert played[: len(expected["played"])] == expected["played"]


def test_a_party_resumes_in_its_second_round_and_keeps_the_first(resume, tmp_path):
    expected = EXPECTED["round-2"]
    ada, bo = resume("round-2")
    assert_the_game_went_on([ada, bo], expected)

    standings = ada.wait("standings", round=2)
    assert standings == bo.wait("standings", round=2)
    now = {player["key"]: player for player in standings["players"]}
    for before in expected["standings"]:
        after = now[before["key"]]
        assert (after["name"], after["games"]) == (before["name"], 2)
        assert after["points"] >= before["points"]
    for name in ("Ada", "Bo"):
        (folder,) = (tmp_path / "round-2" / name).glob("transcripts/party-*")
        (first,) = (STORED / "round-2" / name).glob("transcripts/party-*/*")
        (kept,) = folder.glob(f"{first.stem}*")
        assert kept.read_bytes() == first.read_bytes()
        assert len(list(folder.glob("*.hearts"))) == 2


def test_a_room_of_one_table_resumes_and_its_phone_gets_its_seat_back(resume):
    expected = EXPECTED["one-table"]
    (register,) = (STORED / "one-table" / "Ada" / "phones").iterdir()
    kept = json.loads(register.read_text())
    ada, bo = resume("one-table")

    url = ada.wait("web")["url"]
    assert url.endswith(kept["invitation"])
    phone = Client(url, kept["guests"][0]["token"])
    phone.asked()
    assert (phone.state["name"], phone.cards) == ("Cy", expected["phone"])
    phone.take_turn()
    for player in (ada, bo):
        assert player.wait("start")["game"] == expected["game"]
        card = phone.until(lambda _: set(expected["phone"]) - set(phone.cards)).pop()
        assert player.wait("play", card=card)["seat"] == 1


def test_a_finished_partys_folder_verifies_and_has_its_standings():
    folder = STORED / "finished"
    assert [verdict(path)["verdict"] for path in folder.iterdir()] == ["fair", "fair"]
    found = json.loads(run("standings", "--json", folder).stdout)
    assert found["games"] == 2
    listed = {player["name"]: (player["games"], player["wins"]) for player in found["players"]}
    for player in EXPECTED["finished"]["standings"]:
        assert listed[player["name"]] == (player["games"], player["wins"])
