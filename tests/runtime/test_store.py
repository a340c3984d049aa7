import io
import os
from unittest import mock

import pytest

from p2p_hearts.errors import FileTrouble
from p2p_hearts.runtime.disk import Disk
from p2p_hearts.runtime.store import RETRY_EVERY_S, OwnTranscript, Store, check_destination
from p2p_hearts.table import transcript
from tests.api.test_package import GALLERY
from tests.peer.party import until, until_played
from tests.sim.shortcuts import shortcuts
from tests.sim.world import World


def test_a_continued_game_stays_one_file_and_a_stale_journal_does_not_overwrite_it(tmp_path):
    store = Store(Disk())

    def written(node, name, resumed=False):
        own = OwnTranscript(store, tmp_path, None, resumed)
        own.write(node.chain.records(), ("usual", name), final=bool(node.ended))
        store.flush(0)
        return own.path

    with shortcuts():
        world = World(seed=1)
        (before,) = world.table(1, ["hands=1"])
        until_played(world, before, 6)
        first = written(before, "first")
        before.kill()
        after = world.add("Ada", identity=before.keys.identity)
        world.carry_on(before.chain, [after, None, None, None], holder=after)
        until(world, lambda: after.ended)
        second = written(after, "second")
        before.resume()
        assert first == second != written(before, "first", resumed=True)
    assert second.read_bytes() == after.transcript()


def test_a_growing_transcript_is_only_added_to(tmp_path):
    store, path = Store(Disk()), tmp_path / "game"
    game = (GALLERY / "fair-standard.hearts").read_bytes()
    records = list(transcript.read_records(io.BytesIO(game)))
    store.write_transcript(path, records[:5], growing=True)
    store.flush(0)
    with mock.patch.object(store.disk, "replace", side_effect=AssertionError):
        for count in (len(records) // 2, len(records) - 1):
            store.write_transcript(path, records[:count], growing=True)
            store.flush(0)
        store.write_transcript(path, records, growing=False)
        assert store.read(path, len(game)) == game
        store.flush(0)
    assert path.read_bytes() == game


def test_a_write_is_tried_again_and_a_secret_outlives_what_it_protects(tmp_path):
    store, game, secret = Store(Disk()), tmp_path / "blocked" / "game", tmp_path / "secret"
    secret.write_text("secret")
    game.parent.write_text("a file where the folder should be")
    store.write(game, b"game")
    store.delete(secret, once=lambda: store.is_written([game]))
    (trouble,) = store.flush(0)
    assert str(game) in trouble and store.flush(RETRY_EVERY_S) == [] and secret.exists()
    assert store.read(game, 9) == b"game"
    game.parent.unlink()
    store.flush(2 * RETRY_EVERY_S)
    assert game.read_bytes() == b"game" and not (secret.exists() or store.troubles)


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


def test_a_folder_that_another_process_deletes_while_it_is_listed_is_empty(tmp_path, monkeypatch):
    folder, disk, scandir = tmp_path / "party", Disk(), os.scandir
    disk.replace(folder / "a.journal", b"x", private=True)
    assert [path for path, _ in disk.listing(folder, "*.journal")] == [folder / "a.journal"]

    def just_too_late(path):
        monkeypatch.undo()
        disk.delete_folder(folder)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", just_too_late)
    assert disk.listing(folder, "*.journal") == []
