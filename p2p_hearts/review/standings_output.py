"""The standings as text, as JSON and as CSV."""

import csv
from typing import TextIO

from p2p_hearts.review.section import Row, Section
from p2p_hearts.review.standings import Standing, Standings
from p2p_hearts.table.charter import fingerprint
from p2p_hearts.wire.phrases import counted

_COLUMNS = ("games", "wins", "points_a_hand", "hands", "moons", "queens", "walked_out")
_HEADING = ("", "name", "key", "games", "wins", "points/hand", "moons", "queens", "walked out")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def as_sections(table: Standings) -> list[Section]:
    rows = [_row(rank, player) for rank, player in enumerate(table.players, start=1)]
    title = f"Standings after {counted(table.games, 'game')}"
    if not rows:
        return [Section(title, notes=["No game counts yet."]), *remarks(table)]
    return [Section(title, [_HEADING, *rows], "><<>>>>>>"), *remarks(table)]


def remarks(table: Standings) -> list[Section]:
    left_out = [f"{each.file}: {each.verdict.value}. {each.reason}" for each in table.left_out]
    disputed = [
        f"Game {fingerprint(game)} has more than one ending. Each player counts once, with the "
        "worst ending that they signed; `p2p-hearts verify` on the files says more."
        for game in table.disputed
    ]
    sections = [Section("Left out", notes=left_out), Section("Disputed", notes=disputed)]
    return [section for section in sections if section.notes]


def as_json(table: Standings) -> dict[str, object]:
    return {
        "games": table.games,
        "players": [_fields(rank, player) for rank, player in enumerate(table.players, start=1)],
        "left_out": [
            {"file": each.file, "verdict": each.verdict.value, "reason": each.reason}
            for each in table.left_out
        ],
        "disputed": [game.hex() for game in table.disputed],
    }


def write_csv(table: Standings, out: TextIO) -> None:
    """Text is quoted, and a name that a spreadsheet would run as a formula gets an apostrophe."""
    fields = ("rank", "name", "key", *_COLUMNS)
    writer = csv.DictWriter(out, fields, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writeheader()
    for rank, player in enumerate(table.players, start=1):
        guard = "'" * player.name.startswith(_FORMULA_STARTS)
        writer.writerow(_fields(rank, player) | {"name": guard + player.name})


def _fields(rank: int, player: Standing) -> dict[str, object]:
    figures = {column: getattr(player, column) for column in _COLUMNS}
    return {"rank": rank, "name": player.name, "key": player.key.hex(), **figures}


def _row(rank: int, player: Standing) -> Row:
    mean = "-" if player.points_a_hand is None else f"{player.points_a_hand:.2f}"
    figures = player.games, player.wins, mean, player.moons, player.queens, player.walked_out
    return str(rank), player.name, fingerprint(player.key)[:9], *map(str, figures)
