"""The score sheet, and the record of a hand's tricks, as lines."""

from collections.abc import Sequence

from p2p_hearts.console.drawing.canvas import Span
from p2p_hearts.console.drawing.cards import arranged, card_spans
from p2p_hearts.console.drawing.reader import Lines
from p2p_hearts.console.drawing.text import fit, width
from p2p_hearts.rules import Hand, Trick
from p2p_hearts.table.events import Scored

_LABEL = 6


def _columns(names: Sequence[str], room: int) -> int:
    return min(max(8, *(width(name) + 2 for name in names)), 14, (room - _LABEL) // len(names))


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
    """A row for each hand, a moon starred. Given `rows`, the oldest hands make way."""
    column = _columns(names, room)
    body: Lines = []
    carried = (0,) * len(names)
    for scored in scores:
        if scored.before != carried:
            body.append(_carried(carried, scored.before, column))
        moon, carried = scored.match.moon, scored.match.totals
        cells = [
            (f"★ {new - old}", "title")
            if moon and moon.shooter == seat
            else (str(new - old), "" if new != old else "quiet")
            for seat, (old, new) in enumerate(zip(scored.before, carried, strict=True))
        ]
        body.append(_row(str(scored.public.number), cells, column))
    if tuple(totals) != carried:
        body.append(_carried(carried, totals, column))
    if rows is not None and len(body) > rows - 3:
        body = body[-max(1, rows - 3) :]
    best = [(str(total), "title" if total == min(totals) else "strong") for total in totals]
    return [
        _row("hand", [(name, "strong") for name in names], column),
        *body,
        [("─" * (_LABEL + column * len(names)), "quiet")],
        _row("total", best, column, "strong"),
    ]


def _carried(old: Sequence[int], new: Sequence[int], column: int) -> list[Span]:
    """Points from outside any hand: a leaver's charge, or the scores of an earlier table."""
    cells = [(f"{b - a:+}" if a != b else "", "alert") for a, b in zip(old, new, strict=True)]
    return _row("extra", cells, column)


def trick_lines(names: Sequence[str], tricks: Sequence[Trick], room: int) -> Lines:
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
        points = f"  +{trick.points}" if trick.points else ""
        lines.append([*_row(str(number), cells, column), (points, "alert")])
    return [*lines, [("› led the trick, [ ] took it", "quiet")]]


def dealt_lines(names: Sequence[str], hand: Hand) -> Lines:
    """Every seat's cards as they were dealt, and what it passed."""
    lines: Lines = []
    for seat, name in enumerate(names):
        passed = [(" passed ", "quiet"), *card_spans(hand.passes[seat])] if hand.passes else []
        lines += [[(name, "strong"), *passed], card_spans(arranged(hand.dealt[seat]))]
    return lines
