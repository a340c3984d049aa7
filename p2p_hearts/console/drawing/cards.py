"""Drawing a card, and a fan of cards."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from p2p_hearts.console.drawing.big import draw_big
from p2p_hearts.console.drawing.canvas import Box, Canvas, Span
from p2p_hearts.rules import Card


@dataclass(frozen=True)
class Size:
    """The columns and rows that a card takes."""

    width: int
    height: int


SMALL, MEDIUM, LARGE, HUGE = Size(5, 3), Size(7, 5), Size(11, 7), Size(15, 11)

_PIPS = {
    2: "x||x",
    3: "x|x|x",
    4: "x   x||x   x",
    5: "x   x|x|x   x",
    6: "x   x|x   x|x   x",
    7: "x   x|x x x|x   x",
    8: "x x x|x   x|x x x",
    9: "x x x|x x x|x x x",
    10: "x x x|x x x x|x x x",
    14: "|x|",
}


@dataclass(frozen=True)
class Face:
    """How a card is shown. Each colour has a sign beside it, so that colour is never needed."""

    ground: str = "card"  # "lit" stands out, and "dull" stands back
    raised: bool = False
    mark: str = ""  # one character, set in the top edge
    cursor: bool = False


def card_spans(cards: Iterable[Card]) -> list[Span]:
    """Cards within a line of text."""
    return [(f"{card.pretty} ", card.suit.word) for card in cards]


def draw_card(
    canvas: Canvas, x: int, y: int, card: Card, size: Size, face: Face, covered: bool = False
) -> None:
    """Draw one card. A `covered` one will lie partly under the next, so its far corner is blank."""
    box, ink = Box(x, y, size.width, size.height), card.suit.word
    canvas.fill(box, face.ground)
    canvas.frame(box, "edge", heavy=face.cursor)
    canvas.put(x + 1, y + 1, card.pretty, ink)
    if size != SMALL:
        canvas.right(box.right - 1, box.bottom - 2, "" if covered else card.pretty, ink)
        _draw_middle(canvas, box.inset(1, 2), card, size)
    canvas.put(x + 1, y, face.mark, "strong")
    if face.cursor:
        canvas.put(x + 1, box.bottom - 1, "▲", "strong")


def _draw_middle(canvas: Canvas, box: Box, card: Card, size: Size) -> None:
    ink, sign = card.suit.word, card.suit.symbol
    if size == HUGE:
        rows = draw_big(canvas, box, card.face, ink) + 1
        if not draw_big(canvas, Box(box.x, box.y + rows, box.width, box.height - rows), sign, ink):
            canvas.centre(box, box.bottom - 1, card.suit.word, ink)
    elif size == MEDIUM:
        canvas.centre(box, box.y, sign, ink)
    elif card.rank in _PIPS:
        for row, pips in enumerate(_PIPS[card.rank].split("|")):
            canvas.centre(box, box.y + row, pips.replace("x", sign), ink)
    else:
        canvas.frame(box.inset(2), ink)
        canvas.centre(box, box.y + 1, card.face, ink)


def draw_fan(
    canvas: Canvas,
    box: Box,
    cards: Sequence[Card],
    size: Size,
    faces: Mapping[Card, Face] | None = None,
) -> None:
    """Overlap the cards as little as the box allows. A click on the Q♠ presses `card:QS`.

    They stand on the bottom of the box, and a raised one needs a row above the rest.
    """
    if not cards:
        return
    offsets = _spread(cards, size, box.width)
    left = box.x + (box.width - offsets[-1] - size.width) // 2
    for card, (offset, after) in zip(cards, pairwise([*offsets, box.width]), strict=True):
        face = (faces or {}).get(card, Face())
        top = box.bottom - size.height - face.raised
        x = left + offset
        draw_card(canvas, x, top, card, size, face, covered=after < offset + size.width)
        canvas.button(Box(x, top, size.width, size.height), f"card:{card}")


def _spread(cards: Sequence[Card], size: Size, room: int) -> list[int]:
    """Where each card starts: the widest step that fits, with a gap between suits if possible."""
    for step in range(min(size.width, size.width // 2 + 2), 2, -1):
        for suit_step in (size.width + 1, size.width, step):
            offsets = [0]
            for card, after in pairwise(cards):
                least = step if card.suit is after.suit else suit_step
                offsets.append(offsets[-1] + max(least, len(card.pretty) + 1))
            if offsets[-1] + size.width <= room and (suit_step > step or step <= 4):
                return offsets
    return offsets
