"""A list of options to choose from."""

from collections.abc import Callable, Sequence
from functools import partial

from p2p_hearts.console.drawing.canvas import Box, Canvas, fit, width
from p2p_hearts.console.drawing.keys import Binding
from p2p_hearts.console.start.menu import Option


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
        rows = [(f"option:{row}", row) for row in range(len(self.options))]
        rows += [(option.key, row) for row, option in enumerate(self.options) if option.key]
        return [
            Binding("up", "choose", partial(self._move, -1)),
            Binding("down", "choose", partial(self._move, 1)),
            Binding("wheel-up", "", partial(self._move, -1)),
            Binding("wheel-down", "", partial(self._move, 1)),
            Binding("enter", "go", partial(self._pick, current.value)),
            *(Binding(key, "", partial(self._jump, row)) for key, row in rows),
        ]

    def _jump(self, row: int) -> None:
        self._row = row
        if current := self.current:
            self._pick(current.value)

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
