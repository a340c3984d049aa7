"""Whose game a file is, beyond the cases of the gallery; and the audit taken record by record."""

import io

import pytest

from p2p_hearts.api.opening import read_earlier
from p2p_hearts.review.forks import Fork, with_forks
from p2p_hearts.table.audit import Auditor, Verdict
from p2p_hearts.table.transcript import read_records
from tests.review.games import checked, gallery
from tests.table import sequels
from tests.table.driver import audited, person
from tests.table.forgeries import short


def test_one_who_was_left_out_cannot_take_over_a_minoritys_game():
    heirs = {0: person("Ada"), 1: person("Q"), 2: person("R")}
    found = audited(sequels.cy_and_puppets().change_players(heirs).transcript())
    assert (len(found.parts), len(found.rest)) == (2, 1)


@pytest.mark.parametrize(("seat", "verdict"), [(0, Verdict.UNFINISHED), (2, Verdict.CHEATING)])
def test_a_second_file_frames_nobody_either(seat, verdict):
    found = checked(gallery("fair-minority"))
    fork = Fork(found.parts[-1].charter.game, 0, seat, "other")
    assert with_forks(found, [fork]).verdict is verdict


@pytest.mark.parametrize("finished", [True, False])
def test_a_strangers_ending_does_not_stop_the_players_continuing(tmp_path, finished):
    path = tmp_path / "game.hearts"
    open_ended = sequels.strangers()
    path.write_bytes(gallery("unfinished-strangers") if finished else open_ended.transcript())
    assert read_earlier(path)[1] == (short() if finished else open_ended).chain.records()


@pytest.mark.parametrize(
    "name", ["cheating-inside-the-log", "altered-entry-moved", "unfinished-planted"]
)
def test_record_by_record_gives_the_same_audit(name):
    auditor = Auditor(3)
    for record in read_records(io.BytesIO(gallery(name))):
        auditor.take(record)
        found = auditor.found()
    whole = checked(gallery(name))
    assert (found.verdict, found.reason, found.match) == (whole.verdict, whole.reason, whole.match)


def test_a_trusted_log_gives_the_same_result():
    auditor = Auditor(3, trusting=True)
    for record in read_records(io.BytesIO(gallery("fair-standard"))):
        auditor.take(record)
    assert auditor.found().hands == checked(gallery("fair-standard")).hands
