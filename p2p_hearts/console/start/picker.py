"""Lists to choose from: any options, and the live list of tables nearby."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from p2p_hearts.console.drawing.canvas import Box, Canvas
from p2p_hearts.console.drawing.keys import Binding, edited
from p2p_hearts.console.drawing.reader import draw_lines, paragraphs
from p2p_hearts.console.drawing.text import fit, width
from p2p_hearts.console.start.menu import Choice, Option, Services, Survey

_MAX_CODE_CHARS = 40


class Picker:
    def __init__(self, title: str, options: Sequence[Option], pick: Callable[[str], None]) -> None:
        self.title = title
        self.options = options
        self._pick = pick
        self._row = 0

    @property
    def current(self) -> Option | None:
        return self.options[min(self._row, len(self.options) - 1)] if self.options else None

    def bindings(self) -> list[Binding]:
        if not (current := self.current):
            return []
        rows = [(f"option:{row}", option) for row, option in enumerate(self.options)]
        rows += [(option.key, option) for option in self.options if option.key]
        return [
            Binding("up", "choose", partial(self._move, -1)),
            Binding("down", "choose", partial(self._move, 1)),
            Binding("wheel-up", "", partial(self._move, -1)),
            Binding("wheel-down", "", partial(self._move, 1)),
            Binding("enter", "go", partial(self._pick, current.value)),
            *(Binding(key, "", partial(self._pick, option.value)) for key, option in rows),
        ]

    def _move(self, step: int) -> None:
        self._row = (self._row + step) % len(self.options)

    def draw(self, canvas: Canvas, area: Box) -> None:
        labels = max(width(option.label) for option in self.options)
        details = max(width(option.detail) for option in self.options)
        box = area.centred(labels + details + 13, len(self.options) + 2)
        self.draw_rows(canvas, canvas.panel(box, self.title))

    def draw_rows(self, canvas: Canvas, box: Box) -> None:
        top = max(0, min(self._row - box.height // 2, len(self.options) - box.height))
        labels = min(box.width // 2, max((width(o.label) for o in self.options), default=0))
        for row, option in enumerate(self.options[top : top + box.height], start=top):
            line = Box(box.x, box.y + row - top, box.width, 1)
            if option is self.current:
                canvas.fill(line, "gold")
                canvas.put(line.x, line.y, "▶")
            x = canvas.put(line.x + 2, line.y, f"{option.key}  " if option.key else "", "key")
            canvas.put(x, line.y, fit(option.label, labels), "strong")
            x += labels + 3
            canvas.put(x, line.y, fit(option.detail, line.right - x), "quiet")
            canvas.button(line, f"option:{row}")


class Joining:
    """Listens for tables for as long as it is open, and takes a code."""

    def __init__(
        self, services: Services, choose: Callable[[Choice], None], wake: Callable[[], None]
    ) -> None:
        self._services = services
        self._choose = choose
        self._wake = wake
        self._survey = Survey()
        self._tables = Picker("", (), self._pick)
        self._code = self._error = ""
        self._watching = False
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="nearby", daemon=True)
        self._thread.start()

    def _listen(self) -> None:
        with closing(self._services.look_around()) as surveys:
            for survey in surveys:
                if self._closed.is_set():
                    return
                if survey != self._survey:
                    self._survey = survey
                    self._wake()

    def close(self) -> None:
        self._closed.set()

    def bindings(self) -> list[Binding]:
        verb, other = ("watch", "play instead") if self._watching else ("join", "only watch")
        enter = [Binding("enter", verb, self._submit)] if self._code else []
        rest = [b for b in self._tables.bindings() if not (self._code and b.key == "enter")]
        return [*enter, *rest, Binding("tab", other, self._toggle_watching)]

    def type(self, key: str) -> None:
        self._code, self._error = edited(self._code, key, _MAX_CODE_CHARS), ""

    def _toggle_watching(self) -> None:
        self._watching = not self._watching

    def _pick(self, value: str) -> None:
        self._code, self._error = value, ""
        if not value.endswith("-"):
            self._submit()

    def _submit(self) -> None:
        if self._code.rstrip("- ").isdigit() and self._code.endswith("-"):
            self._error = "Type the two words of the code. The host's screen shows them."
            return
        current = self._tables.current
        # Words alone are for the table under the cursor.
        prefix = current.value if current and self._code[0].isalpha() else ""
        try:
            code = self._services.check_code(prefix + self._code)
        except ValueError as error:
            self._error = str(error)
        else:
            self._choose(Choice("watch" if self._watching else "join", code))

    def draw(self, canvas: Canvas, area: Box) -> None:
        self._tables.options = self._survey.tables
        title = "Tables to watch" if self._watching else "Tables nearby"
        box = canvas.panel(area.centred(76, max(5, len(self._tables.options)) + 8), title)
        self._tables.draw_rows(canvas, Box(box.x, box.y, box.width, box.height - 6))
        if not self._tables.options:
            canvas.put(box.x, box.y, "Listening…", "quiet")
        field = Box(box.x + 6, box.bottom - 5, min(box.width - 6, _MAX_CODE_CHARS + 3), 1)
        canvas.put(box.x, field.y, "Code", "strong")
        canvas.fill(field, "lit")
        canvas.put(field.x + 1, field.y, fit(f"{self._code}_", field.width - 2), "strong")
        told = self._error or self._survey.remark or "Type the host's code, such as 7 maple otter."
        lines = paragraphs([told], box.width, "alert" if self._error else "quiet")
        draw_lines(canvas, Box(box.x, box.bottom - 3, box.width, 3), lines)
