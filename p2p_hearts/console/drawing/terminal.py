"""Runs a screen on the real terminal. This is the only module that knows prompt_toolkit."""

import asyncio
import signal
import sys
import time
from typing import Protocol

from prompt_toolkit.application import Application
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Container, Dimension, Layout, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, WritePosition
from prompt_toolkit.layout.screen import Screen as Buffer
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType

from p2p_hearts.console.drawing import theme
from p2p_hearts.console.drawing.canvas import Canvas, Cell
from p2p_hearts.console.look import Look

MIN_WIDTH, MIN_HEIGHT = 60, 16
_MAX_PASTE_CHARS = 400
# How long another thread may keep the interpreter while a key waits to be drawn.
_SWITCH_INTERVAL_S = 0.001
# And how long a drawing may keep it, once begun.
_DRAWING_INTERVAL_S = 0.02
_NAMES = {
    "c-m": "enter",
    "c-j": "enter",
    "c-i": "tab",
    "c-h": "backspace",
    "c-d": "c-c",
    "f1": "?",
    " ": "space",
}
_WHEEL = {MouseEventType.SCROLL_UP: "wheel-up", MouseEventType.SCROLL_DOWN: "wheel-down"}


class Screen(Protocol):
    """Something to show. `now` is a monotonic time in seconds."""

    look: Look

    @property
    def done(self) -> bool: ...

    def tick(self, now: float) -> float | None:
        """Runs before each drawing, and returns the seconds until it wants the next."""

    def draw(self, canvas: Canvas) -> None: ...

    def press(self, key: str, now: float) -> None:
        """A character, a key's name (`enter`, `left`, `c-c`), or the key of a clicked button."""


class Terminal(Container):
    """Copies a screen's canvas straight into prompt_toolkit's buffer, so text is never markup."""

    def __init__(self) -> None:
        self._screen: Screen
        self._canvas = Canvas(0, 0)
        self._chars: dict[Cell, Char] = {}
        self._look = Look()
        self._alarm: asyncio.TimerHandle | None = None
        self._focus = Window()
        keys = KeyBindings()
        keys.add(Keys.Any)(self._on_key)
        keys.add(Keys.BracketedPaste)(self._on_paste)
        # Named, so that none of prompt_toolkit's editing bindings takes them first.
        for key in (Keys.Escape, *_named_keys()):
            keys.add(key, eager=True)(self._on_key)
        self._app: Application[None] = Application(
            Layout(self),
            key_bindings=keys,
            full_screen=True,
            mouse_support=True,
            max_render_postpone_time=None,
            include_default_pygments_style=False,
            before_render=lambda _: sys.setswitchinterval(_DRAWING_INTERVAL_S),
            after_render=lambda _: sys.setswitchinterval(_SWITCH_INTERVAL_S),
        )
        self._app.ttimeoutlen = 0.05

    def run(self, screen: Screen) -> None:
        """Show the screen until it is done. The terminal is restored whatever happens."""
        self._screen = screen
        interval = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_INTERVAL_S)
        # By default SIGTERM would end the process with the terminal still in our hands.
        before = signal.getsignal(signal.SIGTERM)
        if before is signal.SIG_DFL:
            signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            self._app.run(pre_run=self._end_on_errors, set_exception_handler=False)
        finally:
            signal.signal(signal.SIGTERM, before)
            sys.setswitchinterval(interval)

    def wake(self) -> None:
        """Ask for a drawing, from any thread."""
        self._app.invalidate()

    def ring(self) -> None:
        self._app.output.bell()

    def _end_on_errors(self) -> None:
        asyncio.get_running_loop().set_exception_handler(
            lambda _, context: self._exit(context.get("exception"))
        )

    def _exit(self, error: BaseException | None = None) -> None:
        if self._app.is_running and not self._app.is_done:
            self._app.exit(exception=error) if error else self._app.exit()

    def _press(self, key: str) -> None:
        if key and not self._screen.done:
            self._screen.press(_NAMES.get(key, key), time.monotonic())

    def _on_key(self, event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        self._press("c-c" if key == Keys.SIGINT else key.value if isinstance(key, Keys) else key)

    def _on_paste(self, event: KeyPressEvent) -> None:
        for char in " ".join(event.data[:_MAX_PASTE_CHARS].split()):
            self._press(char if char.isprintable() else "")

    def _on_mouse(self, event: MouseEvent) -> object:
        if event.event_type in _WHEEL:
            self._press(_WHEEL[event.event_type])
        elif event.event_type is MouseEventType.MOUSE_DOWN and event.button is MouseButton.LEFT:
            self._press(self._canvas.key_at(event.position.x, event.position.y))
        else:
            return NotImplemented  # spares a drawing for every move of the mouse
        return None

    def _draw(self, width: int, height: int) -> Canvas:
        loop = asyncio.get_running_loop()
        if self._alarm:
            self._alarm.cancel()
        wait_s = self._screen.tick(time.monotonic())
        self._alarm = None if wait_s is None else loop.call_later(wait_s, self.wake)
        if self._screen.done:
            loop.call_soon(self._exit)
        canvas = Canvas(width, height, self._screen.look.ascii)
        if width < MIN_WIDTH or height < MIN_HEIGHT:
            canvas.centre(canvas.box, height // 2 - 1, "Please enlarge the window", "strong")
            canvas.centre(canvas.box, height // 2, f"to {MIN_WIDTH} by {MIN_HEIGHT}.")
        else:
            self._screen.draw(canvas)
        return canvas

    def write_to_screen(
        self,
        screen: Buffer,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        width, height = write_position.width, write_position.height
        if self._app.is_done:
            return
        old, self._canvas = self._canvas, self._draw(width, height)
        rows = dict(enumerate(self._canvas.rows))
        shown = self._app.renderer.last_rendered_screen
        if shown and old.box == self._canvas.box:
            # The renderer compares every cell of two buffers, which is most of a frame's cost.
            # So rows that have not changed are left out of both.
            for y, row in enumerate(old.rows):
                if row == rows[y] and self._look == self._screen.look:
                    del rows[y]
                    shown.data_buffer.pop(y, None)
                else:
                    self._copy(row, shown, y)
        if self._look != self._screen.look:
            self._look, self._chars = self._screen.look, {}
        for y, row in rows.items():
            self._copy(row, screen, y)
        for y in range(height):
            mouse_handlers.mouse_handlers[y].default_factory = lambda: self._on_mouse
        screen.height, screen.show_cursor = height, False

    def _copy(self, row: list[Cell], buffer: Buffer, y: int) -> None:
        for cell in set(row).difference(self._chars):
            self._chars[cell] = Char(cell[0], theme.style(self._look, cell[1], cell[2]))
        buffer.data_buffer[y].update(enumerate(map(self._chars.__getitem__, row)))

    def reset(self) -> None:
        pass

    def preferred_width(self, max_available_width: int) -> Dimension:
        return Dimension()

    def preferred_height(self, width: int, max_available_height: int) -> Dimension:
        return Dimension()

    def get_children(self) -> list[Container]:
        return [self._focus]


def _named_keys() -> list[Keys]:
    special = ("Any", "CPRResponse", "Vt100MouseEvent", "WindowsMouseEvent", "BracketedPaste")
    return [key for key in Keys if key.name not in (*special, "Escape", "Ignore")]
