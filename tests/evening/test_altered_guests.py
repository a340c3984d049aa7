"""What one altered guest cannot do to a room, on the simulator."""

from dataclasses import replace

import pytest

from p2p_hearts.evening import commands
from p2p_hearts.evening.agenda import MAX_PEOPLE
from p2p_hearts.evening.board import MAX_CALLS_A_KEY
from p2p_hearts.evening.messages import News
from p2p_hearts.evening.statements import Badge
from p2p_hearts.table.keyring import lasting_signer
from tests.evening.altered import Altered, JunkCalls, SecondEnding, SecondTry, SecretRounds
from tests.evening.playing import all_playing, names, play_a_round
from tests.evening.promises import agree_at_the_end
from tests.evening.world import Laptop

slow = pytest.mark.slow


def test_junk_calls_for_later_rounds_do_not_spoil_those_rounds_once_the_opener_has_gone(world):
    ada, bo, cy, mallory = world.gather(4, auto=False, rounds=2)
    world.run(35)
    JunkCalls(mallory).strike(left=0)
    world.until(lambda: all(each.key in bo.state.board.objections.get(2, ()) for each in (ada, cy)))
    ada.kill()
    mallory.kill()
    world.until(lambda: bo.view.me.calls)
    play_a_round(world, [bo, cy])
    assert len(cy.view.standings) == 2


def test_a_first_guest_who_falls_silent_cannot_make_the_opener_believe_its_rounds(world):
    ada, mallory = world.gather(2, auto=False, rounds=2)
    world.cut([ada], [mallory])
    world.run(8)
    world.cuts.clear()
    villain = SecretRounds(mallory)
    villain.strike()
    world.run(5)
    assert villain.secret_calls <= ada.state.board.calls.keys() and not ada.state.night.calls


@slow
def test_invented_people_who_come_back_to_a_full_room_put_nobody_out(world):
    ada, mallory = world.gather(2, auto=False)
    villain = Altered(mallory)
    party = villain.party
    ids = [villain.invent(f"Z{n}", party.me)[1].id for n in range(MAX_PEOPLE - 2)]
    real, shown = party._own, list(ids)
    party._own = party.presence._own = lambda: [*real(), *shown]
    world.until(lambda: len(names(ada)) == MAX_PEOPLE)
    shown.clear()
    world.until(lambda: len(ada.state.current.players) == 2)
    bo = world.join("Bo", ada, auto=False)
    world.run(5)
    shown += ids
    world.until(lambda: len(ada.state.current.players) == MAX_PEOPLE)
    assert bo.key in {each.key for each in ada.state.current.players}


def test_whoever_walks_out_of_a_game_is_not_seated_again_in_that_round(world):
    ada, bo, mallory = world.gather(3, players=3, rounds=1, rules=["hands=2"])
    SecondTry(mallory).strike()
    agree_at_the_end(world, [ada, bo], 1)
    assert [(row.name, row.points) for row in ada.ranked.players][-1] == ("P2", 0)


def test_somebody_who_calls_for_the_opener_cannot_take_back_a_round(world):
    ada, mallory, cy = world.gather(3, auto=False, rounds=2)
    ada.kill()
    world.until(lambda: mallory.view.me.calls)
    play_a_round(world, [mallory, cy])
    standings, (call,) = cy.view.standings, cy.state.night.calls.values()
    others = (replace(call, after=(bytes([n]) * 32,), round=1) for n in range(256))
    for lower in sorted(others, key=lambda each: each.id)[:MAX_CALLS_A_KEY]:
        Altered(mallory).sign(mallory.room.owner.signer, lower)
    world.run(45)
    assert standings and cy.view.standings == standings


def test_a_guest_cannot_pass_off_an_old_badge_as_a_twin_of_somebody_who_joins_again(world):
    ada, bo, mallory = world.gather(3, auto=False)
    key, machine, party = bo.key, bo.state.me, Altered(mallory).party
    bo.kill()
    world.run(15)
    old = tuple(each for each in party.board if each.key == key)
    missing, speak, answer = party.board.missing_from, party.gossip.speak, party.gossip.answer

    def answer_and_then_show_it(now, to, *rest):
        answer(now, to, *rest)
        party._out.send([to], News(old))

    party.board.missing_from = lambda tags: [each for each in missing(tags) if each.key != key]
    party.gossip.speak = lambda now, it: speak(now, replace(it, hears=(*it.hears, machine[:8])))
    party.gossip.answer = answer_and_then_show_it
    again = world.join(Laptop(world, bo.name, bo.home.secret), mallory)
    world.run(15)
    assert again.key == key and names(ada) == ["Ada", "P1", "P2"]


@slow
def test_an_opponent_who_finishes_alone_does_not_make_a_player_leave_the_game(world):
    world.stays_open = True
    bo = world.open(Laptop(world, "Bo"), ["seats=3", "hands=3"], rounds=1, bots=1)
    bo.send(commands.PlayNext(False))
    mallory, cy = world.join("Mallory", bo), world.join("Cy", bo)
    world.until(lambda: len(bo.view.people) == 3)
    bo.send(commands.CallRound())
    world.until(all_playing([mallory, cy]))
    villain, machine = SecondEnding(mallory), mallory.seat.peer.machine
    villain.party.post.send = villain.party.post.receive = lambda *given: None
    cy.sleep(4)
    ending = villain.play_offline(lambda offline: villain._cut(offline, machine, short_by=1))
    villain.offer(mallory.room.owner.sitting.table, ending)
    world.until(lambda: cy.games[-1].result)
    assert cy.games[-1].result.finished


@slow
def test_a_guest_who_never_answers_does_not_keep_the_opener_from_calling(world):
    ada, mallory = world.gather(2, auto=False)
    gossip = Altered(mallory).party.gossip
    speak, gossip.answer = gossip.speak, lambda *given: None
    gossip.speak = lambda now, summary: speak(now, replace(summary, holdings=bytes(32)))
    ada.sleep(5)
    world.run(40)
    ada.send(commands.CallRound())
    world.until(lambda: ada.view.round == 1, 5)


def test_a_name_that_somebody_gave_up_on_leaving_cannot_be_taken_back_from_its_holder(world):
    ada, mallory = world.gather(2, auto=False)
    villain = Altered(mallory)
    party, real = villain.party, villain.party._own
    puppet, entrant = villain.invent("Di", party.me)
    party._own = lambda: [*real(), entrant.id]
    world.until(lambda: len(ada.state.line) == 3)
    villain.sign(puppet, Badge(party.me, 2, "Gone", left=True))
    world.run(1)
    di = world.join("Di", ada, auto=False)
    world.until(lambda: len(ada.state.line) == 4)
    villain.sign(puppet, Badge(party.me, 3, "Di", left=True))
    world.run(2)
    assert ada.state.names[di.key] == di.view.me.name == "Di"


@slow
def test_a_guest_who_keeps_the_whole_charter_to_herself_does_not_cost_the_others_their_game(world):
    world.stays_open = True
    ada, _, mallory = world.gather(3, rules=["seats=3"], rounds=1)
    villain, kinds = SecondEnding(mallory), []
    send = villain.party.post.send

    def only_say_hello(signer, sender, to, data):
        kinds.append(data[:2])
        if data[:2] == kinds[0]:
            send(signer, sender, to, data)

    villain.party.post.send = only_say_hello
    ada.send(commands.CallRound())
    world.until(lambda: mallory.seat and mallory.seat.peer.machine.chain.logs)
    machine, table = mallory.seat.peer.machine, mallory.room.owner.sitting.table
    villain.offer(table, villain.play_offline(lambda offline: villain._cut(offline, machine)))
    world.until(lambda: {each.name for each in ada.view.standings} == {"Ada", "P1", "P2"}, 150)


def test_a_guests_word_bars_nobody_who_has_not_been_shown_the_openers(world):
    ada, mallory = world.gather(2, auto=False)
    ada.kill()
    world.until(lambda: mallory.room.owner.badge.calling)
    party, bo = Altered(mallory).party, Laptop(world, "Bo", auto=False)
    missing, barred = party.board.missing_from, (lasting_signer(bo.home.secret, "Bo").key,)
    party.board.missing_from = lambda tags: [each for each in missing(tags) if each.key != ada.key]
    mallory.room._caller.stand_by = lambda party: None
    calling = mallory.room.owner.badge.calling
    mallory.room.owner.set(calling=replace(calling, agenda=replace(calling.agenda, barred=barred)))
    world.join(bo, mallory)
    world.run(5)
    assert not bo.ended and "Bo" in names(bo)
