"""Judging the calls that the opener did not sign, and objecting to those made out of sight."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from p2p_hearts.evening.agenda import MAX_PEOPLE
from p2p_hearts.evening.board import Board, Member
from p2p_hearts.evening.links import AWAY_AFTER_S
from p2p_hearts.evening.rounds import CurrentRound, in_order
from p2p_hearts.evening.statements import (
    MAX_CALLS_REFUSED,
    MAX_CALLS_SEEN,
    Call,
    Objection,
    Stay,
    Wish,
)
from p2p_hearts.review.columns import Standing
from p2p_hearts.wire.text import folded

JUDGE_WITHIN_S = AWAY_AFTER_S
MAX_ROUNDS_AHEAD = 3  # the caller may have gone by calls that we did not


@dataclass(frozen=True)
class RoomAsSeen:
    """What this machine knows of the room, against which it holds a call."""

    current: CurrentRound
    own: Sequence[Member]  # its own person first
    listed: Collection[bytes]  # the keys on its line, or on a roll that counts
    names: Mapping[bytes, str]
    standings: Sequence[Standing]
    has_asked: bool  # the undecided, for so long that a caller may be about to go on
    settled: int
    is_overfull: bool
    returned_at: float  # when it was last out of touch
    is_returning: bool


class Witness:
    """Judges each call that the opener did not sign: was it made in the room's sight?

    A call that is neither `seen` nor objected to is still being judged, and is not acted on.
    An objection is never taken back.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        self.seen: set[bytes] = set()
        self.witnessed: set[bytes] = set()  # those of them that we did not have to take on trust
        self.pending: dict[bytes, float] = {}  # when each arrived
        self._unlisted: set[bytes] = set()  # refused when our objection had no more room
        self._key = b""  # of this machine's own person
        self._undecided_at: dict[bytes, float] = {}  # the last moment at which each own member was
        self._out_at: dict[bytes, float] = {}  # and at which they did not mean to play
        self._names_had: dict[bytes, set[str]] = {}  # by own members, as a call may cross a change
        self._promised: set[tuple[bytes, int]] = set()  # own keys, and rounds that owe them a game
        self._has_place = False  # the room has had space for us since `_returned_at`
        self._returned_at: float | None = None

    def recall(self, key: bytes) -> None:
        """After a restart: every stored call was judged."""
        self._key, self.seen = key, set(self._board.calls)
        self.witnessed = {id for id, signers in self._board.callers.items() if key in signers}

    def unjudged(self) -> set[bytes]:
        board = self._board
        new = board.calls.keys() - self.seen
        return {id for id in new if not (board.is_openers(board.calls[id]) or self._refuses(id))}

    def note_arrivals(self, now: float, voiced: Collection[bytes], caller: Member | None) -> None:
        """A call that could not count anyway is left unjudged, unless it is our own caller's."""
        board = self._board
        self.seen = {id for id in self.seen if id in board.calls and not self._refuses(id)}
        self.witnessed &= board.calls.keys()
        self._unlisted &= board.calls.keys()
        self.pending = {
            id: self.pending.get(id, now)
            for id in self.unjudged()
            if id in voiced or id in self.pending or (caller and caller.key in board.callers[id])
        }

    @property
    def is_owed_a_game(self) -> bool:
        """If so, we may yet have to strike the current round."""
        return bool(self._promised)

    def accepts(self, call: Call) -> bool:
        """Whether our members may sit down at its tables."""
        return call.id in self.seen or self._board.is_openers(call)

    def is_judging(self, caller: Member | None) -> bool:
        """Whether our caller has made a call that we have not yet taken up."""
        callers = self._board.callers
        return caller is not None and any(caller.key in callers.get(id, ()) for id in self.pending)

    def judge(self, room: RoomAsSeen) -> list[tuple[bytes, Objection]]:
        """The objections that we must now sign, or sign again, each with the key that is to.

        Somebody who has been out of touch cannot tell what the room saw, and so believes a call,
        unless the opener is here and has not come to its round.
        """
        now, board, caller, me = room.current.now, self._board, room.current.caller, room.own[0]
        self._key, refused = me.key, self._broken_promises(room)
        self._note_answers(room)
        self._note_place(room)
        is_opener, says = me.key == board.opener.key, board.opener_says
        opener_calls = caller is not None and caller.key == board.opener.key and not is_opener
        own = {id for id in self.pending if me.key in board.callers[id]}
        for id in sorted(self.pending, key=lambda id: (id not in own, board.calls[id].round)):
            call = board.calls[id]
            is_ahead = opener_calls and says is not None and call.round > says.round
            if room.is_returning and id not in own:
                if not is_ahead:
                    self.seen.add(id)
            elif id in own or (not is_opener and self._is_in_order(call, room)):
                self._accept(call, room)
                break  # the rest are held against the room as this call leaves it
            elif is_opener or now - self.pending[id] > JUDGE_WITHIN_S:
                refused.setdefault((me.key, call.round), []).append(id)
        judged = self.seen.union(*refused.values())
        self.pending = {id: at for id, at in self.pending.items() if id not in judged}
        new = ((key, self._objection(key, round, ids)) for (key, round), ids in refused.items())
        return [(key, objection) for key, objection in new if objection]

    def _accept(self, call: Call, room: RoomAsSeen) -> None:
        """An answer can cross only one call, so all answers so far are forgotten."""
        self.seen.add(call.id)
        self.witnessed.add(call.id)
        self._out_at, self._undecided_at = dict.fromkeys(self._out_at, -math.inf), {}
        seated = {each.id for table in self._board.tables_of(call) for each in table.people}
        self._promised |= {(each.key, call.round) for each in room.own if each.id in seated}

    def _broken_promises(self, room: RoomAsSeen) -> dict[tuple[bytes, int], list[bytes]]:
        """The calls of a round that has gone by without a game for somebody whom it seated.

        However that came about, nobody else may profit by it.
        """
        current, members, broken = room.current, {each.key: each for each in room.own}, {}
        for key, round in sorted(self._promised):
            member, is_current = members.get(key), round == current.number
            is_owed = member is not None and not member.badge.is_out and not room.is_returning
            if member and is_current:
                is_owed &= not (key in current.under_way or current.has_played(member))
            if is_owed and is_current and room.settled < current.agenda.last_round:
                continue
            self._promised.remove((key, round))
            if is_owed:
                calls = (self._board.calls[id] for id in self.witnessed)
                broken[key, round] = [each.id for each in calls if each.round == round]
        return broken

    def _held_objection(self, key: bytes, round: int) -> Objection:
        return self._board.objections.get(round, {}).get(key) or Objection(round, 0, ())

    def _refuses(self, call: bytes) -> bool:
        """A full objection doubts more, but a call in order is still played, if not counted."""
        listed = self._held_objection(self._key, self._board.calls[call].round).refused
        return call in listed or call in self._unlisted

    def _objection(self, key: bytes, round: int, more: Sequence[bytes]) -> Objection | None:
        old, calls = self._held_objection(key, round), self._board.calls
        refused = (*old.refused, *sorted({*more} - {*old.refused}))[:MAX_CALLS_REFUSED]
        self._unlisted |= {*more} - {*refused}
        if refused == old.refused and {*more}.isdisjoint(old.seen):
            return None
        seen = sorted(id for id in self.seen - {*more} if calls[id].round == round)
        if len(old.refused) == MAX_CALLS_REFUSED:  # what it doubts now, it doubts for good
            seen = sorted({*old.seen} - {*more})
        spared = tuple(seen[:MAX_CALLS_SEEN]) if len(refused) == MAX_CALLS_REFUSED else ()
        return Objection(round, old.number + 1, refused, spared)

    def _note_place(self, room: RoomAsSeen) -> None:
        """A newcomer is listed only where there is space. Whoever comes back may find none."""
        me = room.own[0]
        if room.returned_at != self._returned_at:
            self._returned_at, self._has_place = room.returned_at, me.key not in room.listed
        if not room.is_returning and (me.badge.seated_at or not room.is_overfull):
            self._has_place = True

    def _note_answers(self, room: RoomAsSeen) -> None:
        current = room.current
        for member in room.own:
            badge, is_new = member.badge, member.id not in self._out_at
            had = self._names_had.setdefault(member.key, set())
            had |= {badge.name, room.names.get(member.key, badge.name)}
            is_out = badge.is_out or current.is_out_of_reach(member)
            is_elsewhere = badge.seated_at and badge.seated_at not in current.history.tables
            if is_new or is_out or member.key in current.cheats:
                self._out_at[member.id] = current.now
            elif room.has_asked and not (current.is_in(member) or is_elsewhere):
                self._undecided_at[member.id] = current.now

    def _is_in_order(self, call: Call, room: RoomAsSeen) -> bool:
        """Whether it comes from our caller, and is one that we could have made in their place.

        Without the opener anybody on the line may make the next, since machines pass a caller
        over by clocks of their own.
        """
        board, current = self._board, room.current
        may_call = {current.caller.key} if current.caller else set()
        if call.round <= current.number + 1 and board.opener.key not in may_call:
            may_call.update(room.listed)
        may_call -= {*current.agenda.barred}
        if not any(each.key in may_call & board.callers[call.id] for each in call.roll):
            return False
        unwelcome = {*current.agenda.barred, *current.cheats}
        if any(each.plays and each.key in unwelcome for each in call.roll):
            return False
        owners = {folded(name): key for key, name in room.names.items() if key in room.listed}
        for each in call.roll:
            if each.id not in board.members or owners.get(folded(each.name), each.key) != each.key:
                return False
            if each.name not in self._names_had.get(each.key, [each.name]):
                return False
        if call.round == current.number:
            is_due = call.numbers_taken == current.numbers_taken and _seats_the_stranded(call, room)
            is_due &= room.settled < current.agenda.last_round
        else:
            is_due = 0 < call.round - current.number <= MAX_ROUNDS_AHEAD and not call.numbers_taken
            is_due &= not current.is_anything_moving
            is_due &= not any(_must_be_waited_for(member, room) for member in room.own)
            is_due &= call.agenda == current.agenda
            is_due &= call.roll == in_order(call.roll, call.agenda, call.round, room.standings)
            is_due &= not any(self._is_left_out(member, call, room) for member in room.own)
        history = current.history
        return is_due and call.after == history.heads(call.round) and history.is_fair(call)

    def _is_left_out(self, member: Member, call: Call, room: RoomAsSeen) -> bool:
        """An answer may cross the call. And the undecided are waited for only so long."""
        plays = any(each.id == member.id and each.plays for each in call.roll)
        if plays or member.badge.wish is Wish.WATCH or member.key not in room.listed:
            return False
        if all(each.key != member.key for each in call.roll):
            had_space = self._has_place or len(call.roll) < MAX_PEOPLE
            return had_space and member.key not in room.current.agenda.barred
        since = self.pending[call.id] - AWAY_AFTER_S
        return max(self._out_at[member.id], self._undecided_at.get(member.id, since)) <= since


def _must_be_waited_for(member: Member, room: RoomAsSeen) -> bool:
    """Whether the next round must wait for them. It need not for a call that does not count."""
    current, due = room.current, room.current.due.get(member.key)
    if due is None or due.call.id not in current.history.counting:
        return False
    is_on_the_way = current.is_in(member) and current.is_called(member)
    return (is_on_the_way and room.settled < current.number) or member in current.to_seat_again


def _seats_the_stranded(call: Call, room: RoomAsSeen) -> bool:
    """Whether another call of the current round seats only people whose table did not gather."""
    current = room.current
    calls = current.history.calls_of(call.round)
    if not calls or call.agenda != calls[-1].agenda:
        return False
    players = {each.key for each in call.roll if each.plays}
    return all(map(current.may_seat_again, players)) and all(
        (member.badge.table, member.badge.stay) == (current.due[member.key].id, Stay.GAVE_UP)
        for member in room.own
        if member.key in players
    )
