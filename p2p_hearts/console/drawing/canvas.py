"""A grid of styled cells with clickable places, and text measured in terminal columns.

Screens draw here and know no terminal.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

# One character for one, so that a layout is the same in ASCII.
_ASCII = str.maketrans(
    dict(
        zip(
            "♣♦♥♠╭╮╰╯─│┏┓┗┛━┃▲▼◀▶←→↑↓‹›✓●○·−…★’×█",
            "CDHS++++-|####=|^v<><>^v<>+*o--~*'x#",
            strict=True,
        )
    )
)
Span = tuple[str, str]  # text, and the name of an ink in console/look.py
Cell = tuple[str, str, str]  # glyph, ink, ground


@lru_cache(maxsize=2048)
def is_narrow(text: str) -> bool:
    """Whether each code point takes exactly one column."""
    from wcwidth import wcwidth  # 1.6 MB, which a machine without a screen never needs

    return all(char >= " " and wcwidth(char) == 1 for char in text)


@lru_cache(maxsize=2048)
def glyphs(text: str) -> tuple[tuple[str, int], ...]:
    """Split text into what is drawn as one sign, each with its columns. Controls are left out."""
    from wcwidth import iter_graphemes, wcswidth

    if is_narrow(text):
        return tuple((char, 1) for char in text)
    sized = ((glyph, min(2, wcswidth(glyph))) for glyph in iter_graphemes(text))
    return tuple((glyph, size) for glyph, size in sized if size > 0)


@lru_cache(maxsize=2048)
def width(text: str) -> int:
    return sum(size for _, size in glyphs(text))


def to_ascii(text: str) -> str:
    """Signs become their nearest ASCII, accents go, and any other letter is question marks."""
    if text.isascii():
        return text
    return "".join(_letter(glyph, size) for glyph, size in glyphs(text.translate(_ASCII)))


def _letter(glyph: str, size: int) -> str:
    base = unicodedata.normalize("NFD", glyph)[0]
    return base.ljust(size) if base.isascii() else "?" * size


def _within(sized: Iterable[tuple[str, int]], room: int) -> Iterator[str]:
    for glyph, size in sized:
        room -= size
        if room < 0:
            return
        yield glyph


def _head(text: str, room: int) -> str:
    return "".join(_within(glyphs(text), room))


def tail(text: str, room: int) -> str:
    """As much of the end of the text as fits."""
    return "".join(reversed([*_within(reversed(glyphs(text)), room)]))


def fit(text: str, room: int) -> str:
    """The text, cut with an ellipsis if it needs more than `room` columns."""
    if width(text) <= room:
        return text
    return _head(text, room - 1) + "…" if room > 0 else ""


@lru_cache(maxsize=512)
def wrap(text: str, room: int) -> tuple[str, ...]:
    room = max(2, room)
    lines = [""]
    for word in text.split(" "):
        joined = f"{lines[-1]} {word}" if lines[-1] else word
        if width(joined) <= room:
            lines[-1] = joined
            continue
        if not lines[-1]:
            lines.pop()
        word = "".join(glyph for glyph, _ in glyphs(word))
        while word:
            lines.append(_head(word, room))
            word = word[len(lines[-1]) :]
    return tuple(lines)


@dataclass(frozen=True)
class Box:
    """A rectangle of cells, from its top left corner."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def middle(self) -> int:
        return self.x + self.width // 2

    def inset(self, across: int, down: int = 0) -> "Box":
        return Box(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def centred(self, width: int, height: int) -> "Box":
        """A box of at most this size in the middle of this one."""
        width, height = min(width, self.width), min(height, self.height)
        return Box(
            self.x + (self.width - width) // 2, self.y + (self.height - height) // 2, width, height
        )


class Canvas:
    """A grid to draw on. Text keeps the ground under it, and what falls outside is dropped."""

    def __init__(self, width: int, height: int, ascii: bool = False) -> None:
        self.box = Box(0, 0, width, height)
        self.ascii = ascii
        self.takes_text = False  # a text field is on show, so any letter means something
        self.rows: list[list[Cell]] = [[(" ", "", "page")] * width for _ in range(height)]
        self._buttons: list[tuple[Box, str]] = []

    def fill(self, box: Box, ground: str) -> None:
        left, right = max(0, box.x), min(self.box.width, box.right)
        if left >= right:
            return
        for row in self.rows[max(0, box.y) : max(0, box.bottom)]:
            _part(row, left)
            _part(row, right)
            row[left:right] = [(" ", "", ground)] * (right - left)
        self.button(box, "")

    def put(self, x: int, y: int, text: str, ink: str = "") -> int:
        """Write one line, and return the column after it."""
        if not 0 <= y < self.box.height:
            return x + width(text)
        row = self.rows[y]
        text = to_ascii(text) if self.ascii else text
        if is_narrow(text) and 0 <= x < (end := x + len(text)) <= len(row):
            _part(row, x)
            _part(row, end)
            row[x:end] = [(char, ink, old[2]) for char, old in zip(text, row[x:end], strict=True)]
            return end
        for glyph, size in glyphs(text):
            if 0 <= x <= len(row) - size:
                _part(row, x)
                _part(row, x + size)
                row[x] = (glyph, ink, row[x][2])
                if size == 2:
                    row[x + 1] = ("", ink, row[x][2])
            x += size
        return x

    def spans(self, x: int, y: int, spans: list[Span]) -> int:
        for text, ink in spans:
            x = self.put(x, y, text, ink)
        return x

    def right(self, x: int, y: int, text: str, ink: str = "") -> None:
        """Write so that the text ends just before column `x`."""
        self.put(x - width(text), y, text, ink)

    def centre(self, box: Box, y: int, text: str, ink: str = "") -> None:
        text = fit(text, box.width)
        self.put(box.x + (box.width - width(text)) // 2, y, text, ink)

    def frame(self, box: Box, ink: str, heavy: bool = False) -> None:
        a, b, c, d, across, down = "┏┓┗┛━┃" if heavy else "╭╮╰╯─│"
        self.put(box.x, box.y, a + across * (box.width - 2) + b, ink)
        for y in range(box.y + 1, box.bottom - 1):
            self.put(box.x, y, down, ink)
            self.put(box.right - 1, y, down, ink)
        self.put(box.x, box.bottom - 1, c + across * (box.width - 2) + d, ink)

    def panel(self, box: Box, title: str) -> Box:
        """Draw a framed panel over whatever is there, and return the room inside it."""
        self.fill(box, "panel")
        self.frame(box, "quiet")
        if title:
            self.put(box.x + 2, box.y, f" {fit(title, box.width - 6)} ", "title")
        return box.inset(2, 1)

    def button(self, box: Box, key: str) -> None:
        """A click in this box presses `key`."""
        self._buttons.append((box, key))

    def key_at(self, x: int, y: int) -> str:
        for box, key in reversed(self._buttons):
            if box.x <= x < box.right and box.y <= y < box.bottom:
                return key
        return ""

    def __str__(self) -> str:
        return "\n".join("".join(cell[0] for cell in row).rstrip() for row in self.rows)


def _part(row: list[Cell], x: int) -> None:
    """Blank a wide character that straddles the left edge of column `x`."""
    if 0 < x < len(row) and not row[x][0]:
        row[x - 1] = (" ", "", row[x - 1][2])
        row[x] = (" ", "", row[x][2])
