"""The live list of tables nearby, and the field for a code."""

import threading
from collections.abc import Callable
from contextlib import closing

from p2p_hearts.console.drawing.canvas import Box, Canvas
from p2p_hearts.console.drawing.keys import Binding, edited
from p2p_hearts.console.drawing.reader import draw_lines, paragraphs
from p2p_hearts.console.drawing.text import fit
from p2p_hearts.console.start.menu import Choice, Services, Survey
from p2p_hearts.console.start.picker import Picker

_MAX_CODE_CHARS = 40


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
