"""Before a machine has a game: signing the table that the room planned, or asking to visit one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from p2p_hearts.peer import commands, timers
from p2p_hearts.peer.effects import Adopt, Consider, Effect, Remember, Send, Signed
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import (
    MAX_VISITORS,
    Goodbye,
    Hello,
    Message,
    Reason,
    Signatures,
    Welcome,
)
from p2p_hearts.peer.view import Ended, Event, Outcome, Update
from p2p_hearts.rules import Rules
from p2p_hearts.table.charter import Charter, Occasion, SignedCharter, Terms
from p2p_hearts.table.gaps import what_we_have
from p2p_hearts.table.keyring import Person, is_sound
from p2p_hearts.table.seating import continuation, seat_players
from p2p_hearts.table.transcript import Kind, Record
from p2p_hearts.wire.codec import Malformed, encode

_REFUSALS = {
    Reason.FULL: "The table has no place for you just now.",
    Reason.REMOVED: "The table did not let you in.",
    Reason.NO_SPECTATORS: "This table allows no spectators.",
}


class PlannedSeat(NamedTuple):
    name: str
    key: bytes
    machine: bytes


class Continued(NamedTuple):
    """Where the last log of an earlier game ends, and the totals that the players agreed to."""

    game: bytes
    rounds: int
    totals: tuple[int, ...]


@dataclass(frozen=True)
class Plan:
    """A table as the room has fixed it. `seats` has None for each bot."""

    rules: Rules
    seats: tuple[PlannedSeat | None, ...]
    level: str = "normal"
    spectators: bool = True
    occasion: Occasion | None = None
    continued: Continued | None = None


class Gathering:
    """The stage of a peer whose table is signing its first charter.

    Nobody leads: each machine shows its keys, draws up the same charter, and signs it. After a
    restart there is no `plan`, and only the charters that were `signed` are completed.
    """

    def __init__(self, machine: Machine, plan: Plan | None, signed: list[Charter]) -> None:
        self._machine, self._plan = machine, plan
        self.spectators: dict[bytes, Hello] = {}
        self._people: dict[bytes, Person] = {machine.me: machine.keys.person}
        self._drafts = {each.game: (each, machine.keys.sign_charter(each)) for each in signed}
        self._heard_at = machine.now
        planned = [each.machine for each in plan.seats if each] if plan else signed[-1].people
        self.neighbours = [each for each in planned if each != machine.me]

    def receive(self, sender: bytes, message: Message) -> Iterator[Effect]:
        match message:
            case Hello(person, True) if person.machine == sender:
                if sender in self.spectators or len(self.spectators) < MAX_VISITORS:
                    self.spectators[sender] = message
            case _ if sender not in self.neighbours:
                pass
            case Hello(person) if person.machine == sender and sender not in self._people:
                if is_sound(person):
                    self._people[sender] = person
                    yield from self._greet([sender])
            case Signatures():
                yield from self._merge(message)
        if sender in self.neighbours:
            self._heard_at = self._machine.now

    def consider(self, arrived: Consider) -> Iterator[Effect]:
        """Adopt our own charter, or the next of the game that this table continues."""
        chain, continued = self._machine.chain, self._plan and self._plan.continued
        is_next = chain.place_for(arrived.charter) == len(chain.logs)
        is_wanted = continued and is_next and chain.index(continued.game) is None
        if self._machine.me in arrived.charter.people or is_wanted:
            yield Adopt(arrived.record)

    def command(self, command: commands.Command) -> Iterator[Effect]:
        if isinstance(command, commands.Leave):
            yield Ended(Outcome.LEFT, "You left before the game began.")

    def tick(self, seconds: float, beat: bool) -> Iterator[Effect]:
        machine = self._machine
        if machine.now - self._heard_at > max(machine.mode.patience_s, timers.GIVE_UP_S):
            yield Ended(Outcome.STOPPED, "The table stopped answering before the game began.")
            return
        if beat:
            yield from self._greet(self.neighbours)
        draft = self._draft()
        if draft and draft.game not in self._drafts and machine.keys.is_seated_truly(draft):
            self._drafts[draft.game] = draft, machine.keys.sign_charter(draft)
            yield Remember(Signed(draft.body, machine.keys.name, machine.me), sync=True)
            yield from self._share(draft.game)

    def speak(self, beat: bool) -> Iterator[Effect]:
        for game in list(self._drafts) if beat else ():
            if self._machine.seat is None:
                yield from self._share(game)

    def update(self, event: Event | None) -> Update:
        return Update(event)

    def _greet(self, machines: list[bytes]) -> Iterator[Effect]:
        yield Send(machines, Hello(self._machine.keys.person, watching=False))
        yield Send(machines, what_we_have(self._machine.chain))

    def _draft(self) -> Charter | None:
        """The planned charter, once all have shown their keys and any earlier game is checked.

        There is only ever one, unless evidence of a cheat in the earlier game comes late.
        """
        plan, chain = self._plan, self._machine.chain
        if plan is None or (self._drafts and not plan.continued) or not self._has_earlier(plan):
            return None
        people = {}
        for seat, planned in enumerate(plan.seats):
            if planned:
                person = self._people.get(planned.machine)
                if person is None or person.key != planned.key:
                    return None
                people[seat] = planned.name, person
        occasion = chain.head.charter.terms.occasion if plan.continued else plan.occasion
        players = seat_players(people, plan.rules.seats, occasion)
        if chain.convicted_keys() & {player.key for player in players}:
            return None
        previous, rules = continuation(chain, players), plan.rules.words()
        terms = Terms(
            chain.version, rules, plan.level, plan.spectators, players, previous, occasion
        )
        try:
            draft = Charter.draw_up(terms)
            chain.place_for(draft)
        except Malformed:
            return None
        return draft

    def _has_earlier(self, plan: Plan) -> bool:
        chain = self._machine.chain
        if not (plan.continued and chain.logs):
            return plan.continued is None
        referee = chain.head.referee
        return plan.continued == (referee.charter.game, referee.round, referee.match.totals)

    def _merge(self, message: Signatures) -> Iterator[Effect]:
        if message.game in self._drafts:
            charter, held = self._drafts[message.game]
            news = {
                seat: signature
                for seat, signature in enumerate(message.by_seat[: len(charter.players)])
                if signature and seat not in held and charter.is_signed_by(seat, signature)
            }
            if news:
                held |= news
                yield from self._share(message.game)

    def _share(self, game: bytes) -> Iterator[Effect]:
        charter, held = self._drafts[game]
        by_seat = tuple(map(held.get, range(len(charter.players))))
        if None in by_seat:
            yield Send(self.neighbours, Signatures(game, by_seat))
        else:
            signed = SignedCharter(charter.body, tuple(filter(None, by_seat)))
            yield Adopt(Record(Kind.CHARTER, encode(signed)))


class Knocking:
    """A latecomer or a spectator, who asks one seated machine to let it in."""

    def __init__(self, machine: Machine, contact: bytes) -> None:
        self._machine, self._contact = machine, contact
        self.neighbours = [contact]
        self.welcomed = False
        self._heard_at = machine.now

    def receive(self, sender: bytes, message: Message) -> Iterator[Effect]:
        match message:
            case _ if sender != self._contact:
                pass
            case Welcome():
                self.welcomed, self._heard_at = True, self._machine.now
                yield Send([sender], what_we_have(self._machine.chain))
            case Goodbye(Reason.KEY_TAKEN):
                pass  # our own seat, until the table notices that its old machine is silent
            case Goodbye(reason):
                yield Ended(Outcome.STOPPED, _REFUSALS[reason])

    def consider(self, arrived: Consider) -> Iterator[Effect]:
        if self.welcomed and arrived.sender == self._contact:
            yield Adopt(arrived.record)

    def command(self, command: commands.Command) -> Iterator[Effect]:
        if isinstance(command, commands.Leave):
            yield Ended(Outcome.LEFT, "You left before you had a seat.")

    def tick(self, seconds: float, beat: bool) -> Iterator[Effect]:
        machine = self._machine
        if machine.now - self._heard_at > timers.GIVE_UP_S:
            yield Ended(Outcome.STOPPED, "The table did not answer.")
        elif beat:
            yield Send(self.neighbours, Hello(machine.keys.person, machine.mode.watching))

    def speak(self, beat: bool) -> Iterator[Effect]:
        yield from ()

    def update(self, event: Event | None) -> Update:
        return Update(event)
