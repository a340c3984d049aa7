"""Parties and records that only pretend to be a club's, with real signatures."""

from dataclasses import replace
from unittest.mock import MagicMock

import pytest

import p2p_hearts as hearts
from p2p_hearts.club.nights import Attendee, ClubHistory, ClubNight, KeyClaim
from p2p_hearts.club.people import ClubPeople
from p2p_hearts.club.reading import club_id, heading_of
from p2p_hearts.club.tonight import Tonight
from p2p_hearts.crypto.signing import Signer
from p2p_hearts.errors import BadArgument
from p2p_hearts.evening.agenda import Agenda, ClubTag, Earlier
from p2p_hearts.evening.board import Board
from p2p_hearts.evening.party import PartyState
from p2p_hearts.evening.record import night_result
from p2p_hearts.evening.statements import (
    Badge,
    Call,
    Calling,
    Entrant,
    KeyPair,
    Listed,
    Opener,
    Statement,
)
from tests.club.nights import CLUB, FIRST_DAY, night, season
from tests.review.test_results import game, key

ANN, BOB, SLY = (Signer(bytes([n]) * 32) for n in range(3))
OURS, ANNS, BOBS, SLYS = (bytes([n]) * 32 for n in range(10, 14))


@pytest.mark.parametrize(
    ("signed", "linked", "vouches"),
    [((ANN,), {ANNS}, True), ((SLY,), {SLYS}, False), ((ANN, SLY), {SLYS}, False)],
    ids=["her own party", "a party in her name", "her old party, shown again"],
)
def test_an_opener_vouches_for_a_night_only_in_person(signed, linked, vouches):
    party = PartyState(Opener(ANNS, ANN.key), OURS, list, MagicMock(), MagicMock())
    agenda = Agenda(club=ClubTag("Thursdays", CLUB, 1, FIRST_DAY, 0))
    for signer in signed:
        machine = ANNS if signer is ANN else SLYS
        calling = Calling(agenda, 0, (Listed(machine, signer.key, "A"),), FIRST_DAY)
        party.board.pin(Statement.sign(party.id, signer, Badge(machine, 1, "A", calling=calling)))
    party.presence.paired(0, *linked)
    party.survey(0, linked, ())
    assert (Tonight.of(party).opener == ANN.key) == vouches


def recorded(opener, calls, signers, badges=()):
    board = Board(Opener(OURS, opener.key))
    for call in calls:
        board.pin(Statement.sign(board.party, opener, call))
    for signer, badge in badges:
        board.pin(Statement.sign(board.party, signer, badge))
    result = night_result(board, ()).digest
    for signer in signers:
        board.pin(Statement.sign(board.party, signer, Badge(OURS, 1, "A", result=result)))
    return ClubNight(heading_of(board, night_result(board, ())), ())


def test_one_founder_cannot_found_the_club_again_on_one_machine():
    agenda = Agenda(club=ClubTag("Thursdays", None, 1, FIRST_DAY, 0))
    founders = {ANN: ANNS, BOB: BOBS, SLY: SLYS}
    apart = tuple(Entrant(machine, each.key, "A", True) for each, machine in founders.items())
    together = tuple(Entrant(SLYS, each.key, "A", True) for each in founders)
    first = Call(1, (), agenda, apart, ((0, 1, 2, None),))
    merging = Call(2, (), agenda, together, ((2, None, None, None),))
    real, forged = recorded(ANN, [first], founders), recorded(SLY, [first, merging], [SLY])
    assert ClubHistory(club_id(first), [real, forged]).nights == [real]


def test_a_key_that_sat_out_the_first_round_founds_nothing():
    agenda = Agenda(club=ClubTag("Thursdays", None, 1, FIRST_DAY, 0))
    first = Call(1, (), agenda, (*ROLL, Entrant(BOBS, BOB.key, "X", False)), ((0, 1, None, None),))
    forged, real = recorded(SLY, [first], [SLY, BOB]), recorded(SLY, [first], [SLY, ANN])
    assert [len(ClubHistory(club_id(first), [each]).nights) for each in (forged, real)] == [0, 1]
    alone = replace(first, tables=((0, None, None, None),))
    assert ClubHistory(club_id(alone), [recorded(ANN, [alone], [ANN])]).nights


ROLL = (Entrant(ANNS, ANN.key, "A", True), Entrant(SLYS, SLY.key, "S", True))


def call(round, day):
    agenda = Agenda(club=ClubTag("Thursdays", CLUB, 1, day, 0))
    return Call(round, (), agenda, ROLL, ((0, 1, None, None),))


def test_a_record_cannot_give_a_round_another_date():
    assert recorded(ANN, [call(1, FIRST_DAY), call(2, FIRST_DAY)], [ANN]).heading
    assert not recorded(ANN, [call(1, FIRST_DAY - 99), call(2, FIRST_DAY)], [ANN]).heading


def test_a_continued_game_is_no_clubs(tmp_path):
    usual = call(1, FIRST_DAY)
    continued = replace(usual, agenda=replace(usual.agenda, earlier=Earlier(bytes(32), 1, ())))
    assert recorded(ANN, [continued], [ANN]).heading is None
    with pytest.raises(BadArgument, match="cannot count for a club"):
        hearts.party(one_table=True, earlier="a.hearts", club="Thursdays", home=tmp_path)


def test_a_record_with_no_game_is_named_by_its_party_too():
    one, other = (recorded(each, [call(1, FIRST_DAY)], [each]).heading for each in (ANN, SLY))
    assert one.digest != other.digest


def test_a_table_with_no_game_makes_no_member():
    heading = recorded(ANN, [call(1, FIRST_DAY)], [ANN]).heading
    assert [each.seated for each in heading.attendees] == [False, False]


def test_an_old_laptop_can_agree_and_go_home_before_the_first_call():
    pairs = KeyPair(ANN.key, BOB.key, True), KeyPair(bytes(32), BOB.key)
    gone = BOB, Badge(BOBS, 1, "A", left=True, same=pairs)
    heading = recorded(ANN, [call(1, FIRST_DAY)], [ANN], [gone]).heading
    assert heading.claims == (KeyClaim(BOB.key, ANN.key, BOB.key, True),)


def test_a_lender_cannot_speak_for_a_laptop_through_a_key_that_plays_only_later():
    first = night(1, {"A": 1, "B": 2, "M": 3, "P": 4}, lent={"P": "M"})
    planted = night(2, {"A": 1, "B": 2, "M": 3}, claims=["ZZP", "MZP"])
    attendees = (*planted.heading.attendees, Attendee(key("Z"), "Z", 2))
    planted = replace(planted, heading=replace(planted.heading, attendees=attendees))
    joined = night(3, {"A": 2, "B": 3, "M": 4, "V": 1}, claims=["VVP", "MVP"])
    merging = night(4, {"A": 1, "B": 2, "Z": 3}, claims=["ZMZ", "MMZ"])
    people = ClubPeople(ClubHistory(CLUB, [first, planted, joined, merging]).nights)
    assert people[key("V")] != people[key("M")]


def test_a_phones_game_that_its_lender_adds_does_not_replace_that_of_the_guests_laptop():
    first = night(1, {"A": 1, "M": 2, "X": 3, "P": 4}, lent={"P": "M"})
    real = night(2, {"V": 1, "A": 2, "M": 3}, claims=["VVP", "MVP"])
    forged = night(2, game(1, "t9", M=1, X=2, P=3), lent={"P": "M"})
    for nights in ((first, real), (first, real, forged)):
        assert [each.points for each in season(*nights).players if each.name == "V"] == [50.0]
