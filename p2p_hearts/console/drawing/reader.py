"""A panel of pages to leaf through and scroll."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from p2p_hearts.console.drawing.canvas import Box, Canvas, Span
from p2p_hearts.console.drawing.keys import Binding
from p2p_hearts.console.drawing.text import wrap

Lines = list[list[Span]]
Page = Callable[[int], Lines]  # given the columns that there is room for

_WIDEST = 96


def paragraphs(texts: Iterable[str], room: int, ink: str = "") -> Lines:
    return [[(line, ink)] for text in texts for line in wrap(text, room)]


def definitions(entries: Mapping[str, str], room: int) -> Lines:
    """Each term, with its meaning wrapped beside it."""
    indent = max(map(len, entries)) + 2
    return [
        [(("" if row else term).ljust(indent), "key"), (line, "")]
        for term, meaning in entries.items()
        for row, line in enumerate(wrap(meaning, room - indent))
    ]


def draw_lines(canvas: Canvas, box: Box, lines: Lines) -> None:
    for y, spans in zip(range(box.y, box.bottom), lines, strict=False):
        canvas.spans(box.x, y, spans)


class Reader:
    def __init__(self, pages: Mapping[str, Page], close: Callable[[], None]) -> None:
        self._pages = pages
        self._close = close
        self._index = self._top = 0
        self._rows = 1
        self._scrolls = False

    def bindings(self) -> list[Binding]:
        leaf = "page" if len(self._pages) > 1 else ""
        scroll = "scroll" if self._scrolls else ""
        return [
            Binding("escape", "close", self._close),
            Binding("enter", "", self._close),
            Binding("left", leaf, lambda: self._open(self._index - 1)),
            Binding("right", leaf, lambda: self._open(self._index + 1)),
            Binding("up", scroll, partial(self._scroll, -1)),
            Binding("down", scroll, partial(self._scroll, 1)),
            Binding("wheel-up", "", partial(self._scroll, -3)),
            Binding("wheel-down", "", partial(self._scroll, 3)),
            Binding("pageup", "", partial(self._scroll, -self._rows)),
            Binding("pagedown", "", partial(self._scroll, self._rows)),
            *(Binding(f"page:{n}", "", partial(self._open, n)) for n in range(len(self._pages))),
        ]

    def _open(self, index: int) -> None:
        self._index, self._top = index % len(self._pages), 0

    def _scroll(self, rows: int) -> None:
        self._top = max(0, self._top + rows)

    def draw(self, canvas: Canvas, area: Box) -> None:
        room = min(_WIDEST, area.width) - 4
        pages = [page(room) for page in self._pages.values()]
        box = area.centred(room + 4, max(map(len, pages)) + 2)
        inside = canvas.panel(box, "")
        x = inside.x
        for index, title in enumerate(self._pages):
            tab = f"[{title}]" if index == self._index and len(pages) > 1 else f" {title} "
            canvas.button(Box(x, box.y, len(tab), 1), f"page:{index}")
            x = canvas.put(x, box.y, tab, "title" if index == self._index else "")
        lines = pages[self._index]
        self._rows, self._scrolls = inside.height, len(lines) > inside.height
        self._top = min(self._top, max(0, len(lines) - inside.height))
        draw_lines(canvas, inside, lines[self._top :])
        if self._top + inside.height < len(lines):
            canvas.right(inside.right, inside.bottom, " ↓ more ", "key")
            canvas.button(Box(inside.right - 8, inside.bottom, 8, 1), "pagedown")
