"""Counting the votes on a motion, and signing the charter that a unanimous one leads to.

A machine passes on the votes that it counted, so a voter who tells it one thing and the others
another cannot part them.
"""

from p2p_hearts.peer import motions
from p2p_hearts.peer.drafts import Drafts
from p2p_hearts.peer.faces import Faces
from p2p_hearts.peer.keyring import sharing_keys
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import Motion, Stance, Status, Votes
from p2p_hearts.peer.patience import Patience
from p2p_hearts.peer.room import Room
from p2p_hearts.table.charter import Charter

KEPT_VOTES = 4


class Count:
    def __init__(self, machine: Machine, room: Room, drafts: Drafts, patience: Patience) -> None:
        self._machine, self._room, self._drafts, self._patience = machine, room, drafts, patience
        self._game = machine.chain.head.charter.game
        self._faces = Faces()
        self._to_show: dict[object, Votes] = {}  # by the charter, or the shared key, that they show

    def stances(self) -> dict[int, Stance]:
        """Of the other seated machines that are heard from, by seat."""
        statuses = self._statuses()
        return {s: statuses[m].stance for m, s in self._room.others.items() if m in statuses}

    def two_faced(self) -> set[int]:
        return {seat for m, seat in self._room.others.items() if m in self._faces.proofs}

    def voters(self, motion: Motion) -> list[bytes]:
        """Everyone else in the charter that the motion leads to."""
        stayers = [m for m, seat in self._room.others.items() if seat not in motion.leaving]
        newcomers = {motion.newcomer} - {self._machine.me}
        return [*stayers, *filter(None, newcomers)]

    def dissenters(self, motion: Motion) -> list[bytes]:
        votes = {machine: status.stance.vote for machine, status in self._statuses().items()}
        return [voter for voter in self.voters(motion) if votes.get(voter) != motion]

    def as_heard(self, motion: Motion) -> Charter | None:
        """Everyone else has voted. Our own vote counts once it has been signed and sent."""
        voters, heard = [self._machine.me, *self.voters(motion)], self._statuses()
        statuses = [heard[voter] for voter in voters if voter in heard]
        if len(statuses) < len(voters) or statuses[0].stance.vote != motion:
            self._machine.out.busy = True
            return None
        return self._sign(motion, Votes(tuple(map(self._room.presence, voters))), statuses)

    def as_shown(self, motion: Motion | None, votes: Votes) -> Charter | None:
        """Another machine's count. Whatever the motion, it may show someone's second face."""
        opened = [self._room.open(presence) for presence in votes.presences]
        statuses = [each for each in opened if each and each.game == self._game]
        return self._sign(motion, votes, statuses) if len(statuses) == len(opened) else None

    def beat(self) -> None:
        for votes in (*self._to_show.values(), *self._faces.proofs.values()):
            self._machine.out.send(self._room.neighbours, votes)

    def _statuses(self) -> dict[bytes, Status]:
        """Of the machines that are heard from and in this game, seated or not, and our own."""
        statuses = {m: self._room.status(m) for m in (self._machine.me, *self._room.neighbours)}
        return {m: status for m, status in statuses.items() if status and status.game == self._game}

    def _sign(self, motion: Motion | None, votes: Votes, statuses: list[Status]) -> Charter | None:
        me, people = self._machine.me, [status.person for status in statuses]
        self._faces.compare(zip(people, votes.presences, strict=True), self._room.neighbours)
        if motion is None or any(status.stance.vote != motion for status in statuses):
            return None
        if sorted(person.machine for person in people) != sorted([me, *self.voters(motion)]):
            return None
        two_faced = self._faces.proofs.keys() & {person.machine for person in people}
        if spoilers := (two_faced | sharing_keys(people)) - {me}:
            self._pass_on(frozenset(spoilers), votes)
            self._patience.give_up_on(spoilers)
            return None
        forgiven = all(status.stance.forgives for status in statuses)
        draft = motions.draw_up(self._machine.chain.logs, motion, people, forgiven)
        if draft:
            self._pass_on(draft.game, votes)
            self._drafts.sign(draft)
        return draft

    def _pass_on(self, shown: object, votes: Votes) -> None:
        if shown not in self._to_show:
            self._to_show = dict([*self._to_show.items(), (shown, votes)][-KEPT_VOTES:])
            self._machine.out.send(self._room.neighbours, votes)
