import os
import stat
import sys

import pytest

from p2p_hearts.peer.effects import Restarted
from p2p_hearts.runtime.archive import check_destination
from p2p_hearts.runtime.home import FileTrouble, Home
from p2p_hearts.runtime.journal_format import HEADER, Seen, read_pages, write_page
from p2p_hearts.table import transcript
from p2p_hearts.wire.codec import Malformed

PAGES = [Seen(bytes(32), "127.0.0.1:1"), Restarted(), Seen(bytes(32), "127.0.0.1:2")]
WHOLE = HEADER + b"".join(map(write_page, PAGES))
LAST = len(WHOLE) - len(write_page(PAGES[-1]))


@pytest.mark.parametrize("filler", [b"", bytes(99)])
def test_a_last_page_torn_anywhere_is_dropped(filler):
    for end in range(LAST, len(WHOLE)):
        assert read_pages(WHOLE[:end] + filler) == (PAGES[:-1], LAST)


def test_damage_before_the_last_page_is_never_skipped():
    for at in range(LAST):
        with pytest.raises(Malformed):
            read_pages(WHOLE[:at] + bytes([WHOLE[at] ^ 1]) + WHOLE[at + 1 :])


def test_the_identity_lasts_and_is_private(home):
    secret = Home.find().identity()
    assert Home.find().identity() == secret
    if sys.platform != "win32":
        assert stat.S_IMODE((home / "identity").stat().st_mode) == 0o600


def test_a_damaged_identity_is_reported_and_kept(home):
    Home.find().identity()
    os.truncate(home / "identity", 30)
    with pytest.raises(FileTrouble, match="damaged"):
        Home.find().identity()
    assert (home / "identity").stat().st_size == 30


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
