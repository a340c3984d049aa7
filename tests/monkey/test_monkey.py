"""A few of the monkey's evenings. scripts/verify/monkey.py runs many, and longer ones."""

import pytest

from tests.lan import obstacle
from tests.monkey.evening import play_evening

pytestmark = [pytest.mark.slow, pytest.mark.skipif(bool(obstacle()), reason=obstacle() or "")]


@pytest.mark.parametrize("seed", [1, 2])
def test_an_evening_reaches_its_podium_on_every_screen(seed, tmp_path):
    story = play_evening(seed, tmp_path, rounds=1, mishaps=3)
    assert story[-1].count("the night") == 3
