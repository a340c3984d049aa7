"""The transcript file: a magic string, a version, then charters, entries and evidence of fouls."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, BinaryIO

from p2p_hearts.crypto.hashing import digest
from p2p_hearts.crypto.signing import is_signed
from p2p_hearts.table.charter import (
    MAX_CHARTER_BYTES,
    MAX_SEATS,
    SIGNATURE_LABEL,
    VERSION,
    CharterBytes,
    SeatNumber,
    read_signed,
)
from p2p_hearts.table.entry import MAX_ENTRY_BYTES, Entry, Words
from p2p_hearts.wire.codec import Bytes64, Limit, Malformed, decode, encode

MAGIC = b"p2p-hearts transcript\n"
HEADER = MAGIC + VERSION.to_bytes(2, "big")
SUFFIX = ".hearts"
MAX_RECORD_BYTES = 3 * MAX_ENTRY_BYTES
MAX_TRANSCRIPT_BYTES = 256 * 1024 * 1024
MAX_CHARTERS = 256
_PREFIX_BYTES = 8

VOTE_LABEL = "sign/vote"
REFUSAL = b"\1"  # follows a proposal's game id, in the word that refuses it


class Kind(Enum):
    CHARTER = 1
    ENTRY = 2
    EVIDENCE = 3
    TWO_ANSWERS = 4


@dataclass(frozen=True, slots=True)
class Record:
    kind: Kind
    data: Annotated[bytes, Limit(MAX_RECORD_BYTES)]


class Unreadable(Exception):
    """Not a transcript that this version can read. The message is a sentence."""


class CutShort(Exception):
    """The file ends in the middle of a record."""


def transcript_of(records: Sequence[Record]) -> bytes:
    """The file of a game's checked records, in the version of its first charter."""
    version = read_signed(records[0].data).terms.version if records else VERSION
    return write_transcript(version, records)


def write_transcript(version: int, records: Iterable[Record]) -> bytes:
    """A file with this version in its header, which must be that of the game's charters."""
    return MAGIC + version.to_bytes(2, "big") + b"".join(map(write_record, records))


def write_record(record: Record) -> bytes:
    """A record's bytes. Kind and length come twice, so that damage is not taken for a cut."""
    head = bytes([record.kind.value]) + len(record.data).to_bytes(3, "big")
    return head + _inverted(head) + record.data


def read_records(stream: BinaryIO) -> Iterator[Record]:
    """Yield a file's records, one at a time. Raises `Unreadable`, `Malformed` or `CutShort`."""
    read_header(stream)
    yield from read_body(stream)


def read_body(stream: BinaryIO) -> Iterator[Record]:
    size = len(HEADER)
    while prefix := stream.read(_PREFIX_BYTES):
        if len(prefix) < _PREFIX_BYTES:
            raise CutShort
        head, length = prefix[:4], int.from_bytes(prefix[1:4], "big")
        known = any(head[0] == kind.value for kind in Kind)
        if prefix[4:] != _inverted(head) or not known or length > MAX_RECORD_BYTES:
            raise Malformed("the start of a record is damaged")
        size += _PREFIX_BYTES + length
        if size > MAX_TRANSCRIPT_BYTES:
            raise Unreadable(f"It is over the limit of {MAX_TRANSCRIPT_BYTES >> 20} MiB.")
        data = stream.read(length)
        if len(data) < length:
            raise CutShort
        yield Record(Kind(head[0]), data)


def read_header(stream: BinaryIO) -> int:
    """The file's version."""
    header = stream.read(len(HEADER))
    version = int.from_bytes(header[len(MAGIC) :], "big")
    if len(header) < len(HEADER) or not header.startswith(MAGIC) or version == 0:
        raise Unreadable(f"It is not a p2p-hearts transcript; those end in {SUFFIX}.")
    if version > VERSION:
        raise Unreadable(
            f"It is from a newer version of p2p-hearts (format {version}); upgrade to read it."
        )
    return version


def _inverted(data: bytes) -> bytes:
    return bytes(byte ^ 0xFF for byte in data)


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
