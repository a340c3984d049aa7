"""Which calls count and who has which name, as a function of signed statements."""

import random
from dataclasses import replace

import msgpack
import pytest

from p2p_hearts.evening.agenda import Agenda, Earlier
from p2p_hearts.evening.board import MAX_BADGES, MAX_CALLS_A_KEY, Board, counted_calls, names
from p2p_hearts.evening.effects import RoomEffects
from p2p_hearts.evening.links import Post, RoomPresence
from p2p_hearts.evening.messages import KeptGame, Parcel
from p2p_hearts.evening.record import (
    HEADER,
    NightRecord,
    has_ended,
    night_result,
    read_night,
    write_night,
)
from p2p_hearts.evening.statements import (
    MAX_CALLS_REFUSED,
    Badge,
    Call,
    Calling,
    Entrant,
    Listed,
    Objection,
    Opener,
    Statement,
    member_id,
    seat_name,
)
from p2p_hearts.wire.codec import Malformed
from tests.review import night_checker
from tests.table.driver import secret, signer

NAMES = ("Ada", "Bo", "Cy", "Mal")
OPENER = Opener(secret("Ada"), signer("Ada").key)


def signed(name, content, party=OPENER.party):
    return Statement.sign(party, signer(name), content)


def badge(whose, **fields):
    return signed(whose, replace(Badge(secret(whose), 1, whose), **fields))


def call(round, *people, rounds=None):
    roll = tuple(Entrant(secret(name), signer(name).key, name, True) for name in people)
    seats = (*range(len(people)), *[None] * (4 - len(people)))
    return Call(round, (), Agenda(rounds=rounds), roll, (seats,))


def opening(rounds=None):
    line = tuple(Listed(secret(name), signer(name).key, name) for name in NAMES)
    return badge("Ada", calling=Calling(Agenda(rounds=rounds), 0, line, 1))


def board_of(*statements):
    board = Board(OPENER)
    for statement in statements:
        board.pin(statement)
    return board


FIRST, SECOND = call(1, *NAMES), call(2, "Bo", "Cy")
FULL = tuple(n.to_bytes(32) for n in range(MAX_CALLS_REFUSED))


def objects(name, round=2, to=(SECOND.id,), seen=()):
    return signed(name, Objection(round, 1, to, seen))


def counting(board, played=()):
    return list(counted_calls(board, played).counted)


@pytest.mark.parametrize(
    ("more", "counts"),
    [
        ([], True),
        ([objects("Ada")], False),
        ([objects("Mal")], False),
        ([objects("Stranger")], True),
        ([objects("Mal", round=3)], True),
        ([objects("Bo")], False),
        ([objects("Ada", to=FULL[1:])], True),
        ([objects("Ada", to=FULL)], False),
        ([objects("Ada", to=FULL, seen=(SECOND.id,))], True),
        ([objects("Ada"), signed("Mal", SECOND)], False),
        ([objects("Mal"), signed("Ada", SECOND)], True),
    ],
)
def test_a_call_counts_if_the_opener_signed_it_or_no_voice_objects(more, counts):
    statements = [opening(), signed("Ada", FIRST), signed("Bo", SECOND), *more]
    for seed in range(5):
        random.Random(seed).shuffle(statements)
        assert (SECOND.id in counting(board_of(*statements), ())) == counts


def test_somebody_who_played_at_a_calls_table_cannot_object_to_it():
    board = board_of(opening(), signed("Ada", FIRST), signed("Bo", SECOND), objects("Cy"))
    assert SECOND.id not in counting(board, ())
    assert SECOND.id in counting(board, [table.id for table in board.tables_of(SECOND)])


def test_those_on_the_openers_line_keep_their_voices_whatever_roll_a_guest_makes():
    first, later = call(1, "Mal"), call(2, "Mal")
    calls = signed("Mal", first), signed("Mal", later)
    assert counting(board_of(opening(), *calls, objects("Bo", 2, (later.id,)))) == [first.id]


def test_before_any_round_the_voices_are_those_on_the_openers_line():
    first = call(1, "Mal")
    for objector, counts in (("Bo", False), ("Stranger", True)):
        board = board_of(opening(), signed("Mal", first), objects(objector, 1, (first.id,)))
        assert (first.id in counting(board, ())) == counts


def test_the_number_of_rounds_binds_every_call():
    assert list(counting(board_of(opening(1), signed("Bo", SECOND)), ())) == []
    with pytest.raises(Malformed, match="after the last round"):
        board_of(signed("Ada", call(2, "Ada", rounds=1)))


def test_a_stranger_cannot_call_and_only_the_opener_can_continue_a_game():
    assert counting(board_of(opening(), signed("Stranger", FIRST))) == []
    old_game = replace(FIRST, agenda=Agenda(earlier=Earlier(bytes(32), 0, ())))
    assert counting(board_of(signed("Ada", old_game))) == [old_game.id]
    with pytest.raises(Malformed, match="only the opener"):
        board_of(signed("Mal", old_game))


def test_a_guests_call_gives_nobody_a_name_that_the_opener_gave_another():
    swapped = call(2, "Mal", "Bo")
    roll = replace(swapped.roll[0], name="Bo"), replace(swapped.roll[1], name="Mal")
    swapped = replace(swapped, roll=roll)
    board = board_of(opening(), signed("Mal", swapped), badge("Mal", name="Bo"))
    assert names(board, [swapped]) == {signer(name).key: name for name in NAMES}


def test_a_record_that_the_opener_signed_in_an_early_round_is_not_the_whole_nights():
    board = board_of(opening(rounds=2), signed("Ada", FIRST))
    calling, result = board.opener_says, night_result(board, ()).digest
    board.pin(badge("Ada", number=2, calling=calling, result=result))
    assert not has_ended(board, night_result(board, ()))
    board.pin(badge("Ada", number=3, calling=calling, result=result, left=True))
    assert has_ended(board, night_result(board, ()))
    board.pin(badge("Ada", number=4, calling=replace(calling, round=2), result=result, left=True))
    assert not has_ended(board, night_result(board, ()))


def test_a_name_is_kept_by_whoever_holds_it():
    board = board_of(
        opening(), badge("Mal", name="cy"), badge("Bo", name="Zed"), badge("Ada 2", name="Ada")
    )
    assert sorted(names(board, ()).values()) == ["Ada", "Ada 2", "Cy", "Mal", "Zed"]
    assert names(board, ())[signer("Cy").key] == "Cy"


def test_a_name_is_not_free_until_the_opener_has_heard_that_it_was_given_up():
    """Or an old badge, put into a record, would let somebody else have the winner's name."""
    board = board_of(opening(), badge("Bo", name="Bob"), badge("Mal", name="Bo"))
    assert sorted(names(board, ()).values()) == ["Ada", "Bob", "Cy", "Mal"]


def test_a_statement_of_another_party_or_with_a_false_signature_is_refused():
    for false in (signed("Bo", FIRST, party=bytes(32)), replace(badge("Bo"), key=OPENER.key)):
        with pytest.raises(Malformed):
            board_of(false)


def test_a_flood_takes_nobodys_place_and_leaves_every_board_with_the_same_calls():
    calls = [signed("Mal", replace(FIRST, numbers_taken=n)) for n in range(2 * MAX_CALLS_A_KEY)]
    assert board_of(*calls).calls.keys() == board_of(*calls[::-1]).calls.keys()
    board = board_of(opening(), badge("Bo"))
    board.need = {signer("Bo").key: 1}
    for number in range(MAX_BADGES):
        board.pin(badge(f"Extra {number}"))
    held = [member.badge.name for member in board.members.values()]
    assert len(held) == MAX_BADGES and held[:2] == ["Ada", "Bo"]


def test_a_record_from_which_a_game_has_been_taken_has_no_signer():
    board = board_of(opening(), signed("Ada", FIRST))
    games = [KeptGame(board.tables_of(FIRST)[0].id, bytes(32))]
    result = night_result(board, games).digest
    for name in NAMES[1:]:
        board.pin(badge(name, result=result))
    record = read_night(write_night(NightRecord.of(board, games)))
    whole, cut = night_result(record.board(), record.games), night_result(record.board(), ())
    assert (len(whole.signers), whole.partial) == (3, "")
    assert cut.signers == () and "table 1 of round 1 has no result" in cut.partial


def test_a_machine_that_carries_a_parcel_cannot_forge_one():
    board, out = board_of(badge("Ada"), badge("Bo")), RoomEffects()
    ada, bo = (seat_name(member_id(secret(n), signer(n).key), b"") for n in ("Ada", "Bo"))
    post = Post(board, RoomPresence(board, secret("Ada"), list, out), secret("Ada"), out)
    signature = signer("Bo").sign("sign/parcel", ada + bo + b"true")
    for data, mark in ((b"true", signature), (b"false", signature), (b"false", None)):
        post.receive(secret("Mal"), Parcel(ada, bo, data, mark))
    assert out.deliveries == [(ada, bo, b"true")]


def test_a_checker_written_from_the_protocol_counts_the_same_calls():
    chance, people, verdicts = random.Random(1), (*NAMES, "Stranger", "Late"), []
    for _ in range(40):
        rolls = [chance.sample(people, chance.randint(1, 4)) for _ in range(6)]
        calls = [call(chance.randint(1, 3), *roll) for roll in rolls]
        statements = [signed(name, each) for each in calls for name in chance.sample(people, 2)]
        for name in chance.sample(people, 4):
            refused = chance.choice([FULL, tuple(each.id for each in chance.sample(calls, 4))])
            seen = (chance.choice(calls).id,)
            statements.append(objects(name, chance.randint(1, 3), refused, seen))
        board = board_of(opening(chance.choice([None, 2])), *statements)
        games = [KeptGame(table, bytes(32)) for table in chance.sample(sorted(board.tables), 2)]
        ours = night_result(board, games)
        _, *rest = msgpack.unpackb(write_night(NightRecord.of(board, games))[len(HEADER) :])
        _, theirs, of_stand_ins = night_checker.counting_calls(OPENER.party, OPENER.key, *rest)
        assert (theirs.keys(), of_stand_ins) == (ours.calls.keys(), ours.calls.keys() & ours.voiced)
        verdicts += [id in ours.calls for id in ours.voiced]
    assert verdicts.count(True) > 10 < verdicts.count(False)


def test_no_call_of_the_openers_makes_way_for_her_later_ones():
    calls = [replace(FIRST, numbers_taken=n) for n in range(MAX_CALLS_A_KEY + 2)]
    assert len(counting(board_of(*(signed("Ada", each) for each in calls)))) == len(calls)
