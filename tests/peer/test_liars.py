"""Seats that keep to the rules of the log, but lie in their statuses or charters."""

from dataclasses import replace

import pytest

from p2p_hearts.peer import commands, motions
from p2p_hearts.peer.hosting import Plan
from p2p_hearts.peer.messages import (
    Motion,
    Presence,
    Records,
    Signatures,
    Votes,
    read_message,
    write_message,
)
from p2p_hearts.peer.view import Fraud, Reseated
from p2p_hearts.table import events
from p2p_hearts.table.charter import Departure
from p2p_hearts.table.entry import Share
from p2p_hearts.table.events import Cause
from tests.peer.party import PERSON, finish, question, until, until_played
from tests.sim import hostile
from tests.sim.hostile import retold
from tests.sim.world import AUTO


def turn_bad(kind, node):
    kind(node, None).target = "from now on"


def lie(node, change, keeps_back=lambda message: False):
    """`change(receiver, status)` gives the status that the node shows to that receiver."""

    def hostility(receiver, data):
        message = read_message(data)
        if isinstance(message, Presence) and message.machine == node.me:
            return [write_message(retold(node, message, lambda status: change(receiver, status)))]
        return [] if keeps_back(message) else [data]

    node.hostility = hostility


def standing(status, **stance):
    return replace(status, stance=replace(status.stance, **stance))


def abstain(node):
    """It takes no part in any vote, but for what `lie` makes it say."""
    ballot = node.peer.game._ballot
    for method in (ballot.tick, ballot.receive):
        setattr(ballot, method.__name__, lambda *_: None)


def vote_of(node):
    return node.peer.game.room.status(node.me).stance.vote


def all_stay_to_the_end(world, honest):
    found = finish(world, honest)
    assert all({node.me for node in honest} <= set(part.charter.people) for part in found.parts)
    return found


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
    all_stay_to_the_end(world, honest)


@pytest.mark.parametrize(("think_s", "timer"), [(5, "play-timer=15"), (200, "play-timer=0")])
@pytest.mark.slow
def test_telling_one_machine_that_you_have_signed_does_not_part_it_from_the_rest(
    world, think_s, timer
):
    ada, bo, cy, liar = world.table(4, ["hands=1", timer])
    until_played(world, ada, 2)
    world.think_s = lambda: think_s
    lie(liar, lambda receiver, status: standing(status, bound=receiver is ada))
    until(world, lambda: vote_of(ada))
    world.wait(200)
    world.think_s = lambda: 0.05
    assert len(all_stay_to_the_end(world, [ada, bo, cy]).parts) == 1


def test_a_second_face_that_one_voter_has_seen_is_shown_to_all(world):
    *honest, liar, gone = world.table(5, ["seats=5", "hands=1"])
    until_played(world, gone, 4)
    gone.kill()
    lie(
        liar,
        lambda _, status: standing(status, vote=None, bound=False),
        keeps_back=lambda message: isinstance(message, Votes | Signatures),
    )
    until(world, lambda: all(map(vote_of, honest)))
    other = replace(liar.keys, sitting=bytes(32)).person
    face = retold(liar, liar.peer.game.room.presence(liar.me), lambda s: replace(s, person=other))
    honest[0].deliver(liar.me, write_message(Votes((face,))))
    world.wait(1)
    lie(liar, lambda _, status: status)
    all_stay_to_the_end(world, honest)


def test_votes_that_are_shown_late_to_one_machine_bind_all_or_none(world):
    ada, bo, liar = seated = world.table(3, ["hands=2"])
    until_played(world, ada, 2)
    visitor = world.pair(world.add(), ada)
    until(world, lambda: visitor.peer.game)
    abstain(visitor)
    until(world, lambda: all(map(vote_of, seated)))
    world.wait(1)
    motion, room = vote_of(ada), visitor.peer.game.room
    own = retold(visitor, room.presence(visitor.me), lambda status: standing(status, vote=motion))
    votes = Votes((*(room.presence(node.me) for node in seated), own))
    lie(liar, lambda receiver, status: standing(status, vote=motion) if receiver is ada else status)
    lie(visitor, lambda to, s: replace(s, manner=replace(s.manner, wants_seat=to is ada)))
    until(world, lambda: bo.peer.machine.seat in ada.chain.head.referee.entered)
    ada.deliver(visitor.me, write_message(votes))
    world.wait(1)
    visitor.kill()
    assert len(all_stay_to_the_end(world, [ada, bo]).parts) > 1


def test_making_the_poll_lapse_now_and_then_does_not_hold_it_up_for_ever(world):
    ada, bo, liar, gone = world.table(4, ["hands=1"])
    until_played(world, ada, 4)
    gone.kill()
    abstain(liar)
    lie(liar, lambda _, status: replace(status, misses=()) if world.now % 100 > 98 else status)
    until(world, lambda: ada.events(Reseated) and bo.events(Reseated), limit_s=300)
    assert set(ada.chain.head.charter.people) == {ada.me, bo.me}


def test_not_signing_for_a_newcomer_does_not_hold_the_others_for_ever(world):
    ada, bo, liar = world.table(3, ["hands=2"])
    until_played(world, ada, 2)
    abstain(liar)
    world.pair(world.add(), ada)
    hostile.Staller(liar, lambda entry: isinstance(entry.content(), Share))
    until(world, lambda: vote_of(ada) and vote_of(bo))
    motion = vote_of(ada)
    lie(liar, lambda _, status: standing(status, vote=motion), lambda m: isinstance(m, Records))
    until(world, lambda: ada.peer.game._ballot.stance.bound and bo.peer.game._ballot.stance.bound)
    lie(liar, lambda _, status: status, lambda message: isinstance(message, Records))
    until(world, lambda: ada.events(Reseated) and bo.events(Reseated), limit_s=300)
    assert liar.me not in ada.chain.head.charter.people


def test_a_farewell_that_only_one_machine_heard_does_not_split_the_vote(world):
    *honest, liar = world.table(4, ["hands=1"])
    until_played(world, liar, 4)
    turn_bad(hostile.FalseFarewell, liar)
    until(world, lambda: honest[0].peer.game.room.has_left(liar.me))
    liar.kill()
    all_stay_to_the_end(world, honest)


def test_doubting_a_farewell_now_and_then_does_not_put_off_signing(world):
    ada, bo, liar, leaver = world.table(4, ["hands=1"])
    until_played(world, ada, 4)
    abstain(liar)

    def waver(receiver, status):
        doubts = ada.peer.game._ballot.stance.bound and world.now % 10 < 5
        misses = () if doubts else status.misses
        return standing(replace(status, misses=misses), vote=vote_of(receiver))

    lie(liar, lambda to, status: status if to is leaver else waver(to, status))
    leaver.send(commands.Leave())
    until(world, lambda: ada.events(Reseated) and bo.events(Reseated), limit_s=180)
    assert set(ada.chain.head.charter.people) == {ada.me, bo.me}


@pytest.mark.slow
def test_time_spent_voting_alone_is_not_held_against_the_others(world):
    ada, bo, cy, liar = world.table(4, ["hands=1", "play-timer=0"])
    until_played(world, ada, 2)
    world.think_s = lambda: 400
    lie(liar, lambda receiver, status: standing(status, bound=receiver is ada))
    until(world, lambda: vote_of(ada))
    world.wait(130)
    lie(liar, lambda receiver, status: standing(replace(status, reaches=()), bound=receiver is ada))
    world.think_s = lambda: 0.05
    all_stay_to_the_end(world, [ada, bo, cy])


def test_a_withdrawn_vote_is_void_once_its_round_has_closed(world):
    rules, patient = ["hands=2", "play-timer=0"], replace(AUTO, patience_s=3600)
    ada, bo, liar, cy = nodes = world.table(4, rules, patient)
    until_played(world, ada, 2)
    world.think_s = lambda: 60
    until_played(world, ada, 4)
    heal = world.cut([cy], nodes[:3])
    until(world, lambda: ada.last.room.poll and bo.last.room.poll)
    ada.send(commands.GoOn())
    bo.send(commands.GoOn())
    world.wait(1)
    motion, room = vote_of(ada), liar.peer.game.room
    own = retold(liar, room.presence(liar.me), lambda status: standing(status, vote=motion))
    votes = Votes((room.presence(ada.me), room.presence(bo.me), own))
    heal()
    world.wait(5)
    lie(liar, lambda receiver, status: standing(status, bound=receiver is ada))
    world.think_s = lambda: 0.05
    until_played(world, ada, 8)
    assert ada.last.room.poll
    ada.deliver(liar.me, write_message(votes))
    assert len(all_stay_to_the_end(world, [ada, bo, cy]).parts) == 1


def test_a_dropped_player_cannot_outbid_the_charter_that_dropped_them(world):
    *honest, liar = world.table(4, ["hands=1"])
    until_played(world, liar, 4)
    liar.kill()
    log = liar.chain.head
    end, seats = log.referee.round - 2, sorted(node.peer.machine.seat for node in honest)
    gone = tuple(Departure(seat, Cause.LOST, 26) for seat in seats)
    motion = Motion(end, log.referee.rounds[end].history, gone, None)
    liar.peer._drafts.sign(motions.draw_up(liar.chain.logs, motion, [liar.keys.person], False))
    alone = write_message(Records((liar.peer._drafts.take_completed(),), more=False))
    until(world, lambda: any(node.events(Reseated) for node in honest))
    first = next(node for node in honest if node.events(Reseated))
    first.deliver(liar.me, alone)
    all_stay_to_the_end(world, honest)


def test_claiming_to_have_signed_buys_no_new_deal(world, monkeypatch):
    ada, bo, confederate, sneak = nodes = world.table(4, [], PERSON)
    cards = question(world, ada).view.cards
    heal = world.cut([sneak], nodes[:3], both_ways=False)
    until(world, lambda: ada.last.room.poll and bo.last.room.poll)
    ada.send(commands.GoOn())
    bo.send(commands.GoOn())
    world.wait(1)
    for node in (confederate, sneak):
        monkeypatch.setattr(node.peer.game._ballot, "_bound", set())
        monkeypatch.setattr(node.peer.game._ballot, "_consent", set())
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
