"""The console's side of the link to a running peer."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from p2p_hearts.peer.commands import Command
from p2p_hearts.peer.view import Ended, Update
from p2p_hearts.rules import Card, SeatView

Advice = tuple[tuple[Card, ...], str]  # the cards, and why
Hint = Callable[[SeatView, bool], Advice]  # the flag says whether the choice is a pass


class Table(Protocol):
    """A peer that runs on a thread of its own."""

    def send(self, command: Command) -> None:
        """Safe from any thread, and never blocks."""

    def next_update(self, timeout_s: float | None = None) -> Update | None:
        """None if nothing came in time. `Ended` is always the last."""


@dataclass(frozen=True)
class Parting:
    ended: Ended
    rematch: bool = False


def listen(table: Table, deliver: Callable[[Update], None]) -> None:
    """Hand over every update from a new thread, which ends with the last one."""

    def read() -> None:
        while True:
            if update := table.next_update():
                deliver(update)
                if isinstance(update.event, Ended):
                    return

    threading.Thread(target=read, name="updates", daemon=True).start()
