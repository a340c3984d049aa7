"""Referees that share a `Proven` check each entry once, and believe nothing more for sharing it."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from p2p_hearts.table import checks, proven
from p2p_hearts.table.audit import Auditor, Verdict
from p2p_hearts.table.entry import Entry
from p2p_hearts.table.proven import Proven
from p2p_hearts.table.referee import Foul, Referee, Stray
from p2p_hearts.table.transcript import read_records, transcript_of
from tests.review.games import gallery
from tests.table import cheats
from tests.table.driver import Table


@pytest.fixture
def checked(monkeypatch):
    """The place of every entry whose content is checked from now on."""
    places, check = [], checks.check
    monkeypatch.setattr(checks, "check", lambda *given: places.append(given[1]) or check(*given))
    return places


def audited(name, **how):
    auditor = Auditor(**how)
    for record in read_records(io.BytesIO(gallery(name))):
        auditor.take(record)
    return auditor.found()


def test_a_second_auditor_checks_nothing_again(checked):
    shared = Proven()
    first = audited("fair-standard", proven=shared)
    count = len(checked)
    assert audited("fair-standard", proven=shared).hands == first.hands
    assert len(checked) == count == first.parts[0].checked.signatures


def test_threads_that_meet_an_entry_at_once_check_it_once(checked):
    table, shared, start = Table(), Proven(), threading.Barrier(4)
    entries = [table.entry(seat) for seat in range(4)]

    def referee_all(_):
        referee = Referee(table.log.charter, shared)
        start.wait()
        for entry in entries:
            referee.accept(entry)
        return referee.deal

    with ThreadPoolExecutor(4) as pool:
        deals = list(pool.map(referee_all, range(4)))
    assert len(checked) == 4 and all(deal is deals[0] for deal in deals)


@pytest.mark.parametrize("trusting", [False, True])
def test_a_false_proof_that_was_put_off_or_trusted_is_not_proven(trusting):
    shared = Proven()
    audited("cheating-inside-the-log", proven=shared, trusting=trusting)
    assert audited("cheating-inside-the-log", proven=shared).verdict is Verdict.CHEATING


def test_a_false_entry_is_refused_every_time():
    attempt, shared = cheats.rogue_key(), Proven()
    for _ in range(2):
        with pytest.raises(Foul):
            Referee(attempt.table.log.charter, shared).accept(attempt.evidence[0])


def test_a_proven_entry_is_worth_nothing_in_another_game_or_under_another_signature():
    table, shared = Table(), Proven()
    entry = table.entry(0)
    shared.add(entry)
    with pytest.raises(Stray):
        Referee(Table(salt="other").log.charter, shared).accept(entry)
    with pytest.raises(Stray):
        Referee(table.log.charter, shared).accept(Entry.read(bytes(64) + entry.body))


def test_only_the_latest_entries_are_kept(monkeypatch):
    monkeypatch.setattr(proven, "KEPT_ENTRIES", 2)
    entry, shared = Table().entry(0), Proven()
    entries = [replace(entry, data=bytes([n])) for n in range(3)]
    for each in entries:
        shared.add(each)
    assert [each in shared for each in entries] == [False, True, True]


def test_records_alone_give_their_version():
    data = gallery("unfinished-version-2")
    assert transcript_of(list(read_records(io.BytesIO(data)))) == data
    assert audited("unfinished-version-2").verdict is Verdict.UNFINISHED
