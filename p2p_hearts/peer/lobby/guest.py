"""The guest's side of the lobby: asking for a seat, and signing only what was agreed."""

from collections.abc import Iterator
from dataclasses import replace

from p2p_hearts.peer import commands, timers
from p2p_hearts.peer.effects import Adopt, Consider, Effect, Rename, Send
from p2p_hearts.peer.hosting import Plan
from p2p_hearts.peer.lobby.signing import Drafts, plan_of
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import Goodbye, Hello, Message, Reason, Roster, Signatures, Welcome
from p2p_hearts.peer.showing import lobby_view
from p2p_hearts.peer.view import Ended, Event, Note, Outcome, Update
from p2p_hearts.rules import Rules
from p2p_hearts.table.charter import Charter, read_rules
from p2p_hearts.table.gaps import what_we_have
from p2p_hearts.table.seating import continuation
from p2p_hearts.wire.codec import Malformed
from p2p_hearts.wire.text import distinct_name

MAX_RENAMES = 32

_REFUSALS = {
    Reason.FULL: "The table is full. If you were playing at it, run `p2p-hearts resume`; "
    "otherwise join another, or open one with `p2p-hearts host`.",
    Reason.REMOVED: "The host did not give you a seat; ask them, or join another table.",
    Reason.CLOSED: "The host closed the table; ask for a new code, or open a table yourself.",
    Reason.NO_SPECTATORS: "This table allows no spectators; its host can open one that does "
    "with `p2p-hearts host --spectators`.",
    Reason.KEY_TAKEN: "Your name is taken at this table; choose another with --name.",
}


class Guest:
    def __init__(self, machine: Machine, drafts: Drafts, contact: bytes, plan: Plan | None) -> None:
        self._machine, self._drafts, self._contact, self._plan = machine, drafts, contact, plan
        self.welcomed = False  # to a game that has begun
        self._roster: Roster | None = None
        agreed = plan or drafts.latest
        self._agreed = agreed.rules.words() if agreed else None
        self._heard_at = machine.now
        self._names_tried = [machine.keys.name]
        self._said: Hello | None = None
        self._shown = Update()

    @property
    def neighbours(self) -> list[bytes]:
        signed = self._drafts.latest
        machines = dict.fromkeys([self._contact, *(signed.people if signed else ())])
        return [machine for machine in machines if machine != self._machine.me]

    def receive(self, sender: bytes, message: Message) -> Iterator[Effect]:
        if isinstance(message, Signatures) and sender in self.neighbours:
            yield from self._drafts.merge(message)
        if sender != self._contact:
            return
        self._heard_at = self._machine.now
        match message:
            case Roster():
                yield from self._read(message)
            case Welcome():
                self.welcomed = True
                yield Send([sender], what_we_have(self._machine.chain))
            case Goodbye(_, key) if key not in (None, self._machine.keys.signer.key):
                pass  # the answer to a name that we have already given up
            case Goodbye(Reason.KEY_TAKEN) if self._may_rename():
                # Terminals that share a home folder and a name share a key, which seats only one.
                self._names_tried.append(distinct_name(self._names_tried[0], self._names_tried))
                yield Rename(self._names_tried[-1])
            case Goodbye(reason):
                yield Ended(Outcome.STOPPED, _REFUSALS[reason])

    def consider(self, arrived: Consider) -> Iterator[Effect]:
        """Our own charter, or the next of the game that we visit or that this table continues."""
        machine, charter, sender = self._machine, arrived.charter, arrived.sender
        logs = machine.chain.logs
        is_next = machine.chain.place_for(charter) == len(logs)
        continues = self._roster.continues if self._roster else None
        # Taking up a game's charter before its welcome would leave us in the lobby for good.
        is_wanted = self.welcomed or continues not in (None, *(log.charter.game for log in logs))
        if machine.me in charter.people or (is_wanted and is_next and sender == self._contact):
            yield Adopt(arrived.record)

    def command(self, command: commands.Command) -> Iterator[Effect]:
        match command:
            case commands.Agree(rules) if not self._plan:
                self._agreed = rules.words()
            case commands.Leave():
                yield Send([self._contact], Goodbye(Reason.CLOSED))
                yield Ended(Outcome.LEFT, "You left before the game began.")

    def tick(self, seconds: float, beat: bool) -> Iterator[Effect]:
        machine = self._machine
        limit_s = machine.conduct.patience_s if self._drafts.latest else 0
        hello = Hello(machine.keys.person, machine.conduct.watching, self._agreed)
        if machine.now - self._heard_at > max(limit_s, timers.GIVE_UP_S):
            text = "The table stopped answering before the game began; check the host and rejoin."
            yield Ended(Outcome.STOPPED, text)
        elif beat or hello != self._said:
            self._said = hello
            yield Send([self._contact], hello)
            if self._drafts.latest or (self._roster and self._roster.continues):
                yield Send(self.neighbours, what_we_have(machine.chain))

    def speak(self, beat: bool) -> Iterator[Effect]:
        if (update := self.update(None)) != self._shown:
            self._shown = update
            yield update
        yield from self._drafts.beat() if beat else ()

    def update(self, event: Event | None) -> Update:
        if self._roster is None:
            return Update(event)
        must_agree = self._agreed != self._roster.rules
        return Update(event, lobby_view(self._machine, self._roster, must_agree=must_agree))

    def _read(self, roster: Roster) -> Iterator[Effect]:
        conduct, rules = self._machine.conduct, read_rules(roster.rules)
        if len(roster.chairs) != rules.seats:
            raise Malformed("the roster does not fit the rules")
        if conduct.watching and self._roster is None:
            yield Note("The table is still filling.")
        self._roster = roster
        if not self._plan and (conduct.auto or (rules == Rules() and not roster.continues)):
            self._agreed = roster.rules
        if roster.draft and not conduct.watching:
            yield from self._sign(Charter.read(roster.draft), roster)

    def _sign(self, draft: Charter, roster: Roster) -> Iterator[Effect]:
        """Only the charter that the screen showed, and after checking any game before it."""
        machine, terms = self._machine, draft.terms
        shown = [chair and (chair.name, chair.machine, chair.lent_by) for chair in roster.chairs]
        drafted = [
            (each.name, None if each.bot else each.machine, each.lender and each.lender.name)
            for each in draft.players
        ]
        continues = terms.previous.game if terms.previous else None
        if (terms.rules, drafted, continues) != (self._agreed, shown, roster.continues):
            return
        as_planned = (
            plan_of(draft) == replace(self._plan, bots=0) if self._plan else not terms.occasion
        )
        if terms.version != machine.chain.version or not as_planned:
            return
        machine.chain.place_for(draft)
        if machine.chain.convicted_keys() & {player.key for player in draft.players}:
            text = "This table seats someone who was caught cheating in the game; host it yourself."
            yield Ended(Outcome.STOPPED, text)
        elif terms.previous == continuation(machine.chain, draft.players):
            yield from self._drafts.sign(draft, self._contact)

    def _may_rename(self) -> bool:
        is_fixed = self._plan or self._drafts.latest or self._machine.keys.key_name
        return not is_fixed and len(self._names_tried) < MAX_RENAMES
