"""Seasons of faults and liars, and proof that the simulator notices a broken promise."""

import pytest

from p2p_hearts.club.nights import Backing
from p2p_hearts.club.tonight import Tonight
from tests.club.seasons import run_season
from tests.evening.promises import Broken

pytestmark = pytest.mark.slow
CALM = (), (), ()


@pytest.mark.parametrize("planted", [False, True], ids=["alone", "with a planted guest"])
def test_members_end_with_one_season(planted):
    run_season(1, planted=planted, faults=[["cut"], ["lose the opener"], ["kill", "crash"]])


def test_it_notices_a_club_that_lets_one_member_add_a_night(monkeypatch):
    monkeypatch.setattr(
        Backing,
        "backs",
        lambda self, night: night.founders or any(k in self for k in night.signers),
    )
    with pytest.raises(Broken, match="promise 2"):
        run_season(0, planted=False, faults=CALM)


def test_it_notices_a_member_who_tells_a_stranger(monkeypatch):
    monkeypatch.setattr(Tonight, "may_tell", lambda self, history: True)
    with pytest.raises(Broken, match="promise 5"):
        run_season(0, planted=False, faults=CALM)
