"""What the server needs of an evening, whether that is a party or games against bots."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from p2p_hearts.present.pacing import RunningTable
from p2p_hearts.present.table import Manner, TablePresenter
from p2p_hearts.present.talk import Talk
from p2p_hearts.rules import Rules
from p2p_hearts.runtime.workers import Workers
from p2p_hearts.table.audit import Audit
from p2p_hearts.web.register import GuestRecord
from p2p_hearts.web.views.parts import Buttons, Json


class GuestPlace(Protocol):
    """One guest's part in the evening. It is used on the server's thread."""

    @property
    def name(self) -> str: ...

    @property
    def rules(self) -> Rules: ...

    @property
    def table(self) -> RunningTable | None:
        """The latest game that the guest has played or watched."""

    @property
    def in_room(self) -> bool:
        """Whether they have turned from it."""

    @property
    def transcript(self) -> Path | None:
        """Of that game, once it is among the venue's `games`."""

    @property
    def is_turned_away(self) -> bool:
        """Whether the room has removed or refused them, so that another may have their place."""

    @property
    def has_ended(self) -> bool:
        """Whether they are out of the evening, by their own leaving or for any other reason."""

    def take_news(self, absent_s: float) -> None:
        """Called before every view, with the time since the page was last heard from."""

    def present_table(self, manner: Manner) -> TablePresenter | None:
        """A new presenter for `table`."""

    def room(self, offers: Buttons) -> Json:
        """What to show when there is no game, or the guest has turned from it."""

    def ways_out(self, offers: Buttons, game_over: bool) -> list[Json]:
        """The buttons under a final score, or under a game that the guest only watches."""

    def call(self, offers: Buttons) -> Json | None:
        """Words and buttons for a guest whom the next round awaits, or who has missed this one."""

    def podium(self, is_closing: bool) -> Json | None:
        """The standings to take home, once the night is over or the lender is closing."""

    def say(self, text: str) -> None: ...

    def rename(self, name: str) -> None: ...

    def leave(self, for_good: bool) -> None:
        """Ask to leave, and return at once. `has_ended` follows."""

    def close(self) -> None:
        """Blocks until the seat's files are in order, which they are once it `has_ended`."""


class Venue(Protocol):
    @property
    def id(self) -> str:
        """Names the evening in a file name. Opened again under it, the same links work."""

    @property
    def lender(self) -> str: ...

    @property
    def code(self) -> str:
        """For laptops to join with; empty if they cannot."""

    @property
    def workers(self) -> Workers:
        """They make the phones' files, and coach."""

    def peers(self) -> list[str]:
        """The addresses of the other machines."""

    def admit(self, guest: GuestRecord, talk: Talk, wake: Callable[[], None]) -> GuestPlace:
        """The same record gives the same person. Any thread may `wake` the guest's page."""

    def board(self) -> Json:
        """The room as a television shows it."""

    def games(self) -> list[Path]:
        """The transcripts of the evening's finished games, which are no longer secret."""

    def audit(self, game: Path) -> Audit:
        """Check one of the `games`. It may take long, and is called on another thread."""

    def night_page(self) -> str:
        """The whole evening as one web page. It too is called on another thread."""

    def farewell(self) -> str:
        """What every page is told as the lender closes."""
