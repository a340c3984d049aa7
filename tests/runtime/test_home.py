import os
import stat
import sys

import pytest

from p2p_hearts.runtime.home import FileTrouble, Home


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
