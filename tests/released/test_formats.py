"""Files as each format first had them. Every later version must open them: never remake them."""

import json
import shutil
from pathlib import Path

import pytest

from p2p_hearts.runtime.settings import load_settings
from tests.processes import one_fair_game, run, verdict
from tests.table.driver import audited
from tests.table.second.verifier import verify


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name)
def stored(request):
    return request.param


@pytest.fixture
def expected(stored):
    return json.loads((stored / "expected.json").read_text())


@pytest.fixture
def old_home(stored, home):
    shutil.copytree(stored / "home", home)


def test_a_transcript_verifies(stored, expected):
    found = verdict(stored / "game.hearts")
    assert (found["verdict"], found["totals"]) == ("fair", expected["totals"])
    assert verify((stored / "game.hearts").read_bytes())[:3] == ("fair", None, expected["totals"])


def test_journals_and_their_identity_resume_with_the_same_cards(expected, old_home, start):
    players = [start("resume", "--name", name) for name in ("Ada", "Bo")]
    one_fair_game(players)
    assert players[0].wait("start")["game"] == expected["unfinished"]
    dealt = json.loads(run("export").stdout)["hands"][0]["hands"]
    assert {seat: dealt[int(seat)] for seat in expected["dealt"]} == expected["dealt"]


@pytest.mark.slow
def test_half_a_transcript_is_continued_in_its_own_version(stored, old_home, start, tmp_path):
    whole, half = (stored / "game.hearts").read_bytes(), tmp_path / "half.hearts"
    half.write_bytes(whole[: len(whole) // 2])
    path = start("host", "--continue", half, "--bots", 3).finish()
    assert verdict(path)["verdict"] == "fair"
    assert path.read_bytes()[:1000] == whole[:1000]


def test_settings_open(stored):
    settings = load_settings(stored / "home" / "settings.toml")
    assert (settings.name, settings.pace, settings.four_colour) == ("Ada", "fast", True)
    assert settings.rules.words() == ("to=50", "jack-of-diamonds")


@pytest.mark.slow
def test_a_stranger_who_finishes_half_a_transcript_does_not_finish_its_game(
    stored, start, tmp_path
):
    whole, half = (stored / "game.hearts").read_bytes(), tmp_path / "half.hearts"
    half.write_bytes(whole[: len(whole) // 2])
    before = verdict(half)
    after = verdict(start("host", "--continue", half, "--bots", 3).finish())
    assert (after["verdict"], after["winner"], after["signed_by"]) == ("unfinished", None, [])
    assert (after["totals"], after["keys"]) == (before["totals"], before["keys"])
    assert len(after["fingerprints"]) == len(before["fingerprints"]) + 1


def test_the_fields_that_format_3_added_keep_their_bytes():
    data = (Path(__file__).parent / "format-3" / "added-fields.hearts").read_bytes()
    terms = audited(data).parts[1].charter.terms
    assert (terms.players[1].lender.name, terms.occasion.round, terms.previous.attempt) == (
        "Zed",
        2,
        2,
    )
    assert verify(data) == ("unfinished", None, [0, 0, 26], None)
