"""Paints an emulated terminal's screen as a picture."""

import pyte
from PIL import Image, ImageDraw, ImageFont

CELL_WIDTH, CELL_HEIGHT = 12, 24
_DEFAULT_INK, _DEFAULT_GROUND = "e4e4e4", "1c1c1c"
# Drawn as shapes, as terminals do, so that neighbours join: left, top, right, bottom in halves.
_BLOCKS = {"█": (0, 0, 2, 2), "▀": (0, 0, 2, 1), "▄": (0, 1, 2, 2)}


def paint(screen: pyte.Screen) -> Image.Image:
    """Needs the DejaVu Sans Mono fonts."""
    fonts = [ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", 20) for weight in ("", "-Bold")]
    image = Image.new("RGB", (screen.columns * CELL_WIDTH, screen.lines * CELL_HEIGHT))
    tiles: dict[pyte.screens.Char, Image.Image] = {}
    for y in range(screen.lines):
        for x in range(screen.columns):
            cell = screen.buffer[y][x]
            if cell not in tiles:
                tiles[cell] = _tile(cell, fonts[cell.bold])
            image.paste(tiles[cell], (x * CELL_WIDTH, y * CELL_HEIGHT))
    return image


def _tile(cell: pyte.screens.Char, font: ImageFont.FreeTypeFont) -> Image.Image:
    ink = "#" + cell.fg.replace("default", _DEFAULT_INK)
    ground = "#" + cell.bg.replace("default", _DEFAULT_GROUND)
    if cell.reverse:
        ink, ground = ground, ink
    tile = Image.new("RGB", (CELL_WIDTH, CELL_HEIGHT), ground)
    draw = ImageDraw.Draw(tile)
    if cell.data in _BLOCKS:
        halves = zip(_BLOCKS[cell.data], tile.size * 2, strict=True)
        tile.paste(ink, tuple(count * size // 2 for count, size in halves))
    else:
        draw.text((0, 0), cell.data, ink, font)
    return tile
