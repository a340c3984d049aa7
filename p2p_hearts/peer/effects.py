"""What the pieces of a peer ask for, and what a whole step asks of the world."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from p2p_hearts.peer.messages import Message, Tally
from p2p_hearts.peer.view import Event, Question, Update
from p2p_hearts.table import events
from p2p_hearts.table.charter import Charter, CharterBytes
from p2p_hearts.table.entry import Entry
from p2p_hearts.table.transcript import Record
from p2p_hearts.wire.codec import Bytes32, Name


@dataclass(frozen=True)
class Signed:
    """This machine signed a charter under `name`. `gatherer` is None if a vote proposed it."""

    charter: CharterBytes
    name: Name
    gatherer: Bytes32 | None


@dataclass(frozen=True)
class Restarted:
    pass


Memo = Record | Signed | Restarted | Tally  # what a journal keeps for a restart


@dataclass(frozen=True)
class Ask:
    """A question for a bot. `minding` is true when the seat is the person's own."""

    question: Question
    level: str
    minding: bool


class Send(NamedTuple):
    to: Collection[bytes]
    message: Message


class Remember(NamedTuple):
    """Add a memo to the journal.

    With `sync`, nothing of this step may be sent until the memo is on disk.
    """

    memo: Memo
    sync: bool = False


class Enter(NamedTuple):
    """Add an entry of our own to the log in force, and send it."""

    entry: Entry


class Entered(NamedTuple):
    """The log in force has grown by an entry that came from `sender`."""

    entry: Entry
    told: list[events.Event]
    sender: bytes


class Consider(NamedTuple):
    """A fully signed charter has arrived that may follow one of our logs, or begin the first."""

    charter: Charter
    record: Record
    sender: bytes


class StepAgain:
    """There is more to do as soon as this step's effects are out."""


class Adopt(NamedTuple):
    """Put this fully signed charter in force."""

    record: Record


# An `Event` reaches the screen with a snapshot, or stops the peer if it is `Ended`. A `Record` is
# sent to every neighbour.
_Inward = Enter | Entered | Consider | Adopt | StepAgain
Effect = _Inward | Send | Record | Remember | Ask | Event | Update


@dataclass
class Effects:
    """What one step asks for, to be done in this order: nothing is sent before it is on disk."""

    memos: list[Memo] = field(default_factory=list)
    must_sync: bool = False
    sends: list[tuple[bytes, bytes]] = field(default_factory=list)
    asks: list[Ask] = field(default_factory=list)
    updates: list[Update] = field(default_factory=list)
    busy: bool = False  # there is more to do: step again without waiting
