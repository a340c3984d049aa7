"""The line: who calls without the opener, and who has a place in a full room."""

from dataclasses import replace

import pytest

from p2p_hearts.evening import commands
from p2p_hearts.evening.statements import Call, Calling, Entrant, Wish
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


def test_people_without_a_voice_are_told_that_only_the_opener_can_count_their_game(world):
    (bo,) = opener_dies(world, 1, rounds=1)
    late = [world.join("Cy", bo), world.join("Di", bo)]
    world.run(40)
    bo.kill()
    world.run(15)
    one_round(world, next(each for each in late if each.view.me.calls), late)
    for each in late:
        assert "Ada did not call round 1. Its games count only if Ada says so." in each.notes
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
    world.until(lambda: false.id in ada.state.witness.believed, 3)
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
