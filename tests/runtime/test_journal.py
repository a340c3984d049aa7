import pytest

from p2p_hearts.peer.effects import Restarted
from p2p_hearts.runtime.journal import HEADER, Seen, read_pages, write_page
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
