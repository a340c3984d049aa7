"""All that the room's screen has on show, for its keys to change and its drawing to read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from p2p_hearts.console.drawing.panels import Form, LineEdit, Reader
from p2p_hearts.console.evening.link import Extra, Party, Services
from p2p_hearts.console.evening.looking_back import PastGame
from p2p_hearts.console.screen.talk import Talk
from p2p_hearts.evening.view import PartyView, PersonView, State


@dataclass(frozen=True)
class Typing:
    prompt: str
    line: LineEdit
    enter: Callable[[str], None]


@dataclass(frozen=True)
class Confirming:
    question: str
    answers: Mapping[str, tuple[str, Callable[[], None]]]  # by key: the label, and what it does


@dataclass
class RoomScene:
    party: Party
    services: Services
    wake: Callable[[], None]
    view: PartyView = field(default_factory=PartyView)
    now: float = 0
    talk: Talk = field(default_factory=Talk)
    row: int = 0
    panel: Reader | Form | Extra | None = None
    typing: Typing | None = None
    confirming: Confirming | None = None
    past: PastGame | None = None
    wants_replay: bool = False

    @property
    def rows(self) -> list[PersonView | None]:
        """The list of people as drawn. None is a seat of the one table that nobody has."""
        view = self.view
        by_key = {person.key: person for person in view.people}
        if seats := () if view.round else view.next_seats:
            seated = [by_key.pop(key) if key else None for key in seats]
            return [*seated, *by_key.values()]
        ranked = [
            by_key.pop(each.key, PersonView(each.name, each.key, State.AWAY, cheat=each.cheat))
            for each in view.standings
        ]
        return [*ranked, *by_key.values()]

    @property
    def chosen(self) -> PersonView | None:
        rows = self.rows
        return rows[self.row % len(rows)] if rows else None

    @property
    def is_host(self) -> bool:
        return self.view.me is not None and self.view.me.calls

    def ask(self, question: str, answers: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
        self.confirming = Confirming(question, answers)

    def close(self) -> None:
        self.panel = self.typing = self.confirming = None
