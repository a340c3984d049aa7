"""A log fed as a network feeds it: entries twice, early, forged, or from a fork."""

from dataclasses import replace

import pytest

from p2p_hearts.table.audit import Verdict
from p2p_hearts.table.chain import MAX_ROUNDS_AHEAD
from p2p_hearts.table.charter import Charter
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.entry import Entry, Reveal
from p2p_hearts.table.events import Cause
from p2p_hearts.table.seat import Seat
from p2p_hearts.table.succession import tell_change
from p2p_hearts.table.transcript import MAX_CHARTERS
from p2p_hearts.wire.codec import Malformed
from tests.table.cheats import three
from tests.table.driver import audited, bot, signed, signer
from tests.table.forgeries import short
from tests.table.second.verifier import verify


def refused(table, seat):
    return table.seats[seat].sign(Reveal(bytes(32)))


def test_entries_in_any_order_and_twice_give_the_same_transcript():
    whole, table = three().until(Phase.SHUFFLE, 1), three()
    for record in reversed(whole.chain.records()[1:] * 2):
        table.log.offer(Entry.read(record.data))
        while early := table.log.next_early():
            table.log.offer(early)
    assert table.transcript() == whole.transcript()


@pytest.mark.parametrize(
    ("by", "round", "held"),
    [("Ada", 1, True), ("Bo", 1, False), ("Ada", MAX_ROUNDS_AHEAD + 1, False)],
)
def test_only_a_near_and_signed_entry_is_held_for_later(by, round, held):
    table = three()
    table.log.offer(Entry.sign(signer(by), table.log.charter.game, round, 0, bytes(32), b""))
    table.until(Phase.PLAY)
    while table.referee.round <= round:
        table.step()
    assert (table.log.next_early() is not None) is held


def test_an_entry_on_another_history_blames_nobody():
    table = short()
    true = table.entry(0)
    for round in (0, 1):
        astray = Entry.sign(signer("Ada"), true.game, round, 0, bytes(32), b"")
        assert table.log.offer(astray) is None
    assert not table.log.fouls


@pytest.mark.parametrize("refused_first", [True, False])
def test_a_cheat_who_also_sends_a_true_entry_stays_convicted(refused_first):
    table = three()
    both = [table.entry(0), refused(table, 0)]
    for entry in reversed(both) if refused_first else both:
        table.log.offer(entry)
    found = audited(table.until(Phase.SHUFFLE).transcript())
    assert (found.verdict, found.accusation.seat) == (Verdict.CHEATING, 0)


def test_a_double_signature_outlives_a_cut_that_other_evidence_does_not():
    table = three()
    second = table.seat(Seat, 0)
    fork = second.sign(second.content())
    terms = table.next_terms({0: bot("Alder", table.terms.players[1])}, Cause.CHEATED)
    table.log.offer(refused(table.until(Phase.SHUFFLE), 0))
    with pytest.raises(Malformed, match="without evidence"):
        table.adopt(terms)
    table.log.offer(fork)
    found = audited(table.adopt(terms).transcript())
    assert "signed two different entries" in found.reason
    assert found.match.totals == (26, 0, 0)


def test_a_charter_must_follow_a_log_of_the_chain():
    table = short()
    unknown = replace(table.next_terms({}).previous, game=bytes(32))
    for previous in (None, unknown):
        with pytest.raises(Malformed):
            table.chain.place_for(Charter.draw_up(replace(table.terms, previous=previous)))


def test_a_change_is_told_without_an_accuser():
    table = short()
    later = Charter.draw_up(table.next_terms({2: bot("Cedar", table.terms.players[0])}))
    assert tell_change(table.log.charter, later) == (
        "Cy left and was charged 26; the bot Cedar has the seat. Ada and Bo agreed to go on."
    )


@pytest.mark.slow
def test_charters_are_limited_in_number():
    table = three()
    for _ in range(MAX_CHARTERS - 1):
        table.change_players({})
    assert audited(table.transcript()).verdict is Verdict.UNFINISHED
    one_more = table.next_terms({})
    assert audited(table.transcript(signed(one_more))).verdict is Verdict.UNREADABLE
    assert verify(table.transcript(signed(one_more)))[0] == "unreadable"
    with pytest.raises(Malformed):
        table.adopt(one_more)
