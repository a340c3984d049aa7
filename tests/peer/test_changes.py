"""Going on without someone, and with someone new."""

import io
from dataclasses import replace

import pytest

from p2p_hearts.crypto.signing import Signer
from p2p_hearts.peer import commands
from p2p_hearts.peer.messages import Act, Records, write_message
from p2p_hearts.peer.view import FraudProved, Outcome, PlayersChanged
from p2p_hearts.table import events
from p2p_hearts.table.audit import Verdict, audit
from p2p_hearts.table.charter import SIGNATURE_LABEL, Departure, SignedCharter, read_signed
from p2p_hearts.table.entry import CardPlay, Share
from p2p_hearts.table.events import Cause
from p2p_hearts.table.succession import carry_over
from p2p_hearts.table.transcript import Kind, Record
from p2p_hearts.wire.codec import encode
from tests.peer.party import (
    PERSON,
    answer,
    departures,
    finish,
    question,
    until,
    until_played,
    with_person,
)
from tests.peer.test_visitors import abstain, proposals, tell, with_a_visitor
from tests.sim import hostile
from tests.sim.world import AUTO


@pytest.mark.parametrize(
    ("people", "lost", "same_game"), [(4, [0], True), (3, [2], True), (4, [0, 2], False)]
)
def test_the_rest_go_on_after_their_patience_and_the_lost_are_charged(
    world, people, lost, same_game
):
    nodes = world.table(people, ["hands=2"])
    until_played(world, nodes[0], 60)
    seats = nodes[0].chain.head.charter.people
    gone = sorted(seats[nodes[i].me] for i in lost)
    for i in lost:
        nodes[i].kill()
    rest = [node for node in nodes if node.up]
    world.wait(58)
    assert all(len(node.chain.logs) == 1 and not node.last.room.poll.agreed for node in rest)
    found = finish(world, rest)
    assert found.verdict is Verdict.FAIR
    assert departures(found) == [Departure(seat, Cause.LOST, 26) for seat in gone]
    first, later, *_ = (hand.scored for hand in found.hands)  # a tie adds hands
    assert later.before == tuple(t + 26 * (s in gone) for s, t in enumerate(first.match.totals))
    assert found.is_one_game == same_game


def test_someone_who_is_slow_to_agree_is_taken_back_when_they_do(world):
    ada, cy, gone = world.table(3, [], PERSON)
    question(world, ada)
    gone.kill()
    until(world, lambda: ada.last.room.poll)
    ada.send(commands.GoOn())
    until(world, lambda: len(ada.last.room.poll.leavers) == 2)
    cy.send(commands.GoOn())
    until(world, lambda: ada.events(PlayersChanged), limit_s=10)
    assert set(ada.chain.head.charter.people) == {ada.me, cy.me}


def test_leaving_before_the_cards_could_be_seen_costs_nothing(world):
    nodes = world.table(4, ["hands=2"])
    until(world, lambda: nodes[3].events(events.Scored))
    nodes[3].send(commands.Leave())
    (departure,) = departures(finish(world, nodes[:3]))
    assert (departure.cause, departure.charge) == (Cause.LEFT, 0)
    assert nodes[3].ended.outcome is Outcome.LEFT


def test_keeping_the_last_share_back_is_charged(world):
    nodes = world.table(4, ["hands=1"])
    hostile.Staller(nodes[3], lambda entry: isinstance(entry.content(), Share))
    world.wait(41)
    assert nodes[0].last.room.poll is None
    world.wait(3)
    assert [leaver.charge for leaver in nodes[0].last.room.poll.leavers] == [26]


def test_overrunning_the_timer_and_the_screens_lag_by_ten_seconds_brings_the_offer(world):
    nodes = world.table(4, ["hands=1"])
    staller = hostile.Staller(nodes[3], lambda entry: isinstance(entry.content(), CardPlay))
    until(world, lambda: staller.target)
    world.wait(36)
    assert nodes[0].last.room.poll is None
    until(world, lambda: nodes[0].last.room.poll, limit_s=3)
    assert finish(world, nodes[:3]).parts[1].charter.terms.previous.departures[0].charge == 26


def test_a_seat_that_comes_back_before_all_agree_plays_the_same_deal(world):
    ada, bo, _, di = nodes = world.table(4, [], PERSON)
    cards = question(world, di).view.cards
    di.kill()
    until(world, lambda: ada.last.room.poll and bo.last.room.poll)
    ada.send(commands.GoOn())
    world.wait(5)
    di.resume()
    until(world, lambda: not ada.last.room.poll)
    assert question(world, di).view.cards == cards
    for node in nodes:
        answer(world, node)
    until(world, lambda: ada.events(events.PassesArrived), limit_s=2)


def test_whoever_comes_back_is_told_and_can_take_the_seat_again(world):
    ada, others = with_person(world, ["hands=6"])
    question(world, ada)
    ada.kill()
    until(world, lambda: others[0].events(PlayersChanged))
    ada.resume()
    until(world, lambda: ada.events(PlayersChanged))
    assert "Ada dropped out and was charged 26" in ada.events(PlayersChanged)[0].text
    assert ada.last.room.can_sit and ada.last.game.seat is None
    ada.send(commands.TakeSeat())
    until(world, lambda: ada.last.game.seat is not None)
    assert ada.last.game.seat == 0 and ada.last.game.totals[0] >= 26
    assert len(question(world, ada).view.cards) == 13


def test_a_latecomer_takes_a_bots_seat_between_hands_through_any_machine(world):
    nodes = world.table(3, ["hands=2"])
    until_played(world, nodes[0], 5)
    late = world.pair(world.add(), nodes[2])
    found = finish(world, [*nodes, late])
    assert [part.hands[0].scored.public.number for part in found.parts] == [1, 2]
    assert not any(player.bot for player in found.parts[1].charter.players)
    assert departures(found) == []


def test_a_latecomer_who_never_signs_is_left_out(world):
    nodes = world.table(3, ["hands=2"])
    until_played(world, nodes[0], 5)
    late = world.pair(world.add(), nodes[2])
    hostile.Idler(late, None).target = "from the start"
    found = finish(world, nodes)
    assert found.verdict is Verdict.FAIR and len(found.parts) == 1


@pytest.mark.parametrize(("version", "cause"), [(3, Cause.LOST), (4, Cause.CHEATED)])
def test_whoever_signs_and_refuses_one_charter_is_a_cheat_in_the_transcript(
    world, monkeypatch, version, cause
):
    monkeypatch.setattr("p2p_hearts.table.chain.VERSION", version)
    ada, liar, cy, gone = world.table(4, ["hands=1"], replace(AUTO, patience_s=10))
    until_played(world, ada, 6)
    cy.peer.machine.mode = AUTO
    abstain(liar)
    gone.send(commands.Leave())
    until(world, lambda: proposals(ada))
    seat = liar.peer.machine.seat
    tell([ada], liar, proposals(ada)[0], Act.SIGN, Act.REFUSE)
    world.wait(2)
    ada.kill()
    ada.resume()
    found = finish(world, [ada, cy])
    assert Departure(seat, cause, 26) in departures(found)
    if version == 4:
        assert found.reason == "Bo both signed and refused one change of players."
        assert found.accusation.seat == seat and cy.events(FraudProved)
    else:
        assert found.verdict is Verdict.FAIR


def test_a_player_and_a_latecomer_cannot_move_the_other_who_began(world):
    (ada, liar), puppet = with_a_visitor(world, 2)
    until(world, lambda: len(ada.events(events.Dealt)) == 2)
    record = hostile.signed_sequel([liar, puppet], [ada])
    ada.deliver(liar.me, write_message(Records((record,), more=False)))
    world.wait(1)
    assert ada.peer.machine.seat is not None and not ada.last.room.elsewhere.is_real


def test_a_new_table_continues_a_transcript_with_everyone_in_their_old_seat(world):
    old = world.table(3, ["hands=2"])
    until_played(world, old[0], 70)
    for node in old:
        node.kill()
    before = audit(io.BytesIO(old[1].transcript()))
    new = [world.add(node.name, identity=node.keys.identity) for node in old]
    world.carry_on(old[1].chain, [*new, None], holder=new[1])
    found = finish(world, new)
    assert found.verdict is Verdict.FAIR and found.is_one_game and departures(found) == []
    assert found.hands[1].scored.before == before.match.totals


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        (hostile.FalseProof, "but could not prove that the play was legal"),
        (hostile.TwoFaced, "Bo signed two different entries"),
        (hostile.Forker, "Bo "),
    ],
)
def test_fraud_stops_every_honest_screen_and_the_rest_go_on(world, kind, words):
    ada, bo, cy, di = world.table(4, ["hands=1"])
    kind(bo, lambda entry: isinstance(entry.content(), CardPlay) and entry.round > 20)
    honest = [ada, cy, di]
    until(world, lambda: all(node.events(FraudProved) for node in honest), limit_s=20)
    assert all(words in node.events(FraudProved)[0].accusation.text for node in honest)
    world.wait(5)
    assert not any(node.events(events.Scored) for node in honest)
    until(world, lambda: all(node.ended for node in honest))
    seat = ada.chain.logs[0].charter.people[bo.me]
    for node in honest:
        found = audit(io.BytesIO(node.transcript()))
        assert (found.verdict, found.accusation.seat) == (Verdict.CHEATING, seat)
        assert departures(found) == [Departure(seat, Cause.CHEATED, 26)]
        assert found.match.winner is not None


@pytest.mark.slow
def test_one_seat_cannot_take_the_game_with_it(world):
    nodes = world.table(3, ["hands=1"], replace(AUTO, patience_s=600), bots=0)
    hasty = world.pair(world.add(mode=replace(AUTO, patience_s=4)), nodes[0])
    until_played(world, hasty, 10)
    heal = world.cut([hasty], nodes)
    until(world, lambda: hasty.events(PlayersChanged))
    heal()
    found = finish(world, nodes)
    assert set(found.parts[1].charter.people) == {node.me for node in nodes}


def test_a_withheld_last_seed_changes_no_score(world):
    nodes = world.table(4, ["hands=1"])
    hostile.Withholder(nodes[0], lambda entry: True)
    found = finish(world, nodes[1:])
    assert found.verdict is Verdict.FAIR and found.hands[0].opened is None
    assert departures(found) == []
    assert found.match.totals == nodes[1].events(events.Scored)[0].match.totals


@pytest.mark.parametrize("claimed", [(0, 1, 2), (1, 2)])
def test_a_charter_of_one_seats_own_making_moves_nobody(world, claimed):
    """It names honest machines, under signing keys that the forger holds."""
    *honest, forger = world.table(4, ["hands=1"])
    until_played(world, forger, 10)
    log = forger.chain.head
    old = log.charter
    own = old.people[forger.me]
    machines = {honest[i].me for i in claimed}
    signers = [Signer(bytes([seat]) * 32) for seat in range(4)]
    signers[own] = forger.keys.signer
    players = tuple(
        replace(
            p,
            key=signers[seat].key,
            machine=p.machine if seat == own or p.machine in machines else b"x" * 32,
        )
        for seat, p in enumerate(old.players)
    )
    gone = tuple(Departure(seat, Cause.LEFT, 26) for seat in range(4) if seat != own)
    body = encode(replace(old.terms, players=players, previous=carry_over(log.referee, 0, gone)))
    signed = SignedCharter(body, tuple(each.sign(SIGNATURE_LABEL, body) for each in signers))
    record = Record(Kind.CHARTER, encode(signed))
    assert forger.chain.place_for(read_signed(record.data)) == 1
    forger.send(commands.Pause(True))
    world.wait(5)
    for node in honest:
        node.deliver(forger.me, write_message(Records((record,), more=False)))
    forger.send(commands.Pause(False))
    assert len(finish(world, honest).parts) == 1


def test_nobody_signs_a_continuation_whose_totals_are_not_those_agreed_to(world):
    old = world.table(2, ["hands=2"])
    until_played(world, old[0], 60)
    for node in old:
        node.kill()
    ada, bo = (world.add(node.name, identity=node.keys.identity) for node in old)
    world.carry_on(old[0].chain, [ada, bo, None, None], holder=ada)
    agreed = bo.peer._stage._plan
    bo.peer.gather(replace(agreed, continued=agreed.continued._replace(totals=(0, 0, 0, 0))))
    world.wait(10)
    assert ada.disk and bo.chain.logs and not bo.disk
