"""Keeping the chain up with the others': saying what we have, and sending and taking the rest.

A lost message, a reconnection, a restart and a late spectator are all this one case.
"""

from collections.abc import Iterator

from p2p_hearts.peer.effects import Consider, Effect, Entered, Remember, Send
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import Message
from p2p_hearts.peer.view import FraudProved
from p2p_hearts.table.chain import Log
from p2p_hearts.table.charter import read_signed, read_terms
from p2p_hearts.table.entry import Entry
from p2p_hearts.table.gaps import Have, Records, what_they_lack, what_we_have
from p2p_hearts.table.referee import Foul, Settle, settle_now, take_on_trust
from p2p_hearts.table.transcript import (
    Evidence,
    Kind,
    Record,
    TwoAnswers,
    read_evidence,
    write_evidence,
)
from p2p_hearts.wire.allowance import Allowance, Rate

CATCH_UP_BYTES_PER_SECOND = 2 * 1024 * 1024


class CatchingUp:
    """Takes records into one machine's chain, and answers those who lack some."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._chain = machine, machine.chain
        self._may_fetch = Allowance(Rate(CATCH_UP_BYTES_PER_SECOND, 1 / CATCH_UP_BYTES_PER_SECOND))

    def receive(self, sender: bytes, message: Message) -> Iterator[Effect]:
        if isinstance(message, Have):
            batch = what_they_lack(self._chain, message)
            size = sum(len(record.data) for record in batch.records)
            if size and self._may_fetch.take(self._machine.now, sender, size):
                yield Send([sender], batch)
        elif isinstance(message, Records):
            before = what_we_have(self._chain) if message.more else None
            for record in message.records:
                yield from self._take(record, sender, settle_now)
            if before and (after := what_we_have(self._chain)) != before:
                yield Send([sender], after)

    def replay(self, record: Record) -> None:
        """Take a record that this machine has checked before, from a journal or a transcript."""
        for effect in self._take(record, self._machine.me, take_on_trust):
            if isinstance(effect, Consider):
                self._chain.adopt(effect.charter, record)

    def enter(self, first: Entry, sender: bytes, settle: Settle) -> Iterator[Effect]:
        """Offer an entry to its log, and then any that came early and were waiting for it."""
        log = self._log_of(first.game)
        if log is None:
            return
        known = dict(log.fouls)
        entry: Entry | None = first
        while entry:
            told = log.offer(entry, settle if entry is first else settle_now)
            if told is not None:
                yield Remember(Record(Kind.ENTRY, entry.data))
                if log is self._chain.head:
                    yield Entered(entry, told, sender)
            entry = log.next_early()
        yield from _new_fouls(log, known)

    def _take(self, record: Record, sender: bytes, settle: Settle) -> Iterator[Effect]:
        if record.kind is Kind.ENTRY:
            yield from self.enter(Entry.read(record.data), sender, settle)
        elif record.kind is not Kind.CHARTER:
            yield from self._weigh(read_evidence(record), sender)
        elif all(record != log.charter_record for log in self._chain.logs):
            charter = read_signed(record.data)
            # Anyone can write our machine's key into a charter; only our signature seats us.
            if self._chain.index(charter.game) is None and self._machine.keys.fits(charter):
                self._chain.place_for(charter)
                yield Consider(charter, record, sender)

    def _weigh(self, evidence: Evidence, sender: bytes) -> Iterator[Effect]:
        """Take in evidence. A false entry is offered like any other, so we see for ourselves."""
        if isinstance(evidence, TwoAnswers):
            previous = read_terms(evidence.charter).previous
            log = previous and self._log_of(previous.game)
        elif evidence[0].contradicts(evidence[-1]):
            log = self._log_of(evidence[0].game)
        else:
            for entry in evidence:
                yield from self.enter(entry, sender, settle_now)
            return
        if log:
            yield from accuse(log, evidence)

    def _log_of(self, game: bytes) -> Log | None:
        index = self._chain.index(game)
        return None if index is None else self._chain.logs[index]


def accuse(log: Log, evidence: Evidence) -> Iterator[Effect]:
    """Keep, pass on and show whatever the evidence newly proves."""
    known = dict(log.fouls)
    log.accuse(evidence)
    yield from _new_fouls(log, known)


def _new_fouls(log: Log, known: dict[int, Foul]) -> Iterator[Effect]:
    for seat, foul in log.fouls.items():
        if foul is not known.get(seat):
            record = write_evidence(foul.evidence)
            yield from (Remember(record), record)
            if seat not in known:
                yield FraudProved(foul.accusation)
