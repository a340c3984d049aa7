"""The table top: three to six seats around one trick, each with its name, score and cards."""

from collections.abc import Sequence
from dataclasses import dataclass

from p2p_hearts.console.drawing.big import big
from p2p_hearts.console.drawing.canvas import Box, Canvas, Cell, fit, width
from p2p_hearts.console.drawing.cards import HUGE, LARGE, MEDIUM, SMALL, Face, Size, draw_card
from p2p_hearts.rules import Card, Suit, Trick
from p2p_hearts.wire.phrases import counted

Row = list[Cell]  # runs of text, each with its ink and ground
_GAP: Cell = (" ", "", "felt")
_LOOT_ROWS = 2
# Clockwise from the bottom: half-columns from the middle, and 0, 1, 2 for top, middle, bottom.
_PLACES = {
    3: ((0, 2), (-2, 0), (2, 0)),
    4: ((0, 2), (-2, 1), (0, 0), (2, 1)),
    5: ((0, 2), (-2, 2), (-1, 0), (1, 0), (2, 2)),
    6: ((0, 2), (-2, 2), (-2, 0), (0, 0), (2, 0), (2, 2)),
}
_PLATE_COLUMNS = 14


@dataclass(frozen=True)
class Plate:
    """What is drawn beside a seat."""

    name: str
    score: str
    note: str = ""
    on_turn: bool = False
    troubled: bool = False  # the note is a warning
    held: int = 0  # cards in its hand, where they are not on show
    loot: tuple[Card, ...] = ()  # the scoring cards that it has taken
    total: str = ""  # for large digits, where there is room


def draw_beside(canvas: Canvas, room: Box, plate: Plate, to_the_left: bool) -> None:
    """Stack what fits in the room, against the seat's card."""
    name, note = _name(plate, room.width), _note(plate, room.width)
    score = [(fit(plate.score, room.width), "", "felt")]
    if room.height >= 7 and room.width >= max(17, plate.held + 4):
        rows = [_joined(name, note), score, *_backs(plate.held), *_loot(plate.loot, room.width)]
        digits = _digits(plate, canvas.ascii)
        rows = [*rows[:1], *digits, *rows[1:]] if room.height >= 7 + len(digits) else rows
    elif room.height >= 5:
        rows = list(filter(None, [name, score, _short_loot(plate.loot), _count(plate), note]))
    else:
        rows = [_joined(name, note), score, _joined(_count(plate), _short_loot(plate.loot))]
    for y, row in zip(range(room.y, room.bottom), rows, strict=False):
        row = _cut(row, room.width)
        _draw_row(canvas, room.right - _width(row) if to_the_left else room.x, y, row)


def draw_over(canvas: Canvas, line: Box, plate: Plate, wings: tuple[Box, Box] | None) -> None:
    """One centred line. The cards go in the `wings` on either side of the seat, if it has any."""
    row = _joined(_name(plate, 24), _note(plate, 24), [(plate.score, "", "felt")])
    if not wings:
        row = _joined(row, _count(plate), _short_loot(plate.loot))
    row = _cut(row, line.width)
    _draw_row(canvas, line.middle - _width(row) // 2, line.y, row)
    if not wings:
        return
    left, right = wings
    backs = _backs(plate.held)
    for y, row in enumerate(backs, start=left.y):
        _draw_row(canvas, left.right - _width(row), y, row)
    digits = _digits(plate, canvas.ascii)
    for y, row in enumerate(digits if len(digits) <= left.height else [], start=left.y):
        _draw_row(canvas, left.right - _width(row) - (plate.held + 7 if backs else 0), y, row)
    for y, row in enumerate(_loot(plate.loot, min(right.width, 32)), start=right.y + 1):
        _draw_row(canvas, right.x, y, row)


def _name(plate: Plate, room: int) -> Row:
    name = fit(plate.name, room - 2)
    return [(f"▶ {name}", "title", "felt") if plate.on_turn else (name, "strong", "felt")]


def _note(plate: Plate, room: int) -> Row:
    ink = "alert" if plate.troubled else "quiet"
    return [(fit(plate.note, room), ink, "felt")] if plate.note else []


def _count(plate: Plate) -> Row:
    return [(counted(plate.held, "card"), "quiet", "felt")] if plate.held else []


def _digits(plate: Plate, ascii: bool) -> list[Row]:
    return [[(line, "strong", "felt")] for line in big(plate.total, ascii)] if plate.total else []


def _backs(held: int) -> list[Row]:
    """A tight fan, face down."""
    if not held:
        return []
    return [
        [("╭" * held + "───╮", "edge", "back")],
        [("│" * held, "edge", "back"), (f"{held:2} ", "strong", "back"), ("│", "edge", "back")],
        [("╰" * held + "───╯", "edge", "back")],
    ]


def _chip(text: str, suit: Suit) -> Row:
    return [(text, suit.word, "card")]


def _loot(cards: tuple[Card, ...], room: int) -> list[Row]:
    """Every card, if they fit in two rows."""
    rows: list[Row] = [[]]
    for card in sorted(cards, key=lambda card: (card.suit is Suit.HEARTS, card)):
        if _width(rows[-1]) + 1 + len(card.pretty) > room:
            rows.append([])
        rows[-1] = _joined(rows[-1], _chip(card.pretty, card.suit), gap=1)
    return rows if len(rows) <= _LOOT_ROWS else [_short_loot(cards)]


def _short_loot(cards: tuple[Card, ...]) -> Row:
    """The scoring cards in brief, as in `Q♠ ♥×4`."""
    chips = [
        _chip(card.pretty, card.suit) for card in sorted(cards) if card.suit is not Suit.HEARTS
    ]
    if hearts := len(cards) - len(chips):
        chips.append(_chip(f"♥×{hearts}", Suit.HEARTS))
    return _joined(*chips, gap=1)


def _joined(*rows: Row, gap: int = 2) -> Row:
    return [cell for row in rows if row for cell in (*[_GAP] * gap, *row)][gap:]


def _width(row: Row) -> int:
    return sum(width(text) for text, _, _ in row)


def _cut(row: Row, room: int) -> Row:
    while row and (_width(row) > room or row[-1] == _GAP):
        row = row[:-1]
    return row


def _draw_row(canvas: Canvas, x: int, y: int, row: Row) -> None:
    for text, ink, ground in row:
        if ground != "felt":
            canvas.fill(Box(x, y, width(text), 1), ground)
        x = canvas.put(x, y, text, ink)


def draw_felt(
    canvas: Canvas,
    box: Box,
    plates: Sequence[Plate],
    trick: Trick,
    bottom: int = 0,
    sweep: float = 0.0,
) -> None:
    """Draw the seats and trick in 8 rows or more. `sweep`, 0 to 1, slides it to the winner."""
    canvas.fill(box, "felt")
    size = next(
        (
            size
            for size in (HUGE, LARGE, MEDIUM)
            if 2 * size.height + (6 if size == HUGE else 2) <= box.height
            and 3 * size.width + 2 * _PLATE_COLUMNS <= box.width
        ),
        SMALL,
    )
    places = _PLACES[len(plates)]
    places = places[-bottom:] + places[:-bottom]
    slots = [_slot(box, size, *place) for place in places]
    for seat, plate in enumerate(plates):
        canvas.frame(slots[seat], "title" if plate.on_turn else "edge")
        _draw_plate(canvas, box, slots[seat], plate, places[seat], len(plates) <= 4)
    goal = slots[trick.winner or 0]
    for play in sorted(trick.plays, key=lambda play: play == trick.high):
        slot = slots[play.seat]
        x, y = (round(a + (b - a) * sweep) for a, b in ((slot.x, goal.x), (slot.y, goal.y)))
        high = play == trick.high
        draw_card(canvas, x, y, play.card, size, Face("lit" if high else "card"))
        if play == trick.plays[0]:
            canvas.centre(Box(x, y, size.width, 1), y, "led", "quiet")
        if high:
            tag = "top" if size == SMALL else "high"
            canvas.centre(Box(x, y, size.width, 1), y + size.height - 1, tag, "strong")


def _slot(box: Box, size: Size, column: int, row: int) -> Box:
    spare_across = box.width - 3 * size.width - 2 * _PLATE_COLUMNS
    gap = max(1, min(size.width // 2, spare_across // 4))
    rise = size.height + max(0, min(size.height // 2 + 1, box.height - 2 * size.height - 4))
    top = box.y + (box.height - rise - size.height) // 2
    x = box.middle - size.width // 2 + int(column * (size.width + gap) / 2)
    return Box(x, top + row * rise // 2, size.width, size.height)


def _draw_plate(
    canvas: Canvas, box: Box, slot: Box, plate: Plate, place: tuple[int, int], is_alone: bool
) -> None:
    """Draw one seat's plate in its slot.

    `is_alone` says that no other seat shares the top or bottom row.
    """
    column, row = place
    rows = slot.height if column else slot.height // 2
    y = slot.y if column or row == 0 else slot.bottom - rows
    left = Box(box.x + 1, y, slot.x - box.x - 3, rows)
    right = Box(slot.right + 2, y, box.right - slot.right - 3, rows)
    if column:
        draw_beside(canvas, left if column < 0 else right, plate, to_the_left=column < 0)
        return
    line = Box(box.x, slot.y - 1 if row == 0 else slot.bottom, box.width, 1)
    draw_over(canvas, line, plate, (left, right) if is_alone and slot.height > 5 else None)
