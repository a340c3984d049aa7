import pytest

from p2p_hearts.peer.hosting import Plan
from p2p_hearts.runtime.archive import Archive, check_destination
from p2p_hearts.runtime.home import FileTrouble, Home
from p2p_hearts.table import transcript
from tests.peer.party import until, until_played
from tests.sim.shortcuts import shortcuts
from tests.sim.world import World


def test_a_continued_game_stays_one_file_and_a_stale_journal_does_not_overwrite_it():
    with shortcuts():
        world = World(seed=1)
        (before,) = world.table(1, ["hands=1"])
        until_played(world, before, 6)
        first, second, stale = (Archive(Home.find(), None, each) for each in (False, False, True))
        first.write(before.peer.machine)
        before.kill()
        after = world.add("Ada", identity=before.keys.identity)
        after.peer.host(Plan(before.chain.head.charter.rules, 3), before.chain.records())
        until(world, lambda: after.ended)
        second.write(after.peer.machine, final=True)
        before.resume()
        stale.write(before.peer.machine)
    assert first.path == second.path != stale.path
    assert second.path.read_bytes() == after.transcript()


def test_only_a_transcript_may_be_overwritten_by_one(tmp_path):
    (tmp_path / "old").write_bytes(transcript.HEADER)
    (tmp_path / "essay").write_text("My essay")
    check_destination(tmp_path / "old")
    check_destination(tmp_path / "new")
    assert not (tmp_path / "new").exists()
    for name in ("essay", "no/such/folder", "."):
        with pytest.raises(FileTrouble):
            check_destination(tmp_path / name)
    assert (tmp_path / "essay").read_text() == "My essay"
