"""The vote on one log, with its signatures: checking words, journalling ours, passing all on."""

import functools
from collections.abc import Iterable, Iterator

from p2p_hearts.crypto.signing import is_signed
from p2p_hearts.peer.catching_up import accuse
from p2p_hearts.peer.effects import Adopt, Effect, Remember, Send, Signed
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import Act, Tally, Word
from p2p_hearts.peer.reseating.vote import Proposal, Vote
from p2p_hearts.table.chain import Log
from p2p_hearts.table.charter import MAX_CHARTER_BYTES, Charter, SignedCharter
from p2p_hearts.table.seating import draw_up
from p2p_hearts.table.transcript import VOTE_LABEL, Kind, Record, TwoAnswers
from p2p_hearts.wire.allowance import Allowance, Rate
from p2p_hearts.wire.codec import decode, encode

MAX_PROPOSALS = 256
PROPOSALS_PER_MINUTE = 12

# A poll is worked out afresh at every step, and its proposals arrive again on every beat.
read_proposed = functools.lru_cache(maxsize=64)(Charter.read)


@functools.lru_cache(maxsize=64)
def as_proposal(charter: Charter) -> Proposal:
    terms, attempt = draw_up(charter.written, 0).game, charter.previous.attempt
    return Proposal(charter.game, frozenset(charter.people), terms, attempt)


class Tallies:
    """The proposals for what follows one log, and every signed word about them."""

    def __init__(self, machine: Machine, log: Log) -> None:
        self._machine, self._log = machine, log
        self.vote = Vote(machine.me)
        self.charters: dict[Proposal, Charter] = {}
        self._words: dict[Proposal, dict[tuple[bytes, Act], Word]] = {}
        self._may_propose = Allowance(Rate(MAX_PROPOSALS, 60 / PROPOSALS_PER_MINUTE))

    @property
    def is_player(self) -> bool:
        """Whether this machine has a seat in the log, and so a say in what follows it."""
        return self._machine.me in self._log.charter.people

    def receive(self, sender: bytes, charter: Charter, words: Iterable[Word]) -> Iterator[Effect]:
        vote, proposal, words = self.vote, as_proposal(charter), list(words)
        if proposal not in self.charters and not self._is_proposed(charter, words):
            return
        was_outstanding = proposal in vote.outstanding
        self.hear(charter, words)
        if vote.is_void(proposal):
            if was_outstanding:  # We may now play on, so a restart must not find us bound.
                yield Remember(self.tally(proposal))
            if self._words[proposal].keys() - {(word.machine, word.act) for word in words}:
                yield Send([sender], self.tally(proposal))

    def hear(self, charter: Charter, words: Iterable[Word]) -> None:
        proposal = as_proposal(charter)
        for word in sorted(words, key=lambda word: word.act.value):
            known = self._words.get(proposal, {})
            if (word.machine, word.act) not in known and self._counts(charter, word):
                self.charters[proposal] = charter
                self._words[proposal] = known | {(word.machine, word.act): word}
                self.vote.hear(word.machine, word.act, proposal)

    def hear_signed(self, charter: Charter, record: Record) -> None:
        signatures = decode(SignedCharter, record.data, 2 * MAX_CHARTER_BYTES).signatures
        by_machine = {m: tuple(signatures[s] for s in charter.seats_of(m)) for m in charter.people}
        self.hear(charter, (Word(m, Act.SIGN, each) for m, each in by_machine.items()))

    def say(self, act: Act, charter: Charter) -> None:
        keys = self._machine.keys
        if act is Act.SIGN:
            signatures = tuple(keys.sign_charter(charter).values())
        else:
            signatures = (keys.signer.sign(VOTE_LABEL, charter.game + bytes([act.value])),)
        self.hear(charter, [Word(keys.machine, act, signatures)])

    def decide(
        self,
        offered: list[Charter],
        agreed: Charter | None,
        listeners: list[bytes],
        newcomers_word: Word | None = None,
    ) -> Iterator[Effect]:
        """Say whatever the vote calls for, and put in force the charter that it has taken up.

        A newcomer's signature on `agreed` enters the vote only together with ours.
        """
        machine, settled = self._machine, self.is_settled()
        terms = [as_proposal(each).terms for each in offered]
        to_sign = as_proposal(agreed) if agreed else None
        for act, proposal in self.vote.decide(terms, to_sign, settled):
            if act is Act.REFUSE and not self.is_player:
                continue  # Only a player's refusal counts. A visitor is simply left out.
            charter = agreed if agreed and act is Act.SIGN else self.charters[proposal]
            self.say(act, charter)
            if act is Act.SIGN and newcomers_word:
                self.hear(charter, [newcomers_word])
                yield Remember(self.tally(proposal))
            tally, signed = self.tally(proposal), Signed(charter.body, machine.keys.name, None)
            yield Remember(signed if act is Act.SIGN else tally, sync=True)
            waiting = self.vote.who(Act.SIGN, proposal) if act is Act.REFUSE else listeners
            yield Send(sorted(waiting), tally)
        if (taken := self.vote.taken) and not settled and machine.chain.index(taken.id) is None:
            yield Adopt(self._record(taken))

    def convict(self) -> Iterator[Effect]:
        """Put into the log the two answers of anybody who has signed and refused one proposal."""
        people = self._log.charter.people
        if self._log.charter.terms.version < 4:
            return  # Such a log has no record for them, and they are only a ground.
        for machine, proposal in self.vote.two_faced.items():
            if machine in people and people[machine] not in self._log.fouls:
                charter, words = self.charters[proposal], self._words[proposal]
                own = charter.seats_of(machine).index(charter.people[machine])
                signature = words[machine, Act.SIGN].signatures[own]
                (refusal,) = words[machine, Act.REFUSE].signatures
                answers = TwoAnswers(people[machine], charter.body, signature, refusal)
                yield from accuse(self._log, answers)

    def is_settled(self) -> bool:
        """Whether the log has a sequel for good: one in which every seat has made an entry."""
        logs = self._machine.chain.logs
        sequels = logs[logs.index(self._log) + 1 :]
        return bool(sequels) and (
            len(sequels) > 1 or sequels[0].referee.round > 0 or self._machine.seat is None
        )

    def tally(self, proposal: Proposal) -> Tally:
        return Tally(self.charters[proposal].body, tuple(self._words[proposal].values()))

    def _record(self, proposal: Proposal) -> Record:
        charter, words = self.charters[proposal], self._words[proposal]
        marks = {each: iter(words[each, Act.SIGN].signatures) for each in charter.people}
        signatures = tuple(next(marks[player.machine]) for player in charter.players)
        return Record(Kind.CHARTER, encode(SignedCharter(charter.body, signatures)))

    def _is_proposed(self, charter: Charter, words: list[Word]) -> bool:
        """Whether to keep a new proposal. It takes a player's signature, and they are limited."""
        earlier = self._log.charter
        staying = charter.people.keys() & earlier.people.keys()
        has_new_key = any(_key_of(charter, each) != _key_of(earlier, each) for each in staying)
        if has_new_key or not self._machine.keys.fits(charter):
            return False  # or anyone could speak for them or for us, under a key of their own
        return any(
            word.act is Act.SIGN
            and word.machine in earlier.people
            and self._counts(charter, word)
            and self._may_propose.take(self._machine.now, word.machine)
            for word in words
        )

    def _counts(self, charter: Charter, word: Word) -> bool:
        """Whether the word is truly signed, and is one that its machine may say."""
        marks = word.signatures
        if word.act is Act.SIGN or word.machine not in charter.people:
            return is_signature(charter, word)
        signers = self.vote.who(Act.SIGN, as_proposal(charter))
        if word.act is Act.REFUSE:
            players = self._log.charter.people.keys()
            is_apt = word.machine in players and bool(signers & players - {word.machine})
        else:
            is_apt = signers == charter.people.keys() and self._may_witness(word.machine, charter)
        key, signed = _key_of(charter, word.machine), charter.game + bytes([word.act.value])
        return is_apt and len(marks) == 1 and is_signed(key, marks[0], VOTE_LABEL, signed)

    def _may_witness(self, machine: bytes, charter: Charter) -> bool:
        """Whether the machine is a player who has held up the log since the charter ends it.

        To follow such a witness undoes next to nothing.
        """
        log, end = self._log, charter.previous.rounds
        later = (seat for r in range(end + 1, log.referee.round + 1) for seat in log.entries(r))
        played_on = any(log.charter.players[seat].machine == machine for seat in later)
        return machine == self._machine.me or (machine in log.charter.people and not played_on)


def is_signature(charter: Charter, word: Word) -> bool:
    """Whether the word signs the charter for every seat of its machine."""
    seats, marks = charter.seats_of(word.machine), word.signatures
    return len(seats) == len(marks) and all(map(charter.is_signed_by, seats, marks))


def _key_of(charter: Charter, machine: bytes) -> bytes:
    return charter.players[charter.people[machine]].key
