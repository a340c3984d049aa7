"""Seats that keep to the rules of the log, but lie in their statuses, votes or charters."""

from dataclasses import replace

import pytest

from p2p_hearts.peer import commands
from p2p_hearts.peer.messages import (
    Act,
    Presence,
    Records,
    Tally,
    Topic,
    Word,
    read_message,
    write_message,
)
from p2p_hearts.peer.view import FraudProved, PlayersChanged
from p2p_hearts.table import events
from p2p_hearts.table.charter import Departure
from p2p_hearts.table.entry import Share
from p2p_hearts.table.events import Cause
from p2p_hearts.table.seating import draw_up, next_terms
from tests.peer.party import PERSON, departures, finish, question, until, until_played
from tests.sim import hostile
from tests.sim.hostile import retold, signed_sequel


def turn_bad(kind, node):
    kind(node, None).target = "from now on"


def lie(node, change):
    """`change(receiver, status)` gives the status that the node shows to that receiver."""

    def hostility(receiver, data):
        message = read_message(data)
        if isinstance(message, Presence) and message.machine == node.me:
            return [write_message(retold(node, message, lambda status: change(receiver, status)))]
        return [data]

    node.hostility = hostility


def show(record, sender, receivers):
    for node in receivers:
        node.deliver(sender.me, write_message(Records((record,), more=False)))


def all_stay_to_the_end(world, honest):
    found = finish(world, honest)
    assert all({node.me for node in honest} <= set(part.charter.people) for part in found.parts)
    return found


@pytest.mark.parametrize("kind", [hostile.Ghost, hostile.Deaf, hostile.Shunner, hostile.Usurper])
def test_lies_about_presence_put_nobody_on_offer(world, kind):
    *honest, liar = world.table(4, ["hands=1"])
    until_played(world, liar, 4)
    turn_bad(kind, liar)
    world.think_s = lambda: 12
    world.wait(100)
    assert not any(update.room.poll for node in honest for update in node.updates)


def test_a_farewell_told_to_one_machine_reaches_all(world):
    *honest, liar = world.table(4, [], PERSON)
    question(world, liar)
    turn_bad(hostile.FalseFarewell, liar)
    world.wait(2)
    for node in honest:
        assert [leaver.cause for leaver in node.last.room.poll.leavers] == [Cause.LEFT]


def test_a_pause_told_to_one_machine_holds_all_and_names_its_author(world):
    *honest, liar = world.table(4, [], PERSON)
    question(world, liar)
    liar.send(commands.Pause(True))
    lie(liar, lambda to, status: status if to is honest[0] else replace(status, notices=()))
    world.wait(100)
    assert {(node.last.room.paused_by, node.last.room.poll) for node in honest} == {("Di", None)}


def test_nobody_can_pause_or_leave_in_anothers_name(world):
    ada, bo, _, liar = world.table(4, [], PERSON)
    question(world, liar)
    liar.send(commands.Pause(True))

    def forge(_, status):
        forged = [replace(n, machine=bo.me, topic=t) for n in status.notices for t in Topic]
        return replace(status, notices=tuple(forged))

    lie(liar, forge)
    world.wait(5)
    assert liar.last.room.paused_by and not ada.last.room.paused_by and not ada.last.room.poll


@pytest.mark.parametrize(
    "kind", [hostile.TwoKeyed, hostile.TwoMinded, hostile.Refuser, hostile.NonSigner]
)
@pytest.mark.slow
def test_a_voter_who_spoils_the_vote_cannot_part_those_who_stay(world, kind):
    ada, bo, leaver, liar = world.table(4, ["hands=1"])
    until_played(world, ada, 6)
    turn_bad(kind, liar)
    leaver.send(commands.Leave())
    all_stay_to_the_end(world, [ada, bo])


def test_a_signature_kept_back_until_all_have_played_on_throws_in_no_hand(world):
    ada, bo, liar, di = nodes = world.table(4, ["hands=1"])
    until_played(world, ada, 4)
    world.think_s = lambda: 1
    di.peer.machine.mode = replace(di.mode, patience_s=600)
    turn_bad(hostile.Refuser, liar)
    heal = world.cut([di], nodes[:3])
    until(world, lambda: liar.events(PlayersChanged))
    complete = liar.chain.head.charter_record
    heal()
    world.wait(3)
    liar.kill()
    show(complete, liar, [ada, bo])
    world.wait(2)
    assert not ada.events(PlayersChanged) and not bo.events(PlayersChanged)
    for node in (ada, bo):
        assert [leaver.name for leaver in node.last.room.poll.leavers] == ["Cy"]


def test_nobody_can_be_framed_by_words_under_another_key(world):
    ada, bo, liar = world.table(3, [], PERSON)
    question(world, liar)
    mask = replace(liar.keys, machine=bo.me, identity=bytes(32), sitting=bytes(32))
    people = [ada.keys.person, mask.person, liar.keys.person]
    gone = (Departure(bo.peer.machine.seat, Cause.LOST, 0),)
    charter = draw_up(next_terms(liar.chain, liar.chain.head.referee.round, gone, people), 0)
    refusal = mask.signer.sign("sign/vote", charter.game + bytes([Act.REFUSE.value]))
    words = (
        Word(bo.me, Act.SIGN, tuple(mask.sign_charter(charter).values())),
        Word(bo.me, Act.REFUSE, (refusal,)),
    )
    ada.deliver(liar.me, write_message(Tally(charter.body, words)))
    world.wait(2)
    assert ada.last.room.poll is None


def test_holding_back_a_share_and_shunning_a_player_throws_in_no_hand_for_free(world):
    *honest, liar = world.table(4, ["hands=1"])
    hostile.Staller(liar, lambda entry: isinstance(entry.content(), Share))
    until(world, lambda: liar.peer.game and honest[0].peer.game)
    world.cut([liar], honest[:1])
    found = all_stay_to_the_end(world, honest)
    seat = liar.chain.logs[0].charter.people[liar.me]
    assert departures(found) == [Departure(seat, Cause.LOST, 26)]


def test_a_dropped_player_cannot_outbid_the_charter_that_dropped_them(world):
    *honest, liar = world.table(4, ["hands=1"])
    until_played(world, liar, 4)
    liar.kill()
    alone = signed_sequel([liar], honest, liar.chain.head.referee.round - 2)
    until(world, lambda: any(node.events(PlayersChanged) for node in honest))
    show(alone, liar, honest)
    all_stay_to_the_end(world, honest)


@pytest.mark.parametrize("people", [2, 4])
def test_half_of_the_people_move_and_charge_nobody(world, people):
    nodes = world.table(people, [], PERSON)
    liars, honest = nodes[: people // 2], nodes[people // 2 :]
    cards = question(world, honest[0]).view.cards
    show(signed_sequel(liars, honest), liars[0], honest)
    world.wait(1)
    for node in honest:
        assert len(node.chain.logs) == 1 and not node.last.room.elsewhere.is_real
    assert honest[0].last.game.cards == cards


def test_a_quorum_cannot_undo_a_score(world):
    ada, *liars = world.table(3, ["hands=3"])
    until(world, lambda: all(node.events(events.Scored) for node in world.nodes))
    log = liars[0].chain.head
    end = next(r for r in range(log.referee.round) if log.referee.scores_within(r + 1))
    show(signed_sequel(liars, [ada], end - 8), liars[0], [ada])
    world.wait(0.1)
    assert len(ada.chain.logs) == len(ada.chain.scores()) == 1


def test_a_pause_ends_when_the_table_goes_on_without_its_author(world):
    *rest, di = world.table(4, ["hands=1"])
    until_played(world, di, 6)
    di.send(commands.Pause(True))
    until(world, lambda: rest[0].last.room.paused_by)
    di.kill()
    assert finish(world, rest).match.winner is not None


@pytest.mark.parametrize("cheat_hosts", [False, True])
def test_a_cheat_gets_no_seat_at_a_table_that_continues_the_game(world, cheat_hosts):
    ada, bo = world.table(2, ["hands=1"])
    hostile.FalseProof(bo, lambda entry: entry.round > 8)
    until(world, lambda: ada.events(FraudProved))
    ada.kill()
    bo.kill()
    again = [world.add(old.name, identity=old.keys.identity) for old in (ada, bo)]
    world.carry_on(ada.chain, [*again, None, None], holder=again[cheat_hosts])
    world.wait(10)
    assert again[0].chain.convicted_keys() and not again[0].disk
