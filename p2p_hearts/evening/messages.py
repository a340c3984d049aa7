"""What the machines of a party say to each other. Any of it may be lost or repeated."""

from dataclasses import dataclass
from typing import Annotated, cast

from p2p_hearts.evening.agenda import MAX_PEOPLE
from p2p_hearts.evening.statements import TAG_BYTES, MemberId, Opener, Statement
from p2p_hearts.table.transcript import Record
from p2p_hearts.wire.codec import (
    MAX_MESSAGE_BYTES,
    Bytes32,
    Bytes64,
    Count,
    Limit,
    decode_any,
    encode,
)

MAX_STATEMENTS = 4096
MAX_OFFERS = 1024
MAX_BATCH = 256
BATCH_BYTES = 96 * 1024
HEARD_BYTES = 8

_Heard = Annotated[bytes, Limit(HEARD_BYTES, HEARD_BYTES)]


@dataclass(frozen=True)
class Summary:
    """How things stand with the sender. `hears` has the first bytes of each linked machine."""

    opener: Opener
    members: Annotated[tuple[MemberId, ...], Limit(MAX_PEOPLE)]
    hears: Annotated[tuple[_Heard, ...], Limit(32)]
    holdings: Bytes32


@dataclass(frozen=True)
class Index:
    """The tags of all the sender's statements, end to end. It asks for the rest, and for offers."""

    tags: Annotated[bytes, Limit(TAG_BYTES * MAX_STATEMENTS)]


@dataclass(frozen=True)
class News:
    """Statements just made on the sender's machine, to be passed to those who cannot hear it."""

    statements: Annotated[tuple[Statement, ...], Limit(MAX_BATCH)]


@dataclass(frozen=True)
class Statements:
    statements: Annotated[tuple[Statement, ...], Limit(MAX_BATCH)]
    complete: bool
    """This answers an `Index`, and nothing more is missing."""


@dataclass(frozen=True)
class KeptGame:
    """A finished transcript of a table, by the running digest of its records."""

    table: Bytes32
    ending: Bytes32


@dataclass(frozen=True)
class Offers:
    """Every finished transcript that the sender keeps."""

    games: Annotated[tuple[KeptGame, ...], Limit(MAX_OFFERS)]


@dataclass(frozen=True)
class Fetch:
    """Asks for what follows our `count` records, whose running digest is `mark`."""

    table: Bytes32
    ending: Bytes32 | None  # None: of the game as it is being played
    count: Count
    mark: Bytes32


@dataclass(frozen=True)
class Piece:
    asked: Fetch
    afresh: bool  # the asker's records are not the start of this transcript, so these are
    records: Annotated[tuple[Record, ...], Limit(MAX_BATCH)]
    more: bool


@dataclass(frozen=True)
class Parcel:
    """A message between two seats of a table. It is signed only if it goes by a third machine."""

    to: Bytes32
    sender: Bytes32
    data: Annotated[bytes, Limit(MAX_MESSAGE_BYTES - 256)]
    signature: Bytes64 | None


@dataclass(frozen=True)
class ClubPost:
    """A message about a club's earlier nights, which the room only hands on."""

    data: Annotated[bytes, Limit(MAX_MESSAGE_BYTES - 256)]


RoomMessage = Summary | Index | News | Statements | Offers | Fetch | Piece | Parcel | ClubPost


def write_message(message: RoomMessage) -> bytes:
    return encode(message, among=RoomMessage)


def read_message(data: bytes) -> RoomMessage:
    return cast(RoomMessage, decode_any(RoomMessage, data, MAX_MESSAGE_BYTES))
