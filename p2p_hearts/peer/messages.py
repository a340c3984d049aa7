"""Everything that machines say to each other. protocol/peers.md gives the meaning."""

from dataclasses import dataclass
from enum import Enum
from typing import Annotated, cast

from p2p_hearts.table.charter import MAX_SEATS, CharterBytes
from p2p_hearts.table.gaps import RECENT_ROUNDS, Have, Records
from p2p_hearts.table.keyring import Person
from p2p_hearts.wire.codec import (
    MAX_MESSAGE_BYTES,
    Bytes32,
    Bytes64,
    Limit,
    decode_any,
    encode,
)

MAX_STATUS_BYTES = 16 * 1024
MAX_VISITORS = 16
MAX_MACHINES = 32

Number = Annotated[int, Limit(2**63)]
Machines = Annotated[tuple[Bytes32, ...], Limit(MAX_MACHINES)]


@dataclass(frozen=True)
class Hello:
    """From a machine that comes to a table, again and again until it is in a game."""

    person: Person
    watching: bool


@dataclass(frozen=True)
class Welcome:
    """The answer to Hello once the game is on: catch up, and watch or ask for a seat."""


class Reason(Enum):
    FULL = 0
    REMOVED = 1
    NO_SPECTATORS = 2
    KEY_TAKEN = 3


@dataclass(frozen=True)
class Goodbye:
    reason: Reason


@dataclass(frozen=True)
class Signatures:
    """The signatures so far on a charter that the sender has signed."""

    game: Bytes32
    by_seat: Annotated[tuple[Bytes64 | None, ...], Limit(MAX_SEATS)]


@dataclass(frozen=True)
class Visitor:
    machine: Bytes32
    key: Bytes32


class Topic(Enum):
    PAUSE = 0
    FAREWELL = 1
    ALL_AWAY = 2  # a pause that anybody who is at their screen lifts


@dataclass(frozen=True)
class Notice:
    """A person's signed word, which every seated machine repeats so that all have the same.

    A farewell's `number` is the first round that its author left unanswered. Anyone may mark a
    pause as `lifted`.
    """

    topic: Topic
    machine: Bytes32
    number: Number
    signature: Bytes64
    lifted: bool


@dataclass(frozen=True)
class Status:
    """A machine's whole state outside the log. A later one replaces an earlier one."""

    person: Person
    game: Bytes32
    hears: Machines  # directly; it asks the seated machines to relay all others
    visitors: Annotated[tuple[Visitor, ...], Limit(MAX_VISITORS)]
    away: bool
    wants_seat: bool
    notices: Annotated[tuple[Notice, ...], Limit(len(Topic) * MAX_SEATS)]
    nudged: Bytes32 | None  # the history of the round in which somebody nudged
    recent: Annotated[tuple[Bytes32, ...], Limit(RECENT_ROUNDS)]  # histories, after a foul
    application: Annotated[tuple[Bytes64, ...], Limit(MAX_SEATS)]  # signatures, for a seat


@dataclass(frozen=True)
class Presence:
    """A `Status`, numbered and signed by its person, so that anyone can relay it."""

    machine: Bytes32
    number: Number
    status: Annotated[bytes, Limit(MAX_STATUS_BYTES)]
    signature: Bytes64


class Act(Enum):
    SIGN = 0
    REFUSE = 1  # "I have not signed this, and never will."
    TAKE_UP = 2  # "I hold every signature, and now play under it."


@dataclass(frozen=True)
class Word:
    """One machine's act in a vote. `SIGN` has a signature a seat; the others, the person's."""

    machine: Bytes32
    act: Act
    signatures: Annotated[tuple[Bytes64, ...], Limit(MAX_SEATS, 1)]


@dataclass(frozen=True)
class Tally:
    """A proposed next charter, and all that the sender knows to have been said about it."""

    charter: CharterBytes
    words: Annotated[tuple[Word, ...], Limit(len(Act) * MAX_SEATS, 1)]


Message = Hello | Welcome | Goodbye | Signatures | Have | Records | Presence | Tally | Person


def write_message(message: Message) -> bytes:
    return encode(message, among=Message)


def read_message(data: bytes) -> Message:
    return cast(Message, decode_any(Message, data, MAX_MESSAGE_BYTES))
