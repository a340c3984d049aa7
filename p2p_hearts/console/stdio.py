"""Reading and writing plain lines, whatever standard input and output turn out to be."""

import contextlib
import os
import select
import shutil
import sys
import textwrap
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from queue import SimpleQueue
from typing import BinaryIO

from p2p_hearts.console.drawing.canvas import to_ascii
from p2p_hearts.console.look import Look
from p2p_hearts.review.section import Section, as_lines
from p2p_hearts.system import LONGEST_WAIT_S
from p2p_hearts.wire.text import printable

_MAX_LINE_BYTES = 1024


def write(look: Look, *lines: str) -> None:
    for line in lines:
        line = printable(line)
        encoding = sys.stdout.encoding or "ascii"
        line = to_ascii(line.replace("…", "...")) if look.ascii else line
        print(line.encode(encoding, "replace").decode(encoding), flush=True)


class Keyboard:
    """One reader of standard input for the whole process. It reads nothing before `start`.

    Whoever waits for a line reads it. Windows cannot say whether a read would block, so there a
    thread reads. Both read without a buffer: a thread that holds the lock of `sys.stdin` aborts
    Python's exit.
    """

    def __init__(self) -> None:
        self.lines: SimpleQueue[str | None] = SimpleQueue()  # None is the end of the input
        self.words: Mapping[str, Callable[[], object]] = {}
        """Acted on as soon as they are read, whoever is reading the lines."""
        self._is_started = self._has_ended = False
        self._pending = b""
        self._failures: SimpleQueue[BaseException] = SimpleQueue()  # of the thread that reads
        self._reading, self._woken = threading.Lock(), threading.Event()
        self._bell: tuple[int, int] | None = None  # a pipe, by which `wake` ends a `wait`

    def start(self) -> None:
        """Begin to read, if need be. After the end of the input, put that in `lines` again."""
        with self._reading:
            is_first, self._is_started = not self._is_started, True
        if self._has_ended:
            self.lines.put(None)
        elif is_first and sys.platform == "win32":
            threading.Thread(target=self._read_all, name="keyboard", daemon=True).start()
        elif is_first:
            self.wake()  # so that a `wait` watches the input too

    def wake(self) -> None:
        """Ends the current or the next `wait`, from any thread."""
        self._woken.set()
        if self._bell:
            with contextlib.suppress(BlockingIOError):
                os.write(self._bell[1], b"!")

    def wait(self, timeout_s: float) -> None:
        """Returns when something has been typed, at a `wake`, or after that time.

        Raises what the reading raised, even if a thread did it.
        """
        if sys.platform == "win32":
            self._woken.wait(timeout_s)
        else:
            if not self._bell:
                bell = os.pipe()
                os.set_blocking(bell[1], False)
                self._bell = bell
            is_reading = self._is_started and not self._has_ended
            watched = [self._bell[0], 0] if is_reading else [self._bell[0]]
            ready = select.select(watched, [], [], 0 if self._woken.is_set() else timeout_s)[0]
            if self._bell[0] in ready:
                os.read(self._bell[0], _MAX_LINE_BYTES)
            self._read_what_is_there()
        self._woken.clear()
        if not self._failures.empty():
            raise self._failures.get()

    def has_line(self) -> bool:
        """Whether `lines` has anything, once all that was typed so far is in it."""
        if self.lines.empty():
            self._read_what_is_there()
        return not self.lines.empty()

    def take_words(self) -> None:
        """Acts on any of `words` that was typed, though nobody waits. It does not block."""
        if self.words:
            self._read_what_is_there()

    def ask(self, look: Look, question: str) -> str | None:
        write(look, question)
        self.start()
        while not self.has_line():
            self.wait(LONGEST_WAIT_S)
        return self.lines.get()

    def _read_what_is_there(self) -> None:
        if sys.platform != "win32":
            with self._reading:
                if self._is_started and not self._has_ended and select.select([0], [], [], 0)[0]:
                    self._read()

    def _read_all(self) -> None:
        try:
            while not self._has_ended:
                self._read()
        except BaseException as error:
            self._has_ended = True
            self._failures.put(error)
            self.wake()

    def _read(self) -> None:
        chunk, encoding = b"", "utf-8"
        with contextlib.suppress(OSError):
            encoding = sys.stdin.encoding if self._input.isatty() else encoding
            chunk = self._input.read(_MAX_LINE_BYTES)
        *lines, self._pending = (self._pending[:_MAX_LINE_BYTES] + chunk).split(b"\n")
        if self._pending and not chunk:
            lines.append(self._pending)
        for line in lines:
            text = line[:_MAX_LINE_BYTES].decode(encoding, "replace").strip()
            if command := self.words.get(text.lower()):
                command()
            else:
                self.lines.put(text)
        if not chunk:
            self._has_ended = True
            self.lines.put(None)
        self.wake()

    @cached_property
    def _input(self) -> BinaryIO:
        if sys.platform == "win32" and not os.isatty(0):
            # While a read of a pipe waits, loading a library that looks at standard input hangs.
            own, (empty, unused) = os.dup(0), os.pipe()
            os.dup2(empty, 0)
            os.close(empty)
            os.close(unused)
            return os.fdopen(own, "rb", buffering=0)
        # For a Windows console, `open` gives a reader of UTF-8 whatever the code page.
        return open(0, "rb", buffering=0, closefd=False)


KEYBOARD = Keyboard()


def ask(prompt: str, look: Look) -> str | None:
    """Ask before any screen is up, with the reader that it will use, so no typed line is lost."""
    if look.plain:
        return KEYBOARD.ask(look, prompt)
    try:
        return input(f"{prompt} ").strip()
    except EOFError:
        return None


def print_sections(sections: Iterable[Section], look: Look) -> None:
    """Print them, with sentences wrapped for a terminal; in a pipe each stays on its line."""
    if sys.stdout.isatty():
        wrapper = textwrap.TextWrapper(
            max(20, shutil.get_terminal_size().columns - 3),
            subsequent_indent="  ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        sections = [
            replace(section, notes=[line for note in section.notes for line in wrapper.wrap(note)])
            for section in sections
        ]
    write(look, *as_lines(sections))
