"""Nights of faults and altered guests, and proof that the simulator notices a broken promise."""

from dataclasses import replace

import pytest

from p2p_hearts.evening import board, games, party, record, room
from p2p_hearts.peer.view import Announcement
from p2p_hearts.present.room import RoomPresenter
from p2p_hearts.runtime.party_files import PartyFiles
from tests.evening import altered, nights
from tests.evening.nights import Night
from tests.evening.player import Player, ScreenNotAsking
from tests.evening.promises import Broken
from tests.evening.world import Laptop

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("world")]


@pytest.mark.parametrize("kind", altered.KINDS)
def test_the_promises_hold_against_each_kind_of_altered_guest(kind):
    standings = Night(1, kind, faults=[]).run().honest[0].view.standings
    assert {row.name for row in standings if row.games == 2} >= {"Ada", "Bo", "Cy"}


@pytest.mark.parametrize("seed", range(8))
def test_and_through_faults(seed):
    assert Night(seed).run().observer.finished


def nothing(*given):
    pass


def deletes_at_once(files, seat, once):
    files._store.disk.delete(files.journal(seat))


def fewest_signers(results):
    return [min(results, key=lambda result: len(result.signers))]


def nobody(*given):
    return set()


def names_by_badge(held, counted):
    shown = board._Names()
    for member in sorted(held.members.values(), key=lambda each: each.key):
        shown.give(member.key, member.badge.name)
    return shown.by_key


def only_the_opener(state, players, cheats):
    return next((each for each in players if each.key == state.board.opener.key), None)


def blames_by_badge(self, report, take=room.Room._take):
    take(self, report)
    if not getattr(report, "sound", True):
        machines = {m.badge.machine for m in self.party.presence.here if m.badge.name == "Mallory"}
        for member in self.party.board.members.values():
            if member.badge.machine in machines:
                self.tell(
                    Announcement(f"{member.badge.name} sent a false transcript; it does not count.")
                )


@pytest.mark.parametrize(
    ("promise", "kind", "faults", "broken"),
    [
        (1, None, [], (games.Games, "receive", nothing)),
        (2, altered.SecondEnding, [], (games, "worth_keeping", fewest_signers)),
        (2, None, ["disk at the end"], (PartyFiles, "drop_journal", deletes_at_once)),
        (3, altered.SecretRounds, [], (board, "_objectors", nobody)),
        (3, altered.Usurper, [], (record, "names", names_by_badge)),
        (4, None, ["lose the opener"], (party.PartyState, "_caller", only_the_opener)),
        (5, altered.Forger, [], (room.Room, "_take", blames_by_badge)),
    ],
)
def test_the_simulator_notices_a_broken_promise(monkeypatch, promise, kind, faults, broken):
    monkeypatch.setattr(*broken)
    monkeypatch.setattr(nights, "SETTLE_WITHIN_S", 90)
    with pytest.raises(Broken) as caught:
        for seed in range(6):
            Night(seed, kind, faults).run()
    assert caught.value.promise == promise


@pytest.mark.parametrize("is_mended", [True, False])
def test_and_a_screen_that_takes_no_key_after_a_crash(world, monkeypatch, is_mended):
    """A resumed player's first view is empty, and was once taken for that of a big screen."""
    present = RoomPresenter.present_table

    def as_it_was(self, manner):
        return present(self, replace(manner, auto=manner.auto or self.view.me is None))

    if not is_mended:
        monkeypatch.setattr(RoomPresenter, "present_table", as_it_was)
    ada, bo = world.open(players=2, rounds=1), Laptop(world, "Bo", auto=False, paced=True)
    Player(bo, pace=0.1)
    world.join(bo)
    world.until(lambda: bo.is_playing)
    bo.kill()
    bo.resume()
    if is_mended:
        world.until(lambda: ada.ended)
        assert bo.games[-1].result.finished
    else:
        with pytest.raises(ScreenNotAsking):
            world.until(lambda: ada.ended)
