"""Large letters, for a code that is read across a room and for cards on a projector."""

from collections.abc import Sequence
from itertools import zip_longest

from p2p_hearts.console.drawing.canvas import Box, Canvas

# Five rows of pixels for each character.
_SHEETS = {
    "abcdefghijklm": """
        .#. ##. .## ##. ### ### .### #.# ### ..# #..# #.. #...#
        #.# #.# #.. #.# #.. #.. #... #.# .#. ..# #.#. #.. ##.##
        ### ##. #.. #.# ##. ##. #.## ### .#. ..# ##.. #.. #.#.#
        #.# #.# #.. #.# #.. #.. #..# #.# .#. #.# #.#. #.. #...#
        #.# ##. .## ##. ### #.. .##. #.# ### .#. #..# ### #...#""",
    "nopqrstuvwxyz": """
        #..# .##. ##. .##. ##. .## ### #.# #...# #...# #.# #.# ###
        ##.# #..# #.# #..# #.# #.. .#. #.# #...# #...# #.# #.# ..#
        #.## #..# ##. #..# ##. .#. .#. #.# .#.#. #.#.# .#. .#. .#.
        #..# #..# #.. #.#. #.# ..# .#. #.# .#.#. ##.## #.# .#. #..
        #..# .##. #.. .#.# #.# ##. .#. ### ..#.. #...# #.# .#. ###""",
    "0123456789- +": """
        ### .#. ### ### #.# ### ### ### ### ### .. . ...
        #.# ##. ..# ..# #.# #.. #.. ..# #.# #.# .. . .#.
        #.# .#. ### .## ### ### ### ..# ### ### ## . ###
        #.# .#. #.. ..# ..# ..# #.# .#. #.# ..# .. . .#.
        ### ### ### ### ..# ### ### .#. ### ### .. . ...""",
    "♣♦♥♠": """
        ..###.. ..#.. .##.##. ...#...
        ..###.. .###. ####### ..###..
        ##.#.## ##### .#####. .#####.
        ####### .###. ..###.. #######
        ...#... ..#.. ...#... ...#...""",
}
_GLYPHS = {
    char: [row.split()[index] for row in sheet.strip().splitlines()]
    for chars, sheet in _SHEETS.items()
    for index, char in enumerate(chars)
}
_BLOCKS = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}


def can_spell(text: str) -> bool:
    return _GLYPHS.keys() >= set(text.lower())


def big(text: str, ascii: bool = False) -> list[str]:
    """The text in large letters: three lines of half blocks, or in ASCII five of `#`."""
    glyphs = [_GLYPHS.get(char, _GLYPHS[" "]) for char in text.lower()]
    return blocks([".".join(glyph[y] for glyph in glyphs) for y in range(5)], ascii)


def blocks(pixels: Sequence[str], ascii: bool) -> list[str]:
    """Rows of `#` and `.` as lines: two rows to a line, or in ASCII one."""
    if ascii:
        return [row.replace(".", " ") for row in pixels]
    pairs = zip_longest(pixels[::2], pixels[1::2], fillvalue="." * len(pixels[0]))
    return ["".join(_BLOCKS[a + b] for a, b in zip(*pair, strict=True)) for pair in pairs]


def draw_big(canvas: Canvas, box: Box, text: str, ink: str) -> int:
    """Centre large text at the top of the box. Returns the rows used: 0 if it does not fit."""
    lines = big(text, canvas.ascii)
    if len(lines) > box.height or len(lines[0]) > box.width:
        return 0
    for row, line in enumerate(lines):
        canvas.centre(box, box.y + row, line, ink)
    return len(lines)
