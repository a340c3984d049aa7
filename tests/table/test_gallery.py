"""The stored gallery gets its verdicts, from the product and from the second verifier."""

import json
from pathlib import Path

import pytest

from p2p_hearts.review.verdict import summary
from tests.table.driver import audited
from tests.table.gallery import FOLDER, exhibits
from tests.table.second.verifier import findings, verify

VERDICTS = json.loads((FOLDER / "verdicts.json").read_text(encoding="utf-8"))
OLD_FOLDER = Path(__file__).parents[1] / "released" / "format-1" / "cheats"
OLD_VERDICTS = json.loads((OLD_FOLDER / "verdicts.json").read_text(encoding="utf-8"))
FINDINGS = "verdict", "culprit", "totals", "winner", "signed_by", "confirmed_by", "new_game"


def assert_audited(path, expected):
    found = audited(path.read_bytes())
    printed = {"new_game": False} | json.loads(json.dumps(summary(found)))
    assert expected["reason"] in found.reason
    fields = [field for field in FINDINGS if field in expected]
    assert [printed[field] for field in fields] == [expected[field] for field in fields]


@pytest.mark.parametrize("file", VERDICTS)
def test_the_audit(file):
    assert_audited(FOLDER / file, VERDICTS[file])


@pytest.mark.parametrize("file", OLD_VERDICTS)
def test_a_false_play_of_version_1(file):
    assert_audited(OLD_FOLDER / file, OLD_VERDICTS[file])
    assert verify((OLD_FOLDER / file).read_bytes())[:2] == (
        "cheating",
        OLD_VERDICTS[file]["culprit"],
    )


def tiered(file):
    """Each of these costs the second verifier a whole hand that no other file shares."""
    costly = file.startswith("fair") and "standard" not in file and "change" not in file
    return pytest.param(file, marks=[pytest.mark.slow] if costly or "from-the-seed" in file else [])


@pytest.mark.parametrize("file", list(map(tiered, VERDICTS)))
def test_the_second_verifier(file):
    assert findings((FOLDER / file).read_bytes()) == tuple(VERDICTS[file][key] for key in FINDINGS)


def test_every_file_has_a_verdict():
    assert {path.name for path in FOLDER.glob("*.hearts")} == set(VERDICTS)


def test_a_withheld_seed_leaves_the_hand_proved_but_not_opened():
    withheld = audited((FOLDER / "fair-withheld-reveal.hearts").read_bytes())
    assert [hand.opened for hand in withheld.hands] == [None]
    assert withheld.parts[0].checked.plays == 52


def test_there_are_plays_under_the_rare_rows():
    (hand,) = audited((FOLDER / "fair-only-points.hearts").read_bytes()).hands
    assert hand.scored.public.tricks[0].points
    (hand,) = audited((FOLDER / "fair-only-hearts.hearts").read_bytes()).hands
    first = next(t for t in hand.scored.public.tricks if any(str(c)[1] == "H" for c in t.cards))
    assert first.led.word == "hearts"


def test_timeouts_are_on_record():
    (hand,) = audited((FOLDER / "fair-timeouts.hearts").read_bytes()).hands
    assert [type(event).__name__ for event in hand.timeouts] == ["Picked", "Played"]
    assert hand.opened.public.plays == hand.scored.public.plays


@pytest.mark.slow
def test_the_script_makes_these_very_files():
    made = list(exhibits())
    assert {each.file: each.expected() for each in made} == VERDICTS
    assert [each.file for each in made if each.data != (FOLDER / each.file).read_bytes()] == []
