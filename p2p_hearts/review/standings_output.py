"""A ranking as text and as CSV."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from p2p_hearts.review.columns import COLUMNS, REPORT_COLUMNS, SCORING, Standing, final_note
from p2p_hearts.review.ranking import Ranking
from p2p_hearts.review.section import Section
from p2p_hearts.table.charter import fingerprint
from p2p_hearts.wire.phrases import counted, listed

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def as_sections(ranking: Ranking) -> list[Section]:
    title = f"Standings after {counted(ranking.games, 'game')}"
    if not ranking.players:
        return [Section(title, notes=["No game counts yet."]), *remarks(ranking)]
    heading = ("", "name", "key", *(column.heading for column in REPORT_COLUMNS))
    rows = [heading, *map(_row, ranking.players)]
    notes = [f"{each.name} was proved to have cheated." for each in ranking.players if each.cheat]
    sections = [
        Section(
            title,
            rows,
            "><<".ljust(len(heading), ">"),
            [*final_note(ranking.players), *notes, SCORING],
        )
    ]
    if honours := [f"{h.title}: {listed(h.names)} ({h.text})" for h in ranking.honours]:
        sections.append(Section("Honours", notes=honours))
    return [*sections, *remarks(ranking)]


def remarks(ranking: Ranking) -> list[Section]:
    left_out = [f"{each.file}: {each.verdict}. {each.reason}" for each in ranking.left_out]
    disputed = [
        f"Game {fingerprint(game)} has more than one ending. Each player counts once, with the "
        "worst ending that they signed; `p2p-hearts verify` on the files says more."
        for game in ranking.disputed
    ]
    sections = [
        Section("Warning", notes=[ranking.warning] if ranking.warning else []),
        Section("Left out", notes=left_out),
        Section("Disputed", notes=disputed),
    ]
    return [section for section in sections if section.notes]


def as_csv(ranking: Ranking) -> bytes:
    fields = ("rank", "name", "key", *(column.field for column in COLUMNS))
    return spreadsheet(fields, (player.as_json() for player in ranking.players))


def spreadsheet(fields: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    """CSV with the byte-order mark by which a spreadsheet on Windows knows UTF-8.

    Text is quoted, and text that a spreadsheet would run as a formula gets an apostrophe.
    """
    out = io.StringIO()
    csv.writer(out).writerow(fields)
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_cell(row[field]) for field in fields] for row in rows)
    return out.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"
    return int(value) if isinstance(value, bool) else value


def _row(player: Standing) -> tuple[str, ...]:
    figures = (column.text(player) for column in REPORT_COLUMNS)
    return str(player.rank), player.name, fingerprint(player.key)[:9], *figures
