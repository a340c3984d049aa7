"""Pairing and seeking on a fake wire and clock."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2p_hearts.net import limits
from p2p_hearts.net.code import TableCode
from p2p_hearts.net.datagrams import (
    Admission,
    Challenge,
    Foreign,
    Knock,
    Offer,
    Proof,
    Query,
    Refusal,
    Why,
)
from p2p_hearts.net.events import Paired, WrongTry
from p2p_hearts.net.notice import Address
from p2p_hearts.net.pairing import GuestPairing, TablePairing
from p2p_hearts.net.seeker import Seeker
from tests.net.room import LOBBY, PLAYING

CODE, WRONG = TableCode(7, ("maple", "otter")), TableCode(7, ("maple", "tiger"))
TABLE, GUEST, THIEF = b"T" * 32, b"G" * 32, b"X" * 32
HERE = Address("10.0.0.2", 1)


def knock(door, code, now=0, source=HERE):
    caller = GuestPairing(code, TABLE, GUEST)
    answer = door.challenge(caller.message, source, now)
    if isinstance(answer, Challenge):
        assert caller.prove(answer)
    return caller, answer


def attempt(door, code, now=0, source=HERE):
    caller, answer = knock(door, code, now, source)
    if not isinstance(answer, Challenge):
        return answer, None
    return door.judge(caller.message, source, now, True)


def test_the_right_code_convinces_both_sides_and_a_repeat_is_no_news():
    door = TablePairing(CODE, TABLE)
    caller, _ = knock(door, CODE)
    welcome, news = door.judge(caller.message, HERE, 0, True)
    assert caller.believes(welcome) and news == Paired(GUEST)
    assert door.judge(caller.message, HERE, 1, True) == (welcome, None)
    assert not caller.believes(Admission(caller.nonce, caller.message.tag))


def test_a_go_between_cannot_put_in_its_own_key():
    door, caller = TablePairing(CODE, TABLE), GuestPairing(CODE, TABLE, GUEST)
    caller.prove(door.challenge(replace(caller.message, guest=THIEF), HERE, 0))
    assert door.judge(caller.message, HERE, 0, True)[0].why == Why.WRONG_CODE

    door, caller = TablePairing(CODE, TABLE), GuestPairing(CODE, THIEF, GUEST)
    caller.prove(door.challenge(replace(caller.message, table=TABLE), HERE, 0))
    assert door.judge(caller.message, HERE, 0, True)[0].why == Why.WRONG_CODE


def test_a_guest_answers_one_challenge_only():
    caller, challenge = knock(TablePairing(CODE, TABLE), CODE)
    assert not caller.prove(challenge)


def test_a_stranger_runs_out_of_tries_alone_and_not_for_ever():
    door = TablePairing(CODE, TABLE)
    assert [attempt(door, WRONG)[1] for _ in range(5)] == [
        WrongTry(HERE.ip, left) for left in (4, 3, 2, 1, 0)
    ]
    assert attempt(door, CODE)[0].why == Why.TOO_MANY_TRIES
    assert attempt(door, CODE, source=Address("10.0.0.3", 1))[1] == Paired(GUEST)
    assert attempt(door, CODE, now=61)[1] == Paired(GUEST)


def test_guesses_prepared_together_and_from_many_addresses_are_still_rationed():
    door = TablePairing(CODE, TABLE)
    sources = [Address(f"10.0.1.{n}", 1) for n in range(limits.TRIES.burst + 3)]
    callers = [knock(door, WRONG, source=source)[0] for source in sources]
    whys = [door.judge(c.message, s, 0, True)[0].why for c, s in zip(callers, sources, strict=True)]
    assert whys == [Why.WRONG_CODE] * limits.TRIES.burst + [Why.TOO_MANY_TRIES] * 3
    assert attempt(door, CODE, now=31)[1] == Paired(GUEST)


def test_knocking_is_rationed_and_the_oldest_pairing_gives_way(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAIRINGS", 4)
    door = TablePairing(CODE, TABLE)
    first, _ = knock(door, CODE)
    another = GuestPairing(CODE, TABLE, GUEST).message
    answers = [door.challenge(replace(another, nonce=bytes([n]) * 16), HERE, 0) for n in range(50)]
    assert sum(map(bool, answers)) == limits.KNOCKS_AN_ADDRESS.burst - 1
    assert door.judge(first.message, HERE, 0, True) == (None, None)


@settings(max_examples=25)
@given(
    st.sampled_from([b"A", b"B", b"S", b"\0"]),
    st.binary(min_size=32, max_size=32) | st.sampled_from([b"\1" + bytes(31), b"\xff" * 32]),
)
def test_no_made_up_share_crashes_or_convinces_either_side(side, point):
    door, caller = TablePairing(CODE, TABLE), GuestPairing(CODE, TABLE, GUEST)
    door.challenge(Knock(caller.nonce, TABLE, GUEST, side + point), HERE, 0)
    caller.prove(Challenge(caller.nonce, side + point))
    assert not isinstance(door.judge(Proof(caller.nonce, point), HERE, 0, True)[1], Paired)
    assert not caller.believes(Admission(caller.nonce, point))


class FakeTable:
    def __init__(self, n, code=CODE, notice=LOBBY, deaf=False):
        self.key, self.address = bytes([n]) * 32, Address(f"10.0.0.{n}", 1)
        self.door, self.offer = TablePairing(code, self.key), Offer(self.key, code.is_open, notice)
        self.deaf, self.news = deaf, []

    def answer(self, body, now):
        if isinstance(body, Query):
            return self.offer
        if self.deaf:
            return None
        if isinstance(body, Knock):
            return self.door.challenge(body, HERE, now)
        answer, news = self.door.judge(body, HERE, now, True)
        self.news += [news] if news else []
        return answer


def seek(code, tables, lose_every=0, **options):
    seeker, answers = Seeker(code, GUEST, 0, **options), 0
    for now in (step / 20 for step in range(1000)):
        for address, body in seeker.tick(now):
            for table in tables:
                if address in (None, table.address) and (answer := table.answer(body, now)):
                    answers += 1
                    if not lose_every or answers % lose_every:
                        seeker.hear(answer, table.address, True, now)
    return seeker.outcome


def test_pairing_outlasts_lost_answers():
    table = FakeTable(1)
    assert seek(CODE, [table], lose_every=2).machine == table.key
    assert table.news == [Paired(GUEST)]


def test_a_busy_table_is_waited_for_and_gets_the_same_knock_again():
    seeker, table, knocks = Seeker(CODE, GUEST, 0), FakeTable(1), set()
    for now in (step / 4 for step in range(80)):
        seeker.hear(table.offer, table.address, True, now)
        knocks |= {body for _, body in seeker.tick(now) if isinstance(body, Knock)}
    assert seeker.outcome is None and len(knocks) == 1


def test_other_tables_of_the_same_number_are_tried_before_giving_up():
    tables = [FakeTable(1, WRONG), FakeTable(2, deaf=True), FakeTable(3)]
    assert seek(CODE, tables).machine == tables[2].key


def test_a_lobby_is_tried_before_a_game():
    game, lobby = FakeTable(1, WRONG, PLAYING), FakeTable(2)
    assert seek(CODE, [game, lobby]).machine == lobby.key
    assert not game.news


def test_a_wrong_code_costs_one_try_however_many_machines_the_table_has():
    machines = [FakeTable(n, notice=PLAYING) for n in range(1, 5)]
    assert "Wrong code" in seek(WRONG, machines).reason
    assert sum(len(machine.news) for machine in machines) == 1


def test_false_tables_get_a_bounded_number_of_guesses():
    tables = [FakeTable(n, WRONG) for n in range(1, 12)]
    seek(CODE, tables)
    assert sum(len(table.news) for table in tables) == limits.MAX_SEEK_PROOFS


@pytest.mark.parametrize(
    ("code", "table", "advice"),
    [
        (TableCode(7), {}, "needs its two words"),
        (CODE, {"code": TableCode(7)}, "has no code"),
        (CODE, {"deaf": True}, "firewall"),
    ],
)
def test_a_hopeless_search_says_why_and_burns_no_try(code, table, advice):
    table = FakeTable(1, **table)
    assert advice in seek(code, [table]).reason
    assert not table.news


def test_finding_nothing_points_to_the_doctor():
    assert "p2p-hearts doctor" in seek(CODE, []).reason


@pytest.mark.parametrize(("version", "who"), [(0, "They should"), (255, "You should")])
def test_the_older_version_is_told_to_upgrade(version, who):
    seeker = Seeker(CODE, GUEST, 0)
    seeker.hear(Foreign(version, asks=False), HERE, True, 0)
    seeker.tick(2)
    assert who in seeker.outcome.reason


def test_a_refusal_without_the_nonce_is_ignored():
    seeker, table = Seeker(CODE, GUEST, 0), FakeTable(1)
    seeker.hear(table.offer, table.address, True, 0)
    seeker.tick(0)
    seeker.hear(Refusal(bytes(16), Why.WRONG_CODE), table.address, True, 0)
    assert isinstance(seeker.tick(2)[-1][1], Knock)
