"""What a presenter needs of a running table."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from p2p_hearts.peer.commands import Command
from p2p_hearts.peer.view import Ended, Update
from p2p_hearts.rules import Card, SeatView

Hint = tuple[tuple[Card, ...], str]  # the cards, and why
# Given a seat's view, whether the choice is a pass, and the players' names by seat.
Hinter = Callable[[SeatView, bool, Sequence[str]], Hint]

_RESYNC_S = 5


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


def _is_mere_ticking(old: Update, new: Update) -> bool:
    """The screen counts seconds by itself, so it need not be drawn again for each of the peer's."""
    was, now = old.room.timer, new.room.timer
    if not (was and now and 0 < was.left_s - now.left_s < _RESYNC_S):
        return False
    room = replace(old.room, timer=replace(was, left_s=now.left_s))
    return new == replace(old, event=None, room=room)


def listen(table: Table, deliver: Callable[[Update], None]) -> None:
    """Hand over the updates from a new thread, which ends with the last one."""

    def read() -> None:
        last = Update()
        while True:
            if (update := table.next_update()) and not _is_mere_ticking(last, update):
                deliver(last := update)
                if isinstance(update.event, Ended):
                    return

    threading.Thread(target=read, name="updates", daemon=True).start()
