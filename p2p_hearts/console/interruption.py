"""A question that comes from outside the game, and must be seen whatever is on the screen.

A lender is asked so whether a phone is whose it says, perhaps in the middle of a trick.
"""

import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from p2p_hearts.console.drawing.canvas import Box, Canvas, wrap
from p2p_hearts.console.look import Look
from p2p_hearts.console.plain.stdio import KEYBOARD
from p2p_hearts.present.prompt import Prompt, by_keys, by_words, joined

if TYPE_CHECKING:
    from p2p_hearts.console.drawing.terminal import Screen

_READING_S = 0.5  # a key that comes sooner was meant for the question before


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
