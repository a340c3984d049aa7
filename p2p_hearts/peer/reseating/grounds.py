"""What this machine has itself against a player: evidence, a farewell, silence or lateness.

Nothing that another machine merely claims is a ground.
"""

import math
from collections.abc import Collection
from typing import NamedTuple

from p2p_hearts.peer import timers
from p2p_hearts.peer.attendance import Attendance
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.notices import Notices
from p2p_hearts.peer.view import Countdown, Nudged
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.events import Cause


class Ground(NamedTuple):
    """A reason to go on without someone, `age_s` old. `why` follows their name on a screen."""

    cause: Cause
    why: str
    age_s: float = 0


_LATE = Ground(Cause.LOST, "is holding up the game")
_TWO_FACED = Ground(Cause.LOST, "runs a program that contradicts itself")
_LEFT = Ground(Cause.LEFT, "has left")
_CHEATED = Ground(Cause.CHEATED, "was caught cheating")


class Grounds:
    def __init__(self, machine: Machine, attendance: Attendance, notices: Notices) -> None:
        self._machine, self._attendance, self._notices = machine, attendance, notices
        self._log = machine.chain.head
        self._owed_s: dict[bytes, float] = {}  # how long each machine has owed an entry
        self._counting: object = None  # the round and the nudge that those times belong to
        self._pauses: set[tuple[bytes, int]] = set()  # by whom, and their numbers

    def tick(self, seconds: float, excusing: Collection[bytes]) -> None:
        """Count how long each machine has owed an entry.

        It is not late while trouble with any other, in `excusing`, may hold it up.
        Its own trouble never excuses it. A pause that we hear of may have held the others for
        longer than we know, so it starts their time afresh.
        """
        charter, referee, notices = self._log.charter, self._log.referee, self._notices
        if self._counting != (counting := (referee.history, notices.nudged)):
            self._counting, self._owed_s = counting, {}
        pauses = {(pause.machine, pause.number) for pause in notices.pauses}
        pausers = {machine for machine, _ in pauses - self._pauses}
        troubled = {*excusing, *self._attendance.silent_for(timers.RELAY_S)}
        self._pauses, owed_s, self._owed_s = pauses, self._owed_s, {}
        for each in (charter.players[seat].machine for seat in referee.waiting_for):
            before_s = 0 if pausers - {each} else owed_s.get(each, 0)
            self._owed_s[each] = before_s + (0 if troubled - {each} else seconds)

    def found(self, end: int, two_faced: Collection[bytes]) -> dict[bytes, Ground]:
        """Our ground against each machine, if the log were to end after `end` rounds."""
        mode, attendance = self._machine.mode, self._attendance
        grace_s = min(timers.GRACE_S, mode.patience_s) if mode.auto else timers.GRACE_S
        allowed_s = self._allowed_s()
        found = {each: _LATE for each, owed_s in self._owed_s.items() if owed_s > allowed_s}
        for each, silence_s in attendance.silent_for(max(grace_s, timers.ABSENT_S)).items():
            found[each] = Ground(Cause.LOST, "is not answering", silence_s)
        found |= dict.fromkeys((*two_faced, *attendance.two_faced), _TWO_FACED)
        found |= dict.fromkeys(self._notices.left(), _LEFT)
        for seat in self._log.cheats(end) if self._log.fouls else ():
            found[self._log.charter.players[seat].machine] = _CHEATED
        return {each: ground for each, ground in found.items() if each in attendance.others}

    def unnudged_s(self) -> float | None:
        """How long others alone have owed an untimed choice, if nobody has nudged them yet."""
        if self._allowed_s() < math.inf or self._machine.me in self._owed_s:
            return None
        return max(self._owed_s.values(), default=None)

    def nudged(self, running: bool) -> Nudged | None:
        if not (self._notices.nudged and self._owed_s and self._timer_s() == math.inf):
            return None
        seats = sorted(self._log.charter.people[each] for each in self._owed_s)
        left_s = max(0, timers.ANSWER_S - max(self._owed_s.values()))
        return Nudged(tuple(seats), Countdown(timers.ANSWER_S, left_s, running))

    def _allowed_s(self) -> float:
        timer_s = self._timer_s()
        if timer_s == math.inf and self._notices.nudged:
            return timers.ANSWER_S
        return timer_s + timers.MAX_SCREEN_LAG_S + timers.GRACE_S

    def _timer_s(self) -> float:
        deal = self._log.referee.deal
        if deal.phase.is_choice:
            return deal.rules.timer_s(deal.phase is Phase.PICK) or math.inf
        return timers.NEXT_HAND_S if deal.phase is Phase.SHARE else 0
