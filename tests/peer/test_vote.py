"""The vote's state machine, searched by tests/peer/model.py. scripts/verify/vote.py does more."""

import pytest

from p2p_hearts.peer.messages import Act
from p2p_hearts.peer.reseating.vote import Vote
from tests.peer import model
from tests.sim.broken import Broken

slow = pytest.mark.slow


def search(people, in_play, vote_class=Vote):
    choices = model.every_choice(people, in_play)
    return sum(model.search_all(people, proposals, vote_class) for proposals in choices)


@pytest.mark.parametrize(("people", "in_play"), [(2, 3), (3, 2), pytest.param(4, 2, marks=slow)])
def test_every_run_with_one_altered_program_keeps_the_promises(people, in_play):
    assert search(people, in_play) > 500


@slow
@pytest.mark.parametrize("people", [5, 6])
def test_so_do_seeded_runs_at_larger_tables(people):
    assert sum(model.search_randomly(people, seed, runs=4) for seed in range(3)) > 100


class SignsAnything(Vote):
    def _may_sign(self, proposal):
        return self._is_ours_to_answer(proposal)


class NeverRefuses(Vote):
    def _must_refuse(self, proposal, is_offered):
        return False


class TrustsAnyWitness(Vote):
    def hear(self, person, act, proposal):
        super().hear(person, act, proposal)
        self.two_faced = {}


class FollowsNobody(Vote):
    def who(self, act, proposal):
        return set() if act is Act.TAKE_UP else super().who(act, proposal)


@pytest.mark.parametrize(
    ("broken", "promise"),
    [
        (SignsAnything, "for fewer people"),
        (NeverRefuses, "only the altered program is waited for"),
        (TrustsAnyWitness, "stays void"),
        (FollowsNobody, "whoever is waited for follows"),
    ],
)
def test_the_search_catches_a_broken_vote(broken, promise):
    with pytest.raises(Broken, match=promise):
        search(3, 2, broken)
