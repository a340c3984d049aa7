"""Reading and writing plain lines, whatever standard input and output turn out to be."""

import contextlib
import shutil
import sys
import textwrap
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from queue import Empty, SimpleQueue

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
    """One reader of standard input for the whole process, since a read cannot be called off.

    It reads without a buffer: a thread that holds the lock of `sys.stdin` aborts Python's exit.
    """

    def __init__(self) -> None:
        self.lines: SimpleQueue[str | None] = SimpleQueue()  # None is the end of the input
        self.wake: Callable[[], None] = lambda: None
        self.words: Mapping[str, Callable[[], object]] = {}
        """Acted on as soon as they are typed, whoever is reading the lines."""
        self._thread: threading.Thread | None = None

    def start(self) -> "Keyboard":
        if self._thread is None:
            self._thread = threading.Thread(target=self._read, name="keyboard", daemon=True)
            self._thread.start()
        elif not self._thread.is_alive():
            self.lines.put(None)
        return self

    def ask(self, look: Look, question: str) -> str | None:
        write(look, question)
        self.start()
        while True:
            with contextlib.suppress(Empty):
                return self.lines.get(timeout=LONGEST_WAIT_S)

    def _read(self) -> None:
        # For a Windows console, `open` gives a reader of UTF-8 whatever the code page.
        with contextlib.suppress(OSError), open(0, "rb", buffering=0, closefd=False) as raw:
            encoding = sys.stdin.encoding if raw.isatty() else "utf-8"
            pending = b""
            while chunk := raw.read(_MAX_LINE_BYTES):
                *lines, pending = (pending[:_MAX_LINE_BYTES] + chunk).split(b"\n")
                for line in lines:
                    self._deliver(line, encoding)
            if pending:
                self._deliver(pending, encoding)
        self.lines.put(None)
        self.wake()

    def _deliver(self, line: bytes, encoding: str) -> None:
        text = line[:_MAX_LINE_BYTES].decode(encoding, "replace").strip()
        if command := self.words.get(text.lower()):
            command()
            return
        self.lines.put(text)
        self.wake()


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
