"""A row of the standings, and the one list of its columns.

It stands apart from the ranking so that screens can draw it without loading the cryptography.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from p2p_hearts.wire.phrases import listed

SCORING = (
    "A game earns up to 100 points: the share of the other people at your table that you beat."
)


@dataclass(frozen=True)
class Standing:
    """One person's row. People who are level on points and wins share a rank."""

    name: str
    key: bytes
    rank: int
    games: int
    points: int
    wins: int
    cheat: bool = False
    points_a_hand: float | None = None
    hands: int = 0
    moons: int = 0
    queens: int = 0
    walked_out: int = 0
    won_final: bool = False

    def as_json(self) -> dict[str, object]:
        figures = {column.field: getattr(self, column.field) for column in COLUMNS}
        return {"rank": self.rank, "name": self.name, "key": self.key.hex(), **figures}


@dataclass(frozen=True)
class Honour:
    title: str
    names: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class StandingsColumn:
    """A figure of a `Standing`. Data has them all; a report, those with a heading; a screen in
    the room, those that are `brief`."""

    field: str
    heading: str = ""
    brief: bool = False

    def text(self, standing: Standing) -> str:
        value = getattr(standing, self.field)
        if value is None:
            return "-"
        return f"{value:.2f}" if isinstance(value, float) else str(value)

    def phrase(self, standing: Standing) -> str:
        """The figure and then the heading, as in `3 games` or `1 win`."""
        text = self.text(standing)
        return f"{text} {self.heading.removesuffix('s') if text == '1' else self.heading}"


COLUMNS = (
    StandingsColumn("games", "games", brief=True),
    StandingsColumn("wins", "wins", brief=True),
    StandingsColumn("points_a_hand", "taken/hand"),
    StandingsColumn("hands"),
    StandingsColumn("moons", "moons"),
    StandingsColumn("queens", "queens"),
    StandingsColumn("walked_out", "left"),
    StandingsColumn("points", "points", brief=True),
    StandingsColumn("cheat"),
    StandingsColumn("won_final"),
)
"""In the order of the CSV, where a new one goes last."""

REPORT_COLUMNS = tuple(sorted((c for c in COLUMNS if c.heading), key=lambda c: c.field != "points"))
BRIEF_COLUMNS = tuple(column for column in REPORT_COLUMNS if column.brief)


def headline(players: Sequence[Standing], prize: str = "the night") -> str:
    """Who has won, in a few words. With no prize to win, they only come first."""
    first = [player.name for player in players if player.rank == 1 and not player.cheat]
    if not first:
        return "No game counts yet"
    if len(first) == 1:
        return f"{first[0]} wins {prize}" if prize else f"{first[0]} comes first"
    names = listed(first) if len(first) <= 3 else f"{len(first)} players"
    return f"{names} share {prize or 'first place'}"


def final_note(players: Sequence[Standing]) -> list[str]:
    """Why somebody may stand above those with more points."""
    names = [player.name for player in players if player.won_final and not player.cheat]
    return [f"{listed(names)} won the final, and with it the night."] if names else []
