"""How long a machine that has voted waits for the others, and whom it has given up on."""

from collections.abc import Iterable

from p2p_hearts.peer.lookout import OVERRUN_S
from p2p_hearts.peer.messages import Motion
from p2p_hearts.peer.newcomers import Queue
from p2p_hearts.peer.room import Room

VOTE_WAIT_S = 120
NEWCOMER_WAIT_S = 45


class Patience:
    def __init__(self, room: Room, queue: Queue) -> None:
        self._room, self._queue = room, queue
        self.slow: set[int] = set()  # seats that did not vote in time, but may yet
        self.given_up: set[int] = set()  # seats that spoiled a charter, or would not sign it
        self._voting_s = 0.0
        self._dissent_s: dict[tuple[bytes, int], float] = {}  # by machine and round
        self._signing_s: dict[bytes, float] = {}  # by draft

    def forget(self) -> None:
        """The trouble has passed."""
        self.slow, self.given_up = set(), set()

    def new_vote(self) -> None:
        self._voting_s = 0

    def wait_for_newcomer(self, newcomer: bytes, seconds: float) -> bool:
        """Whether to wait any longer."""
        self._voting_s += seconds
        if self._voting_s > NEWCOMER_WAIT_S:
            self.give_up_on([newcomer])
        return self._voting_s <= NEWCOMER_WAIT_S

    def wait_for_votes(self, dissenters: Iterable[bytes], vote: Motion, seconds: float) -> None:
        """The wait adds up over a round, so making the vote lapse now and then gains nothing."""
        waited = {place: s for place, s in self._dissent_s.items() if place[1] == vote.rounds}
        for machine in dissenters:
            waited[machine, vote.rounds] = waited.get((machine, vote.rounds), 0) + seconds
            if waited[machine, vote.rounds] > VOTE_WAIT_S:
                self.slow.add(self._room.others[machine])
        self._dissent_s = waited

    def wait_for_signatures(self, draft: bytes, unsigned: Iterable[bytes], seconds: float) -> None:
        self._signing_s[draft] = self._signing_s.get(draft, 0) + seconds
        if self._signing_s[draft] > OVERRUN_S:
            self.give_up_on(unsigned)

    def give_up_on(self, machines: Iterable[bytes]) -> None:
        for machine in machines:
            if machine in self._room.others:
                self.given_up.add(self._room.others[machine])
            else:
                self._queue.give_up_on(machine)
