"""For each promise of the vote, a run in which a sound peer keeps it and a broken one is caught."""

from dataclasses import replace

import pytest

from p2p_hearts.peer import commands
from p2p_hearts.peer.attendance import Attendance
from p2p_hearts.peer.effects import Adopt
from p2p_hearts.peer.reseating import grounds, polling, reseating, tallies, vote
from p2p_hearts.peer.view import PlayersChanged
from tests.peer.party import PERSON, question, until, until_played
from tests.sim import hostile, promises
from tests.sim.broken import Broken
from tests.sim.no_proofs import no_proofs
from tests.sim.shortcuts import shortcuts
from tests.sim.world import AUTO, World

HASTY = replace(AUTO, patience_s=10)


def playing(world, people):
    nodes = world.table(people, ["hands=1"], HASTY)
    until_played(world, nodes[0], 4)
    world.think_s = lambda: 10
    return nodes


def turn_bad(kind, node):
    kind(node, None).target = "from now on"


def a_refuser_shows_the_charter_late(world):
    ada, liar, gone = playing(world, 3)
    gone.kill()
    turn_bad(hostile.Refuser, liar)
    until(world, lambda: liar.events(PlayersChanged))
    liar.peer.machine.mode = replace(HASTY, patience_s=3600)
    until(world, lambda: ada.events(PlayersChanged) and ada.last.game.cards)
    liar.hostility.stopped = True
    world.wait(20)


def takes_up_whatever_it_has_signed(monkeypatch):
    def consider(self, arrived):
        return [Adopt(arrived.record)] if self._machine.me in arrived.charter.people else []

    monkeypatch.setattr(reseating.Reseating, "consider", consider)
    monkeypatch.setattr(
        tallies.Tallies, "is_settled", lambda t: t._log is not t._machine.chain.head
    )


def a_liar_says_that_it_hears_nobody(world):
    turn_bad(hostile.Deaf, playing(world, 3)[2])
    world.wait(30)


def believes_what_others_say_of_presence(monkeypatch):
    def found(self, *given, real=grounds.Grounds.found):
        others = self._attendance.others
        statuses = {m: self._attendance.status(m) for m in others}
        unheard = [m for m in others for w, s in statuses.items() if s and m not in (w, *s.hears)]
        return real(self, *given) | dict.fromkeys(unheard, grounds._LATE)

    monkeypatch.setattr(grounds.Grounds, "found", found)


def a_liar_shuns_one_machine(world):
    turn_bad(hostile.Shunner, playing(world, 3)[2])
    world.think_s = lambda: 500
    world.wait(110)


def relays_nothing(monkeypatch):
    monkeypatch.setattr(Attendance, "cut_off_from", lambda *_, but: [])
    real = Attendance.receive
    monkeypatch.setattr(Attendance, "receive", lambda *given: list(real(*given))[:0])


def one_of_two_goes_on_alone(world):
    turn_bad(hostile.Usurper, playing(world, 2)[1])
    world.wait(40)


def takes_half_for_a_quorum(monkeypatch):
    def half(charter, seats):
        return 2 * len(seats) >= len(charter.people)

    monkeypatch.setattr(reseating, "has_quorum", half)


def a_second_player_drops_out_after_a_yes(world):
    ada, _, cy, di = world.table(4, [], PERSON)
    question(world, ada)
    di.kill()
    until(world, lambda: ada.last.room.poll)
    asked = ada.last.room.poll
    cy.kill()
    until(world, lambda: len(ada.last.room.poll.leavers) == 2)
    ada.send(commands.GoOn(poll=asked.number))
    world.wait(5)


def takes_a_yes_for_any_poll(monkeypatch):
    go_on = polling.Polling.go_on
    monkeypatch.setattr(polling.Polling, "go_on", lambda p, forgive, _: go_on(p, forgive, None))


def a_voter_dies_before_signing(world):
    ada, bo, cy, di = playing(world, 4)
    world.think_s = lambda: 0.05
    cy.peer.machine.mode = replace(HASTY, patience_s=3600)
    di.kill()
    until(world, lambda: ada.last.room.poll and ada.last.room.poll.waiting_for == ("Cy",))
    cy.kill()
    world.run(lambda: ada.ended and bo.ended, 100)
    promises.check_endings(world)


def signs_only_once(monkeypatch):
    real = vote.Vote._may_sign
    monkeypatch.setattr(vote.Vote, "_may_sign", lambda v, p: not v.outstanding and real(v, p))


CASES = [
    (a_refuser_shows_the_charter_late, takes_up_whatever_it_has_signed, "under two sequels"),
    (a_liar_says_that_it_hears_nobody, believes_what_others_say_of_presence, "own grounds"),
    (a_liar_shuns_one_machine, relays_nothing, "gets nobody dropped"),
    (one_of_two_goes_on_alone, takes_half_for_a_quorum, "only a quorum moves"),
    (a_second_player_drops_out_after_a_yes, takes_a_yes_for_any_poll, "exact terms"),
    (a_voter_dies_before_signing, signs_only_once, "the game ends"),
]


def watched(run):
    with no_proofs(), shortcuts():
        world = World(seed=1)
        promises.Wiretap(world)
        run(world)


@pytest.mark.slow
@pytest.mark.parametrize(("run", "sabotage", "promise"), CASES)
def test_a_sound_peer_keeps_the_promise_and_a_broken_one_is_caught(
    monkeypatch, run, sabotage, promise
):
    watched(run)
    sabotage(monkeypatch)
    with pytest.raises(Broken, match=promise):
        watched(run)
