"""The UDP datagrams of discovery and pairing, as protocol/network.md lays them out."""

import enum
import functools
import struct
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from p2p_hearts.net.code import MAX_NUMBER
from p2p_hearts.net.limits import MAX_DATAGRAM_BYTES
from p2p_hearts.net.notice import Address, TableNotice
from p2p_hearts.wire.codec import Bytes32, Limit, Malformed, decode_any, encode

MAGIC = b"p2phrt"
VERSION = 4
ANY_TABLE = 0
# Magic, version, whether it asks for a table, table number. The same in every version.
_HEADER = struct.Struct(">6sBBH")
_PADDING_BYTES = MAX_DATAGRAM_BYTES // 3

Nonce = Annotated[bytes, Limit(16, 16)]
Share = Annotated[bytes, Limit(33, 33)]


@dataclass(frozen=True)
class Query:
    """Asks which tables are there.

    It is padded, so that a forged sender gets at most three times what the forger spent.
    """

    padding: Annotated[bytes, Limit(_PADDING_BYTES, _PADDING_BYTES)] = bytes(_PADDING_BYTES)


@dataclass(frozen=True)
class Offer:
    """A machine's word that it answers for a table."""

    machine: Bytes32
    is_open: bool
    notice: TableNotice


@dataclass(frozen=True)
class Present:
    """Tells admitted machines where this one is now."""

    machine: Bytes32
    wants_answer: bool


@dataclass(frozen=True)
class Knock:
    """Pairing, step 1: the guest's share of the key exchange."""

    nonce: Nonce
    table: Bytes32
    guest: Bytes32
    share: Share


@dataclass(frozen=True)
class Challenge:
    """Pairing, step 2: the table's share."""

    nonce: Nonce
    share: Share


@dataclass(frozen=True)
class Proof:
    """Pairing, step 3: the guest shows that it knows the code."""

    nonce: Nonce
    tag: Bytes32


@dataclass(frozen=True)
class Admission:
    """Pairing, step 4: the table shows that it knows the code too."""

    nonce: Nonce
    tag: Bytes32


class Why(enum.Enum):
    WRONG_CODE = 0
    TOO_MANY_TRIES = 1
    CROWDED = 2


@dataclass(frozen=True)
class Refusal:
    """Ends a pairing, with the reason."""

    nonce: Nonce
    why: Why


Body = Query | Offer | Present | Knock | Challenge | Proof | Admission | Refusal


@dataclass(frozen=True)
class Foreign:
    """A datagram of another version, of which only the header can be read."""

    version: int
    asks: bool

    @property
    def is_newer(self) -> bool:
        return self.version > VERSION


class Heard(NamedTuple):
    """A datagram that arrived. `is_direct` means sent to us alone, not to all."""

    number: int
    body: Body | Foreign
    source: Address
    is_direct: bool


def pack(number: int, body: Body) -> bytes:
    return _HEADER.pack(MAGIC, VERSION, isinstance(body, Query), number) + encode(body, Body)


@functools.lru_cache(maxsize=64)  # Most of what is heard is an announcement, repeated.
def unpack(data: bytes) -> tuple[int, Body | Foreign]:
    """The table number and the body, or `Malformed`."""
    if not _HEADER.size <= len(data) <= MAX_DATAGRAM_BYTES:
        raise Malformed("not the size of a datagram")
    magic, version, asks, number = _HEADER.unpack_from(data)
    if magic != MAGIC or asks > 1:
        raise Malformed("another program's datagram")
    if version != VERSION:
        if asks and len(data) < _PADDING_BYTES:
            raise Malformed("a question without its padding")
        return number, Foreign(version, bool(asks))
    body = decode_any(Body, data[_HEADER.size :], MAX_DATAGRAM_BYTES)
    if asks != isinstance(body, Query) or number > MAX_NUMBER:
        raise Malformed("a header that does not fit its body")
    if number == ANY_TABLE and not isinstance(body, Query | Present):
        raise Malformed("no table number")
    return number, body
