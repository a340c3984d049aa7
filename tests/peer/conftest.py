import pytest

from tests.sim import promises
from tests.sim.shortcuts import shortcuts
from tests.sim.world import World


@pytest.fixture
def world():
    """A world without faults. Whatever a test does in it, the logs must keep their promises."""
    with shortcuts():
        world = World(seed=1)
        promises.Wiretap(world)
        yield world
        promises.check_logs(world)
