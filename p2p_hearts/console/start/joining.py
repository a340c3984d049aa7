"""The live list of tables nearby, and the field for a code."""

import threading
from collections.abc import Callable
from contextlib import closing

from p2p_hearts.console.drawing.canvas import Box, Canvas
from p2p_hearts.console.drawing.keys import Binding
from p2p_hearts.console.drawing.panels import LineEdit, draw_lines, paragraphs
from p2p_hearts.console.start.menu import Choice, Services, Survey
from p2p_hearts.console.start.picker import Picker

_MAX_CODE_CHARS = 60
_FIELD_COLUMNS = 43
_COMMAND = "p2p-hearts join"  # stands before the code on the host's screen, so it may be pasted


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
        self._code = LineEdit(_MAX_CODE_CHARS)
        self._picked = self._error = ""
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
        enter = [Binding("enter", verb, self._submit)] if self._code.text else []
        rest = [b for b in self._tables.bindings() if not (enter and b.key == "enter")]
        return [*enter, *rest, Binding("tab", other, self._toggle_watching)]

    def type(self, key: str) -> None:
        self._code.press(key)
        self._error = ""

    def _toggle_watching(self) -> None:
        self._watching = not self._watching

    def _pick(self, value: str) -> None:
        """An open table's value is its whole code. Any other's is its number and a dash."""
        self._picked, self._error = value, ""
        if not value.endswith("-"):
            self._join(value)

    def _how(self) -> str:
        table = self._tables.current
        if table and table.value == self._picked:
            return f"Now type the code on the host's screen: {table.value[:-1]} and two words."
        return "Type the code on the host's screen, such as 7 maple otter."

    def _submit(self) -> None:
        typed = self._code.text.rpartition(_COMMAND)[2].strip()
        table = self._tables.current
        # Words alone are for the table under the cursor.
        self._join(table.value + typed if table and typed[:1].isalpha() else typed)

    def _join(self, typed: str) -> None:
        try:
            code = self._services.check_code(typed)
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
        field = Box(box.x + 6, box.bottom - 5, min(box.width - 6, _FIELD_COLUMNS), 1)
        canvas.put(box.x, field.y, "Code", "strong")
        canvas.fill(field, "lit")
        self._code.draw(canvas, field.inset(1))
        told = self._error or self._survey.remark or self._how()
        lines = paragraphs([told], box.width, "alert" if self._error else "quiet")
        draw_lines(canvas, Box(box.x, box.bottom - 3, box.width, 3), lines)
