"""Everything that machines say to each other. protocol/peers.md gives the meaning."""

from dataclasses import dataclass
from enum import Enum
from typing import Annotated, cast

from p2p_hearts.peer.keyring import Person
from p2p_hearts.table.charter import (
    MAX_SEATS,
    CharterBytes,
    Departures,
    Level,
    RuleWords,
    SeatNumber,
)
from p2p_hearts.table.transcript import Record
from p2p_hearts.wire.codec import (
    MAX_MESSAGE_BYTES,
    Bytes32,
    Bytes64,
    Count,
    Limit,
    Name,
    decode_any,
    encode,
)
from p2p_hearts.wire.text import MAX_CHAT_CHARS

MAX_STATUS_BYTES = 16 * 1024
MAX_BATCH_RECORDS = 256
MAX_VISITORS = 16
MAX_MACHINES = 32
RECENT_LINES = 4
RECENT_LOGS = 8
RECENT_ROUNDS = 16

Seats = Annotated[tuple[SeatNumber, ...], Limit(MAX_SEATS)]
Machines = Annotated[tuple[Bytes32, ...], Limit(MAX_MACHINES)]


@dataclass(frozen=True)
class Hello:
    """From a newly paired machine, again and again until it is in a game."""

    person: Person
    watching: bool
    agreed: RuleWords | None


@dataclass(frozen=True)
class Chair:
    name: Name
    machine: Bytes32 | None  # None for a bot
    agreed: bool


@dataclass(frozen=True)
class Roster:
    """The host's answer to Hello. `draft` is the charter to sign, once all are in and agreed."""

    rules: RuleWords
    level: Level
    chairs: Annotated[tuple[Chair | None, ...], Limit(MAX_SEATS)]
    continues: Bytes32 | None
    draft: CharterBytes | None


@dataclass(frozen=True)
class Welcome:
    """The answer to Hello once the game is on: catch up, and watch or ask for a seat."""


class Reason(Enum):
    FULL = 0
    REMOVED = 1
    CLOSED = 2
    NO_SPECTATORS = 3
    KEY_TAKEN = 4


@dataclass(frozen=True)
class Goodbye:
    reason: Reason


@dataclass(frozen=True)
class Signatures:
    """The signatures so far on a charter that the sender has signed."""

    game: Bytes32
    by_seat: Annotated[tuple[Bytes64 | None, ...], Limit(MAX_SEATS)]


@dataclass(frozen=True)
class Progress:
    game: Bytes32
    rounds: Count


@dataclass(frozen=True)
class Have:
    """What the sender holds. The last three fields describe the last of `logs`."""

    logs: Annotated[tuple[Progress, ...], Limit(RECENT_LOGS)]
    history: Bytes32 | None
    entered: Seats
    convicted: Seats


@dataclass(frozen=True)
class Records:
    records: Annotated[tuple[Record, ...], Limit(MAX_BATCH_RECORDS)]
    more: bool


@dataclass(frozen=True)
class Motion:
    """To end the log after `rounds`, and go on without some people or with one more."""

    rounds: Count
    history: Bytes32
    departures: Departures
    newcomer: Bytes32 | None

    @property
    def leaving(self) -> set[int]:
        return {departure.seat for departure in self.departures}


@dataclass(frozen=True)
class Stance:
    """Where a machine stands on a change of players."""

    vote: Motion | None = None
    forgives: bool = False
    bound: bool = False  # it has signed a next charter, and so given up this log
    recent: Annotated[tuple[Bytes32, ...], Limit(RECENT_ROUNDS)] = ()  # histories, after a foul


@dataclass(frozen=True)
class Line:
    number: Annotated[int, Limit(2**63)]
    text: Annotated[str, Limit(MAX_CHAT_CHARS, 1)]


@dataclass(frozen=True)
class Visitor:
    machine: Bytes32
    key: Bytes32


@dataclass(frozen=True)
class Manner:
    """What the person at a machine is doing. The table is paused while `pauses` is odd."""

    away: bool = False
    leaving: bool = False
    wants_seat: bool = False
    pauses: Annotated[int, Limit(2**63)] = 0
    pauser: SeatNumber = 0
    chat: Annotated[tuple[Line, ...], Limit(RECENT_LINES)] = ()


@dataclass(frozen=True)
class Status:
    """A machine's whole state outside the log. A later one replaces an earlier one."""

    person: Person
    game: Bytes32
    hears: Machines  # directly
    reaches: Machines  # directly or through others
    misses: Machines
    visitors: Annotated[tuple[Visitor, ...], Limit(MAX_VISITORS)]
    manner: Manner
    stance: Stance


@dataclass(frozen=True)
class Presence:
    """A `Status`, numbered and signed by its person, so that anyone can relay it."""

    machine: Bytes32
    number: Annotated[int, Limit(2**63)]
    status: Annotated[bytes, Limit(MAX_STATUS_BYTES)]
    signature: Bytes64


@dataclass(frozen=True)
class Votes:
    """The statuses from which the sender drew up a charter: proof that all voted for it."""

    presences: Annotated[tuple[Presence, ...], Limit(MAX_SEATS, 1)]


Message = Hello | Roster | Welcome | Goodbye | Signatures | Have | Records | Presence | Votes


def write_message(message: Message) -> bytes:
    return encode(message, among=Message)


def read_message(data: bytes) -> Message:
    return cast(Message, decode_any(Message, data, MAX_MESSAGE_BYTES))
