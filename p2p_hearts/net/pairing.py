"""Pairing by table code: SPAKE2 on the words, confirmed over both machines' keys. No I/O.

The guest confirms first. So a table gives away nothing but one yes or no for each counted try.
"""

import hmac
import secrets
from dataclasses import dataclass
from typing import Any

from p2p_hearts.net import advice, datagrams, limits
from p2p_hearts.net.code import TableCode
from p2p_hearts.net.datagrams import (
    ANY_TABLE,
    Admission,
    Body,
    Challenge,
    Foreign,
    Heard,
    Knock,
    Offer,
    Proof,
    Query,
    Refusal,
    Why,
)
from p2p_hearts.net.events import Event, OtherVersion, Paired, WrongTry
from p2p_hearts.net.notice import Address
from p2p_hearts.wire.allowance import Allowance

PAIRING_LASTS_S = 15.0


class Exchange:
    """One side of one SPAKE2 run."""

    def __init__(self, code: TableCode, nonce: bytes, table: bytes, guest: bytes, side: str):
        import spake2  # slow to import, and a resumed game never needs it

        self._context = (
            datagrams.MAGIC + bytes([datagrams.VERSION]) + code.number.to_bytes(2) + nonce
        ) + (table + guest)
        role = spake2.SPAKE2_A if side == "guest" else spake2.SPAKE2_B
        self._spake: Any = role("-".join(code.words).encode(), idA=guest, idB=table)
        self.share: bytes = self._spake.start()

    def tags(self, their_share: bytes) -> tuple[bytes, bytes] | None:
        """The guest's and the table's confirmation, or None for a share that is no good."""
        try:
            key = self._spake.finish(their_share)
        except Exception:  # spake2 has no one error for a bad point: some are bare assertions.
            return None
        return (
            hmac.digest(key, b"guest" + self._context, "sha256"),
            hmac.digest(key, b"table" + self._context, "sha256"),
        )


class GuestPairing:
    """The guest's side of one pairing. `message` is what to send until it is answered."""

    def __init__(self, code: TableCode, table: bytes, guest: bytes) -> None:
        self.nonce = secrets.token_bytes(16)
        self._exchange = Exchange(code, self.nonce, table, guest, "guest")
        self.message: Knock | Proof = Knock(self.nonce, table, guest, self._exchange.share)
        self._expected: bytes | None = None

    def prove(self, challenge: Challenge) -> bool:
        """Answer the table's challenge, and say whether it was taken.

        Only the first challenge is answered: each answer lets a false table test one guess.
        """
        if isinstance(self.message, Proof) or not (tags := self._exchange.tags(challenge.share)):
            return False
        self.message, self._expected = Proof(self.nonce, tags[0]), tags[1]
        return True

    def believes(self, welcome: Admission) -> bool:
        return self._expected is not None and hmac.compare_digest(welcome.tag, self._expected)


@dataclass
class _Visit:
    guest: bytes
    source: Address
    began: float
    challenge: Challenge
    tags: tuple[bytes, bytes]
    verdict: Admission | Refusal | None = None


class TablePairing:
    """The table's side: answers knocks, judges proofs, and rations wrong tries."""

    def __init__(self, code: TableCode, machine: bytes) -> None:
        self.code = code
        self._machine = machine
        self.try_costs = 1  # more in a large party, where each machine has a door of its own
        self._visits: dict[bytes, _Visit] = {}
        self._knocks = Allowance(limits.KNOCKS)
        self._knocks_by_address = Allowance(limits.KNOCKS_AN_ADDRESS)
        self._tries = Allowance(limits.TRIES)
        self._tries_by_address = Allowance(limits.TRIES_AN_ADDRESS)

    def challenge(self, knock: Knock, source: Address, now: float) -> Challenge | Refusal | None:
        if knock.table != self._machine or knock.guest == self._machine:
            return None
        if visit := self._visit(knock.nonce, now):
            return visit.challenge if visit.source == source else None
        if not self._tries_left(source, now):
            return Refusal(knock.nonce, Why.TOO_MANY_TRIES)
        if not (self._knocks_by_address.take(now, source.ip) and self._knocks.take(now)):
            return None
        exchange = Exchange(self.code, knock.nonce, knock.table, knock.guest, "table")
        if not (tags := exchange.tags(knock.share)):
            return None
        challenge = Challenge(knock.nonce, exchange.share)
        self._visits[knock.nonce] = _Visit(knock.guest, source, now, challenge, tags)
        if len(self._visits) > limits.MAX_PAIRINGS:
            del self._visits[next(iter(self._visits))]
        return challenge

    def judge(
        self, proof: Proof, source: Address, now: float, has_room: bool
    ) -> tuple[Admission | Refusal | None, Paired | WrongTry | None]:
        """The answer, and the news if any. A repeated proof gets the first one's answer."""
        visit = self._visit(proof.nonce, now)
        if visit is None or visit.source != source:
            return None, None
        if visit.verdict is not None:
            return visit.verdict, None
        news: Paired | WrongTry | None = None
        if not self._tries_left(source, now):
            visit.verdict = Refusal(proof.nonce, Why.TOO_MANY_TRIES)
        elif not hmac.compare_digest(proof.tag, visit.tags[0]):
            self._tries.take(now, amount=self.try_costs)
            self._tries_by_address.take(now, source.ip)
            visit.verdict = Refusal(proof.nonce, Why.WRONG_CODE)
            news = WrongTry(source.ip, self._tries_left(source, now))
        elif not has_room:
            visit.verdict = Refusal(proof.nonce, Why.CROWDED)
        else:
            visit.verdict, news = Admission(proof.nonce, visit.tags[1]), Paired(visit.guest)
        return visit.verdict, news

    def _visit(self, nonce: bytes, now: float) -> _Visit | None:
        visit = self._visits.get(nonce)
        return visit if visit and now - visit.began < PAIRING_LASTS_S else None

    def _tries_left(self, source: Address, now: float) -> int:
        in_all = self._tries.left(now) // self.try_costs
        return min(in_all, self._tries_by_address.left(now, source.ip))


_MACHINES_OF_A_TABLE = 4


class Greeter:
    """A table's side of discovery: it answers questions, knocks and proofs.

    It lasts as long as its code, so that a changed `offer` grants no new tries.
    """

    def __init__(self, code: TableCode, offer: Offer) -> None:
        self.code, self.offer = code, offer
        self._door = TablePairing(code, offer.machine)
        self._warnings = Allowance(limits.VERSION_WARNINGS)

    def hear(self, heard: Heard, now: float, has_room: bool) -> tuple[Body | None, Event | None]:
        """The answer, and the news, if any."""
        number, body, source, _ = heard
        if number not in (ANY_TABLE, self.code.number):
            return None, None
        self._door.try_costs = max(1, self.offer.notice.people // _MACHINES_OF_A_TABLE)
        match body:
            case Foreign(asks=True) if number != ANY_TABLE and self._warnings.take(now):
                text = advice.other_version(f"A guest at {source.ip}", body)
                return self.offer, OtherVersion(text)
            case Query() | Foreign(asks=True):
                return self.offer, None
            case Knock():
                return self._door.challenge(body, source, now), None
            case Proof():
                return self._door.judge(body, source, now, has_room)
        return None, None
