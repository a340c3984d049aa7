"""Timers, pauses and stepping away. All times are simulated."""

from dataclasses import replace

import pytest

from p2p_hearts.peer import commands
from p2p_hearts.peer.view import Announcement, Stage
from p2p_hearts.rules import Rules, timer_pass, timer_play
from p2p_hearts.table import events
from tests.peer.party import PERSON, answer, question, until, with_person
from tests.sim import hostile
from tests.sim.world import planned
from tests.table.forgeries.making import OCCASION


def own(node, kind):
    return [event for event in node.events(kind) if event.seat == 0]


def test_timers_run_from_when_the_screen_shows_the_choice_and_two_in_a_row_mean_away(world):
    ada, (bo, *_) = with_person(world)
    asked = question(world, ada)
    world.wait(8)
    ada.send(commands.Shown(asked.number))
    world.wait(29)
    assert not own(ada, events.Picked)
    world.wait(2)
    assert own(bo, events.Picked) == [events.Picked(0, timed_out=True)]
    assert set(ada.last.game.passed) == set(timer_pass(asked.view.cards))
    asked = question(world, ada)
    ada.send(commands.Shown(asked.number))
    world.wait(14)
    assert not own(ada, events.Played) and not bo.last.room.away
    world.wait(2.5)
    assert own(bo, events.Played)[0] == events.Played(1, 0, timer_play(asked.view), True)
    assert bo.last.room.away == (0,)
    until(world, lambda: len(own(bo, events.Played)) == 2)
    assert not own(bo, events.Played)[1].timed_out
    ada.send(commands.StepAway(False))
    until(world, lambda: not bo.last.room.away)


def test_an_illegal_choice_is_refused_with_the_reason_and_the_turn_stays(world):
    ada, _ = with_person(world)
    asked = question(world, ada)
    ada.send(commands.Answer(asked.number, asked.view.cards[:2]))
    answer(world, ada)
    asked = question(world, ada)
    missing = next(card for card in asked.view.rules.deck if card not in asked.view.cards)
    ada.send(commands.Answer(asked.number, (missing,)))
    until(world, lambda: len(ada.events(Announcement)) == 2)
    assert missing.pretty in ada.events(Announcement)[1].text
    assert ada.last.game.question == asked


def test_a_cut_holds_the_timer_and_play_goes_on_within_two_seconds_of_its_end(world):
    ada, others = with_person(world)
    answer(world, ada)
    asked = question(world, ada)
    ada.send(commands.Shown(asked.number))
    heal = world.cut([ada], others)
    world.wait(30)
    assert ada.last.game.question == asked
    (absence,) = others[0].last.room.absent
    assert absence.seat == 0 and 29 <= absence.seconds <= 31
    assert len(ada.last.room.absent) == 3
    answer(world, ada)
    heal()
    until(world, lambda: own(others[0], events.Played), limit_s=2)
    until(world, lambda: not any(node.last.room.absent for node in [ada, *others]), limit_s=2)


def test_two_who_cannot_reach_each_other_play_through_a_third(world):
    nodes = world.table(4, ["hands=1"])
    until(world, lambda: all(node.peer.game for node in nodes))  # until then, the room relays
    world.cut([nodes[1]], nodes[2:])
    until(world, lambda: all(node.ended for node in nodes), limit_s=10)
    assert len({node.transcript() for node in nodes}) == 1
    assert not any(update.room.absent for node in nodes for update in node.updates)


def test_anyone_pauses_and_anyone_else_unpauses(world):
    ada, (bo, cy, _) = with_person(world)
    ada.send(commands.Shown(question(world, ada).number))
    bo.send(commands.Pause(True))
    world.wait(300)
    assert ada.last.room.paused_by == "Bo" and not own(ada, events.Picked)
    assert cy.last.room.poll is None
    cy.send(commands.Pause(False))
    until(world, lambda: own(ada, events.Picked), limit_s=31)
    assert bo.last.room.paused_by is None


def test_the_next_hand_waits_for_ready_or_twenty_seconds(world):
    ada, (bo, *_) = with_person(world, ["hands=3"])
    for hand, wait_s in [(1, 20), (2, 5)]:
        for _ in range(14):
            answer(world, ada)
        until(world, lambda hand=hand: len(ada.events(events.Scored)) == hand)
        ada.send(commands.ScoresShown())
        world.wait(wait_s - 1)
        assert bo.last.game.stage is Stage.DEALING and bo.last.game.waiting_for == (0,)
        if wait_s < 20:
            ada.send(commands.Ready())
        until(world, lambda: bo.last.game.stage is Stage.PASSING, limit_s=2.5)


def all_step_away(world, nodes):
    for node in nodes:
        node.send(commands.StepAway(True))
    world.wait(2)


@pytest.mark.parametrize("people", [1, 2])
def test_a_table_at_which_every_person_is_away_waits_for_one_to_come_back(world, people):
    nodes = [world.add(mode=replace(PERSON, paced=False, patience_s=10)) for _ in range(people)]
    for node in nodes:
        node.peer.gather(planned(Rules(), [*nodes, None, None, None][:4], occasion=OCCASION))
    question(world, ada := nodes[0])
    world.think_s = lambda: 3
    all_step_away(world, nodes)
    world.wait(100)
    assert all(node.last.room.all_away and not node.last.room.poll for node in nodes)
    assert not ada.events(events.Picked) and len(ada.chain.logs) == 1
    nodes[-1].send(commands.StepAway(False))
    until(world, lambda: ada.events(events.PassesArrived), limit_s=40)
    assert not ada.last.room.all_away


def test_a_seat_that_plays_by_itself_is_not_away(world):
    ada, others = with_person(world, ["hands=1"], others=1)
    question(world, ada)
    all_step_away(world, [ada, *others])
    until(world, lambda: len(ada.events(events.Played)) > 4)


def test_saying_that_one_is_away_to_one_machine_alone_gets_nobody_dropped(world):
    ada, bo, liar = world.table(3, [], replace(PERSON, paced=False, patience_s=10))
    question(world, ada)

    class FalselyAway(hostile.Liar):
        def lie(self, status):
            return replace(status, away=True)

    FalselyAway(liar, None).target = "from now on"
    liar.peer.machine.mode = replace(liar.mode, auto=True)
    all_step_away(world, [ada, bo])
    until(world, lambda: len(ada.events(events.Played)) > 12, limit_s=60)
    assert len(bo.chain.logs) == 1 and not bo.last.room.poll
