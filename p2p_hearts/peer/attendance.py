"""Who is here: signed statuses, their relaying, and the visitors that a game lets in."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from p2p_hearts.crypto.signing import is_signed
from p2p_hearts.peer import timers
from p2p_hearts.peer.effects import Effect, Send
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import (
    MAX_STATUS_BYTES,
    MAX_VISITORS,
    Hello,
    Presence,
    Reason,
    Status,
    Visitor,
)
from p2p_hearts.table.keyring import Person, is_sound, sharing_keys
from p2p_hearts.wire.allowance import Allowance, Rate
from p2p_hearts.wire.codec import decode, encode

MAX_FORMER_PLAYERS = 8
# A status may be relayed, and may change ours. Were a flood of them passed on, the others would
# stop reading us, and take us for silent.
STATUSES_PER_SECOND = 10
_LABEL = "sign/status"


class _Heard(NamedTuple):
    presence: Presence
    status: Status
    at: float


class _Admission(NamedTuple):
    """A visitor's signing key, when it was last seen, and the hand in which it was let in."""

    key: bytes
    seen_at: float
    hand: int


class Attendance:
    """Whom one machine hears at a game, and what each of them last said."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.others: dict[bytes, int] = {}  # the seat of every other seated machine
        self.faces: dict[bytes, list[Person]] = {}  # the keys of each; a second list is a lie
        self.two_faced: set[bytes] = set()  # the seated whose keys no charter can rely on
        self._players: dict[bytes, bytes] = {}  # signing key by machine, former players included
        self._visitors: dict[bytes, _Admission] = {}
        self._heard: dict[bytes, _Heard] = {}
        self._direct_at: dict[bytes, float] = {}
        self._heard_at: dict[bytes, float] = {}  # seated machines; silence counts from the charter
        self._said: Status | None = None
        self._may_change = Allowance(Rate(2 * STATUSES_PER_SECOND, 1 / STATUSES_PER_SECOND))

    @property
    def neighbours(self) -> list[bytes]:
        return [*self._players, *self._visitors]

    def reseat(self) -> None:
        """Keep the players of the charter in force, and those who left and may come back."""
        machine, players = self._machine, dict(self._players)
        for charter in (log.charter for log in machine.chain.logs):
            for each, seat in charter.people.items():
                players.pop(each, None)
                players[each] = charter.players[seat].key
        seated, cheats = machine.chain.head.charter.people, machine.chain.convicted_keys()
        recent = list(players.items())[-len(seated) - MAX_FORMER_PLAYERS :]
        self._players = {m: key for m, key in recent if m in seated or key not in cheats}
        self._players.pop(machine.me, None)
        self.others = {each: seat for each, seat in seated.items() if each != machine.me}
        self._visitors = {m: seen for m, seen in self._visitors.items() if m not in players}
        self._heard_at = dict.fromkeys(self.others, machine.now)
        self._find_the_two_faced()

    def greet(self, hello: Hello) -> Reason | None:
        """Let a newly paired machine in, or say why not."""
        chain, person = self._machine.chain, hello.person
        charter = chain.head.charter
        if person.machine in self.neighbours:
            return None
        if not is_sound(person) or (person.key in chain.convicted_keys() and not hello.watching):
            return Reason.REMOVED
        if hello.watching and not charter.terms.spectators:
            return Reason.NO_SPECTATORS
        if not hello.watching:
            twin = next((p.machine for p in charter.players if p.key == person.key), None)
            if twin and twin not in self.silent_for(timers.ABSENT_S):
                return Reason.KEY_TAKEN
            if not twin and len(charter.people) == len(charter.players):
                return Reason.FULL
        is_in = self._let_in(Visitor(person.machine, person.key), may_displace=not hello.watching)
        return None if is_in else Reason.FULL

    def receive(self, sender: bytes, presence: Presence) -> Iterator[Effect]:
        now, author = self._machine.now, presence.machine
        held = self._heard.get(author)
        if held and presence.number <= held.presence.number:
            if presence == held.presence and sender == author:
                self._direct_at[author] = held.at  # A relay was quicker. A repeat is no news.
            elif presence.number < held.presence.number and not self.status(author):
                # Or old statuses, replayed to the sender, would keep the author alive there alone.
                yield Send([sender], held.presence)
        elif (status := self._open(presence)) and self._may_change.take(now, author):
            self._heard[author] = _Heard(presence, status, now)
            if sender == author:
                self._direct_at[author] = now
            if author in self.others:
                self._heard_at[author] = now
            self.compare(status.person)
            if author in self._visitors:
                self._let_in(Visitor(author, status.person.key))
            for visitor in status.visitors if author in self.others else ():
                self._let_in(visitor, may_displace=True)
            yield Send(self.cut_off_from(author, but=sender), presence)
            newly_lost = set(held.status.hears if held else ()) - set(status.hears)
            for lost in (each for each in self.others if each in newly_lost and self.status(each)):
                yield Send([author], self._heard[lost].presence)

    def compare(self, person: Person) -> None:
        """Note a player's keys, from which every machine must draw up the same next charter."""
        if self._players.get(person.machine) == person.key and is_sound(person):
            faces = self.faces.setdefault(person.machine, [])
            if len(faces) < 2 and all(person.keys != face.keys for face in faces):
                faces.append(person)
                self._find_the_two_faced()

    def _find_the_two_faced(self) -> None:
        faces = [self.faces[each] for each in self.others if each in self.faces]
        lenders = {p.lender.key for p in self._machine.chain.head.charter.players if p.lender}
        unfit = {each[0].machine for each in faces if each[1:] or lenders & {*each[0].keys[1:]}}
        self.two_faced = unfit | sharing_keys(each[0] for each in faces)

    def status(self, machine: bytes) -> Status | None:
        """What a machine is saying now; None if it has fallen silent."""
        heard = self._heard.get(machine)
        return heard.status if heard and self._machine.now - heard.at < timers.ABSENT_S else None

    def silent_for(self, seconds: float) -> dict[bytes, float]:
        """The seated machines of which we have had no news, direct or relayed, and for how long."""
        now = self._machine.now
        return {machine: now - at for machine, at in self._heard_at.items() if now - at >= seconds}

    def heard_directly(self) -> tuple[bytes, ...]:
        since = self._machine.now - timers.RELAY_S
        return tuple(m for m in self.neighbours if self._direct_at.get(m, since) > since)

    def visiting(self) -> dict[bytes, Status]:
        """The machines without a seat that are heard from."""
        return {m: s for m in sorted(self._heard.keys() - self.others) if (s := self.status(m))}

    def asking(self) -> dict[bytes, Person]:
        """Those who want a seat, by machine. One that is busy catching up keeps its place."""
        since = self._machine.now - timers.GRACE_S
        return {
            machine: heard.status.person
            for machine, heard in self._heard.items()
            if heard.status.wants_seat and heard.at > since and machine not in self.others
        }

    def visitors(self) -> tuple[Visitor, ...]:
        """Those whom we hear directly, for the other machines to let in too."""
        hears = self.heard_directly() if self._visitors else ()
        return tuple(Visitor(m, each.key) for m, each in self._visitors.items() if m in hears)

    def expected(self) -> list[bytes]:
        """The players, and the visitors just let in or seen, whether we have heard them or not."""
        since = self._machine.now - timers.ABSENT_S
        return [*self.others, *(m for m, v in self._visitors.items() if v.seen_at > since)]

    def cut_off_from(self, author: bytes, but: bytes) -> list[bytes]:
        """Those who have asked us to pass on what `author` says."""
        if self._machine.seat is None:
            return []
        statuses = {m: self.status(m) for m in self.neighbours if m not in (author, but)}
        return [m for m, status in statuses.items() if status and author not in status.hears]

    def announce(self, status: Status, beat: bool) -> Iterator[Effect]:
        """Send our status on every beat, and at once when it changes."""
        machine = self._machine
        if beat or status != self._said:
            self._said, number, body = status, machine.next_number(), encode(status)
            signature = machine.keys.signer.sign(_LABEL, _signed_bytes(machine.me, number, body))
            yield Send(self.neighbours, Presence(machine.me, number, body, signature))
        if beat:
            since = machine.now - timers.ANSWER_S
            self._visitors = {m: each for m, each in self._visitors.items() if each.seen_at > since}
            for notes in (self._heard, self._direct_at, self.faces):
                for stranger in notes.keys() - self.neighbours:
                    del notes[stranger]

    def _open(self, presence: Presence) -> Status | None:
        author = presence.machine
        key = self._players.get(author) or self._visitors.get(author, (None,))[0]
        return None if key is None else _signed_status(key, presence)

    def _let_in(self, visitor: Visitor, may_displace: bool = False) -> bool:
        """Admit a visitor if there is a place, or that of one who came in an earlier hand."""
        machine, visitors = self._machine, self._visitors
        if visitor.machine in self._players or visitor.machine == machine.me:
            return True
        hand = machine.chain.head.referee.deal.public.number
        if visitor.machine not in visitors and len(visitors) >= MAX_VISITORS:
            earliest = min(visitors, key=lambda each: (visitors[each].hand, each))
            if not may_displace or visitors[earliest].hand >= hand:
                return False
            del visitors[earliest]
        known = visitors.get(visitor.machine, _Admission(visitor.key, 0, hand))
        visitors[visitor.machine] = known._replace(seen_at=machine.now)
        return True


@functools.lru_cache(maxsize=128)
def _signed_status(key: bytes, presence: Presence) -> Status | None:
    """The status, if it is this key's own. A lender's seats all get the same ones."""
    author = presence.machine
    signed = _signed_bytes(author, presence.number, presence.status)
    if not is_signed(key, presence.signature, _LABEL, signed):
        return None
    status = decode(Status, presence.status, MAX_STATUS_BYTES)
    is_theirs = (status.person.machine, status.person.key) == (author, key)
    return status if is_theirs and is_sound(status.person) else None


def _signed_bytes(machine: bytes, number: int, status: bytes) -> bytes:
    return machine + number.to_bytes(8, "big") + status
