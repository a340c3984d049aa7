"""Latecomers who stall, and proposals that are meant to waste the players' time or undo play."""

from dataclasses import replace

import pytest

from p2p_hearts.peer import attendance, commands
from p2p_hearts.peer.messages import Act, Tally, Word, write_message
from p2p_hearts.peer.reseating import tallies
from p2p_hearts.peer.view import Announcement
from p2p_hearts.table import chain, events
from p2p_hearts.table.seating import draw_up, next_terms
from tests.peer.party import PERSON, question, until, until_played
from tests.sim.world import AUTO

HASTY = replace(AUTO, patience_s=10)


def word(node, act, charter):
    keys = node.peer.machine.keys
    signed = keys.signer.sign("sign/vote", charter.game + bytes([act.value]))
    marks = tuple(keys.sign_charter(charter).values()) if act is Act.SIGN else (signed,)
    return Word(node.me, act, marks)


def tell(listeners, node, charter, *acts):
    tally = Tally(charter.body, tuple(word(node, act, charter) for act in acts))
    for listener in listeners:
        listener.deliver(node.me, write_message(tally))


def proposals(node):
    return list(node.peer.game._reseating._head.charters.values())


def abstain(node):
    """It says nothing in any vote, but for what a test makes it say."""
    node.hostility = lambda receiver, data: [data]
    node.peer.game._reseating.tick = lambda *_, **__: ()


def with_a_visitor(world, people):
    nodes = world.table(people, ["hands=3"], HASTY)
    until_played(world, nodes[0], 4)
    visitor = world.pair(world.add(), nodes[0])
    until(world, lambda: visitor.peer.game)
    return nodes, visitor


def only_asks(world, contact):
    """A visitor under a new key, who asks for a seat and never signs for one."""
    visitor = world.pair(world.add(f"Sybil {len(world.nodes)}"), contact)
    until(world, lambda: visitor.peer.game)
    abstain(visitor)
    return visitor


def notes(node):
    return [note.text for note in node.events(Announcement)]


def next_deal_s(world, node):
    """How long it takes from the next score to the next cards."""
    scored, dealt = len(node.events(events.Scored)), len(node.events(events.Dealt))
    until(world, lambda: len(node.events(events.Scored)) > scored)
    began = world.now
    until(world, lambda: len(node.events(events.Dealt)) > dealt)
    return world.now - began


def test_visitors_who_only_ask_cost_less_at_each_deal_and_keep_no_latecomer_out(world):
    (ada,) = world.table(1, ["seats=3", "hands=6"], HASTY)
    until_played(world, ada, 4)
    waits_s = []
    for _ in range(3):
        only_asks(world, ada)
        waits_s.append(next_deal_s(world, ada))
    assert len(ada.chain.logs) == 1 and not proposals(ada)
    assert all(wait_s < most_s for wait_s, most_s in zip(waits_s, (5, 3, 2), strict=True))
    late = world.pair(world.add("Late"), ada)
    next_deal_s(world, ada)
    assert late.peer.machine.seat is not None


@pytest.mark.slow
def test_visitors_who_only_ask_cannot_keep_all_the_places(world, monkeypatch):
    monkeypatch.setattr(attendance, "MAX_VISITORS", 2)
    ada, bo = world.table(2, ["seats=3", "hands=3"], HASTY)
    until_played(world, ada, 4)
    for contact in (ada, bo):
        only_asks(world, contact)
    next_deal_s(world, ada)
    late = world.pair(world.add("Late"), bo)
    next_deal_s(world, ada)
    assert late.peer.machine.seat is not None


def test_a_latecomer_who_is_busy_as_the_deal_comes_is_waited_for(world):
    (ada, _), late = with_a_visitor(world, 2)
    until_played(world, ada, 50)
    heal = world.cut([late], world.nodes[:2])
    world.wait(2.5)
    heal()
    until(world, lambda: len(ada.events(events.Dealt)) == 2)
    assert late.peer.machine.seat is not None and not notes(late)


def test_two_latecomers_are_seated_in_the_order_in_which_they_came(world):
    (ada, bo), first = with_a_visitor(world, 2)
    world.wait(1)
    second = world.pair(world.add(), bo)
    until(world, lambda: len(ada.events(events.Dealt)) == 2)
    newcomers = [list(set(log.charter.people) - {ada.me, bo.me}) for log in ada.chain.logs]
    assert newcomers[1] == [first.me] and second.me in newcomers[2]


def test_a_latecomer_who_gets_no_seat_is_told_why(world):
    ada, _ = world.table(2, ["hands=1"], HASTY)
    until_played(world, ada, 4)
    late = world.pair(world.add(), ada)
    until(world, lambda: notes(late))
    assert not late.last.room.wants_seat and not late.last.room.can_sit
    until(world, lambda: late.ended)
    assert notes(late) == [
        "The last hand has been dealt, so you can only watch this game.",
        "The game ended before you could be dealt in.",
    ]


@pytest.mark.slow
def test_latecomers_who_sit_down_and_go_are_seated_ever_more_rarely(world):
    (ada,) = world.table(1, ["seats=3", "hands=7"], replace(HASTY, patience_s=0))
    world.think_s = lambda: 0.01
    until_played(world, ada, 4)
    seated_at, late = [], None
    while not ada.ended:
        late = world.pair(world.add(f"Sybil {len(world.nodes)}"), ada)
        until(world, lambda late=late: late.peer.machine.seat is not None or late.ended)
        if not late.ended:
            seated_at.append(late.last.game.public.number)
            late.send(commands.Leave())
            until(world, lambda: len(ada.chain.head.charter.people) == 1)
    assert seated_at == [2, 3, 7]
    told = "Latecomers have not stayed, so there is no seat for you before hand 7."
    assert told in notes(world.nodes[3])


def test_an_usher_who_stalls_gets_nobody_else_found_late(world):
    (liar, bo, cy), _ = with_a_visitor(world, 3)
    ushers = list(bo.chain.head.charter.people)
    liar, bo, cy = sorted((liar, bo, cy), key=lambda node: node.me != ushers[2])
    abstain(liar)
    liar.peer.game._reseating._inviting.is_undecided = True
    until(world, lambda: bo.last.room.poll)
    assert [leaver.name for leaver in bo.last.room.poll.leavers] == [liar.name]


def test_a_visitor_who_sits_down_and_leaves_is_not_seated_again_before_the_deal(world):
    (ada, _), visitor = with_a_visitor(world, 2)
    until(world, lambda: visitor.peer.machine.seat is not None)
    visitor.send(commands.Leave())
    world.wait(1)
    world.pair(world.add(), ada)
    until(world, lambda: len(ada.events(events.Dealt)) == 2)
    assert len(ada.chain.logs) == 3


def test_a_refused_invitation_that_is_completed_later_undoes_no_play(world):
    (ada, bo, liar), visitor = with_a_visitor(world, 3)
    usher = list(ada.chain.head.charter.people)[2]
    ada, bo, liar = sorted((ada, bo, liar), key=lambda node: node.me != usher)
    abstain(liar)
    liar.peer.game._reseating._inviting.is_undecided = True  # so that it keeps its share back
    until(world, lambda: proposals(ada) and proposals(bo))
    world.wait(1)
    (invitation,) = proposals(ada)
    tell([ada, bo], liar, invitation, Act.REFUSE)
    liar.peer.game._reseating._inviting.is_undecided = False
    until_played(world, ada, 60)
    tell([visitor], liar, invitation, Act.SIGN)
    tell([ada, bo], liar, invitation, Act.SIGN)
    tell([ada, bo], visitor, invitation, Act.SIGN, Act.TAKE_UP)
    world.wait(2)
    assert len(ada.chain.logs) == len(bo.chain.logs) == 1
    (leaver,) = ada.last.room.poll.leavers
    assert (leaver.name, leaver.cause) == (liar.name, events.Cause.CHEATED)


@pytest.mark.parametrize("seated", [True, False])
def test_only_a_player_makes_others_keep_proposals_and_only_so_many(world, monkeypatch, seated):
    monkeypatch.setattr(tallies, "MAX_PROPOSALS", 5)
    ada, bo = world.table(2, [], PERSON)
    question(world, ada)
    signer = bo if seated else world.add()
    people = [node.keys.person for node in {ada, bo, signer}]
    junk = next_terms(ada.chain, 0, (), sorted(people, key=lambda each: each.name))
    for attempt in range(20):
        charter = draw_up(junk, attempt)
        words = (word(signer, Act.SIGN, charter), word(signer, Act.REFUSE, charter))
        ada.deliver(bo.me, write_message(Tally(charter.body, words)))
    world.wait(2)
    assert len(proposals(ada)) == 5 * seated and ada.last.room.poll is None


def test_nobody_signs_a_charter_for_which_the_file_has_no_room(world, monkeypatch):
    monkeypatch.setattr(chain, "MAX_CHARTERS", 1)
    ada, _, gone = world.table(3, [], HASTY)
    until_played(world, ada, 4)
    gone.kill()
    world.wait(20)
    assert ada.running and not proposals(ada)
