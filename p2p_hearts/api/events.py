"""What happens at a table, as a program sees it. `--json` prints these, one a line.

Seats count from 0 and hands from 1. Tuples of names or points go by seat.
"""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import ClassVar

from p2p_hearts.review.columns import Standing
from p2p_hearts.rules import Card


@dataclass(frozen=True)
class Event:
    kind: ClassVar[str]

    def as_json(self) -> dict[str, object]:
        values = {field.name: _plain(getattr(self, field.name)) for field in fields(self)}
        return {"event": self.kind, **values}


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    if isinstance(value, Standing):
        return value.as_json()
    return str(value) if isinstance(value, Card | Path) else value


@dataclass(frozen=True)
class Hosting(Event):
    kind = "table"
    code: str
    port: int


@dataclass(frozen=True)
class Start(Event):
    """You have a seat, or are watching.

    `seat` is None for a spectator. `run_by` names the person whose machine runs each bot.
    """

    kind = "start"
    game: str
    players: tuple[str, ...]
    seat: int | None
    run_by: tuple[str | None, ...]
    totals: tuple[int, ...]


@dataclass(frozen=True)
class Deal(Event):
    """Your cards for a hand. After a resume in mid-hand, the cards are those still held."""

    kind = "deal"
    hand: int
    cards: tuple[Card, ...]
    direction: str


@dataclass(frozen=True)
class Passed(Event):
    kind = "passed"
    hand: int
    gave: tuple[Card, ...]
    received: tuple[Card, ...]


@dataclass(frozen=True)
class Play(Event):
    kind = "play"
    hand: int
    seat: int
    card: Card
    timed_out: bool = False

    def as_json(self) -> dict[str, object]:
        line = super().as_json()
        if not self.timed_out:
            del line["timed_out"]
        return line


@dataclass(frozen=True)
class Score(Event):
    kind = "score"
    hand: int
    taken: tuple[int, ...]
    totals: tuple[int, ...]


@dataclass(frozen=True)
class Reseated(Event):
    """The players have changed, and any unfinished hand is dealt again."""

    kind = "reseated"
    game: str
    players: tuple[str, ...]
    seat: int | None
    run_by: tuple[str | None, ...]
    totals: tuple[int, ...]
    text: str


@dataclass(frozen=True)
class Absent(Event):
    """The seats that are not heard from have changed; none means that all are back."""

    kind = "absent"
    seats: tuple[int, ...]


@dataclass(frozen=True)
class Fraud(Event):
    kind = "fraud"
    seat: int
    hand: int
    trick: int | None
    text: str


@dataclass(frozen=True)
class Chat(Event):
    kind = "chat"
    seat: int
    text: str


@dataclass(frozen=True)
class Note(Event):
    kind = "note"
    text: str


@dataclass(frozen=True)
class End(Event):
    kind = "end"
    totals: tuple[int, ...]
    winner: int | None
    transcript: Path | None
    winners: tuple[int, ...] = ()  # `winner`, and any partner


@dataclass(frozen=True)
class Stopped(Event):
    kind = "stopped"
    reason: str
    transcript: Path | None


@dataclass(frozen=True)
class PartyOpened(Event):
    kind = "party"
    code: str
    port: int


Party = PartyOpened  # its name in 0.1.0


@dataclass(frozen=True)
class Web(Event):
    """The address for phones. Only the command line tells this, with `--web`."""

    kind = "web"
    url: str


@dataclass(frozen=True)
class Round(Event):
    """A party's round is seated.

    `tables` name the people. It comes again for those whose table did not gather.
    """

    kind = "round"
    number: int
    tables: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Standings(Event):
    """The standings after that round, best first.

    It comes again if a game that was cut off arrives later.
    """

    kind = "standings"
    round: int
    players: tuple[Standing, ...]


@dataclass(frozen=True)
class RoomChat(Event):
    kind = "room_chat"
    name: str
    text: str
