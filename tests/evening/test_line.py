"""The line: who calls without the opener, and who has a place in a full room."""

from dataclasses import replace

import pytest

from p2p_hearts.evening import calling, commands
from p2p_hearts.evening.links import STRANGER_S
from p2p_hearts.evening.members import MAY_NOT_COUNT
from p2p_hearts.evening.seating import seat
from p2p_hearts.evening.statements import Call, Calling, Entrant, Listed, Stay, Wish
from tests.evening.altered import Altered
from tests.evening.world import Laptop

pytestmark = pytest.mark.slow


def opener_dies(world, guests, **agenda):
    world.stays_open = True
    ada, *rest = world.gather(guests + 1, rules=["seats=3"], **agenda)
    world.run(36)
    ada.kill()
    world.run(15)
    return rest


def one_round(world, caller, laptops):
    """And no other starts by itself."""
    for each in laptops:
        each.room._caller._is_round_due = lambda party: False
    caller.send(commands.CallRound())
    world.until(lambda: all(each.ranked.round == 1 for each in laptops))


def callers(laptops):
    return {each.state.current.caller.key for each in laptops}


def test_newcomers_to_the_two_halves_of_a_cut_room_agree_who_calls(world):
    bo, cy = opener_dies(world, 2, rounds=2)
    di, ed = Laptop(world, "Di"), Laptop(world, "Ed")
    world.cut([bo, di], [cy, ed])
    world.run(15)
    world.join(di, bo), world.join(ed, cy)
    world.run(10)
    world.cuts.clear()
    world.run(45)
    one_round(world, bo, [bo, cy, di, ed])
    for each in (bo, cy):
        each.send(commands.Leave(for_good=True))
    world.run(5)
    assert len(callers([di, ed])) == 1


def test_a_newcomer_takes_the_rooms_caller_and_not_whoever_let_them_in(world):
    (bo,) = opener_dies(world, 1, rounds=2, bots=2)
    cy, di = world.join("Cy", bo), world.join("Di", bo)
    world.run(40)
    one_round(world, bo, [bo, cy, di])
    bo.send(commands.Leave(for_good=True))
    world.run(5)
    later = [world.join("Ed", di), world.join("Flo", cy)]
    world.run(5)
    assert len(callers([cy, di, *later])) == 1


def test_people_without_a_voice_are_told_that_their_game_may_not_count(world):
    (bo,) = opener_dies(world, 1, rounds=1)
    late = [world.join("Cy", bo), world.join("Di", bo)]
    world.run(40)
    bo.kill()
    world.run(15)
    one_round(world, next(each for each in late if each.view.me.calls), late)
    for each in late:
        assert f"Ada did not call round 1. {MAY_NOT_COUNT}" in each.notes
        assert each.view.uncounted and not each.view.standings


def test_a_second_terminal_of_the_openers_takes_another_key_though_it_first_misses_her(world):
    ada, bo = world.gather(2)
    twin = Laptop(world, "Ada", ada.home.secret)
    world.cut([ada], [twin])
    world.join(twin, bo)
    world.run(2)
    world.cuts.clear()
    world.until(lambda: len(bo.view.people) == 3, 30)
    assert callers([ada, bo, twin]) == {ada.key} != {twin.key}


def test_a_twin_that_yields_the_openers_key_closes_no_table(world):
    ada, bo = world.gather(2, one_table=True, rounds=1)
    twin = Laptop(world, "Ada", ada.home.secret)
    world.cut([ada], [twin])
    world.join(twin, bo)
    world.run(2)
    world.cuts.clear()
    world.until(lambda: bo.ended or len(bo.view.people) == 3, 30)
    world.run(3)
    assert any(each.badge.left for each in bo.state.board.members.values())
    assert not (bo.ended or twin.ended)


def test_a_false_call_that_the_opener_believes_on_waking_takes_nobodys_place(world):
    world.stays_open = True
    ada, bo, mallory = laptops = world.gather(3, rules=["seats=3"], rounds=3, bots=2)
    one_round(world, ada, laptops)
    villain, party, own = Altered(mallory), mallory.state, mallory.state._own
    mallory.room.owner.act = lambda party: None
    crowd = [villain.invent(f"X{n}", party.me, wish=Wish.SIT_OUT)[1] for n in range(23)]
    party._own = lambda: [*own(), *(each.id for each in crowd)]
    world.run(35)
    ada.sleep(4)
    world.run(29)
    roll = Entrant(party.me, mallory.key, "P2", True), *(replace(e, plays=False) for e in crowd)
    false = Call(2, (), party.agenda, roll, ((0, None, None),))
    villain.sign(mallory.room.owner.signer, false)
    world.until(lambda: false.id in ada.state.witness.seen, 3)
    world.run(20)
    assert bo.key in {each.key for each in ada.state.current.players}


def test_a_guest_cannot_send_home_somebody_who_reaches_them_first_on_coming_back(world):
    ada, mallory, bo = laptops = world.gather(3, rules=["seats=3"], rounds=3, bots=2)
    one_round(world, ada, laptops)
    party = Altered(mallory).party
    mallory.room._caller.stand_by = lambda party: None
    mallory.room.owner.set(calling=Calling(replace(party.agenda, rounds=1), 99, (), party.day))
    world.run(2)
    bo.kill()
    world.cut([bo], [ada])
    bo.resume()
    world.until(lambda: bo.view.over, 10)
    world.run(2)
    world.cuts.clear()
    world.run(35)
    assert not (bo.ended or bo.view.over)


def test_newcomers_get_a_round_that_counts_from_a_stand_in_who_has_walked_off(world):
    (bo,) = opener_dies(world, 1, rounds=1)
    bo.send(commands.PlayNext(False))
    cy, di = world.join("Cy", bo), world.join("Di", bo)
    world.run(5)
    cy.send(commands.CallRound())
    world.until(lambda: cy.view.over and di.view.over, 100)
    assert {row.name for row in cy.view.standings} == {"Cy", "Di"}


def test_somebody_who_came_in_the_openers_absence_is_not_turned_away_by_a_later_crowd(world):
    bo, mallory = opener_dies(world, 2, rounds=2)
    di = world.join("Di", bo)
    world.run(35)
    villain, party, own = Altered(mallory), mallory.state, mallory.state._own
    crowd = [villain.invent(f"X{n}", party.me, wish=Wish.SIT_OUT)[1] for n in range(23)]
    party._own = lambda: [*own(), *(each.id for each in crowd)]
    di.sleep(4)
    world.run(6)
    roll = Entrant(party.me, mallory.key, "P2", False), *crowd
    false = Call(1, (), party.agenda, roll, ((1, None, None),))
    villain.sign(mallory.room.owner.signer, false)
    world.until(lambda: false.id in di.state.witness.seen, 3)
    world.run(5)
    assert not di.ended


def test_the_opener_lists_nobody_on_the_word_of_a_call_that_she_only_believes(world):
    world.stays_open = True
    ada, mallory = world.gather(2, rules=["seats=3"], rounds=2)
    ada.sleep(4)
    world.run(5)
    roll = (Entrant(bytes(32), bytes(32), "Nobody", True),)
    false = Call(1, (), ada.state.agenda, roll, ((0, None, None),))
    Altered(mallory).sign(mallory.room.owner.signer, false)
    world.until(lambda: false.id in ada.state.night.calls, 3)
    world.run(2)
    assert len(ada.state.board.opener_says.line) == 2


def test_an_unattended_guest_goes_home_when_a_stand_in_has_ended_the_night_and_left(world):
    bo, cy = opener_dies(world, 2, rounds=3)
    one_round(world, bo, [bo, cy])
    cy.sleep(4)
    world.run(5)
    bo.send(commands.EndNight())
    world.until(lambda: cy.view.over)
    world.stays_open = False
    world.until(lambda: bo.ended and cy.ended, 90)


def test_a_stand_in_who_restarts_while_a_round_is_awaited_does_not_split_the_room(world):
    bo, _, di = laptops = opener_dies(world, 3, rounds=3)
    di.send(commands.CallRound())
    world.run(27)
    bo.kill()
    world.run(6)
    bo.resume()
    world.until(lambda: all(each.view.over for each in laptops))
    assert [row.games for row in di.view.standings] == [3, 3, 3]


def test_unattended_guests_get_their_rounds_from_a_stand_in_who_never_answers(world, monkeypatch):
    monkeypatch.setattr(calling, "IDLE_S", 50)
    bo, cy, di = opener_dies(world, 3, rounds=3)
    bo.send(commands.CallRound())
    world.until(lambda: bo.is_playing)
    bo.room.owner.arrival = replace(bo.room.owner.arrival, auto=False)
    world.until(lambda: bo.view.over and cy.view.over and di.view.over, 400)
    assert {row.name: row.games for row in bo.view.standings} == {"P1": 1, "P2": 3, "P3": 3}


def test_linked_strangers_push_none_of_the_first_on_the_line_off_the_mesh(world):
    ada, bo = world.gather(2)
    presence, crowd = ada.state.presence, [bytes([n]) * 32 for n in range(40)]
    line = [*ada.state.line, *(Listed(each, each, "X") for each in crowd)]
    now = ada.state.current.now + 2 * STRANGER_S
    presence.take(now, crowd, ada.state.line, line)
    assert bo.state.me not in ada.state._out.expel


def test_a_stand_in_who_can_sign_no_more_calls_of_a_round_calls_the_next(world, monkeypatch):
    monkeypatch.setattr("p2p_hearts.evening.board.MAX_CALLS_A_KEY", 1)
    bo, mallory = opener_dies(world, 2, rounds=2, bots=2)
    owner = mallory.room.owner
    owner._sit = lambda party, order: owner.set(table=order.table.id, stay=Stay.GAVE_UP)
    mallory.room._caller.act = mallory.room._judge_calls = lambda party: None
    mallory.state.witness.accepts = lambda call: True
    mallory.after_step = lambda: mallory.state.witness.seen.update(mallory.state.board.calls)
    bo.send(commands.CallRound())
    world.until(lambda: bo.state.current.to_seat_again)
    world.until(lambda: bo.view.over, 200)


def test_calls_full_of_invented_machines_push_nobody_whom_we_have_met_off_the_mesh(world):
    bo, mallory = opener_dies(world, 2, rounds=3)
    di = world.join("Di", bo)
    world.run(5)
    world.cut([di], [bo, mallory])
    bo.sleep(4)
    world.run(5)
    for _ in range(2):
        keys = [world.random.randbytes(32) for _ in range(24)]
        roll = tuple(Entrant(key, key, "X", True) for key in keys)
        false = Call(1, (), bo.state.agenda, roll, ((0, None, None),))
        Altered(mallory).sign(mallory.room.owner.signer, false)
    world.run(20)
    assert len(bo.state.line) > 48 and di.state.me in bo.network.admitted


@pytest.mark.parametrize("opener_is_back", [False, True])
def test_a_guest_cannot_call_beside_the_opener_or_skip_a_round_beside_a_stand_in(
    world, opener_is_back
):
    world.stays_open = True
    ada, bo, mallory = world.gather(3, rules=["seats=3"], rounds=3)
    world.run(36)
    ada.sleep(16 if opener_is_back else 100)
    world.run(14)
    mallory.room.owner.act = lambda party: None
    world.run(5)
    round = 1 if opener_is_back else 2
    party = Altered(mallory).party
    roll = tuple(Entrant(each.state.me, each.key, each.name, True) for each in (bo, mallory))
    false = Call(round, (), party.agenda, roll, seat(party.id, round, party.agenda, roll, []))
    Altered(mallory).sign(mallory.room.owner.signer, false)
    world.until(lambda: bo.key in bo.state.board.objections.get(round, ()), 12)


def test_two_who_each_take_themselves_for_the_caller_make_one_call(world):
    bo, _, di = laptops = opener_dies(world, 3, rounds=1)
    for each in laptops:
        each.send(commands.PlayNext(False))
    di.send(commands.CallRound())
    world.run(40)
    bo.kill()
    bo.resume()
    world.until(lambda: bo.state.current.caller and len(callers(laptops)) == 2)
    world.run(32)
    assert len(callers(laptops)) == 2
    di.send(commands.PlayNext())
    world.until(lambda: all(each.view.over for each in laptops))
    assert len(di.state.board.calls) == len(di.state.night.calls) == 1


@pytest.mark.parametrize("restarts", [0, 2], ids=["who was passed over", "who has forgotten it"])
def test_a_round_counts_though_a_restart_has_left_two_callers(world, restarts):
    bo, cy, di, ed = laptops = opener_dies(world, 4, rounds=1)
    for each in laptops:
        each.send(commands.PlayNext(False))
    ed.send(commands.CallRound())
    world.until(lambda: cy.view.me.calls)
    ed.send(commands.Leave(for_good=True))
    laptops[restarts].kill()
    laptops[restarts].resume()
    world.run(45)
    assert len(callers([bo, cy, di])) == 2
    cy.send(commands.PlayNext())
    di.send(commands.PlayNext())
    world.run(1)
    (cy if restarts else di).send(commands.CallRound())
    world.until(lambda: all(each.view.over for each in (bo, cy, di)))
    world.run(12)
    assert len(di.state.board.calls) == 1 and len(di.view.standings) == 2


@pytest.mark.parametrize("wish", [Wish.UNDECIDED, Wish.SIT_OUT])
def test_an_unattended_caller_plays_on_beside_a_guest_who_never_does(world, monkeypatch, wish):
    monkeypatch.setattr(calling, "IDLE_S", 40)
    bo, mallory = guests = opener_dies(world, 2, rounds=2)
    owner = mallory.room.owner
    owner.arrival = replace(owner.arrival, auto=False)
    one_round(world, bo, guests)
    del bo.room._caller._is_round_due
    owner.set(wish=wish)
    world.until(lambda: bo.view.over, 100)
