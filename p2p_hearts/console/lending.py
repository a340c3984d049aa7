"""What lending seats adds to the console: the address for phones, and questions about them.

A lender is asked whether a phone is whose it says, perhaps in the middle of a trick. So that
question is shown over whatever is on the screen.
"""

import contextlib
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from p2p_hearts.console.drawing.canvas import Box, Canvas, wrap
from p2p_hearts.console.drawing.panels import draw_lines, paragraphs
from p2p_hearts.console.look import Look
from p2p_hearts.console.stdio import KEYBOARD, write
from p2p_hearts.present.prompt import Prompt, by_keys, by_words, joined
from p2p_hearts.present.room_words import Invitation, Modules

if TYPE_CHECKING:
    from p2p_hearts.console.drawing.terminal import Screen

_READING_S = 0.5  # a key that comes sooner was meant for the question before

_BLACK_ON_WHITE = "\x1b[38;5;16;48;5;231m{}\x1b[0m"  # no theme changes these two of the 256
_MARGINS = (4, 3, 2, 1)  # the standard asks for four light modules around; cameras need fewer
_TEXT_COLUMNS = 24
_NO_CODE = "The QR code cannot be drawn here. A browser shows it if you add /tv to the address."


class Interruption:
    """The question of the moment. Any thread may `ask`."""

    def __init__(self) -> None:
        self.prompt: Prompt | None = None
        self.on_change: Callable[[], None] = lambda: None

    def ask(self, prompt: Prompt | None) -> None:
        self.prompt = prompt
        self.on_change()

    def tell_in_lines(self, write: Callable[[str], None]) -> None:
        """From now on write each question as a line, and take its answers from the keyboard."""

        def tell() -> None:
            prompt = self.prompt
            actions = prompt.actions if prompt else ()
            is_question = len(actions) > 1
            KEYBOARD.words = {e.word: e.command for e in actions if e.word and is_question}
            if prompt:
                with contextlib.suppress(OSError):  # which the program's next line will meet too
                    write(joined(prompt.text, by_words(actions) if is_question else ""))
            if is_question:
                KEYBOARD.start()
            elif actions:
                actions[0].command()  # a line need not be put away

        self.on_change = tell
        tell()


class InterruptedScreen:
    """Any full screen, with the question in a band across its top."""

    def __init__(self, screen: "Screen", interruption: Interruption) -> None:
        self._screen, self._interruption = screen, interruption
        self._shown: Prompt | None = None
        self._shown_at = 0.0
        self._is_typing = False

    @property
    def look(self) -> Look:
        return self._screen.look

    @property
    def done(self) -> bool:
        return self._screen.done

    def tick(self, now: float) -> float | None:
        if self._interruption.prompt is not self._shown:
            self._shown, self._shown_at = self._interruption.prompt, now
        return self._screen.tick(now)

    def draw(self, canvas: Canvas) -> None:
        self._screen.draw(canvas)
        self._is_typing = canvas.takes_text
        if self._shown:
            keys = "" if self._is_typing else by_keys(self._shown.actions)
            lines = wrap(joined(self._shown.text, keys), canvas.box.width - 2)
            canvas.fill(Box(0, 0, canvas.box.width, len(lines)), "gold")
            for y, line in enumerate(lines):
                canvas.put(1, y, line, "strong")

    def press(self, key: str, now: float) -> None:
        actions = self._shown.actions if self._shown and not self._is_typing else ()
        action = next((each for each in actions if each.key == key), None)
        if not action:
            self._screen.press(key, now)
        elif now - self._shown_at >= _READING_S:
            action.command()


def draw_invitation(canvas: Canvas, box: Box, invitation: Invitation, look: Look) -> None:
    """Draw the QR code, the address and the advice.

    The address takes the last line of `box`, and the code as much of the rest as it needs. If `box`
    is too short for both, the code takes the whole window, with the address beside it.
    """
    advice = invitation.advice
    if not look.ascii and box.height <= len(_rows(invitation.modules, _MARGINS[-1], look)):
        address, mark, letters = invitation.url.partition("#")
        box, advice = canvas.box, [address, mark + letters, advice[0], "Escape closes this."]
        canvas.fill(box, "page")
    else:
        canvas.fill(box, "page")
        canvas.centre(box, box.bottom - 1, invitation.url, "title")
        box = Box(box.x, box.y, box.width, box.height - 1)
    sizes = ([] if look.ascii else _rows(invitation.modules, each, look) for each in _MARGINS)
    fitting = (
        r for r in sizes if r and len(r) <= box.height and len(r[0]) < box.width - _TEXT_COLUMNS
    )
    rows = next(fitting, [])
    wide = len(rows[0]) if rows else 0
    whole = box.centred(wide + 42, len(rows) or 8)
    canvas.fill(Box(whole.x, whole.y, wide, whole.height), "card" if look.colour else "page")
    for y, row in enumerate(rows, whole.y):
        canvas.put(whole.x, y, row)
    beside = Box(whole.x + wide + 2, whole.y, whole.width - wide - 2, whole.height)
    lines = paragraphs(advice if rows else [_NO_CODE], beside.width)
    draw_lines(canvas, beside.centred(beside.width, len(lines)), lines)


def draw_trouble(canvas: Canvas, box: Box, text: str) -> None:
    inside = box.centred(56, 6)
    draw_lines(canvas, inside, paragraphs([text], inside.width, "alert"))


def print_invitation(invitation: Invitation, look: Look) -> None:
    write(look, *invitation.advice)
    if look.ascii:
        write(look, _NO_CODE)
    else:
        coloured = look.colour and sys.stdout.isatty()
        for row in _rows(invitation.modules, 2, replace(look, colour=coloured)):
            print(_BLACK_ON_WHITE.format(row) if coloured else row)
    write(look, invitation.url)


def _rows(modules: Modules, margin: int, look: Look) -> list[str]:
    """The QR code as lines of text.

    Two modules to a character. Its ink is dark, unless a dark terminal allows no colours.
    """
    inverted, size = not look.colour and look.background != "light", len(modules)

    def inked(x: int, y: int) -> bool:
        return (0 <= x < size and 0 <= y < size and modules[y][x]) != inverted

    span = range(-margin, size + margin)
    return ["".join(" ▀▄█"[inked(x, y) + 2 * inked(x, y + 1)] for x in span) for y in span[::2]]
