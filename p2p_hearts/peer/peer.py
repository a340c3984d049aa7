"""The peer: takes the time, messages and commands, and returns effects. It keeps the chain."""

import contextlib
from collections.abc import Iterable

from p2p_hearts.peer.allegiance import should_follow
from p2p_hearts.peer.catchup import what_they_lack, what_we_have
from p2p_hearts.peer.commands import Command
from p2p_hearts.peer.drafts import Drafts
from p2p_hearts.peer.effects import Effects, Memo, Restarted, Signed
from p2p_hearts.peer.game import Game
from p2p_hearts.peer.hosting import Host, Plan
from p2p_hearts.peer.joining import Guest
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import Have, Records, Signatures, read_message
from p2p_hearts.peer.view import Fraud, LobbyView, Update
from p2p_hearts.table.charter import Charter, read_signed
from p2p_hearts.table.entry import Entry, read_evidence
from p2p_hearts.table.log import Log, evidence_record
from p2p_hearts.table.referee import Foul, Settle, settle_now, take_on_trust
from p2p_hearts.table.transcript import Kind, Record
from p2p_hearts.wire.allowance import Allowance, Rate
from p2p_hearts.wire.codec import Malformed

BEAT_S = 0.5
QUIET_BEAT_S = 1.0
MESSAGES_PER_SECOND = 500
CATCH_UP_BYTES_PER_SECOND = 2 * 1024 * 1024
STRANGER_S = 15
# A longer gap between steps means that this machine slept, and no clock should count it.
_MAX_STEP_S = 1.0


class Peer:
    """Call one of `host`, `visit` and `resume`, then `step` until the machine has `ended`."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.game: Game | None = None
        self._lobby: Host | Guest | None = None
        self._drafts = Drafts(machine)
        self._clock: float | None = None
        self._beat_at = 0.0
        self._lobby_shown: LobbyView | None = None
        self._admitted_at: dict[bytes, float] = {}
        self._may_send = Allowance(Rate(2 * MESSAGES_PER_SECOND, 1 / MESSAGES_PER_SECOND))
        self._may_fetch = Allowance(Rate(CATCH_UP_BYTES_PER_SECOND, 1 / CATCH_UP_BYTES_PER_SECOND))

    def host(self, plan: Plan, earlier: Iterable[Record] = ()) -> None:
        """`earlier` is an audited transcript, for a table that continues it."""
        for record in earlier:
            self._take(record, self.machine.me, take_on_trust)
        self._lobby = Host(self.machine, self._drafts, plan)

    def visit(self, contact: bytes) -> None:
        self._lobby = Guest(self.machine, self._drafts, contact)

    def resume(self, memos: Iterable[Memo]) -> None:
        machine, host = self.machine, None
        for memo in (*memos, Restarted()):
            match memo:
                case Record():
                    self._take(memo, machine.me, take_on_trust)
                case Signed():
                    self._drafts.recall(Charter.read(memo.charter))
                    host = memo.host
                case Restarted():
                    machine.count_restart()
        machine.out = Effects(admit=machine.out.admit)
        machine.out.remember(Restarted(), own=True)
        draft = self._drafts.latest
        if draft is None or host is None:
            self.game = Game(machine, self._drafts, just_arrived=False)
        elif host == machine.me:
            self.host(Plan(draft.rules, 0, draft.terms.level, draft.terms.spectators))
        else:
            self.visit(host)

    def paired(self, stranger: bytes) -> None:
        """The network let in a machine that knows the code. It must soon say who it is."""
        self._admitted_at[stranger] = self.machine.now

    def step(
        self, now: float, inbox: Iterable[tuple[bytes, bytes]], commands: Iterable[Command]
    ) -> Effects:
        machine = self.machine
        seconds = min(max(now - (now if self._clock is None else self._clock), 0), _MAX_STEP_S)
        self._clock = now
        machine.now += seconds
        for sender, data in inbox:
            if self._may_send.take(machine.now, sender):
                with contextlib.suppress(Malformed):
                    self._receive(sender, data)
        for command in commands:
            if not machine.ended and (part := self.game or self._lobby):
                part.command(command)
        self._act(seconds)
        effects, machine.out = machine.out, Effects()
        self._admitted_at |= dict.fromkeys(effects.admit, machine.now)
        return effects

    @property
    def _neighbours(self) -> list[bytes]:
        part = self.game or self._lobby
        return part.neighbours if part else []

    def _receive(self, sender: bytes, data: bytes) -> None:
        machine, message = self.machine, read_message(data)
        if part := self.game or self._lobby:
            part.receive(sender, message)
        if sender not in self._neighbours:
            return
        match message:
            case Signatures():
                self._drafts.merge(message)
            case Have():
                batch = what_they_lack(machine.chain, message)
                size = sum(len(record.data) for record in batch.records)
                if size and self._may_fetch.take(machine.now, sender, size):
                    machine.out.send([sender], batch)
            case Records(records, more):
                before = what_we_have(machine.chain)
                for record in records:
                    self._take(record, sender, settle_now)
                after = what_we_have(machine.chain)
                reseated = [log.game for log in before.logs] != [log.game for log in after.logs]
                if after != before and (more or reseated):
                    machine.out.send([sender], after)

    def _act(self, seconds: float) -> None:
        machine = self.machine
        beat = machine.now >= self._beat_at
        if beat:
            self._beat_at = machine.now + (
                QUIET_BEAT_S if self.game and self.game.is_quiet else BEAT_S
            )
            self._drafts.beat()
            self._expel_strangers()
        if self._lobby and not machine.ended:
            self._lobby.tick(beat)
            if (view := self._lobby.view()) != self._lobby_shown:
                self._lobby_shown = view
                machine.out.updates.append(Update(lobby=view))
        if not machine.ended and (completed := self._drafts.take_completed()):
            with contextlib.suppress(Malformed):
                self._take(completed, machine.me, settle_now)
            machine.out.send(self._neighbours, Records((completed,), more=False))
        if self.game:
            if not machine.ended and (entry := self.game.act(seconds)):
                record = Record(Kind.ENTRY, entry.data)
                self._enter(entry, machine.me, take_on_trust)
                machine.out.send(self._neighbours, Records((record,), more=False))
                machine.out.must_sync = machine.out.busy = True
            self.game.speak(beat)

    def _expel_strangers(self) -> None:
        machine = self.machine
        self._admitted_at |= dict.fromkeys(self._neighbours, machine.now)
        for stranger, at in list(self._admitted_at.items()):
            if machine.now - at > STRANGER_S:
                machine.out.expel.append(stranger)
                del self._admitted_at[stranger]

    def _take(self, record: Record, sender: bytes, settle: Settle) -> None:
        if record.kind is Kind.CHARTER:
            self._consider(record, sender)
        elif record.kind is Kind.ENTRY:
            self._enter(Entry.read(record.data), sender, settle)
        else:
            self._weigh(read_evidence(record.data), sender)

    def _consider(self, record: Record, sender: bytes) -> None:
        machine, chain, lobby = self.machine, self.machine.chain, self._lobby
        if any(record == log.charter_record for log in chain.logs):
            return
        charter = read_signed(record.data)
        # Anyone can write our machine's key into a charter; only our signature seats us.
        if chain.index(charter.game) is not None or not machine.keys.fits(charter):
            return
        place, seated = chain.place_for(charter), machine.me in charter.people
        if self.game and not should_follow(machine, self.game.room, charter, place):
            return
        from_host = isinstance(lobby, Guest) and sender == lobby.contact
        if lobby and not seated and not (from_host and place == len(chain.logs)):
            return
        chain.adopt(charter, record)
        machine.out.remember(record)
        self._drafts.clear()
        if self.game:
            self.game.reseat()
        elif lobby and (seated or (isinstance(lobby, Guest) and lobby.welcomed)):
            self._lobby, self.game = None, Game(machine, self._drafts, just_arrived=True)
        machine.out.busy = True

    def _log_of(self, entry: Entry) -> Log | None:
        index = self.machine.chain.index(entry.game)
        return None if index is None else self.machine.chain.logs[index]

    def _enter(self, first: Entry, sender: bytes, settle: Settle) -> None:
        machine, log = self.machine, self._log_of(first)
        if log is None:
            return
        known = dict(log.fouls)
        entry: Entry | None = first
        while entry:
            told = log.offer(entry, settle if entry is first else settle_now)
            if told is not None:
                record = Record(Kind.ENTRY, entry.data)
                machine.out.remember(record)
                if self.game and log is machine.chain.head:
                    self.game.advance(told)
                    author = log.charter.players[entry.seat].machine
                    if author != machine.me:
                        relay = self.game.room.cut_off_from(author, but=sender)
                        machine.out.send(relay, Records((record,), more=False))
            entry = log.next_early()
        self._cry_foul(log, known)

    def _weigh(self, evidence: tuple[Entry, ...], sender: bytes) -> None:
        """Entries that we would refuse are offered like any other, so we see for ourselves."""
        log = self._log_of(evidence[0])
        if log and evidence[0].contradicts(evidence[-1]):
            known = dict(log.fouls)
            log.accuse(evidence)
            self._cry_foul(log, known)
            return
        for entry in evidence:
            self._enter(entry, sender, settle_now)

    def _cry_foul(self, log: Log, known: dict[int, Foul]) -> None:
        for seat, foul in log.fouls.items():
            if foul is known.get(seat):
                continue
            record = evidence_record(foul)
            self.machine.out.remember(record)
            self.machine.out.send(self._neighbours, Records((record,), more=False))
            if self.game and seat not in known:
                self.game.tell(Fraud(foul.accusation))
