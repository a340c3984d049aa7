"""Tricks by which one altered program might break a promise of the vote without a confederate."""

import itertools
from dataclasses import replace

import pytest

from p2p_hearts.peer import commands
from p2p_hearts.peer.messages import Act, Tally, Word, read_message, write_message
from p2p_hearts.table import events
from p2p_hearts.table.charter import Charter, Departure, SignedCharter, lend
from p2p_hearts.table.entry import Entry
from p2p_hearts.table.events import Cause
from p2p_hearts.table.gaps import Records
from p2p_hearts.table.seating import draw_up, next_terms
from p2p_hearts.table.transcript import Kind, Record
from p2p_hearts.wire.codec import encode
from tests.peer.party import PERSON, WATCHER, question, until, until_played
from tests.peer.test_visitors import HASTY, abstain, proposals, tell, with_a_visitor, word
from tests.sim import hostile


def altered(node):
    """The simulator then expects no promise to hold for it."""
    node.hostility = lambda _, data: [data]
    return node


def send_record(node, sender, kind, data):
    node.deliver(sender.me, write_message(Records((Record(kind, data),), more=False)))


def test_a_flood_of_statuses_does_not_silence_whoever_relays_them(world):
    ada, bo, liar = world.table(3, [], HASTY)
    until_played(world, ada, 4)
    world.think_s = lambda: 8
    world.random.expovariate = lambda rate: 1 / rate  # in order, as over TCP
    liar.kill()
    held = ada.peer.game.attendance._heard[liar.me].presence
    numbers = itertools.count(held.number + 1000)
    for burst in (*[1] * 25, 950, *[50] * 130):  # as many as Bo will read, and none to Ada
        for number in itertools.islice(numbers, burst):
            status = hostile.signed_status(liar, replace(held, number=number), held.status)
            bo.deliver(liar.me, write_message(status))
        world.wait(0.1)
    assert not proposals(ada) and not ada.last.room.absent


def in_the_name_of(victim, liar, is_sound):
    """A sequel that gives the victim's machine the liar's keys, with every word forged for it."""
    mask = replace(liar.keys, machine=victim.me, identity=bytes(32), sitting=bytes(32), name="Mask")
    log = liar.chain.head
    others = [seat for machine, seat in log.charter.people.items() if machine != liar.me]
    gone = tuple(Departure(seat, Cause.LOST, 26) for seat in others if is_sound)
    people = [liar.keys.person, mask.person]
    charter = draw_up(next_terms(liar.chain, log.referee.round, gone, people), 0)
    taking_up = mask.signer.sign("sign/vote", charter.game + bytes([Act.TAKE_UP.value]))
    words = (
        *(word(liar, act, charter) for act in (Act.SIGN, Act.TAKE_UP)),
        Word(victim.me, Act.SIGN, tuple(mask.sign_charter(charter).values())),
        Word(victim.me, Act.TAKE_UP, (taking_up,)),
    )
    return write_message(Tally(charter.body, words))


@pytest.mark.parametrize("is_sound", [False, True])
def test_words_forged_in_a_spectators_name_do_not_move_it(world, is_sound):
    ada, _, liar = world.table(3, [], PERSON, spectators=True)
    question(world, ada)
    victim = world.pair(world.add(mode=WATCHER), ada)
    until(world, lambda: victim.peer.game)
    world.wait(3)
    victim.deliver(liar.me, in_the_name_of(victim, liar, is_sound))
    world.wait(2)
    assert victim.running and len(victim.chain.logs) == 1


def test_words_forged_in_a_seated_latecomers_name_do_not_move_it(world):
    (ada, _, liar), victim = with_a_visitor(world, 3)
    until(world, lambda: proposals(ada))
    tally = in_the_name_of(victim, liar, is_sound=True)
    liar.hostility = lambda _, data: [] if isinstance(read_message(data), Records) else [data]
    until(world, lambda: victim.peer.machine.seat is not None)
    world.wait(2)
    victim.deliver(liar.me, tally)
    world.wait(1)
    assert ada.me in victim.chain.head.charter.people


def test_a_visitor_cannot_take_back_its_signature_to_have_a_deal_thrown_in(world):
    (ada, bo, cy), visitor = with_a_visitor(world, 3)
    until(world, lambda: proposals(cy))
    abstain(visitor)
    tell([ada, bo, cy], visitor, proposals(cy)[0], Act.REFUSE)
    world.wait(2)
    assert all(visitor.me in node.chain.head.charter.people for node in (ada, bo, cy))
    assert len(ada.events(events.Dealt)) <= 2 and len(ada.chain.logs) == 2


def test_a_lender_that_is_ones_own_bot_does_not_block_every_change(world):
    ada, _ = world.table(2, ["hands=1"], HASTY, bots=0)
    liar = altered(world.add(mode=HASTY))
    lender = lend(liar.keys._bot_signer(3), "Eve", liar.keys.signer.key, liar.me)
    liar.keys = liar.peer.machine.keys = replace(liar.keys, lender=lender)
    for guest in (liar, gone := world.add(mode=HASTY)):
        world.wait(2)
        world.pair(guest, ada)
    until_played(world, ada, 4)
    gone.kill()
    until(world, lambda: gone.me not in ada.chain.head.charter.people, limit_s=60)


def test_forgiving_a_leaver_is_no_yes_to_the_charge_when_they_turn_out_a_cheat(world):
    ada, bo, liar = world.table(3, [], PERSON)
    question(world, ada)
    altered(liar).send(commands.Leave())
    until(world, lambda: ada.last.room.poll and bo.last.room.poll)
    ada.send(commands.GoOn(True, (first := ada.last.room.poll).number))
    world.wait(2)
    referee, seat = liar.chain.head.referee, liar.peer.machine.seat
    place = referee.charter.game, referee.round, seat, referee.history
    send_record(ada, liar, Kind.ENTRY, Entry.sign(liar.keys.signer, *place, b"").data)
    world.wait(4)
    assert [d.charge for each in proposals(ada) for d in each.previous.departures] == [0]
    assert not ada.last.room.poll.agreed and ada.last.room.poll.number != first.number


def test_refusals_during_a_pause_do_not_pile_up(world):
    ada, bo, liar, di = world.table(4, [], PERSON)
    question(world, ada)
    di.send(commands.Leave())
    until(world, lambda: all(node.last.room.poll for node in (ada, bo, liar)))

    def refuse(_, tally):
        for node in (ada, bo):
            node.deliver(liar.me, write_message(hostile.refused(liar, tally)))
        return ()

    abstain(liar)
    liar.peer.game._reseating.receive = refuse
    liar.send(commands.Pause(True))
    world.wait(2)
    for node in (ada, bo):
        node.send(commands.GoOn())
    world.wait(20)
    assert len(proposals(ada)) == 1


def test_a_host_who_began_alone_cannot_take_a_spectator_back_over_later_scores(world):
    (liar,) = world.table(1, ["hands=4"], HASTY, spectators=True)
    until_played(world, liar, 4)
    watcher = world.pair(world.add(mode=WATCHER), liar)
    bo = world.pair(world.add(), liar)
    until(world, lambda: len(watcher.chain.logs) == 2 and len(watcher.chain.scores()) == 2)
    first, second = liar.chain.logs
    terms = replace(first.charter.written, previous=second.charter.previous)
    alone = draw_up(terms, 0)
    signatures = tuple(liar.keys.sign_charter(alone).values())
    send_record(watcher, liar, Kind.CHARTER, encode(SignedCharter(alone.body, signatures)))
    until(world, lambda: not watcher._inbox)
    assert bo.me in watcher.chain.head.charter.people


def test_nobody_signs_a_charter_in_which_another_claims_to_lend_them_their_seat(world):
    liar, *guests = world.table(3, [], PERSON)
    shown = altered(liar).peer._stage._people
    for guest in guests:
        lender = lend(liar.keys.signer, "Ada", guest.keys.signer.key, guest.me)
        shown[guest.me] = replace(guest.keys.person, lender=lender)
    world.wait(10)
    ((claimed, _),) = liar.peer._stage._drafts.values()
    assert all(claimed.game not in guest.peer._stage._drafts for guest in guests)
    assert not any(node.peer.game for node in (liar, *guests))


def test_nor_does_a_latecomer(world):
    (liar,) = world.table(1, ["hands=3"], HASTY)
    until_played(world, altered(liar), 4)
    late = world.pair(world.add(), liar)
    until(world, lambda: late.peer.game)
    abstain(liar)
    liar.peer.game._reseating._inviting.is_undecided = True
    until(world, lambda: late.peer.game._reseating.application.signatures)
    person = late.keys.person
    claimed = replace(person, lender=lend(liar.keys.signer, "Ada", person.key, person.machine))
    end = liar.chain.head.referee.round
    tell(
        [late],
        liar,
        draw_up(next_terms(liar.chain, end, (), [liar.keys.person, claimed]), 0),
        Act.SIGN,
    )
    world.wait(10)
    assert proposals(late) and not late.peer.game._reseating._head.vote.signed


def test_pauses_over_each_of_a_players_beats_do_not_get_them_dropped(world):
    ada, bo, cy, liar, di = world.table(5, ["seats=5"], HASTY)
    until_played(world, ada, 2)
    abstain(liar)
    world.think_s, answered, beats = (lambda: 8), set(), set()

    def refuse_only_the_first(_, tally):
        charter = Charter.read(tally.charter)
        if liar.me in charter.people and charter.game not in answered:
            answered.add(charter.game)
            is_first = bo.me in charter.people and not charter.previous.attempt
            tell([ada, bo, cy], liar, charter, Act.REFUSE if is_first else Act.SIGN)
        return ()

    def pause_over_the_next_beat(node, *_):
        if node is bo and bo.peer._beat_at not in beats:
            beats.add(bo.peer._beat_at)
            liar.send(commands.Pause(False))
            world.later(0.97, lambda: liar.send(commands.Pause(True)))

    di.send(commands.Leave())
    liar.peer.game._reseating.receive = refuse_only_the_first
    world.step_tap = pause_over_the_next_beat
    until(world, lambda: len(ada.chain.logs) > 1, limit_s=60)
    assert bo.me in ada.chain.head.charter.people


def test_a_cheats_pause_does_not_keep_it_in_the_game(world):
    ada, _, liar = world.table(3, [], HASTY)
    until_played(world, ada, 2)
    abstain(liar)
    liar.send(commands.Pause(True))
    world.wait(1)
    liar.deliver = lambda sender, data: None
    referee, seat = liar.chain.head.referee, liar.peer.machine.seat
    place = referee.charter.game, referee.round, seat, referee.history
    for content in (b"", b"x"):
        send_record(ada, liar, Kind.ENTRY, Entry.sign(liar.keys.signer, *place, content).data)
    until(world, lambda: liar.me not in ada.chain.head.charter.people, limit_s=60)
