"""The console's side of the link to a running party."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from p2p_hearts.console.drawing.canvas import Box, Canvas
from p2p_hearts.evening.commands import Command
from p2p_hearts.evening.view import PartyUpdate, PartyView
from p2p_hearts.present.link import Table
from p2p_hearts.review.story import Coach, Story


class Party(Protocol):
    """A room that runs on a thread of its own."""

    @property
    def view(self) -> PartyView: ...

    @property
    def table(self) -> Table | None:
        """The one that the last `Seated` announced."""

    @property
    def folder(self) -> Path: ...

    def send(self, command: Command) -> None: ...

    def next_update(self, timeout_s: float | None = None) -> PartyUpdate | None: ...

    def on_change(self, callback: Callable[[], None]) -> None: ...


@dataclass(frozen=True)
class Extra:
    """One more key of the room, which shows a panel, or in line mode prints some lines."""

    label: str
    draw: Callable[[Canvas, Box], None]
    lines: Callable[[], list[str]]
    at_once: bool = False  # shown on arrival, without the key


@dataclass(frozen=True)
class Services:
    """`open_game` takes a file of the party's folder. It may raise `ValueError`."""

    open_game: Callable[[str], tuple[Story, Coach | None]]
    remember_name: Callable[[str], object] = lambda name: None
    extras: Mapping[str, Extra] = field(default_factory=dict)  # by key
