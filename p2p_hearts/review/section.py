"""A titled part of a report, which a terminal and a page each lay out; and rows as CSV."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

Row = tuple[str, ...]

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


@dataclass(frozen=True)
class Section:
    """A table, whose first row is its heading, and then sentences."""

    title: str
    rows: Sequence[Row] = ()
    align: str = ""
    """For each column, `<` or `>`."""
    notes: Sequence[str] = ()

    def table(self, room: int | None = None) -> list[str]:
        """The rows in columns, as a terminal draws them. To fit `room`, the widest give way."""
        widths = [max(map(_width, column)) for column in zip(*self.rows, strict=True)]
        while room is not None and widths and sum(widths) + 2 * len(widths) - 2 > room:
            widths[widths.index(max(widths))] -= 1
        return ["  ".join(map(_padded, row, widths, self.align)).rstrip() for row in self.rows]


def as_lines(sections: Iterable[Section]) -> list[str]:
    lines = []
    for section in sections:
        lines += ["", section.title, *(f"  {line}" for line in (*section.table(), *section.notes))]
    return lines[1:]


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


def _width(text: str) -> int:
    from wcwidth import wcswidth  # 1.6 MB, which a machine without a screen never needs

    return max(0, wcswidth(text))


def _padded(text: str, width: int, side: str) -> str:
    while text and _width(text) > width:
        text = f"{text[:-2]}…" if len(text) > 1 else ""
    gap = " " * (width - _width(text))
    return text + gap if side == "<" else gap + text
