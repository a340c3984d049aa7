import pytest

from tests.evening.nights import stand_ins
from tests.evening.world import World


@pytest.fixture
def world():
    with stand_ins():
        yield World()
