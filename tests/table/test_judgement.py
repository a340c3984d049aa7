"""Whose game a file is, beyond the cases of the gallery; and the audit taken record by record."""

import io

import pytest

from p2p_hearts.api.opening import read_earlier
from p2p_hearts.review import verdict
from p2p_hearts.review.skim import Fork, with_forks
from p2p_hearts.table.audit import Auditor, Verdict
from p2p_hearts.table.charter import Charter
from p2p_hearts.table.entry import Reveal
from p2p_hearts.table.events import Cause
from p2p_hearts.table.succession import tell_change
from p2p_hearts.table.transcript import read_records
from tests.review.games import checked, gallery
from tests.table import sequels
from tests.table.driver import Table, audited, bot, person
from tests.table.forgeries import short


def test_one_who_was_left_out_cannot_take_over_a_minoritys_game():
    heirs = {0: person("Ada"), 1: person("Q"), 2: person("R")}
    found = audited(sequels.cy_and_puppets().change_players(heirs).transcript())
    assert (len(found.parts), len(found.rest)) == (2, 1)


@pytest.mark.parametrize(("seat", "expected"), [(0, Verdict.FAIR), (2, Verdict.CHEATING)])
def test_a_second_file_frames_nobody_either(seat, expected):
    found = checked(gallery("fair-minority"))
    fork = Fork(found.parts[-1].charter.game, 0, seat, "other")
    assert with_forks(found, [fork]).verdict is expected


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
    auditor = Auditor()
    for record in read_records(io.BytesIO(gallery(name))):
        auditor.take(record)
        found = auditor.found()
    whole = checked(gallery(name))
    assert (found.verdict, found.reason, found.match) == (whole.verdict, whole.reason, whole.match)


def test_a_trusted_log_gives_the_same_result():
    auditor = Auditor(trusting=True)
    for record in read_records(io.BytesIO(gallery("fair-standard"))):
        auditor.take(record)
    assert auditor.found().hands == checked(gallery("fair-standard")).hands


def told_of(data):
    found = audited(data)
    return verdict.told(found)[0], verdict.summary(found)["accusations"][0]["name"]


def test_a_key_keeps_its_first_name_whatever_a_later_charter_calls_it():
    assert told_of(sequels.renamed()) == (
        "In hand 1, Cy signed an entry that cannot be read.",
        "Cy",
    )


@pytest.mark.parametrize(("as_bot", "name"), [(False, "Ada 2"), (True, "Cy")])
def test_no_other_key_is_accused_under_the_name_of_one_who_began(as_bot, name):
    said, accused = told_of(sequels.framing([1, 2], as_bot))
    assert accused == name and said.startswith(f"In hand 1, {name}")


def test_a_name_that_only_looks_like_anothers_is_marked_on_a_screen_too():
    table = short().change_players({0: person("\N{CYRILLIC CAPITAL LETTER A}da")})
    table.log.offer(table.seats[0].sign(Reveal(bytes(32))))
    assert "da (who joined later) sent the wrong kind" in table.log.fouls[0].accusation.text
    heir = bot("Alder", table.terms.players[1])
    later = Charter.draw_up(table.next_terms({0: heir}, Cause.CHEATED))
    assert "da (who joined later) was caught" in tell_change(table.log.charter, later)


def test_a_latecomer_makes_no_quorum_against_those_who_began():
    told = " ".join(verdict.told(checked(gallery("fair-outvoted"))))
    assert "the winner won a new game" in told and "It is no result for Ada." in told


def test_an_ending_that_is_made_up_afterwards_lacks_the_others_confirmation():
    """The shooter's choice is the last move, so she can make another one whenever she likes."""
    auditor = Auditor(trusting=True)
    for record in list(read_records(io.BytesIO(gallery("fair-spot-maria"))))[:-2]:
        auditor.take(record)
    found = auditor.found()
    assert (found.verdict, found.signed_by, found.confirmed_by) == (Verdict.FAIR, (0, 1), (0,))
    assert "that Bo saw the game end so" in verdict.told(found)[-1]


def test_no_charge_ends_a_game():
    table = Table("seats=3", "to=1").change_players({2: person("X")})
    assert table.referee.match.totals == (0, 0, 26)
    assert audited(table.transcript()).verdict is Verdict.UNFINISHED
