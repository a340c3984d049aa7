import contextlib

from tests.sim.no_proofs import no_proofs
from tests.sim.shortcuts import shortcuts


@contextlib.contextmanager
def stand_ins():
    with no_proofs(), shortcuts():
        yield
