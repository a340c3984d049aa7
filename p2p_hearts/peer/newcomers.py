"""Which visitor, if any, gets a bot's seat at the next deal."""

from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.room import Room
from p2p_hearts.peer.seating import seat_for

NEWCOMER_SHUNNED_S = 300


class Queue:
    def __init__(self, machine: Machine, room: Room) -> None:
        self._machine, self._room = machine, room
        self._shunned_until: dict[bytes, float] = {}
        self._closed_for_hand = 0

    def first(self, promised: bytes | None) -> bytes | None:
        """One whose charter we have signed stays first, or it could have us sign for ever."""
        machine = self._machine
        if promised and promised not in self._room.visiting():
            self.give_up_on(promised)
        if machine.chain.head.referee.deal.public.number == self._closed_for_hand:
            return None
        if promised:
            return promised
        charters = [log.charter for log in machine.chain.logs]
        for visitor, status in self._room.visiting().items():
            shunned = visitor in self._shunned_until and self._shunned_until[visitor] > machine.now
            wanted = status.manner.wants_seat and status.person.key not in self._room.cheats
            if wanted and not shunned and seat_for(status.person, charters) is not None:
                return visitor
        return None

    def give_up_on(self, visitor: bytes) -> None:
        """Nobody else is tried before this hand, so that a crowd cannot hold up the deal."""
        now = self._machine.now
        self._shunned_until = {m: at for m, at in self._shunned_until.items() if at > now}
        self._shunned_until[visitor] = now + NEWCOMER_SHUNNED_S
        self._closed_for_hand = self._machine.chain.head.referee.deal.public.number
