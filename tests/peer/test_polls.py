"""What people are asked when the game cannot go on as it is, and what their answers do."""

from dataclasses import replace

import pytest

from p2p_hearts.peer import commands
from p2p_hearts.peer.view import Outcome, PlayersChanged
from p2p_hearts.table import events
from tests.peer.party import PERSON, answer, finish, question, until, until_played
from tests.sim import hostile
from tests.sim.world import AUTO

UNTIMED = ["pass-timer=0", "play-timer=0"]


def seated(world, people, rules=()):
    nodes = world.table(people, rules, PERSON)
    question(world, nodes[0])
    return nodes


def after_a_farewell(world):
    *stayers, leaver = seated(world, 4)
    leaver.send(commands.Leave())
    until(world, lambda: all(node.last.room.poll for node in stayers), limit_s=2)
    return stayers


def say_yes(world, node, forgive=False):
    node.send(commands.GoOn(forgive, node.last.room.poll.number))
    world.wait(2)


def test_a_slow_but_honest_pass_puts_nobody_on_offer(world):
    nodes = seated(world, 4)
    for node in nodes[1:]:
        answer(world, node)
    world.wait(12 + 29)
    answer(world, nodes[0])
    until(world, lambda: all(node.events(events.PassesArrived) for node in nodes))
    assert not any(update.room.poll for node in nodes for update in node.updates)


def test_all_who_stay_can_forgive_a_charge(world):
    ada, bo, cy = stayers = after_a_farewell(world)
    say_yes(world, ada, forgive=True)
    assert bo.last.room.poll.forgiven_by == ("Ada",) and bo.last.room.poll.may_forgive
    assert set(ada.last.room.poll.waiting_for) == {"Bo", "Cy"}
    say_yes(world, bo, forgive=True)
    say_yes(world, cy, forgive=True)
    assert all(len(node.chain.logs) == 2 and not any(node.last.game.totals) for node in stayers)


def test_whoever_forgave_is_asked_again_if_another_insists(world):
    ada, bo, cy = stayers = after_a_farewell(world)
    say_yes(world, ada, forgive=True)
    forgiving = ada.last.room.poll
    say_yes(world, bo)
    say_yes(world, cy)
    asked = ada.last.room.poll
    assert not asked.agreed and not asked.may_forgive and asked.number != forgiving.number
    assert [leaver.charge for leaver in asked.leavers] == [26]
    assert bo.last.room.poll.waiting_for == ("Ada",)
    say_yes(world, ada)
    assert all(sum(node.last.game.totals) == 26 for node in stayers)


def test_a_cheats_charge_is_shown_and_cannot_be_forgiven(world):
    ada, bo = world.table(2, [], PERSON)
    hostile.FalseProof(bo, lambda entry: True)
    until(world, lambda: ada.updates and ada.last.room.poll)
    (leaver,) = ada.last.room.poll.leavers
    assert leaver.charge == 26 and not ada.last.room.poll.may_forgive


def test_people_who_all_wait_are_not_offered_each_other(world):
    ada, *_ = after_a_farewell(world)
    world.wait(130)
    say_yes(world, ada)
    assert [leaver.name for leaver in ada.last.room.poll.leavers] == ["Di"]


def test_a_signature_still_binds_after_a_restart(world):
    ada, bo, cy = stayers = after_a_farewell(world)
    say_yes(world, ada)
    ada.kill()
    ada.resume()
    world.wait(2)
    assert ada.last.room.poll.agreed
    say_yes(world, bo)
    say_yes(world, cy)
    assert len({node.chain.logs[1].charter.game for node in stayers}) == 1


def test_with_timers_off_a_wanderer_can_be_nudged_and_then_left_behind(world):
    ada, bo, wanderer = seated(world, 3, UNTIMED)
    assert not ada.last.room.can_nudge
    answer(world, ada)
    answer(world, bo)
    world.wait(60)
    assert ada.last.room.can_nudge and not ada.last.room.poll
    ada.send(commands.Nudge())
    world.wait(118)
    assert wanderer.last.room.nudge.seats == (wanderer.peer.machine.seat,)
    assert wanderer.last.room.nudge.clock.left_s < 4 and not ada.last.room.poll
    world.wait(4)
    say_yes(world, ada)
    say_yes(world, bo)
    assert wanderer.events(PlayersChanged) and wanderer.last.game.seat is None


def test_a_nudge_ends_with_the_choice(world):
    ada, bo = seated(world, 2, UNTIMED)
    answer(world, ada)
    world.wait(1)
    ada.send(commands.Nudge())
    until(world, lambda: bo.last.room.nudge)
    answer(world, bo)
    world.wait(130)
    assert not (ada.last.room.nudge or ada.last.room.poll)


def test_a_latecomer_is_seated_while_someone_is_away(world):
    ada, bo = seated(world, 2, ["hands=3", *UNTIMED])
    bo.send(commands.StepAway(True))
    late = world.pair(world.add(), ada)
    for _ in range(14):
        answer(world, ada)
    until(world, lambda: ada.events(events.Scored))
    world.wait(17)
    ada.send(commands.Ready())
    until(world, lambda: late.last.game.seat is not None, limit_s=5)
    until(world, lambda: ada.last.room.away == (bo.peer.machine.seat,), limit_s=2)


@pytest.mark.parametrize("auto", [True, False])
def test_whoever_went_on_as_a_minority_can_go_back_to_the_real_game(world, auto):
    *rest, lone = nodes = world.table(4, ["hands=2"], replace(AUTO, patience_s=16))
    until_played(world, lone, 6)
    world.think_s = lambda: 0.5
    heal = world.cut([lone], rest)
    until(
        world, lambda: all(node.events(PlayersChanged) for node in nodes) and lone.last.game.cards
    )
    lone.peer.machine.mode = replace(lone.mode, auto=auto)
    heal()
    if not auto:
        until(world, lambda: lone.last.room.elsewhere, limit_s=3)
        elsewhere = lone.last.room.elsewhere
        assert elsewhere.is_real and "Di dropped out and was charged 26" in elsewhere.text
        world.wait(3)
        assert lone.last.game.seat is not None
        lone.send(commands.Rejoin(elsewhere.game))
        until(world, lambda: lone.last.game.seat is None, limit_s=1)
        lone.peer.machine.mode = lone.mode
        lone.send(commands.TakeSeat())
    found = finish(world, nodes)
    assert found.is_one_game and lone.me in found.parts[-1].charter.people


def test_halves_of_a_table_are_told_of_each_other_and_neither_is_moved(world):
    nodes = world.table(4, ["hands=1"], replace(AUTO, patience_s=16))
    until_played(world, nodes[0], 6)
    world.think_s = lambda: 0.2
    heal = world.cut(nodes[:2], nodes[2:])
    until(world, lambda: all(node.events(PlayersChanged) for node in nodes))
    heal()
    until(world, lambda: all(node.last.room.elsewhere for node in nodes), limit_s=3)
    assert not any(node.last.room.elsewhere.is_real for node in nodes)
    for half in (nodes[:2], nodes[2:]):
        assert not finish(world, half).is_one_game
    assert all(node.ended.outcome is Outcome.FINISHED for node in nodes)
