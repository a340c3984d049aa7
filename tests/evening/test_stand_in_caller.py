"""A room without its opener: honest calls count, and an altered caller's do not."""

from dataclasses import replace

import pytest

from p2p_hearts.evening import commands, rounds
from p2p_hearts.evening.effects import Sit
from p2p_hearts.evening.seating import seat
from p2p_hearts.evening.statements import (
    Call,
    CalledTable,
    Calling,
    Entrant,
    Listed,
    Objection,
    Wish,
    seat_name,
)
from tests.evening.altered import Altered, JunkCalls, SecretRounds
from tests.evening.playing import play_a_round
from tests.evening.world import Laptop

pytestmark = pytest.mark.slow


def without_opener(world, **agenda):
    """Three guests who have been in touch for long enough to judge. The first calls."""
    world.stays_open = True
    ada, *guests = world.gather(4, rules=["seats=3"], **agenda)
    world.run(36)
    ada.kill()
    world.run(15)
    return guests


def counting(laptop):
    return sorted(call.round for call in laptop.state.night.calls.values())


def test_a_player_whose_table_stands_still_does_not_void_the_next_round(world, monkeypatch):
    monkeypatch.setattr(rounds, "IDLE_S", 40)
    world.stays_open = True
    ada, bo, _ = world.gather(3, rules=["seats=3"], rounds=2, bots=2)
    idler = world.join("Cy", ada, auto=False)
    world.run(3)
    idler.send(commands.PlayNext())
    world.run(33)
    ada.send(commands.CallRound())
    world.run(15)
    ada.kill()
    world.until(lambda: bo.view.round == 2)
    world.run(30)
    assert counting(bo) == [1, 2]


@pytest.mark.parametrize("alone", [0, 2])
def test_after_one_machine_has_played_alone_the_rooms_next_round_counts(world, alone):
    guests = without_opener(world, rounds=2, bots=2)
    loner, others = guests[alone], guests[:alone] + guests[alone + 1 :]
    world.cut([loner], others)
    world.run(15)
    loner.send(commands.CallRound())
    world.run(20)
    world.cuts.clear()
    world.run(45)
    guests[0].send(commands.CallRound())
    world.until(lambda: all(each.view.over for each in guests))
    world.run(15)
    assert all(2 in counting(each) and len(each.view.uncounted) == 1 for each in guests)
    assert len(guests[1].view.standings) == 3


def test_a_caller_who_sat_a_round_out_cannot_add_a_game_to_it(world):
    mallory, bo, _ = without_opener(world, rounds=1)
    mallory.send(commands.PlayNext(False))
    world.run(2)
    mallory.send(commands.CallRound())
    world.until(lambda: bo.view.over)
    podium, villain, signer = bo.view.standings, SecretRounds(mallory), mallory.room.owner.signer
    party = villain.party
    villain.identities[signer.key] = mallory.home.secret
    roll = Entrant(party.me, mallory.key, "P1", True), *(villain.invent(n)[1] for n in "XY")
    after = party.history.heads()
    tables = seat(party.id, 1, party.agenda, roll, party.history.before(after))
    table = CalledTable(party.id, Call(1, after, party.agenda, roll, tables, 1), 2)
    records = villain.play_offline(lambda offline: villain._sit(offline, table))
    villain.sign(signer, table.call)
    villain.offer(table, records)
    world.run(30)
    assert table.call.id in bo.state.board.calls and bo.view.standings == podium


def test_of_several_calls_that_seat_the_same_people_one_counts(world):
    guests = without_opener(world, rounds=1)
    villain = Altered(guests[0])
    party = villain.party
    roll = tuple(Entrant(each.state.me, each.key, each.name, True) for each in guests)
    tables = seat(party.id, 1, party.agenda, roll, [])
    for taken in range(5):
        villain.sign(guests[0].room.owner.signer, Call(1, (), party.agenda, roll, tables, taken))
    world.run(15)
    assert counting(guests[1]) == [1]


def test_a_caller_cannot_call_the_next_round_before_people_have_sat_down(world):
    guests = without_opener(world, rounds=2)
    villain = Altered(guests[0])
    party = villain.party
    roll = tuple(Entrant(each.state.me, each.key, each.name, True) for each in guests)
    first = Call(1, (), party.agenda, roll, seat(party.id, 1, party.agenda, roll, []))
    second = Call(
        2, (first.id,), party.agenda, roll, seat(party.id, 2, party.agenda, roll, [first])
    )
    for call in (first, second):
        villain.sign(guests[0].room.owner.signer, call)
    world.run(0.5)
    assert guests[1].state.history.round == 1


@pytest.mark.parametrize("one_sleeps", [False, True])
def test_a_caller_who_played_the_last_round_alone_calls_it_again_for_the_room(world, one_sleeps):
    loner, *others = guests = without_opener(world, rounds=1, bots=2)
    world.cut([loner], others)
    world.run(15)
    loner.send(commands.CallRound())
    world.run(20)
    if one_sleeps:
        others[0].sleep(4)
        world.run(5)
    world.cuts.clear()
    world.run(45)
    loner.send(commands.CallRound())
    world.until(lambda: all(each.view.over for each in guests))
    assert all(len(each.view.standings) == 3 for each in guests)


def test_somebody_who_comes_back_to_a_full_room_does_not_void_its_round(world, monkeypatch):
    for module in ("party", "members", "witness"):
        monkeypatch.setattr(f"p2p_hearts.evening.{module}.MAX_PEOPLE", 4)
    world.stays_open = True
    ada, bo, _, cy = world.gather(4, rules=["seats=3"], rounds=1, bots=2)
    for name, gone in (("Di", cy), ("Ed", ada)):
        world.run(5)
        gone.kill()
        world.run(14)
        world.join(name, bo)
    world.run(5)
    cy.resume()
    world.run(45)
    bo.send(commands.CallRound())
    world.run(30)
    assert counting(bo) == [1]


def test_an_objection_that_is_taken_back_does_not_replace_the_openers_game(world):
    world.stays_open = True
    ada, bo, _, mallory = world.gather(4, rules=["seats=3"], rounds=1)
    world.run(36)
    for each in (ada, mallory):
        each.send(commands.PlayNext(False))
    world.run(4)
    ada.kill()
    world.run(15)
    bo.send(commands.CallRound())
    world.until(lambda: bo.view.over)
    first, villain, signer = bo.view.standings, Altered(mallory), mallory.room.owner.signer
    ada.resume()
    world.run(40)
    villain.sign(signer, Objection(1, 5, tuple(bo.state.night.calls)))
    world.until(lambda: not ada.view.over)
    ada.send(commands.CallRound())
    world.until(lambda: ada.view.over and len(ada.view.games) == 1)
    hers = ada.view.standings
    assert [each.name for each in hers] != [each.name for each in first]
    villain.sign(signer, Objection(1, 6, ()))
    world.until(lambda: counting(ada) == counting(bo) == [1, 1])
    world.run(1)
    assert ada.view.standings == bo.view.standings == hers


def test_the_opener_cannot_count_a_game_of_somebody_who_is_playing_that_round_again(world):
    world.stays_open = True
    ada, bo, cy, di = world.gather(4, rules=["seats=3"], rounds=1)
    world.run(36)
    world.cut([ada, bo], [cy, di])
    world.run(15)
    cy.send(commands.CallRound())
    world.until(lambda: cy.view.over)
    world.cuts.clear()
    world.until(lambda: ada.view.can_count and not cy.view.over)
    ada.send(commands.CallRound())
    world.until(lambda: ada.view.round == 1)
    while not ada.view.over:
        assert not ada.view.can_count
        world.run(0.1)


def test_a_crowd_that_came_on_their_heels_does_not_take_the_places_of_guests(world):
    world.stays_open = True
    ada, mallory, bo, _ = world.gather(4, rules=["seats=3"], rounds=1)
    world.run(5)
    villain = Altered(mallory)
    party, real = villain.party, villain.party._own
    crowd = [villain.invent(f"X{n}", party.me, wish=Wish.SIT_OUT)[1] for n in range(23)]
    party._own = lambda: [*real(), *(each.id for each in crowd)]
    world.run(36)
    ada.kill()
    world.run(14)
    me = Entrant(party.me, mallory.key, "P1", True)
    roll = me, *(replace(each, plays=False) for each in crowd)
    call = Call(1, (), party.agenda, roll, seat(party.id, 1, party.agenda, roll, []))
    villain.sign(mallory.room.owner.signer, call)
    world.run(15)
    assert call.id in bo.state.board.calls and counting(bo) == []


def test_a_caller_who_will_not_start_when_asked_is_passed_over_even_after_a_restart(world):
    idle, bo, cy = without_opener(world, rounds=1)
    idle.send(commands.PlayNext(False))
    idle.room._caller._call = lambda *given: None
    assert cy.view.can_urge and not idle.view.can_urge
    cy.send(commands.CallRound())
    world.until(lambda: bo.view.me.calls)
    world.until(lambda: "as P3 asked" in bo.view.status)
    cy.kill()
    cy.resume()
    world.run(45)
    bo.send(commands.CallRound())
    world.until(lambda: cy.view.over)
    world.run(12)
    assert counting(cy) == [1] and len(cy.view.standings) == 2


def test_an_opener_who_comes_late_to_a_guests_table_does_not_sign_its_call(world):
    world.stays_open = True
    ada, bo = world.gather(2, rules=["seats=3", "hands=2"], rounds=1)
    mallory = world.join("Mallory", ada, auto=False)
    world.run(3)
    mallory.send(commands.PlayNext())
    world.run(40)
    ada.sleep(4)
    world.run(5)
    party, owner = mallory.state, mallory.room.owner
    roll = (Entrant(party.me, mallory.key, "Mallory", True),)
    table = CalledTable(party.id, Call(1, (), party.agenda, roll, ((0, None, None),)), 1)
    owner._keep_seat = lambda *given: None
    owner._sit(party, Sit(0, table, seat_name(owner.member.id, table.id)))
    world.until(lambda: ada.seat)
    world.run(25)
    assert counting(ada) == counting(bo) == []


def test_a_refused_call_does_not_count_for_a_moment_when_it_gains_a_signer(world):
    world.stays_open = True
    ada, bo, mallory = world.gather(3, rules=["seats=3"], rounds=5)
    villain = Altered(mallory)
    party, real = villain.party, villain.party._own
    puppet, entrant = villain.invent("Puppet", party.me, wish=Wish.SIT_OUT)
    party._own = lambda: [*real(), entrant.id]
    world.run(36)
    call = Call(1, (), replace(party.agenda, rounds=1), (entrant,), ((0, None, None),))
    villain.sign(mallory.room.owner.signer, call)
    world.run(15)
    villain.sign(puppet, call)
    world.run(15)
    assert counting(bo) == [] and ada.view.agenda.rounds == bo.view.agenda.rounds == 5


def test_a_stand_in_cannot_put_out_a_big_screen(world):
    caller, bo, _ = without_opener(world, rounds=1)
    screen = world.join("TV", bo, watching=True)
    world.until(lambda: screen.view.people)
    caller.send(commands.SetAgenda(replace(caller.view.agenda, spectators=False)))
    world.run(5)
    assert not screen.ended


def test_a_false_line_does_not_keep_the_other_half_out_once_a_cut_heals(world):
    world.stays_open = True
    ada, mallory, bo, di = world.gather(4, rules=["seats=3"], rounds=1)
    world.run(36)
    world.cut([ada, di], [mallory, bo])
    world.run(12)
    party, bytes_of = Altered(mallory).party, world.random.randbytes
    line = [replace(each, machine=bytes_of(32)) for each in party.line]
    line += [Listed(bytes_of(32), bytes_of(32), "X") for _ in range(28)]
    mallory.room._caller.stand_by = lambda party: None
    mallory.room.owner.set(calling=Calling(party.agenda, 0, tuple(line), party.day))
    world.run(33)
    world.cuts.clear()
    world.until(lambda: bo.state.me in ada.network.linked(), 30)


def test_a_caller_who_keeps_stepping_aside_and_back_is_still_passed_over(world):
    mallory, bo, cy = without_opener(world, rounds=1)
    Altered(mallory)
    mallory.room._caller.act = lambda party: None
    cy.send(commands.CallRound())
    for _ in range(2):
        world.run(40)
        mallory.room.owner.set(lent=True)
        world.run(3)
        mallory.room.owner.set(lent=False)
    world.run(3)
    assert bo.view.me.calls


def test_a_call_that_seats_somebody_on_their_old_machine_has_left_them_out(world):
    mallory, bo, _ = guests = without_opener(world, rounds=1, bots=2)
    roll = tuple(Entrant(each.state.me, each.key, each.name, True) for each in guests)
    bo.kill()
    again = world.join(Laptop(world, bo.name, bo.home.secret), mallory)
    world.run(50)
    villain, party = Altered(mallory), mallory.state
    call = Call(1, (), party.agenda, roll, seat(party.id, 1, party.agenda, roll, []))
    villain.sign(mallory.room.owner.signer, call)
    world.run(15)
    assert call.id in again.state.board.calls and counting(again) == []


def test_a_witness_who_joins_again_stands_by_his_objection(world):
    mallory, bo, cy = without_opener(world, rounds=1)
    villain, party, signer = Altered(mallory), mallory.state, mallory.room.owner.signer
    mallory.room.owner.act = lambda party: None
    cy.sleep(4)
    world.run(6)
    roll = (Entrant(party.me, mallory.key, "P1", True),)
    secret = Call(1, (), party.agenda, roll, ((0, None, None),))
    villain.sign(signer, secret)
    world.until(lambda: bo.key in cy.state.board.objections.get(1, ()))
    bo.kill()
    again = world.join(Laptop(world, bo.name, bo.home.secret), cy)
    world.run(45)
    villain.sign(signer, replace(secret, numbers_taken=7))
    world.run(15)
    assert counting(cy) == counting(again) == []


def test_a_key_that_is_not_on_the_line_does_not_call_before_those_who_are(world):
    mallory, bo, _ = without_opener(world, rounds=1)
    villain, party = Altered(mallory), mallory.state
    mallory.room._caller.stand_by = lambda party: None
    real, fresh = party._own, villain.invent("Fresh", party.me)[1]
    party._own = lambda: [*real(), fresh.id]
    world.until(lambda: len(bo.view.people) == 4)
    bo.state.passed_over.update((0, each.key) for each in bo.state.line)
    world.run(2)
    assert bo.state.current.caller.key == mallory.key


def test_somebody_who_believed_a_false_call_goes_back_to_the_room_when_it_is_objected_to(world):
    bo, cy, mallory = without_opener(world, rounds=3)
    cy.sleep(4)
    world.run(6)
    roll = tuple(Entrant(e.state.me, e.key, e.name, e is mallory) for e in (mallory, bo))
    false = Call(3, (), bo.state.agenda, roll, ((0, None, None),))
    mallory.room.owner.act = lambda party: None
    Altered(mallory).sign(mallory.room.owner.signer, false)
    world.until(lambda: cy.view.round == 3)
    world.run(15)
    assert cy.view.round == 0 and not cy.view.over


@pytest.mark.parametrize(("name", "taken", "counts"), [("P2", 0, 1), ("Loser", 0, 0), ("P2", 1, 0)])
def test_a_caller_cannot_rename_anybody_or_choose_the_tables_numbers(world, name, taken, counts):
    mallory, bo, _ = guests = without_opener(world, rounds=1)
    villain, party = Altered(mallory), mallory.state
    mallory.room.owner.act = lambda party: None
    roll = tuple(Entrant(e.state.me, e.key, name if e is bo else e.name, True) for e in guests)
    call = Call(1, (), party.agenda, roll, seat(party.id, 1, party.agenda, roll, []), taken)
    villain.sign(mallory.room.owner.signer, call)
    world.run(12)
    assert counting(bo).count(1) == counts


def test_a_caller_cannot_leave_people_out_by_changing_the_rules_for_a_moment(world):
    mallory, *others = without_opener(world, rounds=1)
    villain, agenda = Altered(mallory), mallory.state.agenda
    for each in others:
        each.room.owner.arrival = replace(each.room.owner.arrival, auto=False)
    for words in (agenda.rules.amended(["jack-of-diamonds"]).words(), agenda.rule_words):
        mallory.send(commands.SetAgenda(replace(agenda, rule_words=words)))
        world.run(1.2)
    roll = tuple(Entrant(e.state.me, e.key, e.name, e is mallory) for e in (mallory, *others))
    villain.sign(mallory.room.owner.signer, Call(1, (), agenda, roll, ((0, None, None),)))
    world.run(15)
    assert others[0].state.board.calls and counting(others[0]) == []


def test_an_objection_is_stored_before_it_is_sent(world):
    mallory, bo, cy = without_opener(world, rounds=1)
    roll = (Entrant(mallory.state.me, mallory.key, "P1", True),)
    mallory.room.owner.act = lambda party: None
    secret = Call(1, (), bo.state.agenda, roll, ((0, None, None),))
    Altered(mallory).sign(mallory.room.owner.signer, secret)
    bo.after_step = lambda: setattr(bo.room, "_saved_at", bo.room._now)  # no save is ever due
    world.until(lambda: bo.key in cy.state.board.objections.get(1, ()))
    bo.kill()
    assert bo.resume().state.board.objections[1][bo.key].refused == (secret.id,)


def test_a_caller_who_signs_only_junk_is_passed_over(world):
    mallory, bo, _ = without_opener(world, rounds=2)
    mallory.send(commands.CallRound())
    world.until(lambda: bo.is_playing)
    mallory.room._caller.act = lambda party: None
    world.until(lambda: bo.ranked.round == 1)
    JunkCalls(mallory).strike()
    world.until(lambda: bo.view.me.calls, 100)


def test_somebody_on_a_roll_whom_the_opener_never_listed_can_take_over(world):
    world.stays_open = True
    ada, mallory = world.gather(2, rules=["seats=3"], rounds=2)
    world.run(36)
    ada.kill()
    Altered(mallory)
    bo = world.join("Bo", mallory)
    world.run(45)
    mallory.send(commands.CallRound())
    world.until(lambda: bo.is_playing)
    mallory.room._caller._call = lambda *given: None
    world.until(lambda: bo.view.over)
    assert counting(bo) == [1, 2]


def test_a_guest_who_keeps_leaving_and_never_answers_does_not_keep_the_last_from_calling(world):
    world.stays_open = True
    ada, bo, mallory = world.gather(3, rules=["seats=3"], rounds=1)
    world.run(36)
    ada.kill()
    gossip = Altered(mallory).party.gossip
    speak, gossip.answer = gossip.speak, lambda *given: None
    gossip.speak = lambda now, summary: speak(now, replace(summary, holdings=bytes(32)))
    mallory.room._act = lambda party: None
    for turn in range(6):
        for left, seconds in ((True, 8), (False, 2)):
            mallory.room.owner.set(left=left, wish=Wish.SIT_OUT)
            mallory.room.owner.sign(mallory.state)
            world.run(seconds)
        if turn == 1:
            bo.send(commands.CallRound())
    assert bo.view.round == 1


def test_a_false_last_round_does_not_send_home_an_opener_who_has_just_woken(world):
    ada, bo, mallory = world.gather(3, rules=["seats=3"], rounds=3)
    ada.room._caller._is_round_due = lambda party: False
    ada.send(commands.CallRound())
    world.until(lambda: ada.ranked.round == 1)
    world.run(35)
    ada.sleep(4)
    world.run(6)
    party, mallory.room.owner.act = mallory.state, lambda party: None
    roll = (Entrant(party.me, mallory.key, "P2", True),)
    false = Call(3, (), party.agenda, roll, ((0, None, None),))
    Altered(mallory).sign(mallory.room.owner.signer, false)
    world.run(40)
    assert not ada.ended and counting(ada) == counting(bo) == [1]


def test_a_call_that_a_guest_signed_first_does_not_block_the_callers_own(world):
    bo, cy, mallory = without_opener(world, rounds=1)
    party, mallory.room.owner.act = mallory.state, lambda party: None
    foreseen = rounds.make_call(party.current, False, party.names, (), None)
    Altered(mallory).sign(mallory.room.owner.signer, foreseen)
    world.run(15)
    bo.send(commands.CallRound())
    world.until(lambda: cy.view.round == 1, 5)


def test_a_room_whose_objections_are_full_still_plays(world, monkeypatch):
    for module in ("statements", "witness"):
        monkeypatch.setattr(f"p2p_hearts.evening.{module}.MAX_CALLS_REFUSED", 3)
    bo, cy, mallory = without_opener(world, rounds=1)
    mallory.room.owner.act = mallory.room._judge_calls = lambda party: None
    JunkCalls(mallory).strike(left=4)
    world.run(50)
    mallory.kill()
    world.run(15)
    bo.send(commands.CallRound())
    world.until(lambda: cy.view.over, 60)
    assert counting(cy) == [1]


def test_the_next_in_line_who_asked_for_the_round_can_call_it(world):
    idle, bo, cy = guests = without_opener(world, rounds=1)
    idle.room._caller._call = lambda *given: None
    bo.send(commands.CallRound())
    world.until(lambda: bo.view.me.calls)
    bo.send(commands.CallRound())
    world.until(lambda: all(each.view.over for each in guests), 60)
    assert counting(cy) == [1]


@pytest.mark.parametrize("is_believed", [False, True])
def test_a_caller_cannot_steer_later_seatings_by_what_she_comes_after(world, is_believed):
    mallory, bo, cy = guests = without_opener(world, rounds=2)
    for each in (bo, cy) if is_believed else ():
        each.sleep(4)
    world.run(6)
    party, mallory.room.owner.act = mallory.state, lambda party: None
    roll = tuple(Entrant(each.state.me, each.key, each.name, True) for each in guests)
    call = Call(1, (bytes(32),), party.agenda, roll, seat(party.id, 1, party.agenda, roll, []))
    Altered(mallory).sign(mallory.room.owner.signer, call)
    world.run(12)
    assert (call.id in bo.state.night.calls) == is_believed
    assert call.id not in bo.state.history.heads(2)


@pytest.mark.parametrize("restarts", [False, True])
def test_nobody_begins_a_table_again_when_the_round_after_it_stops_counting(world, restarts):
    """They would sign its first moves a second time, which is the proof of a cheat."""
    world.stays_open = True
    ada, bo, cy, di, ed = world.gather(5, auto=False, rounds=2, rules=["seats=3"])
    table = [bo, cy, di]

    def say_in():
        for each in table:
            each.send(commands.PlayNext())

    ada.send(commands.PlayNext(False))
    say_in()
    world.run(40)
    ada.send(commands.CallRound())
    world.until(lambda: all(each.seat and each.seat.latest.game for each in table))
    world.run(4)
    for each in table:
        each.games[-1].leave(for_good=True)
    world.run(5)
    world.cut([ada, ed], table)
    world.run(45)
    play_a_round(world, table)
    if restarts:
        bo.kill()
        bo.resume()
        world.run(35)
    say_in()
    world.cuts.clear()
    world.until(lambda: all(each.view.round == 1 for each in table))
    for _ in range(20):
        world.run(0.5)
        assert not any(each.room.owner.sitting for each in table)
