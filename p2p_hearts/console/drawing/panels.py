"""What lies over a screen: a dialog, pages to read, a line being typed, and a form."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from p2p_hearts.console.drawing.canvas import Box, Canvas, Span, fit, tail, width, wrap
from p2p_hearts.console.drawing.keys import PASTE, Binding
from p2p_hearts.present.talk import KEPT, Talk

Lines = list[list[Span]]
Page = Callable[[int], Lines]  # given the columns that there is room for

_WIDEST = 96
_ROWS_FOR_NEWS = 7  # with fewer, chat has them all
_T = TypeVar("_T")
_MAX_TYPED_CHARS = 20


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


def talk_lines(talk: Talk, room: int, rows: int = 4 * KEPT) -> Lines:
    """The latest remarks that fit. Only a speaker's name is bold, so chat cannot pose as news."""
    lines: Lines = []
    for remark in reversed(talk.remarks):
        if not remark.speaker and rows < _ROWS_FOR_NEWS:
            continue
        name = f"{remark.speaker}:" if remark.speaker else "·"
        first, *rest = wrap(f"{name} {remark.text}", room - 2)
        ink = "" if remark.speaker else "quiet"
        bold = "key" if remark.speaker else "quiet"
        block = [[(first[: len(name)], bold), (first[len(name) :], ink)]]
        block += [[(f"  {line}", ink)] for line in rest]
        if len(block) + len(lines) > rows:
            return lines or block[:rows]
        lines = block + lines
    return lines


def draw_lines(canvas: Canvas, box: Box, lines: Lines) -> None:
    for y, spans in zip(range(box.y, box.bottom), lines, strict=False):
        canvas.spans(box.x, y, spans)


class Reader:
    """A panel of titled pages to leaf through and scroll."""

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


def draw_dialog(canvas: Canvas, area: Box, title: str, texts: list[str]) -> None:
    """Draw a framed dialog. It may hang below the area, since no line is to be cut."""
    room = min(area.width - 4, 70)
    lines = paragraphs(texts, room)
    wide = max(width(title) + 4, *(width(line[0][0]) for line in lines))
    box = area.centred(wide + 4, len(lines) + 2)
    draw_lines(canvas, canvas.panel(Box(box.x, box.y, box.width, len(lines) + 2), title), lines)


class LineEdit:
    """One line of text being typed, of at most `limit` characters."""

    def __init__(self, limit: int) -> None:
        # Imported here because the line mode shares this module's users, and never needs it.
        from prompt_toolkit.buffer import Buffer

        self._limit = limit
        self._buffer = Buffer(multiline=False)

    @property
    def text(self) -> str:
        return self._buffer.text

    def press(self, key: str) -> None:
        """Edit the line with a key, as `Screen.press` gets it. Any other key is ignored."""
        buffer, line = self._buffer, self._buffer.document
        match key:
            case "left":
                buffer.cursor_left()
            case "right":
                buffer.cursor_right()
            case "home" | "c-a":
                buffer.cursor_position = 0
            case "end" | "c-e":
                buffer.cursor_position = len(line.text)
            case "backspace":
                from wcwidth import iter_graphemes

                signs = [*iter_graphemes(line.text_before_cursor)]
                buffer.delete_before_cursor(len(signs[-1]) if signs else 0)
            case "delete":
                buffer.delete()
            case "c-w":
                buffer.delete_before_cursor(-(line.find_start_of_previous_word(WORD=True) or 0))
            case "c-u":
                buffer.delete_before_cursor(line.cursor_position)
            case "c-k":
                buffer.delete(len(line.text_after_cursor))
            case "space":
                self._insert(" ")
            case _ if len(key) == 1 or key.startswith(PASTE):
                self._insert(key.removeprefix(PASTE))

    def _insert(self, text: str) -> None:
        self._buffer.insert_text(text[: self._limit - len(self.text)])

    def draw(self, canvas: Canvas, box: Box) -> None:
        """Draw the line on the box's first row, scrolled so that the caret shows."""
        line = self._buffer.document
        after = fit(line.text_after_cursor, max(box.width // 3, box.width - width(self.text) - 1))
        x = canvas.put(
            box.x, box.y, tail(line.text_before_cursor, box.width - 1 - width(after)), "strong"
        )
        rest = fit(line.text_after_cursor, box.right - x - 1)
        canvas.spans(x, box.y, [("│" if rest else "_", "key"), (rest, "strong")])
        canvas.takes_text = True


@dataclass(frozen=True)
class Field:
    """One setting. `step` takes -1 or 1, `type` all that was typed; both may raise `ValueError`."""

    label: str
    value: str
    about: str
    step: Callable[[int], None] | None = None
    type: Callable[[str], None] | None = None


def cycled(choices: Sequence[_T], value: _T, step: int) -> _T:
    return choices[(choices.index(value) + step) % len(choices)]


class Form:
    """A list of settings to change with the arrows. Enter calls `close`, and then `keep`."""

    def __init__(
        self,
        title: str,
        fields: Callable[[], list[Field]],
        keep: Callable[[], None],
        close: Callable[[], None],
    ) -> None:
        self._title = title
        self._fields = fields
        self._keep, self._close = keep, close
        self._row = 0
        self._typed = LineEdit(_MAX_TYPED_CHARS)
        self._error = ""

    def bindings(self) -> list[Binding]:
        fields = self._fields()
        steps = (("left", -1), ("right", 1)) if fields[self._row].step else ()
        return [
            Binding("up", "choose", lambda: self._go(self._row - 1)),
            Binding("down", "choose", lambda: self._go(self._row + 1)),
            Binding("wheel-up", "", lambda: self._go(max(0, self._row - 1))),
            Binding("wheel-down", "", lambda: self._go(min(len(fields) - 1, self._row + 1))),
            *(Binding(key, "change", partial(self._step, self._row, by)) for key, by in steps),
            Binding("enter", "keep", self._finish),
            Binding("escape", "cancel", self._close),
            *(
                Binding(f"field:{row}:{step}", "", partial(self._step, row, step))
                for row in range(len(fields))
                for step in (-1, 0, 1)
            ),
        ]

    def type(self, key: str) -> None:
        field = self._fields()[self._row]
        if field.type:
            self._typed.press(key)
            self._error = ""
            try:
                field.type(self._typed.text)
            except ValueError as error:
                self._error = str(error)
        elif key == "space":
            self._step(self._row, 1)

    def _finish(self) -> None:
        self._close()
        self._keep()

    def _go(self, row: int) -> None:
        self._row, self._error = row % len(self._fields()), ""
        self._typed = LineEdit(_MAX_TYPED_CHARS)

    def _step(self, row: int, step: int) -> None:
        self._go(row)
        if step and (change := self._fields()[row].step):
            try:
                change(step)
            except ValueError as error:
                self._error = str(error)

    def draw(self, canvas: Canvas, area: Box) -> None:
        fields = self._fields()
        inside = canvas.panel(area.centred(72, len(fields) + 6), self._title)
        rows = inside.height - 4
        top = max(0, min(self._row - rows // 2, len(fields) - rows))
        for y, row in enumerate(range(top, top + rows), start=inside.y):
            self._draw_field(canvas, Box(inside.x, y, inside.width, 1), fields[row], row)
        if top + rows < len(fields):
            canvas.right(inside.right, inside.y + rows, "↓ more", "key")
            canvas.button(Box(inside.right - 6, inside.y + rows, 6, 1), f"field:{top + rows}:0")
        about = self._error or fields[self._row].about
        lines = paragraphs([about], inside.width, "alert" if self._error else "quiet")
        draw_lines(canvas, Box(inside.x, inside.bottom - 3, inside.width, 3), lines)

    def _draw_field(self, canvas: Canvas, box: Box, field: Field, row: int) -> None:
        chosen = row == self._row
        if chosen:
            canvas.fill(box, "gold")
        canvas.put(box.x, box.y, f"{'▶' if chosen else ' '} {field.label}")
        canvas.button(box, f"field:{row}:0")
        value = Box(box.x + 26, box.y, 26, 1)
        if chosen and self._typed.text:
            self._typed.draw(canvas, value.inset(2))
        else:
            canvas.centre(value, box.y, fit(field.value, 22), "strong")
        if field.step:
            canvas.put(value.x, box.y, "‹", "key")
            canvas.right(value.right, box.y, "›", "key")
            canvas.button(value, f"field:{row}:1")
            canvas.button(Box(value.x - 1, box.y, 4, 1), f"field:{row}:-1")
