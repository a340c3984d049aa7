"""Real transcripts, as the room checks them."""

import functools
import io
from dataclasses import replace

import pytest

from p2p_hearts.evening.agenda import Agenda
from p2p_hearts.evening.effects import Check, OwnRecords, RoomEffects
from p2p_hearts.evening.games import Games, KeptResults, Verifier
from p2p_hearts.evening.messages import MAX_BATCH, Fetch, KeptGame, Piece
from p2p_hearts.evening.statements import Call, CalledTable, Entrant
from p2p_hearts.review.results import FIRST_MARK, ending_of, result_of
from p2p_hearts.review.standings import standings
from p2p_hearts.rules import Rules
from p2p_hearts.table.audit import audit
from p2p_hearts.table.chain import Chain
from p2p_hearts.table.charter import Cause
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.entry import Entry
from p2p_hearts.table.proven import Proven
from p2p_hearts.table.transcript import Kind, Record, transcript_of, write_evidence
from tests.table import driver

RULES = "seats=3", "hands=1", "passing=none"
PEOPLE = [driver.person(name) for name in ("Ada", "Bo", "Cy")]
ROLL = tuple(Entrant(each.machine, each.key, each.name, True) for each in PEOPLE)
TABLE = CalledTable(
    bytes(32), Call(1, (), Agenda(Rules.parse(RULES).words()), ROLL, ((0, 1, 2),)), 1
)


def seated(**changes):
    game = driver.Table(*RULES, players=PEOPLE)
    terms, game.chain = replace(game.terms, **{"occasion": TABLE.occasion} | changes), Chain()
    return game.adopt(terms)


@functools.cache
def true_records():
    return tuple(seated().finish().chain.records())


def checked(records, final=True):
    ending = ending_of(records) if final else None
    return Verifier(Proven()).check(Check(TABLE, True, tuple(records), ending, False)).found


def test_a_game_is_followed_piece_by_piece_to_its_result():
    records, verifier = true_records(), Verifier(Proven())
    progress = verifier.check(Check(TABLE, True, records[:24], None, False)).found
    assert (progress.view.names, progress.view.hand) == (("Ada", "Bo", "Cy"), 1)
    assert progress.view.trick > 0 and progress.view.cards and not progress.has_hands_left
    result = verifier.check(Check(TABLE, False, records[24:], b"ending", False)).found
    assert result.has_majority and sum(each.points for each in standings([result], {})) == 150
    assert sum(each.queens for each in result.people) == result.people[0].hands > 0


@pytest.mark.parametrize(
    "changes",
    [
        {"occasion": None},
        {"occasion": replace(TABLE.occasion, round=2)},
        {"players": (*PEOPLE[:2], driver.person("Puppet"))},
        {"players": tuple(PEOPLE[::-1])},
        {"players": (*PEOPLE[:2], replace(PEOPLE[2], name="Di"))},
        {"rules": Rules.parse([*RULES, "jack-of-diamonds"]).words()},
    ],
)
def test_a_sound_game_that_the_call_did_not_seat_is_refused(changes):
    assert checked(seated().chain.records(), final=False)
    assert checked(seated(**changes).chain.records(), final=False) is None


def test_an_altered_transcript_is_refused_and_so_is_one_that_has_not_ended():
    charter, first, *rest = true_records()
    assert checked([charter, replace(first, data=first.data[:-1] + b"?"), *rest]) is None
    assert checked([charter, first]) is None


def test_a_loser_who_finishes_with_puppets_beats_nobody_who_signed_the_true_ending():
    game = seated().until(Phase.SHUFFLE)
    game.change_players({1: driver.person("Puppet"), 2: driver.person("Muppet")})
    result = checked(game.finish().chain.records())
    assert not result.has_majority
    true = checked(true_records())
    assert standings([result, true], {}) == standings([true], {})


def test_nobody_beats_a_partner_who_left():
    game = driver.Table("partners", "hands=1", "passing=none").until(Phase.SHUFFLE)
    game.change_players({2: driver.bot("Bot", driver.person("Ada"))}).finish()
    result = result_of(driver.audited(game.transcript()), TABLE.id, 1, 1, bytes(32))
    names = {each.key: each.name for each in result.people}
    partners = {each.name: [names[key] for key in each.partners] for each in result.people}
    assert partners == {"Ada": ["Cy"], "Cy": ["Ada"], "Bo": ["Di"], "Di": ["Bo"]}


def test_evidence_marks_the_cheat_even_if_the_game_stopped_there():
    game = seated().until(Phase.SHUFFLE, 0)
    seat = game.seats[0]
    shuffle = seat.content()
    twice = seat.sign(shuffle), seat.sign(replace(shuffle, deck=shuffle.deck[::-1]))
    result = checked([*game.chain.records(), write_evidence(twice)])
    assert (result.cheats, result.people) == ((PEOPLE[0].key,), ())


def test_a_foul_that_stands_in_the_log_is_not_kept_as_its_first_piece_would_blame_us():
    game = seated().until(Phase.SHUFFLE, 0)
    shuffle = game.seats[0].content()
    foul = game.seats[0].sign(replace(shuffle, deck=shuffle.deck[::-1]))
    records = [*game.chain.records(), Record(Kind.ENTRY, foul.data)]
    assert driver.audited(transcript_of(records)).culprit_key == PEOPLE[0].key
    assert checked(records) is None


@pytest.mark.parametrize("is_the_tables", [True, False])
def test_what_our_own_peer_was_shown_is_passed_on_only_once_it_has_been_checked(is_the_tables):
    out, asked = RoomEffects(), Fetch(TABLE.id, None, 0, FIRST_MARK)
    games, game = Games(out, None), seated() if is_the_tables else seated(occasion=None)
    served = []
    out.send = lambda machines, piece: served.append(len(piece.records))
    games.take_own(TABLE, OwnRecords(b"", tuple(game.chain.records()), final=False))
    games.serve(0, b"", asked)
    games.checked(0, Verifier(Proven()).check(out.checks[0]))
    games.serve(0, b"", asked)
    assert served == [0, is_the_tables] and games.is_false(TABLE.id) != is_the_tables


def test_a_machine_that_sends_junk_and_says_that_there_is_more_is_not_asked_again():
    out, asked, linked = RoomEffects(), [], [b"Mallory", b"Bo"]
    games = Games(out, None)
    out.send = lambda machines, fetch: asked.append((*machines, fetch))
    for now, machine in enumerate(linked):
        games.take_offers(now, machine, (KeptGame(TABLE.id, machine),), linked)
        games.fetch(now, {TABLE.id: TABLE}, {}, linked, ())
        if machine == b"Mallory":
            junk = (Record(Kind.ENTRY, b"?"),) * MAX_BATCH
            games.receive(now, machine, Piece(asked[0][1], False, junk, more=True))
            assert games.checked(now, Verifier(Proven()).check(out.checks[0])) == machine
    assert [machine for machine, _ in asked] == linked


def test_no_number_of_other_games_pushes_the_openers_out_of_the_offers(monkeypatch):
    monkeypatch.setattr("p2p_hearts.evening.games.MAX_OFFERS", 3)
    kept, result = KeptResults(), checked(true_records())
    kept.put_first({TABLE.id})
    for table in (TABLE.id, *(n.to_bytes(32) for n in range(5))):
        kept.add(replace(result, table=table))
    assert kept.offers.games[0].table == TABLE.id and len(kept.offers.games) == 3


def test_a_latecomer_who_cheats_does_not_cost_the_last_player_her_game():
    game = seated().change_players({1: driver.bot("Alder", PEOPLE[0]), 2: driver.person("Mal")})
    id = game.log.charter.game
    game.log.offer(Entry.sign(driver.signer("Mal"), id, 0, 2, id, b"junk"))
    assert game.log.fouls
    game.change_players({2: driver.bot("Birch", PEOPLE[0])}, Cause.CHEATED).finish()
    result = checked(game.chain.records())
    assert (result.stayed, result.cheats) == ({PEOPLE[0].key}, ())


def test_whoever_a_call_adds_to_a_continued_game_can_finish_it_alone():
    di = driver.person("Di")
    game = seated().change_players({1: di, 2: driver.bot("Alder", PEOPLE[0])})
    game.change_players({0: driver.bot("Birch", di), 2: driver.bot("Alder", di)}).finish()
    found = audit(io.BytesIO(game.transcript()))
    assert result_of(found, b"", 1, 1, b"") is None
    assert result_of(found, b"", 1, 1, b"", first_part=1).signers == {di.key}
