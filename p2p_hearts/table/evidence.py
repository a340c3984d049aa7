"""What convicts a seat, as it is stored and sent: its entries, or its two answers in a vote."""

from dataclasses import dataclass
from typing import Annotated

from p2p_hearts.crypto.hashing import digest
from p2p_hearts.crypto.signing import is_signed
from p2p_hearts.table.charter import (
    MAX_CHARTER_BYTES,
    MAX_SEATS,
    SIGNATURE_LABEL,
    CharterBytes,
    SeatNumber,
)
from p2p_hearts.table.entry import MAX_ENTRY_BYTES, Entry, Words
from p2p_hearts.table.transcript import Kind, Record
from p2p_hearts.wire.codec import Bytes64, Limit, decode, encode

VOTE_LABEL = "sign/vote"
REFUSAL = b"\1"  # follows a proposal's game id, in the word that refuses it


@dataclass(frozen=True)
class TwoAnswers:
    """The person in `seat` both signed and refused the proposed next `charter`."""

    seat: SeatNumber
    charter: CharterBytes
    signature: Bytes64
    refusal: Bytes64

    def are_signed_with(self, key: bytes) -> bool:
        refused = digest("game", self.charter) + REFUSAL
        has_signed = is_signed(key, self.signature, SIGNATURE_LABEL, self.charter)
        return has_signed and is_signed(key, self.refusal, VOTE_LABEL, refused)


@dataclass(frozen=True)
class _Evidence:
    entries: Annotated[tuple[Words, ...], Limit(MAX_SEATS, 1)]


Evidence = tuple[Entry, ...] | TwoAnswers


def write_evidence(evidence: Evidence) -> Record:
    if isinstance(evidence, TwoAnswers):
        return Record(Kind.TWO_ANSWERS, encode(evidence))
    return Record(Kind.EVIDENCE, encode(_Evidence(tuple(entry.data for entry in evidence))))


def read_evidence(record: Record) -> Evidence:
    """Read a record of evidence, checking only its form. Raises `Malformed`."""
    if record.kind is Kind.TWO_ANSWERS:
        return decode(TwoAnswers, record.data, 2 * MAX_CHARTER_BYTES)
    return tuple(map(Entry.read, decode(_Evidence, record.data, 3 * MAX_ENTRY_BYTES).entries))
