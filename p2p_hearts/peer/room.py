"""Who is here: signed statuses, their relaying, and the visitors that the table lets in."""

from dataclasses import dataclass

from p2p_hearts.crypto.signing import is_signed
from p2p_hearts.peer.keyring import is_sound
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import (
    MAX_STATUS_BYTES,
    MAX_VISITORS,
    Hello,
    Manner,
    Presence,
    Reason,
    Stance,
    Status,
    Visitor,
)
from p2p_hearts.wire.codec import decode, encode

SILENCE_S = 3
VISITOR_SILENCE_S = 60
MAX_FORMER_PLAYERS = 8
_LABEL = "sign/status"


@dataclass
class _Heard:
    presence: Presence
    status: Status
    at: float


class Room:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._players: dict[bytes, bytes] = {}  # signing key by machine, past players included
        self._visitors: dict[bytes, tuple[bytes, float]] = {}  # signing key, and when last seen
        self._heard: dict[bytes, _Heard] = {}
        self._direct_at: dict[bytes, float] = {}
        self._in_touch_at: dict[bytes, float] = {}
        self.cheats: set[bytes] = set()  # convicted signing keys
        self.others: dict[bytes, int] = {}  # the seat of every other seated machine

    @property
    def neighbours(self) -> list[bytes]:
        return [*self._players, *self._visitors]

    def reseat(self) -> None:
        """Admit the players of the charter in force, and those who left and may come back."""
        machine, players = self._machine, dict[bytes, bytes]()
        for log in machine.chain.logs:
            charter = log.charter
            for each, seat in charter.people.items():
                players.pop(each, None)
                players[each] = charter.players[seat].key
        seated, self.cheats = machine.chain.head.charter.people, machine.chain.convicted_keys()
        recent = list(players.items())[-len(seated) - MAX_FORMER_PLAYERS :]
        self._players = {m: key for m, key in recent if m in seated or key not in self.cheats}
        self._players.pop(machine.me, None)
        self.others = {each: seat for each, seat in seated.items() if each != machine.me}
        self._visitors = {m: seen for m, seen in self._visitors.items() if m not in players}
        for each in seated:
            self._in_touch_at.setdefault(each, machine.now)
        machine.out.admit += self.neighbours

    def greet(self, hello: Hello) -> Reason | None:
        """Let a newly paired machine in, or say why not."""
        charter, person = self._machine.chain.head.charter, hello.person
        if person.machine in self.neighbours:
            return None
        if not is_sound(person) or (person.key in self.cheats and not hello.watching):
            return Reason.REMOVED
        if hello.watching and not charter.terms.spectators:
            return Reason.NO_SPECTATORS
        if not hello.watching:
            twin = next((p.machine for p in charter.players if p.key == person.key), None)
            if twin and twin not in self.absent():
                return Reason.KEY_TAKEN
            if not twin and len(charter.people) == len(charter.players):
                return Reason.FULL
        return None if self._let_in(Visitor(person.machine, person.key)) else Reason.FULL

    def receive(self, sender: bytes, presence: Presence) -> Status | None:
        """The status inside, if it is genuine and news."""
        machine, author = self._machine, presence.machine
        if sender == author:
            self._direct_at[sender] = machine.now
        earlier = self._heard.get(author)
        if author == machine.me or (earlier and presence.number <= earlier.presence.number):
            return None
        status = self.open(presence)
        if status is None:
            return None
        self._heard[author] = _Heard(presence, status, machine.now)
        if machine.me in status.reaches or machine.seat is None:
            self._in_touch_at[author] = machine.now
        if author in self._visitors:
            self._let_in(Visitor(author, status.person.key))
        for visitor in status.visitors if author in self.others else ():
            self._let_in(visitor)
        machine.out.send(self.cut_off_from(author, but=sender), presence)
        return status

    def open(self, presence: Presence) -> Status | None:
        """The status inside, however old, if someone at this table signed it."""
        author, keys = presence.machine, self._machine.keys
        key = self._players.get(author) or self._visitors.get(author, (None,))[0]
        key = keys.signer.key if author == keys.machine else key
        signed = _signed_bytes(author, presence.number, presence.status)
        if key is None or not is_signed(key, presence.signature, _LABEL, signed):
            return None
        status = decode(Status, presence.status, MAX_STATUS_BYTES)
        person = status.person
        return (
            status if (person.machine, person.key) == (author, key) and is_sound(person) else None
        )

    def presence(self, machine: bytes) -> Presence:
        """The signed form of a machine's `status`."""
        return self._heard[machine].presence

    def status(self, machine: bytes) -> Status | None:
        """What a machine is saying now; None if it has fallen silent."""
        heard = self._heard.get(machine)
        return heard.status if heard and self._is_fresh(heard.at) else None

    def heard_directly(self) -> tuple[bytes, ...]:
        return tuple(m for m in self.neighbours if self._is_fresh(self._direct_at.get(m)))

    def has_left(self, machine: bytes) -> bool:
        return machine in self._heard and self._heard[machine].status.manner.leaving

    def visiting(self) -> dict[bytes, Status]:
        """The machines without a seat that are heard from, and not on their way out."""
        statuses = {m: self.status(m) for m in sorted(self.neighbours) if m not in self.others}
        return {m: s for m, s in statuses.items() if s and not s.manner.leaving}

    def absent(self) -> dict[bytes, float]:
        """Seconds of silence, for each seated machine that nobody here is in touch with.

        One that shuns only us, or tells only us that it has left, is not absent: it must not be
        able to make us alone stop playing.
        """
        missed = self.missed()
        if not missed:
            return {}
        witnesses = [s for m in self.others if m not in missed and (s := self.status(m))]
        return {
            each: self._machine.now - self._in_touch_at[each]
            for each in missed
            if all(each in witness.misses for witness in witnesses)
        }

    def cut_off_from(self, author: bytes, but: bytes) -> list[bytes]:
        """Those who need us to pass on what `author` says."""
        if self._machine.seat is None:
            return []
        statuses = {m: self.status(m) for m in self.neighbours if m not in (author, but)}
        return [m for m, status in statuses.items() if status and author not in status.hears]

    def announce(self, manner: Manner, stance: Stance, beat: bool) -> None:
        """Send our status on every beat, and at once when it changes."""
        machine = self._machine
        hears = self.heard_directly()
        status = Status(
            machine.keys.person,
            machine.chain.head.charter.game,
            hears,
            tuple(each for each in self.neighbours if self.status(each)),
            tuple(self.missed()),
            tuple(Visitor(m, key) for m, (key, _) in self._visitors.items() if m in hears),
            manner,
            stance,
        )
        if beat or status != self.status(machine.me):
            number, body = machine.next_number(), encode(status)
            signature = machine.keys.signer.sign(_LABEL, _signed_bytes(machine.me, number, body))
            presence = Presence(machine.me, number, body, signature)
            self._heard[machine.me] = _Heard(presence, status, machine.now)
            machine.out.send(self.neighbours, presence)
        if beat:
            self._tidy()

    def _tidy(self) -> None:
        machine = self._machine
        for leaver in filter(self.has_left, self.others):
            stayers = [each for each in self.others if each != leaver]
            machine.out.send(stayers, self._heard[leaver].presence)
        since = machine.now - VISITOR_SILENCE_S
        self._visitors = {m: seen for m, seen in self._visitors.items() if seen[1] > since}
        for table in (self._heard, self._direct_at, self._in_touch_at):
            for stranger in table.keys() - {*self.neighbours, machine.me}:
                del table[stranger]

    def missed(self) -> list[bytes]:
        since = self._machine.now - SILENCE_S
        return [m for m in self.others if self._in_touch_at[m] <= since or self.has_left(m)]

    def _is_fresh(self, at: float | None) -> bool:
        return at is not None and self._machine.now - at < SILENCE_S

    def _let_in(self, visitor: Visitor) -> bool:
        if visitor.machine in self._players or visitor.machine == self._machine.me:
            return True
        if visitor.machine not in self._visitors:
            if len(self._visitors) >= MAX_VISITORS:
                return False
            self._machine.out.admit.append(visitor.machine)
        key, _ = self._visitors.get(visitor.machine, (visitor.key, 0))
        self._visitors[visitor.machine] = key, self._machine.now
        return True


def _signed_bytes(machine: bytes, number: int, status: bytes) -> bytes:
    return machine + number.to_bytes(8, "big") + status
