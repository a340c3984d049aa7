"""Seats that keep to the rules of the log, but lie in their statuses or charters."""

from dataclasses import replace

import pytest

from p2p_hearts.peer import commands, motions
from p2p_hearts.peer.hosting import Plan
from p2p_hearts.peer.messages import Motion
from p2p_hearts.peer.view import Fraud, Reseated
from p2p_hearts.table import events
from p2p_hearts.table.charter import Departure
from p2p_hearts.table.events import Cause
from tests.peer.party import PERSON, finish, question, until, until_played
from tests.sim import hostile


def turn_bad(kind, node):
    kind(node, None).target = "from now on"


def test_telling_one_machine_that_you_left_does_not_make_it_the_staller(world):
    *honest, liar = world.table(4, ["hands=2"])
    until_played(world, liar, 48)
    turn_bad(hostile.FalseFarewell, liar)
    assert len(finish(world, honest).parts) == 1


@pytest.mark.parametrize("kind", [hostile.TwoKeyed, hostile.TwoMinded])
def test_a_voter_with_two_faces_cannot_part_those_who_stay(world, kind):
    nodes = world.table(4, ["hands=1"])
    until_played(world, nodes[0], 6)
    *_, leaver, liar = sorted(nodes[1:], key=lambda node: node.peer.machine.seat)
    honest = [node for node in nodes if node not in (leaver, liar)]
    turn_bad(kind, liar)
    leaver.send(commands.Leave())
    for part in finish(world, honest).parts:
        assert {node.me for node in honest} <= set(part.charter.people)


def test_claiming_to_have_signed_buys_no_new_deal(world):
    ada, bo, confederate, sneak = nodes = world.table(4, [], PERSON)
    cards = question(world, ada).view.cards
    heal = world.cut([sneak], nodes[:3], both_ways=False)
    until(world, lambda: ada.last.room.poll and bo.last.room.poll)
    ada.send(commands.GoOn())
    bo.send(commands.GoOn())
    world.wait(1)
    for node in (confederate, sneak):
        node.peer.game._ballot._bound, node.peer.game._ballot._consent = set(), set()
    heal()
    world.wait(30)
    assert not ada.events(Reseated) and ada.last.game.cards == cards
    assert [leaver.charge for leaver in ada.last.room.poll.leavers] == [26, 26]


def test_half_of_the_people_cannot_undo_a_score(world):
    ada, bo = world.table(2, ["hands=3"])
    until(world, lambda: ada.events(events.Scored) and bo.events(events.Scored))
    log = bo.chain.head
    end = next(r for r in range(log.referee.round) if log.referee.scores_within(r + 1))
    gone = (Departure(ada.peer.machine.seat, Cause.LOST, 26),)
    motion = Motion(end, log.referee.rounds[end].history, gone, None)
    bo.peer._drafts.sign(motions.draw_up(bo.chain.logs, motion, [bo.keys.person], False))
    world.wait(8)
    assert bo.events(Reseated) and len(ada.chain.logs) == len(ada.chain.scores()) == 1


def test_a_pause_ends_when_the_table_goes_on_without_its_author(world):
    *rest, di = world.table(4, ["hands=1"])
    until_played(world, di, 6)
    di.send(commands.Pause(True))
    until(world, lambda: rest[0].last.room.paused_by)
    di.kill()
    assert finish(world, rest).match.winner is not None


def test_a_guest_who_changes_keys_in_the_lobby_is_turned_away(world):
    ada, bo = world.table(2, bots=1)
    until(world, lambda: bo.updates)
    bo.peer.machine.keys = replace(bo.keys, sitting=bytes(32))
    until(world, lambda: bo.ended, limit_s=5)
    assert not ada.disk


@pytest.mark.parametrize("cheat_hosts", [False, True])
def test_a_cheat_gets_no_seat_at_a_table_that_continues_the_game(world, cheat_hosts):
    ada, bo = world.table(2, ["hands=1"])
    hostile.FalseProof(bo, lambda entry: entry.round > 8)
    until(world, lambda: ada.events(Fraud))
    ada.kill()
    bo.kill()
    host, guest = (
        world.add(old.name, identity=old.keys.identity)
        for old in (ada, bo)[:: -1 if cheat_hosts else 1]
    )
    host.peer.host(Plan(ada.chain.head.charter.rules, bots=2), ada.chain.records())
    world.pair(guest, host)
    until(world, lambda: guest.ended, limit_s=10)
    assert not guest.disk
