"""What the room asks of the world after each step, and what the world reports back."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from p2p_hearts.evening.messages import RoomMessage, write_message
from p2p_hearts.evening.statements import CalledTable
from p2p_hearts.evening.view import PartyUpdate, TableView
from p2p_hearts.review.results import GameResult
from p2p_hearts.table.charter import Charter
from p2p_hearts.table.transcript import Record
from p2p_hearts.wire.codec import MAX_MESSAGE_BYTES


@dataclass(frozen=True)
class Sit:
    """Open a peer for a local member, under the name `seat`.

    It signs the table's charter, or goes to `contact` at a game that may have begun, or is
    `resuming` from its journal.
    """

    member: int
    table: CalledTable
    seat: bytes
    contact: bytes | None = None
    watching: bool = False
    resuming: bool = False


@dataclass(frozen=True)
class LeaveSeat:
    """End that peer. Unless it is `for_good`, its table waits for it and its journal is kept."""

    seat: bytes
    for_good: bool = True


@dataclass(frozen=True)
class DropJournal:
    """Delete that seat's secrets, once every transcript kept so far is on the disk."""

    seat: bytes


@dataclass(frozen=True)
class Check:
    """Verify these records after those before them, and answer with `CheckDone`."""

    table: CalledTable
    afresh: bool
    records: tuple[Record, ...]
    ending: bytes | None  # set with the last records of a finished transcript
    trusted: bool  # this machine has verified them already


@dataclass(frozen=True)
class StopChecking:
    """No more of this table's transcript is coming."""

    table: bytes


@dataclass(frozen=True)
class GameSoFar:
    """A game that is still being played."""

    view: TableView
    machines: tuple[bytes, ...]  # of the people now seated, as the table's peers know them
    keys: tuple[bytes, ...]
    has_hands_left: bool
    begun: frozenset[bytes]  # the seated for whom a round has closed, who have had their game


@dataclass(frozen=True)
class CheckDone:
    """A worker has finished checking a table's records.

    `found` is None while the records stop short of the table's own charter. They are not `sound` if
    they are damaged, are another game's, or lack the end that was claimed.
    """

    table: bytes
    found: GameSoFar | GameResult | None
    sound: bool = True


@dataclass(frozen=True)
class OwnRecords:
    """The transcript of a local peer so far: only what no later entry can change, until `final`."""

    seat: bytes
    records: tuple[Record, ...]
    final: bool = False


@dataclass(frozen=True)
class SeatEnded:
    """A local peer has ended."""

    seat: bytes
    had_seat: bool
    can_resume: bool = False  # its game is unfinished, and it means to come back
    charters: tuple[Charter, ...] = ()  # of its game


RoomReport = CheckDone | OwnRecords | SeatEnded


@dataclass
class RoomEffects:
    """To be carried out in the order of the fields."""

    keep: list[tuple[GameResult, list[Record]]] = field(default_factory=list)
    save: bool = False  # write down the room's snapshot, and the night's record
    discard: list[GameResult] = field(default_factory=list)
    admit: list[bytes] = field(default_factory=list)
    sends: list[tuple[bytes, bytes]] = field(default_factory=list)
    expel: list[bytes] = field(default_factory=list)
    updates: list[tuple[int, PartyUpdate]] = field(default_factory=list)  # for each local member
    orders: list[Sit | LeaveSeat | DropJournal] = field(default_factory=list)
    deliveries: list[tuple[bytes, bytes, bytes]] = field(default_factory=list)  # to, sender, data
    club_post: list[tuple[bytes, bytes]] = field(default_factory=list)  # sender and data
    checks: list[Check | StopChecking] = field(default_factory=list)
    surveyed: bool = False  # else only parcels were passed, and nothing else has changed

    def send(self, machines: Iterable[bytes], message: RoomMessage) -> None:
        if machines := list(machines):
            data = write_message(message)
            if len(data) <= MAX_MESSAGE_BYTES:  # else it is lost, as any message may be
                self.sends += [(machine, data) for machine in machines]

    def take(self) -> "RoomEffects":
        """These effects, leaving none behind."""
        taken = RoomEffects()
        taken.__dict__, self.__dict__ = self.__dict__, taken.__dict__
        return taken
