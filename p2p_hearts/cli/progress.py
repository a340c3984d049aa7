"""A progress bar on standard error. It shows only on a terminal, and leaves no trace."""

import os
import shutil
import sys

_CELLS = 30


class Progress:
    def __init__(self, label: str) -> None:
        self._label = label
        self._visible = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._line = ""

    def __enter__(self) -> "Progress":
        self.show(0)
        return self

    def __exit__(self, *_: object) -> None:
        if self._line:
            print("", " " * len(self._line), "", sep="\r", end="", file=sys.stderr, flush=True)

    def show(self, fraction: float) -> None:
        if not self._visible:
            return
        fraction = min(1, fraction)
        line = f"{self._label} [{'#' * int(fraction * _CELLS):.<{_CELLS}}] {fraction:4.0%}"
        line = line[: shutil.get_terminal_size().columns - 1]
        if line != self._line:
            self._line = line
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
