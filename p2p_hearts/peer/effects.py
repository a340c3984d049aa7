"""What a peer asks of the world after each step, and what it writes down for a restart."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from p2p_hearts.peer.messages import Message, write_message
from p2p_hearts.peer.view import Question, Update
from p2p_hearts.table.charter import CharterBytes
from p2p_hearts.table.transcript import Record
from p2p_hearts.wire.codec import Bytes32, Name


@dataclass(frozen=True)
class Signed:
    """This machine signed a charter under `name`. `host` gathered the lobby, if there was one."""

    charter: CharterBytes
    name: Name
    host: Bytes32 | None


@dataclass(frozen=True)
class Restarted:
    pass


Memo = Record | Signed | Restarted


@dataclass(frozen=True)
class Ask:
    """A question for a bot. `minding` is true when the seat is the person's own."""

    question: Question
    level: str
    minding: bool


@dataclass
class Effects:
    """To be carried out in the order of the fields: nothing is sent before it is on disk."""

    memos: list[Memo] = field(default_factory=list)
    must_sync: bool = False
    admit: list[bytes] = field(default_factory=list)
    sends: list[tuple[bytes, bytes]] = field(default_factory=list)
    expel: list[bytes] = field(default_factory=list)
    asks: list[Ask] = field(default_factory=list)
    updates: list[Update] = field(default_factory=list)
    busy: bool = False  # there is more to do: step again without waiting

    def remember(self, memo: Memo, *, own: bool = False) -> None:
        self.memos.append(memo)
        self.must_sync |= own

    def send(self, machines: Iterable[bytes], message: Message) -> None:
        data = write_message(message)
        self.sends += [(machine, data) for machine in machines]
