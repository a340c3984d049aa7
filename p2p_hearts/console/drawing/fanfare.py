"""Drawing a big moment. `progress` runs from 0 to 1 while it lasts."""

import math
import random
import re

from p2p_hearts.console.drawing.big import big, blocks, can_spell, draw_big
from p2p_hearts.console.drawing.canvas import Box, Canvas, width, wrap
from p2p_hearts.console.drawing.cards import LARGE, MEDIUM, Face, draw_card
from p2p_hearts.present.moments import Moment, MomentKind
from p2p_hearts.rules import QUEEN_OF_SPADES, Suit

# A heart, whose two halves are `a` and `b`.
_HEART = [
    ".aaa...bbb.",
    "aaaaa.bbbbb",
    "aaaaaabbbbb",
    "aaaabbbbbbb",
    ".aaaaabbbb.",
    "..aaabbbb..",
    "...aaabb...",
    ".....b.....",
]
_CRATERS = [(-0.35, -0.3, 0.17), (0.4, 0.15, 0.22), (-0.15, 0.55, 0.12)]  # x, y and radius
_CELLS_A_STAR, _CELLS_A_SCRAP = 45, 22


def draw_moment(canvas: Canvas, area: Box, moment: Moment, progress: float) -> None:
    if moment.kind is MomentKind.WIN:
        _draw_win(canvas, area, moment, progress)
    elif moment.ends_a_hand:
        _draw_sky(canvas, area, moment, progress)
    else:
        _draw_banner(canvas, area, moment, progress)


def _draw_banner(canvas: Canvas, area: Box, moment: Moment, progress: float) -> None:
    """A picture on the left of the headline, on a band across the table."""
    card = LARGE if area.height >= 20 else MEDIUM
    band = area.centred(area.width, card.height + 3)
    canvas.fill(band, "night")
    letters = len(big(moment.headline)[0])
    block = band.centred(19 + max(letters, width(moment.caption)), card.height + 1)
    if moment.kind is MomentKind.QUEEN:
        glide = round(block.x * max(0.0, 1 - 4 * progress) ** 2)
        draw_card(canvas, block.x + 13 - card.width - glide, block.y, QUEEN_OF_SPADES, card, Face())
    else:
        gap = "." * min(4, int(8 * progress))
        halves = [(row.rstrip(".b"), row.lstrip(".a")) for row in _HEART]
        rows = [re.sub("[ab]", "#", left + gap + right).center(15, ".") for left, right in halves]
        for y, line in enumerate(blocks(rows[:: 1 + canvas.ascii], canvas.ascii)):
            canvas.put(block.x, block.y + (block.height - 4) // 2 + y, line, "red")
    text = Box(block.x + 18, block.y, block.width - 18, block.height).centred(block.width, 6)
    rows_used = draw_big(
        canvas, Box(text.x, text.y + (not canvas.ascii), text.width, 5), moment.headline, "title"
    )
    canvas.centre(text, text.y + min(5, rows_used + 2), moment.caption, "strong")


def _draw_sky(canvas: Canvas, area: Box, moment: Moment, progress: float) -> None:
    """The moon or the sun rises behind the words."""
    canvas.fill(area, "night")
    for number, (x, y) in enumerate(_scatter(area, _CELLS_A_STAR)):
        if moment.kind is MomentKind.MOON and (number + int(progress * 12)) % 5:
            canvas.put(x, y, "*" if number % 4 == 0 else "·", "quiet")
    words_rows = _rows_of_words(canvas, area, moment)
    sky_rows = area.height - words_rows
    disc = _disc(max(2, min(sky_rows - 1, 14)), moment.kind is MomentKind.MOON, canvas.ascii)
    high = (sky_rows - len(disc) + 1) // 2
    top = area.y + high + round((sky_rows - high) * max(0.0, 1 - 2.5 * progress) ** 2)
    for y, line in zip(range(top, area.y + sky_rows), disc, strict=False):
        canvas.centre(area, y, line, "strong" if moment.kind is MomentKind.MOON else "title")
    _draw_words(canvas, Box(area.x, area.y + sky_rows, area.width, words_rows), moment)


def _disc(rows: int, cratered: bool, ascii: bool) -> list[str]:
    """A circle of pixels. Two half blocks make a row, and in ASCII every other one is dropped."""
    craters = _CRATERS if cratered and rows > 5 else []
    steps = [(n + 0.5) / rows - 1 for n in range(2 * rows)]

    def is_lit(x: float, y: float) -> bool:
        return math.hypot(x, y) <= 1 and all(math.hypot(x - a, y - b) > r for a, b, r in craters)

    pixels = ["".join("#" if is_lit(x, y) else "." for x in steps) for y in steps]
    return blocks(pixels[:: 1 + ascii], ascii)


def _draw_win(canvas: Canvas, area: Box, moment: Moment, progress: float) -> None:
    """Draw the win, with suit signs falling like confetti."""
    canvas.fill(area, "night")
    for number, (x, y) in enumerate(_scatter(area, _CELLS_A_SCRAP)):
        fallen = int(progress * area.height * (1 + number % 3 / 2))
        ink = ("title", "red", "blue", "green", "strong")[number % 5]
        canvas.put(x, area.y + (y + fallen) % area.height, Suit(number % 4).symbol, ink)
    _draw_words(canvas, area.centred(area.width, _rows_of_words(canvas, area, moment) + 1), moment)


def _scatter(area: Box, cells_each: int) -> list[tuple[int, int]]:
    """The same places in every frame."""
    chance = random.Random(0)
    return [
        (chance.randrange(area.x, area.right), chance.randrange(area.y, area.bottom))
        for _ in range(area.width * area.height // cells_each)
    ]


def _rows_of_words(canvas: Canvas, area: Box, moment: Moment) -> int:
    return len(big("a", canvas.ascii)) + len(wrap(moment.caption, area.width - 4)) + 2


def _draw_words(canvas: Canvas, box: Box, moment: Moment) -> None:
    canvas.fill(box, "night")
    below = Box(box.x, box.y + 1, box.width, box.height - 1)
    rows = draw_headline(canvas, below, moment.headline)
    for y, line in enumerate(wrap(moment.caption, box.width - 4), start=below.y + rows):
        canvas.centre(box, y, line, "strong")


def draw_headline(canvas: Canvas, box: Box, text: str) -> int:
    """Draw the text large, or "game over" if it cannot be, and return the rows used."""
    rows = draw_big(canvas, box, text, "title") if can_spell(text) else 0
    return rows or draw_big(canvas, box, "game over", "title")
