import random
from contextlib import nullcontext
from itertools import islice

import pytest

from tests.fuzz.targets import TARGETS
from tests.sim.shortcuts import shortcuts

TRIES = {"pairing": 120, "entry": 30, "transcript": 25}


@pytest.mark.parametrize("name", TARGETS)
def test_damage_gets_only_the_promised_errors(name):
    with shortcuts() if name in ("message", "transcript") else nullcontext():
        outcomes = set(islice(TARGETS[name](random.Random(1)), TRIES.get(name, 400)))
    assert len(outcomes) > 1, "some of the damage must get past the first check"
