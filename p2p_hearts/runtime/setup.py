"""How a person sits down, and the outside world that their machine runs on."""

import secrets
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from p2p_hearts.crypto.group import Entropy
from p2p_hearts.peer.machine import PlayMode
from p2p_hearts.runtime.disk import Disk
from p2p_hearts.runtime.home import Home
from p2p_hearts.runtime.workers import BotChoice, Workers

if TYPE_CHECKING:
    from p2p_hearts.net.network import Network
    from p2p_hearts.runtime.node import Node


class Platform:
    """The clock, disk, network and threads. The simulator has a stand-in for each."""

    def __init__(self) -> None:
        self.disk = Disk()
        self.clock: Callable[[], float] = time.monotonic
        self.cpu_clock: Callable[[], float] = time.process_time
        self.entropy: Entropy = secrets.token_bytes
        self.today: Callable[[], date] = date.today

    def network(self, secret: bytes, bind: str | None, port: int | None) -> "Network":
        from p2p_hearts.net.network import Network  # a game against bots needs no ZeroMQ

        return Network(secret, bind, port)

    def workers(self) -> Workers:
        return Workers()

    def start(self, node: "Node") -> threading.Thread | None:
        """Runs the node's loop until it ends."""
        thread = threading.Thread(target=node.run, name="loop", daemon=True)
        thread.start()
        return thread


@dataclass(frozen=True)
class Setup:
    home: Home
    name: str
    mode: PlayMode
    bots: BotChoice = BotChoice()  # noqa: RUF009 (it is frozen)
    transcript: Path | None = None
    bind: str | None = None
    port: int | None = None
    club_key_names: Mapping[bytes, str] = field(default_factory=dict)  # as in `Arrival`
    platform: Platform = field(default_factory=Platform)
