"""The host's side of the lobby: filling the seats, and drafting the charter."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from p2p_hearts.peer import commands, timers
from p2p_hearts.peer.effects import Adopt, Consider, Effect, Send
from p2p_hearts.peer.hosting import Plan
from p2p_hearts.peer.lobby.signing import Drafts
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import (
    MAX_VISITORS,
    Chair,
    Goodbye,
    Hello,
    Message,
    Reason,
    Roster,
    Signatures,
)
from p2p_hearts.peer.showing import lobby_view
from p2p_hearts.peer.view import Ended, Event, Note, Outcome, Update
from p2p_hearts.rules import Rules
from p2p_hearts.table.charter import Charter, Player, Terms, write_terms
from p2p_hearts.table.gaps import what_we_have
from p2p_hearts.table.keyring import Person, is_sound, sharing_keys
from p2p_hearts.table.seating import bot_name, continuation, seat_players
from p2p_hearts.wire.codec import Malformed
from p2p_hearts.wire.text import distinct_name


@dataclass
class _Guest:
    name: str
    machine: bytes
    key: bytes
    heard_at: float
    hello: Hello | None = None  # None after a restart, until the guest speaks again


class _Bot:
    pass


class Host:
    def __init__(self, machine: Machine, drafts: Drafts, plan: Plan) -> None:
        self._machine, self._drafts, self._plan = machine, drafts, plan
        self._seats: list[_Guest | _Bot | None] = [None] * plan.rules.seats
        self._watchers: dict[bytes, _Guest] = {}
        self._removed = machine.chain.convicted_keys()
        self._sent: Roster | None = None
        if signed := drafts.latest:
            self._seats = [self._from_player(player) for player in signed.players]
            return
        self._sit(_Guest(machine.keys.name, machine.me, machine.keys.signer.key, 0))
        for _ in range(plan.keys.count(None) if plan.keys else plan.bots):
            self._sit(_Bot())

    @property
    def neighbours(self) -> list[bytes]:
        machines = [*(guest.machine for guest in self._guests().values()), *self._watchers]
        return [machine for machine in machines if machine != self._machine.me]

    @property
    def spectators(self) -> list[Hello]:
        return [watcher.hello for watcher in self._watchers.values() if watcher.hello]

    def receive(self, sender: bytes, message: Message) -> Iterator[Effect]:
        match message:
            case Goodbye():
                self._unseat(sender)
            case Hello(person) if person.machine == sender:
                reason = self._greet(message)
                yield Send([sender], Goodbye(reason, person.key) if reason else self._roster())
            case Signatures() if sender in self.neighbours:
                yield from self._drafts.merge(message)

    def consider(self, arrived: Consider) -> Iterator[Effect]:
        if self._machine.me in arrived.charter.people:
            yield Adopt(arrived.record)

    def command(self, command: commands.Command) -> Iterator[Effect]:
        seats, fresh = self._seats, not self._machine.chain.logs
        match command:
            case commands.Leave():
                yield Send(self.neighbours, Goodbye(Reason.CLOSED))
                yield Ended(Outcome.LEFT, "You closed the table.")
            case _ if self._plan.keys:
                pass
            case commands.AddBot() if None in seats:
                self._sit(_Bot())
            case commands.Remove(seat) if 0 <= seat < len(seats):
                yield from self._remove(seat)
            case commands.Swap(a, b) if fresh and {a, b} <= set(range(len(seats))):
                seats[a], seats[b] = seats[b], seats[a]
            case commands.SetRules(rules) if fresh:
                yield from self._set_rules(rules)
            case commands.Swap() | commands.SetRules():
                yield Note("A continued game keeps its seats and its rules.")
            case commands.SetLevel(level):
                self._plan = replace(self._plan, level=level)

    def tick(self, seconds: float, beat: bool) -> Iterator[Effect]:
        machine = self._machine
        limit_s = machine.conduct.patience_s if self._drafts.latest else 0
        since = machine.now - max(limit_s, timers.GRACE_S)
        for guest in [*self._guests().values(), *self._watchers.values()]:
            if guest.heard_at < since:
                self._unseat(guest.machine)
        roster = self._roster()
        if roster != self._sent:
            self._sent = roster
            yield from (Send(self.neighbours, roster), self.update(None))
            if roster.draft:
                try:
                    yield from self._drafts.sign(Charter.read(roster.draft), machine.me)
                except Malformed as error:
                    yield Note(f"These people cannot play together, as {error}; remove one.")

    def speak(self, beat: bool) -> Iterator[Effect]:
        if beat and self._drafts.latest:
            yield Send(self.neighbours, what_we_have(self._machine.chain))
            yield from self._drafts.beat()

    def update(self, event: Event | None) -> Update:
        lobby = lobby_view(self._machine, self._sent, hosting=True) if self._sent else None
        return Update(event, lobby)

    def _greet(self, hello: Hello) -> Reason | None:
        person, now = hello.person, self._machine.now
        guests = list(self._guests().values())
        if person.key in self._removed or not is_sound(person):
            return Reason.REMOVED
        if hello.watching:
            if not self._plan.spectators:
                return Reason.NO_SPECTATORS
            if person.machine not in self._watchers and len(self._watchers) >= MAX_VISITORS:
                return Reason.FULL
            self._watchers[person.machine] = _Guest(
                person.name, person.machine, person.key, now, hello
            )
            return None
        others = [g.hello.person for g in guests if g.hello and g.machine != person.machine]
        if sharing_keys([person, self._machine.keys.person, *others]):
            return Reason.KEY_TAKEN
        for guest in guests:
            if guest.machine == person.machine and guest.key == person.key:
                if guest.hello and guest.hello.person != person:
                    return Reason.REMOVED
                guest.hello, guest.heard_at = hello, now
                return None
        if any(guest.key == person.key or guest.machine == person.machine for guest in guests):
            return Reason.KEY_TAKEN
        if not self._free_seats(person.key):
            return Reason.FULL
        name = distinct_name(person.name, [guest.name for guest in guests])
        self._sit(_Guest(name, person.machine, person.key, now, hello))
        return None

    def _free_seats(self, key: bytes | None) -> list[int]:
        """For the person with this key, or for a bot."""
        planned = self._plan.keys or [key] * len(self._seats)
        return [s for s, who in enumerate(self._seats) if who is None and planned[s] == key]

    def _sit(self, who: _Guest | _Bot) -> None:
        """In a continued game people get their old seats back; the rest fill the bots' first."""
        chain = self._machine.chain
        earlier = chain.head.charter.players if chain.logs else ()
        free = self._free_seats(None)[::-1] if isinstance(who, _Bot) else self._free_seats(who.key)
        seat = min(free, key=lambda seat: bool(earlier) and not earlier[seat].bot)
        self._seats[seat] = who
        for old, player in enumerate(earlier):
            if isinstance(who, _Guest) and player.key == who.key:
                self._seats[seat], self._seats[old] = self._seats[old], who

    def _from_player(self, player: Player) -> _Guest | _Bot:
        return _Bot() if player.bot else _Guest(player.name, player.machine, player.key, 0)

    def _guests(self) -> dict[int, _Guest]:
        return {seat: who for seat, who in enumerate(self._seats) if isinstance(who, _Guest)}

    def _unseat(self, machine: bytes) -> None:
        self._watchers.pop(machine, None)
        for seat, guest in self._guests().items():
            if guest.machine == machine != self._machine.me:
                self._seats[seat] = None

    def _remove(self, seat: int) -> Iterator[Effect]:
        guest = self._guests().get(seat)
        if guest is None:
            self._seats[seat] = None
        elif guest.machine != self._machine.me:
            self._removed.add(guest.key)
            yield Send([guest.machine], Goodbye(Reason.REMOVED))
            self._unseat(guest.machine)

    def _set_rules(self, rules: Rules) -> Iterator[Effect]:
        taken = [who for who in self._seats if who]
        if len(taken) > rules.seats:
            yield Note(f"{len(taken)} seats are taken; remove someone before having {rules.seats}.")
            return
        if rules.seats != len(self._seats):
            self._seats = [*taken, *[None] * (rules.seats - len(taken))]
        self._plan = replace(self._plan, rules=rules)

    def _agreed(self, guest: _Guest) -> Person | None:
        if guest.machine == self._machine.me:
            return self._machine.keys.person
        hello = guest.hello
        return hello.person if hello and hello.agreed == self._plan.rules.words() else None

    def _chair(self, guest: _Guest) -> Chair:
        person = guest.hello.person if guest.hello else self._agreed(guest)
        lent_by = person.lender.name if person and person.lender else None
        return Chair(guest.name, guest.machine, self._agreed(guest) is not None, lent_by)

    def _roster(self) -> Roster:
        names = [guest.name for guest in self._guests().values()]
        chairs = tuple(
            self._chair(who)
            if isinstance(who, _Guest)
            else Chair(distinct_name(bot_name(seat, self._plan.occasion), names), None, True)
            if who
            else None
            for seat, who in enumerate(self._seats)
        )
        chain, plan = self._machine.chain, self._plan
        continues = chain.head.charter.game if chain.logs else None
        draft = self._draft() if all(chair and chair.agreed for chair in chairs) else None
        return Roster(plan.rules.words(), plan.level, chairs, continues, draft)

    def _draft(self) -> bytes:
        plan = self._plan
        people = {
            seat: (guest.name, person)
            for seat, guest in self._guests().items()
            if (person := self._agreed(guest))
        }
        players = seat_players(people, plan.rules.seats, plan.occasion)
        chain, rules = self._machine.chain, plan.rules.words()
        previous = continuation(chain, players)
        terms = Terms(chain.version, rules, plan.level, plan.spectators, players, previous)
        return write_terms(replace(terms, occasion=plan.occasion))
