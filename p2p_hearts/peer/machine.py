"""What every piece of a peer may read. Only `Peer` changes it, but for drawing a number."""

from dataclasses import dataclass, field

from p2p_hearts.crypto.group import Entropy
from p2p_hearts.peer.view import Ended
from p2p_hearts.table.chain import Chain
from p2p_hearts.table.keyring import Keyring
from p2p_hearts.table.proven import Proven


@dataclass(frozen=True)
class PlayMode:
    """How a machine plays. If `paced`, a screen says when it has shown a question or a score."""

    auto: bool = False
    paced: bool = True
    watching: bool = False
    patience_s: float = 60


@dataclass
class Machine:
    """One peer's keys, logs and clock. All the machines of a process can share one `proven`."""

    keys: Keyring
    mode: PlayMode
    entropy: Entropy
    proven: Proven = field(default_factory=Proven)
    chain: Chain = field(init=False)
    now: float = 0
    ended: Ended | None = None
    _counter: int = 0

    def __post_init__(self) -> None:
        self.chain = Chain(self.proven)

    @property
    def me(self) -> bytes:
        return self.keys.machine

    @property
    def seat(self) -> int | None:
        """The person's seat under the charter in force."""
        return self.chain.head.charter.people.get(self.me) if self.chain.logs else None

    @property
    def has_long_work(self) -> bool:
        """Whether the next step may make or check a slow proof.

        A machine without a seat may be sent whole hands at any time. A seated one is never more
        than its own next entry behind, and reveals its seed only in the step after the score. So
        from the first card to the last it has only plays, which in version 1 are slow too.
        """
        if self.seat is None:
            return True
        deal = self.chain.head.referee.deal
        return deal.version == 1 or not deal.phase.is_play

    def next_number(self) -> int:
        self._counter += 1
        return self._counter

    def count_restart(self) -> None:
        """Skip ahead, so that numbers used after a restart are above all those used before it."""
        self._counter += 2**32
