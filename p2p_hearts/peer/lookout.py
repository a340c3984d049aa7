"""Noticing who is holding the game up: a cheat, a leaver, a silent machine or a staller."""

from dataclasses import dataclass

from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.room import Room
from p2p_hearts.peer.turns import NEXT_HAND_S
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.events import Cause

OVERRUN_S = 15
OFFER_AFTER_SILENCE_S = 10


@dataclass(frozen=True)
class Trouble:
    cause: Cause
    age_s: float


class Lookout:
    def __init__(self, machine: Machine, room: Room) -> None:
        self._machine, self._room, self._log = machine, room, machine.chain.head
        self._round = 0
        self._owing_s: dict[int, float] = {}
        self._astray_s: dict[int, float] = {}
        self._noticed_at: dict[int, float] = {}

    def tick(self, seconds: float) -> None:
        """`seconds` is 0 while the game is held, since then nobody is late."""
        charter, referee = self._log.charter, self._log.referee
        if referee.round != self._round:
            self._round, self._owing_s = referee.round, {}
        owing = {charter.person_behind(seat) for seat in referee.waiting_for}
        astray = {seat for machine, seat in self._room.others.items() if self._is_astray(machine)}
        self._owing_s = {seat: self._owing_s.get(seat, 0) + seconds for seat in owing}
        self._astray_s = {seat: self._astray_s.get(seat, 0) + seconds for seat in astray}

    def troubles(self, rounds: int) -> dict[int, Trouble]:
        """By the seat of each troublesome machine's person, if the log ended after `rounds`."""
        machine, absent = self._machine, self._room.absent()
        cheats = self._log.cheats(rounds)
        patient_s = machine.conduct.patience_s if machine.conduct.auto else OFFER_AFTER_SILENCE_S
        causes, silence_s = {}, {}
        for other, seat in self._room.others.items():
            if seat in cheats:
                causes[seat] = Cause.CHEATED
            elif other in absent and self._room.has_left(other):
                causes[seat] = Cause.LEFT
            elif other in absent and absent[other] >= min(patient_s, OFFER_AFTER_SILENCE_S):
                causes[seat], silence_s[seat] = Cause.LOST, absent[other]
            elif self._is_late(seat):
                causes[seat] = Cause.LOST
        self._noticed_at = {
            seat: self._noticed_at.get(seat, machine.now - silence_s.get(seat, 0))
            for seat in causes
        }
        return {
            seat: Trouble(cause, machine.now - self._noticed_at[seat])
            for seat, cause in causes.items()
        }

    def _is_astray(self, machine: bytes) -> bool:
        """Heard from, but no longer writing in this log."""
        status = self._room.status(machine)
        return status is not None and (status.game != self._log.charter.game or status.stance.bound)

    def _is_late(self, seat: int) -> bool:
        deal = self._log.referee.deal
        allowed_s: float = NEXT_HAND_S if deal.phase is Phase.SHARE else 0
        if deal.phase in (Phase.PICK, Phase.OPEN, Phase.PLAY):
            allowed_s = deal.rules.timer_s(deal.phase is Phase.PICK) or float("inf")
        overrun_s = max(self._owing_s.get(seat, 0) - allowed_s, self._astray_s.get(seat, 0))
        return overrun_s > OVERRUN_S
