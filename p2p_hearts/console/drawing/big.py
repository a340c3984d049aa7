"""Large letters, for a code that is read across a room and for cards on a projector."""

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
    "0123456789- ": """
        ### .#. ### ### #.# ### ### ### ### ### .. .
        #.# ##. ..# ..# #.# #.. #.. ..# #.# #.# .. .
        #.# .#. ### .## ### ### ### ..# ### ### ## .
        #.# .#. #.. ..# ..# ..# #.# .#. #.# ..# .. .
        ### ### ### ### ..# ### ### .#. ### ### .. .""",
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


def big(text: str, ascii: bool = False) -> list[str]:
    """Three lines of half blocks; in ASCII, which has none, five lines of `#`."""
    glyphs = [_GLYPHS.get(char, _GLYPHS[" "]) for char in text.lower()]
    rows = [".".join(glyph[y] for glyph in glyphs) for y in range(5)]
    if ascii:
        return [row.replace(".", " ") for row in rows]
    rows.append("." * len(rows[0]))
    return [
        "".join(_BLOCKS[a + b] for a, b in zip(rows[y], rows[y + 1], strict=True))
        for y in (0, 2, 4)
    ]


def draw_big(canvas: Canvas, box: Box, text: str, ink: str) -> int:
    """Centre large text at the top of the box. Returns the rows used: 0 if it does not fit."""
    lines = big(text, canvas.ascii)
    if len(lines) > box.height or len(lines[0]) > box.width:
        return 0
    for row, line in enumerate(lines):
        canvas.centre(box, box.y + row, line, ink)
    return len(lines)
