"""Drawing the table top: three to six seats around the cards of one trick."""

from collections.abc import Sequence
from dataclasses import dataclass

from p2p_hearts.console.drawing.canvas import Box, Canvas, Span
from p2p_hearts.console.drawing.cards import HUGE, LARGE, MEDIUM, SMALL, Face, Size, draw_card
from p2p_hearts.console.drawing.text import fit, width
from p2p_hearts.rules import Trick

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
    """What is written beside a seat."""

    name: str
    score: str
    note: str = ""
    on_turn: bool = False
    troubled: bool = False  # the note is a warning


def draw_felt(
    canvas: Canvas,
    box: Box,
    plates: Sequence[Plate],
    trick: Trick,
    bottom: int = 0,
    sweep: float = 0.0,
) -> None:
    """Needs 8 rows. `plates` are by seat; `sweep`, 0 to 1, slides the cards to the winner."""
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
        _draw_plate(canvas, box, slots[seat], plate, *places[seat])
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


def _draw_plate(canvas: Canvas, box: Box, slot: Box, plate: Plate, column: int, row: int) -> None:
    note_ink = "alert" if plate.troubled else "quiet"
    if column == 0:
        y = slot.y - 1 if row == 0 else slot.bottom
        rest: list[Span] = [(f" {plate.score}", "")]
        rest += [(f"  {plate.note}", note_ink)] if plate.note else []
        name = _name(plate, 24)
        x = slot.middle - (width(name) + width(rest[0][0])) // 2
        canvas.spans(_draw_name(canvas, x, y, name, plate), y, rest)
        return
    room = (slot.x - box.x if column < 0 else box.right - slot.right) - 1
    name, y = _name(plate, room), slot.y + (slot.height - 3) // 2
    _draw_name(canvas, slot.x - width(name) - 1 if column < 0 else slot.right + 1, y, name, plate)
    for down, (text, ink) in enumerate([(plate.score, ""), (plate.note, note_ink)], start=1):
        text = fit(text, room - 1)
        canvas.put(slot.x - width(text) - 2 if column < 0 else slot.right + 2, y + down, text, ink)


def _name(plate: Plate, room: int) -> str:
    return f"{'▶ ' if plate.on_turn else ' '}{fit(plate.name, room - 3)} "


def _draw_name(canvas: Canvas, x: int, y: int, name: str, plate: Plate) -> int:
    return canvas.put(x, y, name, "title" if plate.on_turn else "strong")
