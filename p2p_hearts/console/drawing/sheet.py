"""The score sheet, and the record of a hand's tricks, as lines."""

import math
from collections.abc import Sequence

from p2p_hearts.console.drawing.canvas import Span, fit, width
from p2p_hearts.console.drawing.cards import card_spans
from p2p_hearts.console.drawing.panels import Lines
from p2p_hearts.present.words import SheetRow, arranged, sheet_rows
from p2p_hearts.rules import Hand, Rules, Trick
from p2p_hearts.table.events import Scored

_LABEL = 6
_NEAR_THE_END = 0.75
_STANDARD = Rules()


def _columns(names: Sequence[str], room: int) -> int:
    widest = 24 if len(names) == 2 else 14
    return min(max(8, *(width(name) + 2 for name in names)), widest, (room - _LABEL) // len(names))


def _row(label: str, cells: Sequence[Span], column: int, ink: str = "quiet") -> list[Span]:
    cut = [(fit(text, column - 1), ink) for text, ink in cells]
    return [(label.ljust(_LABEL), ink), *((" " * (column - width(t)) + t, i) for t, i in cut)]


def score_lines(
    names: Sequence[str],
    scores: Sequence[Scored],
    totals: Sequence[int],
    room: int,
    rows: int | None = None,
) -> Lines:
    """A row for each hand, a moon starred. Given `rows`, the oldest hands make way.

    `names` are by side. The first seats are one from each side, and carry its totals.
    """
    sides, column = len(names), _columns(names, room)
    body = [_row(row.label, _cells(row)[:sides], column) for row in sheet_rows(scores, totals)]
    totals = totals[:sides]
    if rows is not None and len(body) > rows - 3:
        body = body[-max(1, rows - 3) :]
    best = [(str(total), "title" if total == min(totals) else "strong") for total in totals]
    return [
        _row("hand", [(name, "strong") for name in names], column),
        *body,
        [("─" * (_LABEL + column * len(names)), "quiet")],
        _row("total", best, column, "strong"),
    ]


def _cells(row: SheetRow) -> list[Span]:
    if row.scored is None:
        return [(f"{points:+}" if points else "", "alert") for points in row.points]
    match = row.scored.match
    shooters = match.rules.side(match.moon.shooter) if match.moon else ()
    return [
        (f"★ {points}", "title") if seat in shooters else (str(points), "" if points else "quiet")
        for seat, points in enumerate(row.points)
    ]


def race_lines(names: Sequence[str], totals: Sequence[int], target: int, room: int) -> Lines:
    """A bar for each side's total, on its way to the target."""
    goal = max(target, *totals)
    label = min(max(map(width, names)), room // 2) + 1
    length = room - label - len(str(goal)) - 2
    lines: Lines = []
    for name, total in zip(names, totals, strict=False):
        name, full = fit(name, label - 1), math.ceil(length * max(0, total) / goal)
        ink = "alert" if total >= _NEAR_THE_END * target else "good"
        lines.append(
            [
                (name + " " * (label - width(name)), ""),
                ("━" * full, ink),
                ("·" * (length - full), "quiet"),
                (str(total).rjust(room - label - length), "strong"),
            ]
        )
    return lines


def trick_lines(
    names: Sequence[str], tricks: Sequence[Trick], room: int, rules: Rules = _STANDARD
) -> Lines:
    """A row for each trick, and a column for each seat."""
    column = _columns(names, room - 5)
    lines = [_row("trick", [(name, "strong") for name in names], column)]
    for number, trick in enumerate(tricks, start=1):
        cells = [
            (
                ("›" if play == trick.plays[0] else "")
                + (f"[{play.card.pretty}]" if play == trick.high else f"{play.card.pretty} "),
                play.card.suit.word,
            )
            for play in sorted(trick.plays, key=lambda play: play.seat)
        ]
        points = f"  +{cost}" if (cost := rules.points(trick.cards)) else ""
        lines.append([*_row(str(number), cells, column), (points, "alert")])
    return [*lines, [("› led the trick, [ ] took it", "quiet")]]


def dealt_lines(names: Sequence[str], hand: Hand) -> Lines:
    """Every seat's cards as they were dealt, and what it passed."""
    lines: Lines = []
    for seat, name in enumerate(names):
        passed = [(" passed ", "quiet"), *card_spans(hand.passes[seat])] if hand.passes else []
        lines += [[(name, "strong"), *passed], card_spans(arranged(hand.dealt[seat]))]
    return lines
