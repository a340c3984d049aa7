"""An entry: one seat's signed word in one round, and the kinds of thing that it can say."""

import functools
import struct
from dataclasses import dataclass
from typing import Annotated, cast

from p2p_hearts.crypto.signing import SIGNATURE_BYTES, Signer, is_signed
from p2p_hearts.wire.codec import Bytes32, Limit, Malformed, decode_any, encode

MAX_ENTRY_BYTES = 16 * 1024
_LABEL = "sign/entry"
_HEADER = struct.Struct(">32sIB32s")

Words = Annotated[bytes, Limit(MAX_ENTRY_BYTES)]  # points and scalars, 32 bytes each


@dataclass(frozen=True)
class Commit:
    seed_hash: Bytes32
    key: Bytes32
    proof: Words


@dataclass(frozen=True)
class Shuffle:
    deck: Words
    proof: Words


@dataclass(frozen=True)
class Share:
    shares: Words
    proof: Words


@dataclass(frozen=True)
class Pick:
    positions: Annotated[tuple[Annotated[int, Limit(51)], ...], Limit(52)]
    timed_out: bool


@dataclass(frozen=True)
class Give:
    cards: Words
    proof: Words


@dataclass(frozen=True)
class Lack:
    proof: Words


@dataclass(frozen=True)
class CardPlay:
    card: Annotated[int, Limit(51)]
    timed_out: bool
    proof: Words


@dataclass(frozen=True)
class Reveal:
    seed: Bytes32


@dataclass(frozen=True)
class Seal:
    seals: Words
    proof: Words


@dataclass(frozen=True)
class Choose:
    """The shooter's decision under `moon=choose`."""

    subtract: bool
    timed_out: bool


# A kind's place here is its tag in the log.
Content = Commit | Shuffle | Share | Pick | Give | Lack | CardPlay | Reveal | Seal | Choose


@dataclass(frozen=True, slots=True)
class Entry:
    """One seat's signed move.

    `data` is `signature ‖ body`, kept as it arrived; the other fields are the body's header.
    """

    data: bytes
    game: bytes
    round: int
    seat: int
    history: bytes

    @classmethod
    def read(cls, data: bytes) -> "Entry":
        if not SIGNATURE_BYTES + _HEADER.size <= len(data) <= MAX_ENTRY_BYTES:
            raise Malformed("an entry has an impossible size")
        return cls(data, *_HEADER.unpack_from(data, SIGNATURE_BYTES))

    @classmethod
    def sign(
        cls, signer: Signer, game: bytes, round: int, seat: int, history: bytes, content: bytes
    ) -> "Entry":
        body = _HEADER.pack(game, round, seat, history) + content
        return cls.read(signer.sign(_LABEL, body) + body)

    @property
    def body(self) -> bytes:
        return self.data[SIGNATURE_BYTES:]

    def is_signed_with(self, key: bytes) -> bool:
        return is_signed(key, self.data[:SIGNATURE_BYTES], _LABEL, self.body)

    def content(self) -> Content:
        return _read_content(self.data)

    def contradicts(self, other: "Entry") -> bool:
        """Whether the two say different things in one place of one log."""
        place = self.game, self.round, self.seat, self.history
        return place == (other.game, other.round, other.seat, other.history) and (
            self.body != other.body
        )


@functools.lru_cache(maxsize=8)
def _read_content(entry: bytes) -> Content:
    """An entry is read to be checked, again to be taken in, and again by the room."""
    content = entry[SIGNATURE_BYTES + _HEADER.size :]
    return cast(Content, decode_any(Content, content, MAX_ENTRY_BYTES))


def write_content(content: Content) -> bytes:
    return encode(content, among=Content)
