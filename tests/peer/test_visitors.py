"""Latecomers who stall, and proposals that are meant to waste the players' time or undo play."""

from dataclasses import replace

import pytest

from p2p_hearts.peer import commands
from p2p_hearts.peer.messages import Tally, Word, write_message
from p2p_hearts.peer.reseating import tallies
from p2p_hearts.peer.reseating.vote import Act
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


def test_a_visitor_who_refuses_under_ever_new_names_holds_up_one_try(world):
    (ada, bo), visitor = with_a_visitor(world, 2)
    abstain(visitor)
    until(world, lambda: proposals(ada))
    world.wait(1)
    machine = visitor.peer.machine
    machine.keys = replace(machine.keys, name="Another", key_name=visitor.name)
    world.wait(1)
    tell([ada, bo], visitor, proposals(ada)[0], Act.REFUSE)
    until(world, lambda: len(ada.events(events.Dealt)) == 2, limit_s=45)
    assert len(ada.chain.logs) == 2 and visitor.me not in ada.chain.head.charter.people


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
    abstain(liar)
    liar.peer.game._reseating.polling.offers = ["so that it keeps its share back"]
    until(world, lambda: proposals(ada) and proposals(bo))
    world.wait(1)
    (invitation,) = proposals(ada)
    tell([ada, bo], liar, invitation, Act.REFUSE)
    liar.peer.game._reseating.polling.offers = []
    until_played(world, ada, 60)
    tell([visitor], liar, invitation, Act.SIGN)
    tell([ada, bo], liar, invitation, Act.SIGN)
    tell([ada, bo], visitor, invitation, Act.SIGN, Act.TAKE_UP)
    world.wait(2)
    assert len(ada.chain.logs) == len(bo.chain.logs) == len(visitor.chain.logs) == 1
    assert [leaver.name for leaver in ada.last.room.poll.leavers] == ["Cy"]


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
