"""Each cheat as a machine meets it, live: refused at once, with evidence that names the cheat."""

from dataclasses import replace

import pytest

from p2p_hearts.crypto.group import Invalid
from p2p_hearts.rules import Card
from p2p_hearts.table.audit import Verdict
from p2p_hearts.table.checks import Refused, open_hand
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.entry import CardPlay, Lack, Reveal
from p2p_hearts.table.referee import take_on_trust
from tests.table import cheats
from tests.table.driver import Table, audited, bot, person
from tests.table.forgeries import entered

EVERY_CHEAT = [
    pytest.param(
        each, id=each.name, marks=[pytest.mark.slow] if "from-the-seed" in each.name else []
    )
    for each in cheats.CHEATS
]


@pytest.mark.parametrize("cheat", EVERY_CHEAT)
def test_a_cheat_is_refused_as_it_arrives(cheat):
    attempt = cheat.attempt()
    log = attempt.table.log
    before = log.referee.history, log.referee.waiting_for
    assert [log.offer(entry) for entry in attempt.evidence] == [None] * len(attempt.evidence)
    assert (log.referee.history, log.referee.waiting_for) == before
    assert list(log.fouls) == [attempt.culprit]
    foul = log.fouls[attempt.culprit]
    assert foul.accusation.text.startswith(log.charter.players[attempt.culprit].name)
    assert cheat.deed in foul.accusation.text
    assert foul.evidence == attempt.evidence


@pytest.mark.slow
@pytest.mark.parametrize("cheat", cheats.CHEATS, ids=lambda cheat: cheat.name)
def test_the_batched_check_convicts_as_the_live_one_does(cheat):
    attempt = cheat.attempt()
    entry, table = attempt.evidence[-1], attempt.table
    stored = table.log.records() if table.deal.phase is Phase.REVEAL else ()
    open_round = () if stored else table.log.entries(table.referee.round).values()
    found = audited(table.transcript(*open_round, entered(entry)))
    if entry.round < table.referee.round or entry.seat < max(table.referee.entered, default=0):
        assert found.verdict is Verdict.ALTERED
    else:
        assert found.accusation == table.referee.judge(attempt.evidence).accusation
        assert not found.ends_cleanly


def test_confederates_who_play_on_after_a_false_proof_do_not_get_it_past_the_audit():
    attempt = cheats.false_share()
    table = attempt.table
    table.log.offer(*attempt.evidence, take_on_trust)
    found = audited(table.until(Phase.PICK).transcript())
    assert (found.verdict, found.accusation.seat) == (Verdict.CHEATING, 0)


def test_a_false_proof_is_blamed_before_the_contradiction_that_it_leads_to():
    attempt = cheats.false_lack()
    entries = [attempt.table.entry(seat) for seat in range(3)]
    entries[attempt.culprit] = attempt.evidence[0]
    found = audited(attempt.table.transcript(*map(entered, entries)))
    assert (found.verdict, found.accusation.seat) == (Verdict.CHEATING, attempt.culprit)


@pytest.mark.parametrize("cheat", [cheats.revoke, cheats.card_not_held, cheats.false_opener])
def test_the_opening_would_catch_a_false_play_even_if_its_proof_had_passed(cheat):
    attempt = cheat()
    deal, card = attempt.table.deal, Card.from_index(attempt.evidence[0].content().card)
    fooled = replace(deal, public=deal.public.play(attempt.culprit, card))
    with pytest.raises(Refused, match="the opened hand shows to be illegal") as caught:
        open_hand(fooled, [seat.seed for seat in attempt.table.seats])
    assert caught.value.seat == attempt.culprit


@pytest.mark.parametrize("content", [Lack(b""), CardPlay(0, False, b"")])
def test_an_open_round_needs_one_opener_even_if_false_proofs_had_passed(content):
    with pytest.raises(Invalid):
        cheats.three().until(Phase.OPEN).deal.after([content] * 3)


def test_an_accusation_says_when():
    attempt = cheats.heart_too_early()
    accusation = attempt.table.referee.judge(attempt.evidence).accusation
    played = Card.from_index(attempt.evidence[0].content().card)
    assert (accusation.hand, accusation.trick) == (1, 2)
    assert f"played the {played.pretty}" in accusation.text


def test_a_person_answers_for_their_bot():
    ada = person("Ada")
    table = Table("seats=3", players=[ada, person("Bo"), bot("Cedar", ada)])
    table.log.offer(table.seats[2].sign(Reveal(bytes(32))))
    assert table.log.fouls[2].accusation.text.startswith("Cedar (a bot on Ada's machine) sent")
