"""Seeded faulty games, and proof that the simulator notices a broken peer."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from p2p_hearts.peer import turns
from p2p_hearts.peer.peer import Peer
from p2p_hearts.table import gaps
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.entry import Entry, Reveal, write_content
from p2p_hearts.table.transcript import Kind, Record
from tests.sim import promises, scenario
from tests.sim.broken import Broken
from tests.sim.scenario import simulate
from tests.sim.shortcuts import shortcuts
from tests.sim.world import World

QUICK = range(3)
ROOT = Path(__file__).parents[2]


@pytest.fixture
def cheap():
    with shortcuts():
        yield


@pytest.mark.parametrize(
    "seed", [*QUICK, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 24))]
)
def test_promises_hold_under_faults(cheap, seed):
    assert simulate(seed, hands=2).transcripts


@pytest.mark.slow
@pytest.mark.parametrize("seed", [100, 101])
def test_promises_hold_on_the_real_curve(seed):
    with shortcuts(curve=True):
        assert simulate(seed, hands=2).transcripts


@pytest.mark.slow
def test_one_seed_replays_one_run_in_any_process():
    """Python orders a set of bytes differently in each process; no peer may act on that order."""
    program = (
        "from tests.sim import scenario, shortcuts\n"
        "with shortcuts.shortcuts(): print([scenario.simulate(seed, 1) for seed in (1, 5, 8)])"
    )

    def run(hash_seed):
        env = os.environ | {"PYTHONHASHSEED": hash_seed}
        return subprocess.check_output([sys.executable, "-c", program], env=env, cwd=ROOT)

    same = run("1") == run("2")
    assert same


@pytest.mark.parametrize("crash", ["torn", "unsent"])
@pytest.mark.parametrize("victim", [0, 1])
def test_a_crash_at_every_journal_write_loses_nothing(cheap, victim, crash):
    """The victim dies at each write in turn, and after a torn one again makes that write."""
    world = World(seed=7)
    promises.Wiretap(world)
    nodes = world.table(2, ["hands=1", "seats=3"])
    node, crashed_at = nodes[victim], []

    def strike():
        logs = node.chain.logs
        place = (logs[0].referee.round, len(logs[0].referee.entered)) if logs else None
        if place in crashed_at or (crash == "torn" and not node.disk):
            return None
        crashed_at.append(place)
        return crash

    node.crash, node.after_crash = strike, lambda: world.later(0.1, node.resume)
    assert world.run(lambda: all(each.ended for each in nodes))
    promises.check_logs(world)
    (found,) = promises.check_endings(world)
    assert len(found.parts) == 1 and len(crashed_at) > 20


def never_catches_anyone_up(monkeypatch):
    monkeypatch.setattr(gaps, "_rest", lambda *_: iter(()))


def reveals_its_seed_too_soon(monkeypatch):
    """It sends the reveal ahead, for the round in which it will be due."""

    def hasty(seat, content, sign=turns.Seat.sign):
        entry, plays = sign(seat, content), len(seat.deal.public.plays)
        if seat.deal.phase is Phase.PLAY:
            due = entry.round + len(seat.deal.rules.deck) - plays
            reveal = write_content(Reveal(seat.seed))
            early.append(Entry.sign(seat.signer, entry.game, due, seat.seat, bytes(32), reveal))
        return entry

    def tell_all(peer, record, real=Peer._tell_all):
        while early:
            real(peer, Record(Kind.ENTRY, early.pop().data))
        real(peer, record)

    early = []
    monkeypatch.setattr(turns.Seat, "sign", hasty)
    monkeypatch.setattr(Peer, "_tell_all", tell_all)


def forgets_what_it_signed(monkeypatch):
    """Entries are sent, but never reach the journal."""

    def forgetful(peer, *given, step=Peer.step):
        effects = step(peer, *given)
        effects.memos = [m for m in effects.memos if getattr(m, "kind", None) is not Kind.ENTRY]
        return effects

    monkeypatch.setattr(Peer, "step", forgetful)


@pytest.mark.parametrize(
    ("sabotage", "promise"),
    [
        (forgets_what_it_signed, "never signs a round twice"),
        (never_catches_anyone_up, "the game ends"),
        (reveals_its_seed_too_soon, "no card is shown early"),
    ],
)
def test_a_broken_peer_is_caught(cheap, monkeypatch, sabotage, promise):
    sabotage(monkeypatch)
    with pytest.raises(Broken, match=promise):
        short_runs(monkeypatch)


@pytest.mark.slow
def test_a_sound_peer_passes_the_runs_that_catch_the_broken_ones(cheap, monkeypatch):
    assert all(short_runs(monkeypatch))


def short_runs(monkeypatch):
    monkeypatch.setattr(scenario, "FAULTS_S", scenario.HOSTILE_S)
    monkeypatch.setattr(scenario, "SETTLING_S", 60)
    return [simulate(seed, hands=1) for seed in (0, 3, 6, 9)]
