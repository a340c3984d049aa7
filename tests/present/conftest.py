import pytest

from tests.sim.shortcuts import shortcuts


@pytest.fixture(scope="module", autouse=True)
def cheap_proofs():
    with shortcuts():
        yield
