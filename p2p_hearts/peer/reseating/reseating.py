"""Changing the players: joins the grounds, the poll and the vote to the messages of a game.

It also decides what to do about a sequel that leaves this machine out.
"""

import contextlib
from collections.abc import Iterable, Iterator

from p2p_hearts.peer import timers
from p2p_hearts.peer.attendance import Attendance
from p2p_hearts.peer.effects import Adopt, Consider, Effect, Memo, Send, Signed
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import Act, Tally
from p2p_hearts.peer.notices import Notices
from p2p_hearts.peer.reseating.grounds import Grounds
from p2p_hearts.peer.reseating.newcomers import Application, Inviting
from p2p_hearts.peer.reseating.polling import Polling, Situation
from p2p_hearts.peer.reseating.tallies import Tallies, as_proposal, read_proposed
from p2p_hearts.peer.view import Elsewhere
from p2p_hearts.table.chain import Log
from p2p_hearts.table.charter import Charter
from p2p_hearts.table.seating import common_end
from p2p_hearts.table.succession import has_quorum, stayers, tell_change
from p2p_hearts.table.transcript import Record
from p2p_hearts.wire.codec import Malformed


class Reseating:
    """One machine's part in every change of players of a game."""

    def __init__(self, machine: Machine, attendance: Attendance, notices: Notices) -> None:
        self._machine, self._attendance = machine, attendance
        self._tallies: dict[bytes, Tallies] = {}  # by the game id of each log
        self._unpaused_s = 0.0
        self.application = Application(machine, attendance)
        self._inviting = Inviting(machine, attendance)
        self.reseat(notices)

    def reseat(self, notices: Notices) -> None:
        """Start afresh under a new charter. Votes on earlier logs stay, for those who lag."""
        machine = self._machine
        self._tallies = {
            log.charter.game: self._tallies.get(log.charter.game) or Tallies(machine, log)
            for log in machine.chain.logs
        }
        self._notices, self._head = notices, self._tallies[machine.chain.head.charter.game]
        self.grounds = Grounds(machine, self._attendance, notices)
        self.polling = Polling(machine, self._attendance, self._head)
        self.elsewhere: Elsewhere | None = None
        self._way_back: Record | None = None

    @property
    def is_holding(self) -> bool:
        """Whether this machine must make no entry, because it has signed a next charter."""
        return bool(self._head.vote.outstanding)

    @property
    def is_pending(self) -> bool:
        """Whether a change of players is on offer or may be in a moment, so no deal is shared."""
        return bool(self.polling.offers) or self._inviting.is_undecided

    @property
    def discredited(self) -> set[bytes]:
        """The machines whose own signatures show that they are altered."""
        log = self._machine.chain.head
        cheats = (log.charter.players[seat].machine for seat in log.fouls)
        return {*cheats, *self._attendance.two_faced, *self._head.vote.two_faced}

    def recall(self, memos: Iterable[Memo]) -> None:
        for memo in memos:
            if isinstance(memo, Tally) or (isinstance(memo, Signed) and memo.gatherer is None):
                charter = Charter.read(memo.charter)
                tallies = self._tallies.get(charter.previous.game)
                if tallies and isinstance(memo, Tally):
                    tallies.hear(charter, memo.words)
                elif tallies and tallies.is_player:  # An application binds a visitor to nothing.
                    tallies.say(Act.SIGN, charter)

    def receive(self, sender: bytes, tally: Tally) -> Iterator[Effect]:
        charter, log = read_proposed(tally.charter), self._machine.chain.head
        tallies = self._tallies.get(charter.previous.game)
        # We must not refuse a proposal for no better reason than that we lag.
        is_ahead = charter.previous.rounds > log.referee.round and not log.fouls
        if tallies and not (tallies is self._head and is_ahead):
            yield from tallies.receive(sender, charter, tally.words)

    def consider(self, arrived: Consider) -> Iterator[Effect]:
        machine, charter = self._machine, arrived.charter
        if machine.me in charter.people:
            self._tallies[charter.previous.game].hear_signed(charter, arrived.record)
        elif must_follow(machine, self._attendance, charter):
            yield Adopt(arrived.record)
        elif elsewhere := as_elsewhere(machine, charter):
            if elsewhere.is_real or not (self.elsewhere and self.elsewhere.is_real):
                self.elsewhere, self._way_back = elsewhere, arrived.record
            if elsewhere.is_real and machine.mode.auto:
                yield from self.rejoin(elsewhere.game)

    def rejoin(self, game: str) -> Iterator[Effect]:
        if self.elsewhere and self._way_back and self.elsewhere.game == game:
            yield Adopt(self._way_back)

    def tick(
        self, seconds: float, beat: bool, *, ready: bool, unattended: bool, wants_seat: bool
    ) -> Iterator[Effect]:
        """Weigh the grounds, and say what the vote calls for. `seconds` is 0 in a pause."""
        offers, agreed = [], None
        for tallies in self._tallies.values():
            yield from tallies.convict()
        # Whoever refused may need a moment to find the grounds too, so we retry once a beat, by
        # the clock that times the refuser and us: the one that stands still in a pause.
        beats, self._unpaused_s = divmod(self._unpaused_s + seconds, timers.BEAT_S)
        if self._machine.seat is not None:
            with contextlib.suppress(Malformed):  # Altered programs can make the terms unsound.
                self._weigh(seconds, ready, unattended)
            offers = self.polling.offers
            if offers and offers[-1].agreed:
                charter = offers[-1].charter
                agreed = charter if beats or not charter.previous.attempt else None
        if wants_seat:
            yield from self.application.tick()
        else:
            self.application.withdraw()
        charters = [each for offer in offers for each in (offer.charter, offer.other) if each]
        head = self._head
        for tallies in self._tallies.values():
            offered, wanted = (charters, agreed) if tallies is head else ([], None)
            if tallies.charters or wanted:
                word = self._inviting.newcomers_word
                yield from tallies.decide(offered, wanted, self._attendance.neighbours, word)
            if self._head is not head:  # That put another charter in force.
                return
        if beat:
            yield from self._gossip(charters)

    def _weigh(self, seconds: float, ready: bool, unattended: bool) -> None:
        log, attendance = self._machine.chain.head, self._attendance
        offered = self.polling.offers[0].charter if self.polling.offers else log.charter
        changing = log.charter.people.keys() ^ offered.people.keys()
        self.grounds.tick(seconds, changing | {*self._notices.left()})
        self._inviting.tick(seconds, self._head)
        end, grounds, invitation = log.referee.round, {}, self._inviting.invitation
        if log.fouls:
            said = {seat: attendance.status(each) for each, seat in attendance.others.items()}
            end = common_end(log, {seat: s.recent for seat, s in said.items() if s})
        if log.referee.match.winner is None:
            grounds = self.grounds.found(end, self._head.vote.two_faced)
        self.polling.tick(seconds, Situation(end, grounds, invitation, ready, unattended))

    def _gossip(self, offered: list[Charter]) -> Iterator[Effect]:
        """Repeat all that could still decide something, so that losses and lies even out."""
        attendance, head, vote = self._attendance, self._head, self._head.vote
        evidence = [vote.two_faced[each] for each in attendance.others if each in vote.two_faced]
        proposals = [*map(as_proposal, offered), *vote.outstanding, *evidence]
        earlier = [vote.last_void(each.terms) for each in proposals]
        for proposal in dict.fromkeys([*earlier, *proposals]):
            if proposal in head.charters and proposal:
                yield Send(attendance.neighbours, head.tally(proposal))
        for faces in map(attendance.faces.get, attendance.others):
            if faces and (offered or attendance.two_faced):
                yield from (Send(list(attendance.others), face) for face in faces)
        game = self._machine.chain.head.charter.game
        statuses = filter(None, map(attendance.status, attendance.neighbours))
        behind = [each.person.machine for each in statuses if each.game != game]
        for tallies in self._tallies.values():
            if taken := tallies.vote.taken:
                yield Send([each for each in behind if each in taken.people], tallies.tally(taken))


def must_follow(machine: Machine, attendance: Attendance, charter: Charter) -> bool:
    """Whether to adopt a sequel that leaves us out.

    Only a quorum moves a seated machine, and not from a game that it has gone on with.
    """
    before, *ours = _logs_since(machine, charter)
    earlier, is_real = before.charter, _is_real(before, charter)
    if _undoes_a_score(before, charter):
        return False
    if not ours and not is_real:
        # An onlooker has nothing at stake, and follows even a few once the rest have gone quiet.
        staying = stayers(earlier, charter)
        statuses = [attendance.status(m) for m, s in attendance.others.items() if s not in staying]
        is_deserted = not any(status and status.game == earlier.game for status in statuses)
        return machine.seat is None and bool(staying) and is_deserted
    if not is_real or any(machine.me in log.charter.people and log.referee.round for log in ours):
        return False
    if not (ours and _is_real(before, ours[0].charter)):
        return True
    has_scored = any(log.referee.scores_within(log.referee.round) for log in ours)
    return not has_scored and as_proposal(ours[0].charter).rank < as_proposal(charter).rank


def as_elsewhere(machine: Machine, charter: Charter) -> Elsewhere | None:
    """The offer to go there by choice, unless we are with a quorum and they are not."""
    before, *ours = _logs_since(machine, charter)
    earlier, staying = before.charter, stayers(before.charter, charter)
    with_us = (
        stayers(earlier, ours[0].charter) if ours else set(earlier.people.values()) - {*staying}
    )
    we_are_real, they_are_real = has_quorum(earlier, with_us), _is_real(before, charter)
    if machine.seat is None or not staying or (we_are_real and not they_are_real):
        return None
    undoes_a_score = _undoes_a_score(before, charter)
    if undoes_a_score and before.referee.match.winner is not None:
        return None  # they signed our ending too, and it outranks theirs
    is_real = they_are_real and not we_are_real and not undoes_a_score
    return Elsewhere(charter.game.hex(), tell_change(earlier, charter), is_real)


def _logs_since(machine: Machine, charter: Charter) -> list[Log]:
    """The log that the charter follows, and our own sequels to that log."""
    return machine.chain.logs[machine.chain.place_for(charter) - 1 :]


def _is_real(before: Log, charter: Charter) -> bool:
    return has_quorum(before.charter, stayers(before.charter, charter))


def _undoes_a_score(log: Log, charter: Charter) -> bool:
    """Whether the charter drops a hand that we scored.

    A quorum may have missed its last trick. But a game that has ended for us stays so.
    """
    referee = log.referee
    end = charter.previous.rounds
    if _is_real(log, charter) and referee.match.winner is None:
        end += charter.rules.seats
    return len(referee.scores_within(end)) < len(referee.scores_within(referee.round))
