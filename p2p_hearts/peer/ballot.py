"""One machine's part in a change of players: voting, signing, and giving up on who will not.

A machine makes no entry while it votes in company. When it sees the same vote from everyone in the
next charter it signs, and from then on it is bound: the old log is over for it. It passes on the
votes that it saw, so a voter who tells it one thing and the others another cannot part them.
"""

from p2p_hearts.peer import motions
from p2p_hearts.peer.drafts import Drafts
from p2p_hearts.peer.faces import Faces
from p2p_hearts.peer.keyring import sharing_keys
from p2p_hearts.peer.lookout import OVERRUN_S, Lookout, Trouble
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import Motion, Stance, Status, Votes
from p2p_hearts.peer.newcomers import Queue
from p2p_hearts.peer.room import Room
from p2p_hearts.peer.view import Leaver, Poll
from p2p_hearts.table.charter import Charter
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.events import Cause
from p2p_hearts.table.succession import is_same_game

WITHDRAWAL_S = 3
VOTE_WAIT_S = 120
NEWCOMER_WAIT_S = 45
KEPT_VOTES = 4


class Ballot:
    def __init__(self, machine: Machine, room: Room, drafts: Drafts, queue: Queue) -> None:
        self._machine, self._room, self._drafts = machine, room, drafts
        self._log = machine.chain.head
        self._queue = queue
        self.lookout = Lookout(machine, room)
        self._motion: Motion | None = None
        self._vote: Motion | None = None
        self._voted_for: Motion | None = None  # the last vote, while we would keep our word
        self._voted_at = 0.0
        self._proofs: dict[object, Votes] = {}  # by the charter, or the shared key, that they show
        self._faces = Faces()
        self._consent: set[int] | None = None  # whom we have agreed to go on without
        self._bound: set[int] | None = None
        self._given_up: set[int] = set()
        self._forgives = False
        self._voting_s = self._signing_s = 0.0
        self._dissent_s: dict[tuple[bytes, int], float] = {}  # by machine and round
        previous = drafts.latest.terms.previous if drafts.latest else None
        if previous and previous.game == self._log.charter.game and machine.seat is not None:
            self._bound = {departure.seat for departure in previous.departures}
            self._consent = set(self._bound)
            self._forgives = not any(departure.charge for departure in previous.departures)

    @property
    def holding(self) -> bool:
        """Whether this machine must make no entry just now.

        Not for a vote that no other stayer shares: a lie told only to us would make us the staller.
        """
        vote = self._voted_for
        if self._bound is not None or self._consent is None or not (vote and vote.departures):
            return self._bound is not None or self._consent is not None
        stances, stayers = self._stances(), set(self._room.others.values()) - _leaving(vote)
        return not stayers or any(stances[seat].vote for seat in stayers & stances.keys())

    @property
    def stance(self) -> Stance:
        bound = self._bound is not None
        return Stance(self._vote, self._forgives, bound, motions.recent_histories(self._log))

    def go_on(self, forgive: bool) -> None:
        if self._motion:
            self._consent = (self._consent or set()) | _leaving(self._motion)
            self._forgives = forgive

    def tick(self, seconds: float, unattended: bool, about_to_share: bool) -> None:
        """`seconds` is 0 while the table is paused."""
        if self._log.referee.match.winner is not None:
            self._motion = self._vote = self._voted_for = self._consent = None
            return
        if self._machine.seat is None:
            self._second()
            return
        self._motion, troubles = self._move(about_to_share)
        vote = None
        if motion := self._motion:
            undecided = _leaving(motion) - (self._consent or set())
            patience_s = self._machine.conduct.patience_s
            if unattended and seconds:
                undecided -= {s for s, trouble in troubles.items() if trouble.age_s >= patience_s}
            if not undecided:
                vote = motion
                self.go_on(self._forgives)
        self._cast(vote, seconds)

    def receive(self, votes: Votes) -> None:
        """Someone has signed on the strength of our vote. Then we keep our word."""
        opened = [self._room.open(presence) for presence in votes.presences]
        statuses = [each for each in opened if each and each.game == self._log.charter.game]
        if len(statuses) == len(opened):
            self._sign(votes, statuses)

    def beat(self) -> None:
        for votes in (*self._proofs.values(), *self._faces.proofs.values()):
            self._machine.out.send(self._room.neighbours, votes)

    def poll(self) -> Poll | None:
        motion, charter = self._motion, self._log.charter
        if motion is None or not motion.departures:
            return None
        leavers = tuple(
            Leaver(each.seat, charter.players[each.seat].name, each.cause, each.charge)
            for each in motion.departures
        )
        waiting = tuple(charter.players[charter.people[m]].name for m in self._dissenters(motion))
        same_game = is_same_game(charter, len(charter.people) - len(leavers))
        return Poll(leavers, self._vote is not None, waiting, same_game)

    def _statuses(self) -> dict[bytes, Status]:
        """Of the machines that are heard from and in this game, seated or not, and our own."""
        statuses = {m: self._room.status(m) for m in (self._machine.me, *self._room.neighbours)}
        return {m: s for m, s in statuses.items() if s and s.game == self._log.charter.game}

    def _stances(self) -> dict[int, Stance]:
        statuses = self._statuses()
        return {s: statuses[m].stance for m, s in self._room.others.items() if m in statuses}

    def _move(self, about_to_share: bool) -> tuple[Motion | None, dict[int, Trouble]]:
        cheats = self._log.cheats()
        stances = self._stances().items() if cheats else ()
        end = motions.common_end(self._log, {s: each for s, each in stances if s not in cheats})
        troubles = self.lookout.troubles(end)
        if not troubles and self._bound is None:
            self._given_up.clear()
        two_faced = {seat for m, seat in self._room.others.items() if m in self._faces.proofs}
        for seat in self._given_up | two_faced | (self._bound or set()):
            troubles.setdefault(seat, Trouble(Cause.LOST, float("inf")))
        referee = self._log.referee
        between_hands = referee.deal.phase is Phase.SHARE and not referee.entered and about_to_share
        newcomer = None
        if not troubles and (between_hands or self._bound is not None):
            promised = self._voted_for if self._bound is not None else None
            newcomer = self._queue.first(promised.newcomer if promised else None)
        if not troubles and newcomer is None and self._bound is None:
            return None, troubles
        causes = {seat: trouble.cause for seat, trouble in troubles.items()}
        return motions.move(self._log, end, causes, newcomer), troubles

    def _second(self) -> None:
        """Without a seat, our only vote is for the motion that gives us one."""
        referee, self._vote = self._log.referee, None
        for stance in self._stances().values():
            vote = stance.vote
            named = vote and vote.newcomer == self._machine.me and not vote.departures
            if vote and named and (vote.rounds, vote.history) == (referee.round, referee.history):
                self._vote = self._voted_for = vote
        if self._vote and not self._dissenters(self._vote):
            self._count_votes(self._vote)

    def _cast(self, vote: Motion | None, seconds: float) -> None:
        if vote != self._vote:
            self._vote, self._voting_s, self._signing_s = vote, 0, 0
        if vote is None:
            self._withdraw()
            return
        self._voted_for, self._voted_at = vote, self._machine.now
        self._voting_s += seconds
        if vote.newcomer and self._voting_s > NEWCOMER_WAIT_S:
            self._give_up_on({vote.newcomer})
        elif dissenters := self._dissenters(vote):
            self._wait_for(dissenters, vote, seconds if vote.departures else 0)
        elif draft := self._count_votes(vote):
            self._signing_s += seconds
            if self._signing_s > OVERRUN_S:
                self._give_up_on(self._drafts.unsigned_by(draft))

    def _wait_for(self, dissenters: list[bytes], vote: Motion, seconds: float) -> None:
        """The wait adds up over a round, so making the vote lapse now and then gains nothing."""
        waited = {place: s for place, s in self._dissent_s.items() if place[1] == vote.rounds}
        for machine in dissenters:
            waited[machine, vote.rounds] = waited.get((machine, vote.rounds), 0) + seconds
        self._dissent_s = waited
        # A trouble that only we may have been shown is no ground for leaving half of the others.
        plain = {self._room.others[m] for m in self._room.absent()} | self._log.cheats()
        outvoted = 2 * len(dissenters) > len(self._voters(vote))
        if _leaving(vote) & plain or self._bound is not None or not outvoted:
            self._give_up_on({m for m in dissenters if waited[m, vote.rounds] > VOTE_WAIT_S})

    def _withdraw(self) -> None:
        """Our vote may still be in flight, so play on only once the others have dropped theirs.

        Someone may yet be shown it and sign, so we stand by it until its round closes.
        """
        voted = self._consent is not None or self._voted_for
        if voted and self._bound is None and self._motion is None:
            others_voting = any(stance.vote for stance in self._stances().values())
            if not others_voting or self._machine.now - self._voted_at > WITHDRAWAL_S:
                self._consent, self._forgives = None, False
                if self._voted_for and self._voted_for.rounds != self._log.referee.round:
                    self._voted_for = None

    def _voters(self, motion: Motion) -> list[bytes]:
        """Everyone else in the charter that the motion leads to."""
        stayers = [m for m, seat in self._room.others.items() if seat not in _leaving(motion)]
        newcomers = {motion.newcomer} - {self._machine.me}
        return [*stayers, *filter(None, newcomers)]

    def _dissenters(self, motion: Motion) -> list[bytes]:
        votes = {machine: status.stance.vote for machine, status in self._statuses().items()}
        return [voter for voter in self._voters(motion) if votes.get(voter) != motion]

    def _count_votes(self, motion: Motion) -> Charter | None:
        """Everyone else has voted. Our own vote counts once it has been signed and sent."""
        voters = [self._machine.me, *self._voters(motion)]
        statuses = [status for voter in voters if (status := self._statuses().get(voter))]
        if len(statuses) < len(voters) or statuses[0].stance.vote != motion:
            self._machine.out.busy = True
            return None
        return self._sign(Votes(tuple(map(self._room.presence, voters))), statuses)

    def _sign(self, votes: Votes, statuses: list[Status]) -> Charter | None:
        me, motion = self._machine.me, self._voted_for
        people = [status.person for status in statuses]
        complete = (
            motion is not None
            and all(status.stance.vote == motion for status in statuses)
            and sorted(p.machine for p in people) == sorted([me, *self._voters(motion)])
        )
        self._faces.compare(zip(people, votes.presences, strict=True), self._room.neighbours)
        if motion is None or not complete:
            return None
        two_faced = self._faces.proofs.keys() & {person.machine for person in people}
        if spoilers := (two_faced | sharing_keys(people)) - {me}:
            self._pass_on(frozenset(spoilers), votes)
            self._give_up_on(spoilers)
            return None
        forgiven = all(status.stance.forgives for status in statuses)
        draft = motions.draw_up(self._machine.chain.logs, motion, people, forgiven)
        if draft:
            self._pass_on(draft.game, votes)
            self._drafts.sign(draft)
            if self._machine.seat is not None:
                self._bound = (self._bound or set()) | _leaving(motion)
        return draft

    def _pass_on(self, shown: object, votes: Votes) -> None:
        if shown not in self._proofs:
            self._proofs = dict([*self._proofs.items(), (shown, votes)][-KEPT_VOTES:])
            self._machine.out.send(self._room.neighbours, votes)

    def _give_up_on(self, machines: set[bytes]) -> None:
        for machine in machines:
            if machine in self._room.others:
                self._given_up.add(self._room.others[machine])
            else:
                self._queue.give_up_on(machine)


def _leaving(motion: Motion) -> set[int]:
    return {departure.seat for departure in motion.departures}
