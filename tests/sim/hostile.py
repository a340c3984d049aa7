"""Hostile seats: a real peer behind a filter that rewrites, drops or adds to what it sends."""

import functools
from dataclasses import replace

from p2p_hearts.peer import attendance
from p2p_hearts.peer.commands import Pause
from p2p_hearts.peer.messages import (
    MAX_STATUS_BYTES,
    Act,
    Presence,
    Records,
    Signatures,
    Status,
    Tally,
    Word,
    read_message,
    write_message,
)
from p2p_hearts.peer.notices import Notices
from p2p_hearts.peer.reseating.tallies import read_proposed
from p2p_hearts.table.charter import Departure, SignedCharter
from p2p_hearts.table.entry import CardPlay, Entry, Pick, Reveal, write_content
from p2p_hearts.table.events import Cause
from p2p_hearts.table.seating import draw_up, next_terms
from p2p_hearts.table.transcript import VOTE_LABEL, Kind, Record
from p2p_hearts.wire.codec import decode, encode


class Hostility:
    """Turns bad at one of its own entries, chosen by `strikes(entry)`."""

    def __init__(self, node, strikes):
        self.node, self.strikes, self.random = node, strikes, node.world.random
        self.target = None
        self.stopped = False
        node.hostility = self

    def __call__(self, receiver, data):
        if receiver is None or not receiver.chain.logs:
            return [data]
        message = read_message(data)
        if not isinstance(message, Records):
            return self.chatter(receiver, message, data) if self.active else [data]
        records = (self._record(receiver, record) for record in message.records)
        data = write_message(replace(message, records=tuple(filter(None, records))))
        return self.chatter(receiver, message, data) if self.active else [data]

    @property
    def active(self):
        return self.target is not None and not self.stopped

    def _record(self, receiver, record):
        if record.kind is not Kind.ENTRY:
            return record
        entry = Entry.read(record.data)
        has_moved_on = self.node.chain.index(entry.game) is None  # within the step that sent this
        if has_moved_on or self._player(entry).machine != self.node.me:
            return record
        if self.target is None and not self.stopped and self.suits(entry) and self.strikes(entry):
            self.target = entry
        entry = self.rewrite(receiver, entry) if entry == self.target else entry
        return entry and Record(Kind.ENTRY, entry.data)

    def _player(self, entry):
        chain = self.node.chain
        return chain.logs[chain.index(entry.game)].charter.players[entry.seat]

    def signed(self, entry, content=None, **header):
        signer = self.node.peer.machine.keys.signer_for(entry.seat, self._player(entry))
        entry = replace(entry, **header)
        content = write_content(entry.content()) if content is None else content
        return Entry.sign(signer, entry.game, entry.round, entry.seat, entry.history, content)

    def suits(self, entry):
        return True

    def rewrite(self, receiver, entry):
        return entry

    def chatter(self, receiver, message, data):
        return [data]


class FalseProof(Hostility):
    def rewrite(self, receiver, entry):
        content = entry.content()
        if isinstance(content, Pick):
            content = replace(content, positions=(0, 0, 1))
        elif isinstance(content, Reveal):
            content = Reveal(bytes(32))
        else:
            content = replace(content, proof=content.proof[:-32] + bytes(32))
        return self.signed(entry, write_content(content))


class TwoFaced(Hostility):
    """Tells half of the table one valid thing, and the other half another."""

    def suits(self, entry):
        return isinstance(entry.content(), Pick | CardPlay)

    def rewrite(self, receiver, entry):
        if self.node.world.nodes.index(receiver) % 2:
            return entry
        content = entry.content()
        return self.signed(entry, write_content(replace(content, timed_out=not content.timed_out)))


class Forker(TwoFaced):
    """Signs twice, and follows each version with a foul that stands on that fork alone."""

    def chatter(self, receiver, message, data):
        referee = receiver.chain.head.referee
        if referee.charter.game != self.target.game or referee.round <= self.target.round:
            return [data]
        foul = self.signed(self.target, b"", round=referee.round, history=referee.history)
        return [data, write_message(Records((Record(Kind.ENTRY, foul.data),), more=False))]


class Staller(Hostility):
    """Stays in touch, but keeps one entry back."""

    def rewrite(self, receiver, entry):
        return entry if self.stopped else None


class Withholder(Staller):
    def suits(self, entry):
        return isinstance(entry.content(), Reveal)


class Shunner(Hostility):
    """Says nothing to one machine."""

    def chatter(self, receiver, message, data):
        first_honest = next(node for node in self.node.world.nodes if not node.hostility)
        return [] if receiver is first_honest else [data]


class NonSigner(Hostility):
    """Keeps back its signature on any new charter."""

    def chatter(self, receiver, message, data):
        records = message.records if isinstance(message, Records) else ()
        charter = any(record.kind is Kind.CHARTER for record in records)
        return [] if charter or isinstance(message, Signatures | Tally) else [data]


class Refuser(NonSigner):
    """Refuses every proposal that it hears of, however often it is made."""

    def chatter(self, receiver, message, data):
        if isinstance(message, Tally) and self.node.me in read_proposed(message.charter).people:
            for tallies in self.node.peer.game._reseating._tallies.values():
                tallies.convict = tuple  # or its own peer, which has signed, would give it away
            return [write_message(refused(self.node, message))]
        return super().chatter(receiver, message, data)


class TwoMinded(Refuser):
    """Gives some machines its signature, and the others its refusal."""

    def chatter(self, receiver, message, data):
        if self.node.world.nodes.index(receiver) % 2:
            return [data]
        return super().chatter(receiver, message, data)


class Usurper(Hostility):
    """Signs a charter that puts out and charges all the others, and shows it to them."""

    def chatter(self, receiver, message, data):
        if not isinstance(message, Presence) or self.node.peer.machine.seat is None:
            return [data]
        if self.random.random() < 0.9:
            return [data]
        others = [each for each in self.node.world.nodes if each is not self.node]
        return [data, write_message(Records((signed_sequel([self.node], others),), more=False))]


class Liar(Hostility):
    """Signs a false status for the first honest machine, and the true one for the others."""

    def chatter(self, receiver, message, data):
        if not isinstance(message, Presence) or message.machine != self.node.me:
            return [data]
        if receiver is not next(node for node in self.node.world.nodes if not node.hostility):
            return [data]
        return [write_message(retold(self.node, message, self.lie))]


class Idler(Hostility):
    """A visitor that asks for a seat, and keeps back its signature."""

    def chatter(self, receiver, message, data):
        if not isinstance(message, Presence) or message.machine != self.node.me:
            return [data]
        return [write_message(retold(self.node, message, lambda s: replace(s, application=())))]


class FalseFarewell(Liar):
    def lie(self, status):
        notices = Notices(self.node.peer.machine)
        notices.say_farewell()
        return replace(status, notices=notices.all)


class FalsePause(Liar):
    def lie(self, status):
        notices = Notices(self.node.peer.machine)
        notices.pause(True)
        (pause,) = notices.all
        self.node.world.later(40, lambda: self.node.send(Pause(False)))
        return replace(status, notices=(pause,))


class Deaf(Liar):
    """Says that it hears nobody."""

    def lie(self, status):
        return replace(status, hears=(), game=bytes(32))


class Ghost(Hostility):
    """Shows one machine only an old status, so that it may think itself heard yet hear nothing."""

    _old = None

    def chatter(self, receiver, message, data):
        if receiver is not next(node for node in self.node.world.nodes if not node.hostility):
            return [data]
        if isinstance(message, Presence) and message.machine == self.node.me:
            self._old = self._old or data
        return [self._old] if self._old else []


class TwoKeyed(Liar):
    def lie(self, status):
        return replace(status, person=self._other_face)

    @functools.cached_property
    def _other_face(self):
        return replace(self.node.peer.machine.keys, sitting=bytes(32)).person


def refused(node, tally):
    """The tally with the node's refusal in place of whatever it said."""
    signed = read_proposed(tally.charter).game + bytes([Act.REFUSE.value])
    signature = node.peer.machine.keys.signer.sign(VOTE_LABEL, signed)
    words = (word for word in tally.words if word.machine != node.me)
    return replace(tally, words=(*words, Word(node.me, Act.REFUSE, (signature,))))


def signed_sequel(signers, gone, end=None):
    """A charter in which these nodes go on alone, and charge the rest."""
    chain = signers[0].chain
    log, people = chain.head, chain.head.charter.people
    seats = sorted(people[node.me] for node in gone if node.me in people)
    charged = tuple(Departure(seat, Cause.LOST, 26) for seat in seats)
    keys = [node.peer.machine.keys for node in signers]
    end = log.referee.round if end is None else end
    charter = draw_up(next_terms(chain, end, charged, [each.person for each in keys]), 0)
    marks = {seat: mark for each in keys for seat, mark in each.sign_charter(charter).items()}
    signed = SignedCharter(charter.body, tuple(marks[seat] for seat in sorted(marks)))
    return Record(Kind.CHARTER, encode(signed))


def retold(node, presence, change):
    status = change(decode(Status, presence.status, MAX_STATUS_BYTES))
    return signed_status(node, presence, encode(status))


def signed_status(node, presence, status):
    signed = attendance._signed_bytes(node.me, presence.number, status)
    signature = node.peer.machine.keys.signer.sign(attendance._LABEL, signed)
    return replace(presence, status=status, signature=signature)


class Vandal(Hostility):
    """Adds noise, damaged and replayed messages, and entries forged in others' names."""

    def __init__(self, node, strikes):
        super().__init__(node, strikes)
        self._old = []

    def chatter(self, receiver, message, data):
        random = self.random
        self._old = [*self._old[-40:], data]
        damaged = bytearray(data)
        damaged[random.randrange(len(data))] ^= 1 << random.randrange(8)
        referee = self.node.chain.head.referee
        forged = self.signed(
            self.target,
            game=referee.charter.game,
            seat=random.choice(
                [s for s in range(8) if s not in referee.charter.seats_of(self.node.me)]
            ),
            round=referee.round + random.choice([0, 0, 1, 5, 10**6]),
            history=referee.history,
        )
        forgery = write_message(Records((Record(Kind.ENTRY, forged.data),), more=True))
        extras = [random.randbytes(40), bytes(damaged), random.choice(self._old), forgery]
        return [random.choice(extras), data]


VOTE_KINDS = (Shunner, NonSigner, Refuser, TwoMinded, Usurper, TwoKeyed)
VOTE_KINDS += (FalseFarewell, FalsePause, Deaf, Ghost)
KINDS = (FalseProof, TwoFaced, Forker, Staller, Withholder, Vandal, *VOTE_KINDS)
