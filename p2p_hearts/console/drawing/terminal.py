"""Runs a screen on the real terminal through prompt_toolkit: keys, clicks, clock and signals."""

import asyncio
import codecs
import os
import signal
import sys
import time
from collections.abc import Callable
from typing import Protocol

from prompt_toolkit.application import Application, run_in_terminal
from prompt_toolkit.key_binding import KeyBindings, KeyPress, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Container, Dimension, Layout, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, WritePosition
from prompt_toolkit.layout.screen import Screen as Cells
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType

from p2p_hearts.console.drawing.canvas import Box, Canvas, Cell
from p2p_hearts.console.drawing.keys import PASTE
from p2p_hearts.console.look import Look, style
from p2p_hearts.wire.text import clean

_MAX_PASTE_CHARS = 400
_NAMES = {
    "c-m": "enter",
    "c-j": "enter",
    "c-i": "tab",
    "c-h": "backspace",
    "c-d": "c-c",
    Keys.SIGINT.value: "c-c",
    "f1": "?",
    " ": "space",
}
_WHEEL = {MouseEventType.SCROLL_UP: "wheel-up", MouseEventType.SCROLL_DOWN: "wheel-down"}
MIN_WIDTH, MIN_HEIGHT = 60, 16
# How long another thread may keep the interpreter while a key waits to be drawn.
_SWITCH_INTERVAL_S = 0.001
# And how long a drawing may keep it, once begun.
_DRAWING_INTERVAL_S = 0.02
_SWITCH_LAYOUT = "Switch your keyboard to English letters, or click."


class KeyReader:
    """Turns what prompt_toolkit reads into the keys that a screen is given."""

    def __init__(self) -> None:
        self._utf16 = codecs.getincrementaldecoder("utf-16-le")("ignore")

    def read(self, press: KeyPress) -> str:
        """The key that this press completes; empty if there is none yet."""
        if press.key is Keys.BracketedPaste:
            return PASTE + clean(self._joined(press.data), _MAX_PASTE_CHARS)
        key = press.key.value if isinstance(press.key, Keys) else self._joined(press.key)
        return _NAMES.get(key, key)

    def _joined(self, text: str) -> str:
        """A Windows console sends an emoji as two UTF-16 surrogates, one press for each."""
        return self._utf16.decode(text.encode("utf-16-le", "surrogatepass"))


def bound_keys() -> list[Keys]:
    """Every key by name, since prompt_toolkit's own editing bindings would outrank `Any`."""
    theirs = (Keys.CPRResponse, Keys.Vt100MouseEvent, Keys.WindowsMouseEvent, Keys.Ignore, Keys.Any)
    return [key for key in Keys if key not in theirs]


def is_foreign(key: str) -> bool:
    """Whether this is a letter that no binding can have, as a Cyrillic or Greek layout types."""
    return len(key) == 1 and key.isalpha() and not key.isascii()


_StyledRow = tuple[dict[int, Char], dict[int, str]]  # by column: cells, and escapes before them


def _pin_columns(row: list[Cell], chars: dict[int, Char]) -> dict[int, str]:
    """Keep a row in its columns around each glyph of several code points, such as 👩‍🎨.

    Terminals disagree on the width of those. So its cells are erased first, and the next cell is
    always drawn with it, at an absolute column.
    """
    escapes: dict[int, str] = {}
    for x in [x for x, cell in enumerate(row) if len(cell[0]) > 1]:
        size = 2 if x + 1 < len(row) and not row[x + 1][0] else 1
        chars[x] = Char(row[x][0], chars[x].style)
        chars[x].width = size
        escapes[x] = escapes.get(x, "") + f"\x1b[{size}X"
        if after := chars.get(x + size):
            # prompt_toolkit draws a cell when its style changes, even to a class that is unknown.
            tie = f"class:after-{abs(hash((row[x], chars[x].style)))}"
            chars[x + size] = Char(after.char, f"{tie} {after.style}")
            escapes[x + size] = f"\x1b[{x + size + 1}G"
    return escapes


class Surface(Container):
    """Shows a canvas through prompt_toolkit.

    `draw` makes a canvas of a width and height; `press` is given the key of each click.
    """

    def __init__(
        self, draw: Callable[[int, int], tuple[Canvas, Look]], press: Callable[[str], None]
    ) -> None:
        self._draw = draw
        self._press = press
        self._canvas, self._look = Canvas(0, 0), Look()
        self._chars: dict[Cell, Char] = {}
        self._rows: dict[int, tuple[list[Cell], _StyledRow]] = {}
        self._focus = Window()  # a layout must hold one

    def write_to_screen(
        self,
        screen: Cells,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        width, height = write_position.width, write_position.height
        self._canvas, look = self._draw(width, height)
        if look != self._look:
            self._look, self._chars, self._rows = look, {}, {}
        for y, row in enumerate(self._canvas.rows):
            chars, escapes = self._styled(y, row)
            screen.data_buffer[y].update(chars)
            screen.zero_width_escapes[y].update(escapes)
        mouse_handlers.set_mouse_handler_for_range(0, width, 0, height, self._on_mouse)
        screen.height, screen.show_cursor = height, False

    def _styled(self, y: int, row: list[Cell]) -> _StyledRow:
        """Style a row, unless it is as it was in the last frame, as most are."""
        if y not in self._rows or self._rows[y][0] != row:
            for cell in set(row).difference(self._chars):
                self._chars[cell] = Char(cell[0], style(self._look, cell[1], cell[2]))
            chars = dict(enumerate(map(self._chars.__getitem__, row)))
            self._rows[y] = row, (chars, _pin_columns(row, chars))
        return self._rows[y][1]

    def _on_mouse(self, event: MouseEvent) -> object:
        if event.event_type in _WHEEL:
            self._press(_WHEEL[event.event_type])
        elif event.event_type is MouseEventType.MOUSE_DOWN and event.button is MouseButton.LEFT:
            self._press(self._canvas.key_at(event.position.x, event.position.y))
        else:
            return NotImplemented  # spares a drawing for every move of the mouse
        return None

    def reset(self) -> None:
        pass

    def preferred_width(self, max_available_width: int) -> Dimension:
        return Dimension()

    def preferred_height(self, width: int, max_available_height: int) -> Dimension:
        return Dimension()

    def get_children(self) -> list[Container]:
        return [self._focus]


class Screen(Protocol):
    """Something to show. `now` is a monotonic time in seconds."""

    @property
    def look(self) -> Look: ...

    @property
    def done(self) -> bool: ...

    def tick(self, now: float) -> float | None:
        """Runs before each drawing, and returns the seconds until it wants the next."""

    def draw(self, canvas: Canvas) -> None: ...

    def press(self, key: str, now: float) -> None:
        """A character, a key's name (`enter`, `c-c`), a clicked button's key, or `paste:TEXT`."""


class Terminal:
    """The real terminal, which shows one screen until that is done."""

    def __init__(self) -> None:
        self._screen: Screen
        self._alarm: asyncio.TimerHandle | None = None
        self._reader = KeyReader()
        self._last_key = ""
        keys = KeyBindings()
        keys.add(Keys.Any)(self._on_key)
        for key in bound_keys():
            keys.add(key, eager=True)(self._on_key)
        self._app: Application[None] = Application(
            Layout(Surface(self._draw, self._press)),
            key_bindings=keys,
            full_screen=True,
            erase_when_done=True,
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
            self._app.run(pre_run=self._prepare_loop, set_exception_handler=False)
        finally:
            signal.signal(signal.SIGTERM, before)
            sys.setswitchinterval(interval)

    def wake(self) -> None:
        """Ask for a drawing, from any thread."""
        self._app.invalidate()

    def ring(self) -> None:
        self._app.output.bell()

    def _prepare_loop(self) -> None:
        loop = asyncio.get_running_loop()
        loop.set_exception_handler(lambda _, context: self._exit(context.get("exception")))
        if sys.platform != "win32":
            loop.add_signal_handler(signal.SIGTSTP, self._suspend)

    def _suspend(self) -> None:
        """Hand the terminal back to the shell, stop until `fg`, and then draw everything again."""
        if sys.platform == "win32":
            return

        def stop() -> None:
            asyncio.get_running_loop().remove_signal_handler(signal.SIGTSTP)
            # The whole job stops, as it would for a Ctrl-Z that the terminal itself saw.
            os.killpg(0, signal.SIGTSTP)
            self._prepare_loop()

        run_in_terminal(stop)

    def _exit(self, error: BaseException | None = None) -> None:
        if self._app.is_running and not self._app.is_done:
            self._app.exit(exception=error) if error else self._app.exit()

    def _on_key(self, event: KeyPressEvent) -> None:
        key = self._reader.read(event.key_sequence[0])
        self._suspend() if key == "c-z" else self._press(key)

    def _press(self, key: str) -> None:
        if key and not self._screen.done:
            self._last_key = key
            self._screen.press(key, time.monotonic())

    def _draw(self, width: int, height: int) -> tuple[Canvas, Look]:
        loop, screen = asyncio.get_running_loop(), self._screen
        if self._alarm:
            self._alarm.cancel()
        wait_s = screen.tick(time.monotonic())
        self._alarm = None if wait_s is None else loop.call_later(wait_s, self.wake)
        if screen.done:
            loop.call_soon(self._exit)
        canvas = Canvas(max(width, MIN_WIDTH), max(height, MIN_HEIGHT), screen.look.ascii)
        screen.draw(canvas)
        if width < MIN_WIDTH or height < MIN_HEIGHT:
            canvas = _too_small(canvas, width, height)
        elif is_foreign(self._last_key) and not canvas.takes_text:
            canvas.fill(Box(0, 1, width, 1), "gold")
            canvas.centre(canvas.box, 1, _SWITCH_LAYOUT, "strong")
        return canvas, screen.look


def _too_small(full: Canvas, width: int, height: int) -> Canvas:
    """Keeps the right-hand end of the top bar, which is where a table's code stands."""
    canvas = Canvas(width, height, full.ascii)
    canvas.rows[:1] = [full.rows[0][-width:]]
    canvas.centre(canvas.box, max(1, height // 2 - 1), "Please enlarge the window", "strong")
    canvas.centre(canvas.box, max(2, height // 2), f"to {MIN_WIDTH} by {MIN_HEIGHT}.")
    return canvas
