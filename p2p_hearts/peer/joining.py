"""The guest's side of the lobby: asking for a seat, and signing only what was agreed."""

from dataclasses import replace

from p2p_hearts.peer import commands, showing
from p2p_hearts.peer.catchup import what_we_have
from p2p_hearts.peer.drafts import Drafts
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import Goodbye, Hello, Message, Reason, Roster, Welcome
from p2p_hearts.peer.seating import continuation, distinct_name
from p2p_hearts.peer.view import Ended, LobbyView, Note, Outcome, Update
from p2p_hearts.rules import Rules
from p2p_hearts.table.charter import Charter, read_rules
from p2p_hearts.wire.codec import Malformed

HOST_SILENCE_S = 20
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
    def __init__(self, machine: Machine, drafts: Drafts, contact: bytes) -> None:
        self._machine, self._drafts, self.contact = machine, drafts, contact
        self.welcomed = False
        self._roster: Roster | None = None
        self._agreed = drafts.latest.terms.rules if drafts.latest else None
        self._heard_at = machine.now
        self._names_tried = [machine.keys.name]
        self._renamed_at = -1.0
        self._hello()

    @property
    def neighbours(self) -> list[bytes]:
        signed = self._drafts.latest
        machines = dict.fromkeys([self.contact, *(signed.people if signed else ())])
        return [machine for machine in machines if machine != self._machine.me]

    def receive(self, sender: bytes, message: Message) -> None:
        if sender != self.contact:
            return
        self._heard_at = self._machine.now
        match message:
            case Roster():
                self._consider(message)
            case Welcome():
                self.welcomed = True
                self._machine.out.send([sender], what_we_have(self._machine.chain))
            case Goodbye(Reason.KEY_TAKEN) if self._may_rename():
                self._rename()
            case Goodbye(reason):
                self._machine.ended = Ended(Outcome.STOPPED, _REFUSALS[reason])

    def command(self, command: commands.Command) -> None:
        match command:
            case commands.Agree(rules):
                self._agree(rules.words())
            case commands.Leave():
                self._machine.out.send([self.contact], Goodbye(Reason.CLOSED))
                self._machine.ended = Ended(Outcome.LEFT, "You left before the game began.")

    def tick(self, beat: bool) -> None:
        machine = self._machine
        limit_s = machine.conduct.patience_s if self._drafts.latest else 0
        if machine.now - self._heard_at > max(limit_s, HOST_SILENCE_S):
            text = "The table stopped answering before the game began; check the host and rejoin."
            machine.ended = Ended(Outcome.STOPPED, text)
        elif beat:
            self._hello()
            if self._drafts.latest or (self._roster and self._roster.continues):
                machine.out.send(self.neighbours, what_we_have(machine.chain))

    def view(self) -> LobbyView | None:
        if self._roster is None:
            return None
        must_agree = self._agreed != self._roster.rules
        return showing.lobby_view(self._machine, self._roster, must_agree=must_agree)

    def _hello(self) -> None:
        machine = self._machine
        hello = Hello(machine.keys.person, machine.conduct.watching, self._agreed)
        machine.out.send([self.contact], hello)

    def _agree(self, words: tuple[str, ...]) -> None:
        if words != self._agreed:
            self._agreed = words
            self._hello()

    def _consider(self, roster: Roster) -> None:
        machine, rules = self._machine, read_rules(roster.rules)
        if len(roster.chairs) != rules.seats:
            raise Malformed("the roster does not fit the rules")
        if machine.conduct.watching and self._roster is None:
            machine.out.updates.append(Update(Note("The table is still filling.")))
        self._roster = roster
        if machine.conduct.auto or (rules == Rules() and not roster.continues):
            self._agree(roster.rules)
        if roster.draft:
            self._sign(Charter.read(roster.draft), roster)

    def _sign(self, draft: Charter, roster: Roster) -> None:
        """Only the charter that the screen showed, and after checking any game before it."""
        machine = self._machine
        shown = [(chair.name, chair.machine) if chair else None for chair in roster.chairs]
        drafted = [(each.name, None if each.bot else each.machine) for each in draft.players]
        previous = draft.terms.previous
        if draft.terms.rules != self._agreed or shown != drafted or machine.conduct.watching:
            return
        if (previous.game if previous else None) != roster.continues:
            return
        if draft.terms.version != machine.chain.version:
            return
        machine.chain.place_for(draft)
        if machine.chain.convicted_keys() & {player.key for player in draft.players}:
            text = "This table seats someone who was caught cheating in the game; host it yourself."
            machine.ended = Ended(Outcome.STOPPED, text)
        elif previous == continuation(machine.chain, draft.players):
            self._drafts.sign(draft, host=self.contact)

    def _may_rename(self) -> bool:
        return not self._drafts.latest and len(self._names_tried) < MAX_RENAMES

    def _rename(self) -> None:
        """Terminals that share a home folder and a name share a key, which one seat may hold."""
        machine = self._machine
        if machine.now - self._renamed_at < 0.25:
            return  # most likely the answer to a Hello under the name before
        self._renamed_at = machine.now
        name = distinct_name(self._names_tried[0], self._names_tried)
        self._names_tried.append(name)
        machine.keys = replace(machine.keys, name=name)
        self._hello()
