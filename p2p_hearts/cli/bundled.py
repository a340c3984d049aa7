"""The entry point of the one-file build, which is often started by a double click."""

import contextlib
import multiprocessing
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

from p2p_hearts.cli.main import main
from p2p_hearts.system import child_environment

_OWN_WINDOW = "P2P_HEARTS_OWN_WINDOW"
# Each terminal, with the option after which it takes a command.
_TERMINALS = {"x-terminal-emulator": "-e", "gnome-terminal": "--", "konsole": "-e", "xterm": "-e"}


def run() -> int:
    multiprocessing.freeze_support()  # the arena's workers are this same file
    if sys.argv[1:] in (["--licences"], ["--licenses"]):
        sys.stdout.buffer.write(Path(__file__).parents[2].joinpath("LICENCES.txt").read_bytes())
        return 0
    if not sys.argv[1:] and _lacks_a_window() and _open_a_window():
        return 0
    status = main()
    if status and _window_closes_with_us():
        with contextlib.suppress(EOFError, KeyboardInterrupt, OSError):
            input("Press Enter to close this window.")
    return status


def _window_closes_with_us() -> bool:
    if sys.platform == "win32":
        import ctypes

        # The file runs as two processes, of which the first unpacks. A shell would be a third.
        sharers = ctypes.WinDLL("kernel32").GetConsoleProcessList((ctypes.c_uint32 * 3)(), 3)
        return sharers in (1, 2) and sys.stdin.isatty() and sys.stdout.isatty()
    return _OWN_WINDOW in os.environ


def _lacks_a_window() -> bool:
    """Whether a Linux desktop started us: with no terminal, and the null device as input."""
    on_desktop = sys.platform == "linux" and {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if not on_desktop or _OWN_WINDOW in os.environ or any(map(os.isatty, range(3))):
        return False
    return sys.stdin is None or stat.S_ISCHR(os.fstat(0).st_mode)


def _open_a_window() -> bool:
    for terminal, option in _TERMINALS.items():
        if program := shutil.which(terminal):
            command = [program, option, "env", f"{_OWN_WINDOW}=1", sys.executable]
            subprocess.run(command, env=child_environment())
            return True
    return False
