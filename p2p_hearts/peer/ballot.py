"""One machine's vote on a change of players: what it moves, what it agreed to, and when it holds.

A machine makes no entry while it votes in company. When it sees the same vote from everyone in the
next charter it signs, and from then on it is bound: the old log is over for it.
"""

from p2p_hearts.peer import motions
from p2p_hearts.peer.count import Count
from p2p_hearts.peer.drafts import Drafts
from p2p_hearts.peer.lookout import Lookout, Trouble
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import Motion, Stance, Votes
from p2p_hearts.peer.newcomers import Queue
from p2p_hearts.peer.patience import Patience
from p2p_hearts.peer.room import Room
from p2p_hearts.peer.view import Leaver, Poll
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.events import Cause
from p2p_hearts.table.succession import is_same_game

WITHDRAWAL_S = 3
_LOST_FOR_GOOD = Trouble(Cause.LOST, float("inf"))


class Ballot:
    def __init__(self, machine: Machine, room: Room, drafts: Drafts, queue: Queue) -> None:
        self._machine, self._room, self._drafts, self._queue = machine, room, drafts, queue
        self._log = machine.chain.head
        self.lookout = Lookout(machine, room)
        self._patience = Patience(room, queue)
        self._count = Count(machine, room, drafts, self._patience)
        self._motion: Motion | None = None
        self._vote: Motion | None = None
        self._promise: Motion | None = None  # the last vote, while we would keep our word
        self._promised_at, self._promised_in_round = 0.0, 0
        # The seats that we agreed, and then signed, to go on without. Empty for a newcomer.
        self._consent: set[int] | None = None
        self._bound: set[int] | None = None
        self._forgives = False
        previous = drafts.latest.terms.previous if drafts.latest else None
        if previous and previous.game == self._log.charter.game and machine.seat is not None:
            self._bound = {departure.seat for departure in previous.departures}
            self._consent = set(self._bound)
            self._forgives = not any(departure.charge for departure in previous.departures)

    @property
    def holding(self) -> bool:
        """Whether this machine must make no entry just now."""
        if self._bound is not None:
            return True
        if self._consent is None:
            return False
        if not (self._promise and self._promise.departures):
            return True
        # Not for a vote that nobody shares: a lie told only to us would make us the staller.
        stances = self._count.stances()
        stayers = set(self._room.others.values()) - self._promise.leaving
        return not stayers or any(stances[seat].vote for seat in stayers & stances.keys())

    @property
    def stance(self) -> Stance:
        bound = self._bound is not None
        return Stance(self._vote, self._forgives, bound, motions.recent_histories(self._log))

    def go_on(self, forgive: bool) -> None:
        if self._motion:
            self._consent = (self._consent or set()) | self._motion.leaving
            self._forgives = forgive

    def tick(self, seconds: float, unattended: bool, about_to_share: bool) -> None:
        """`seconds` is 0 while the table is paused."""
        if self._log.referee.match.winner is not None:
            self._motion = self._vote = self._promise = self._consent = None
            return
        if self._machine.seat is None:
            self._vote_as_newcomer()
            return
        self._motion, troubles = self._move(about_to_share)
        vote = None
        if motion := self._motion:
            undecided = motion.leaving - (self._consent or set())
            patience_s = self._machine.conduct.patience_s
            if unattended and seconds:
                undecided -= {s for s, trouble in troubles.items() if trouble.age_s >= patience_s}
            if not undecided:
                vote = motion
                self.go_on(self._forgives)
        if vote != self._vote:
            self._vote = vote
            self._patience.new_vote()
        if vote:
            self._press(vote, seconds)
        else:
            self._withdraw()

    def receive(self, votes: Votes) -> None:
        """Someone has signed on the strength of our vote. Then we keep our word."""
        if self._count.as_shown(self._promise, votes):
            self._bind()

    def beat(self) -> None:
        self._count.beat()

    def poll(self) -> Poll | None:
        motion, charter = self._motion, self._log.charter
        if motion is None or not motion.departures:
            return None
        leavers = tuple(
            Leaver(each.seat, charter.players[each.seat].name, each.cause, each.charge)
            for each in motion.departures
        )
        dissenters = self._count.dissenters(motion)
        waiting = tuple(charter.players[charter.people[machine]].name for machine in dissenters)
        same_game = is_same_game(charter, len(charter.people) - len(leavers))
        return Poll(leavers, self._vote is not None, waiting, same_game)

    def _move(self, about_to_share: bool) -> tuple[Motion | None, dict[int, Trouble]]:
        log, patience, bound = self._log, self._patience, self._bound is not None
        cheats = log.cheats()
        stances = {seat: each for seat, each in self._count.stances().items() if seat not in cheats}
        end = motions.common_end(log, stances)
        troubles = self.lookout.troubles(end)
        if not troubles and not bound:
            patience.forget()
        for seat in patience.given_up | self._count.two_faced() | (self._bound or set()):
            troubles.setdefault(seat, _LOST_FOR_GOOD)
        slow = patience.slow - troubles.keys()
        troubles |= dict.fromkeys(slow, _LOST_FOR_GOOD)
        if troubles:
            causes = {seat: trouble.cause for seat, trouble in troubles.items()}
            votes = {seat: each.vote for seat, each in stances.items() if each.vote}
            if self._vote and self._machine.seat is not None:
                votes[self._machine.seat] = self._vote
            return motions.go_on_without(log, end, causes, slow, votes), troubles
        referee, newcomer = log.referee, None
        if bound or (about_to_share and referee.deal.phase is Phase.SHARE and not referee.entered):
            promised = self._promise.newcomer if bound and self._promise else None
            newcomer = self._queue.first(promised)
        return (motions.move(log, end, {}, newcomer) if newcomer or bound else None), troubles

    def _vote_as_newcomer(self) -> None:
        """Without a seat, our only vote is for the motion that gives us one."""
        self._vote = None
        seating_us = motions.move(self._log, self._log.referee.round, {}, self._machine.me)
        if any(stance.vote == seating_us for stance in self._count.stances().values()):
            self._vote = self._promise = seating_us
            if not self._count.dissenters(seating_us):
                self._count.as_heard(seating_us)

    def _press(self, vote: Motion, seconds: float) -> None:
        """Wait for the others' votes, and then for their signatures."""
        patience, self._promise = self._patience, vote
        self._promised_at, self._promised_in_round = self._machine.now, self._log.referee.round
        if vote.newcomer and not patience.wait_for_newcomer(vote.newcomer, seconds):
            return
        if dissenters := self._count.dissenters(vote):
            if not vote.newcomer and self._may_insist(vote, dissenters):
                patience.wait_for_votes(dissenters, vote, seconds)
        elif draft := self._count.as_heard(vote):
            self._bind()
            patience.wait_for_signatures(draft.game, self._drafts.unsigned_by(draft), seconds)

    def _may_insist(self, vote: Motion, dissenters: list[bytes]) -> bool:
        """A trouble that only we may have been shown is no ground for leaving most of the rest."""
        seen_by_all = {self._room.others[m] for m in self._room.absent()} | self._log.cheats()
        outvoted = 2 * len(dissenters) > len(self._count.voters(vote))
        return bool(vote.leaving & seen_by_all) or self._bound is not None or not outvoted

    def _bind(self) -> None:
        if self._promise and self._machine.seat is not None:
            self._bound = (self._bound or set()) | self._promise.leaving

    def _withdraw(self) -> None:
        """Our vote may still be in flight, so play on only once the others have dropped theirs.

        Someone may yet be shown it and sign, so we stand by it until its round closes.
        """
        if self._bound is not None or (self._consent is None and self._promise is None):
            return
        others_voting = any(stance.vote for stance in self._count.stances().values())
        if others_voting and self._machine.now - self._promised_at <= WITHDRAWAL_S:
            return
        lapsed = self._promise and self._promised_in_round != self._log.referee.round
        if lapsed:
            self._promise = None
        if lapsed or self._motion is None:
            self._consent, self._forgives = None, False
