"""Files as the first release wrote them. Every later version must open them: never remake them."""

import json
import shutil
from pathlib import Path

import pytest

from p2p_hearts.cli import preferences
from tests.processes import one_fair_game, run, verdict

STORED = Path(__file__).parent / "format-1"
EXPECTED = json.loads((STORED / "expected.json").read_text())


@pytest.fixture
def old_home(home):
    shutil.copytree(STORED / "home", home)


def test_a_transcript_verifies():
    found = verdict(STORED / "game.hearts")
    assert (found["verdict"], found["totals"]) == ("fair", EXPECTED["totals"])


def test_unfinished_journals_and_their_identity_resume_with_the_same_cards(old_home, start):
    players = [start("resume", "--name", name) for name in ("Ada", "Bo")]
    one_fair_game(players)
    assert players[0].wait("start")["game"] == EXPECTED["unfinished"]
    dealt = json.loads(run("export").stdout)["hands"][0]["hands"]
    assert {seat: dealt[int(seat)] for seat in EXPECTED["dealt"]} == EXPECTED["dealt"]


def test_settings_open(old_home):
    stored = preferences.stored()
    assert (stored.name, stored.pace, stored.four_colour) == ("Ada", "fast", True)
    assert stored.rules.words() == ("to=50", "jack-of-diamonds")
