"""How this process meets the system: exit statuses, standard streams and signals.

A signal's handler runs on the main thread, between any two of its instructions. If it waited for a
lock or a thread, it could be waiting for the very code that it interrupted. So it only asks.
"""

import _thread
import contextlib
import errno
import io
import os
import signal
import sys
from collections.abc import Iterator
from enum import IntEnum
from typing import NoReturn, Protocol

from p2p_hearts.errors import Error, NoGame, UnsoundTranscript

_OPEN_FILES = 10240  # macOS's OPEN_MAX, the most that it grants
_CTRL_CLOSE_EVENT = 2


class ExitStatus(IntEnum):
    DONE = 0
    CHEATING = 1  # or an altered transcript
    USAGE = 2  # or a file that cannot be read or written
    UNFINISHED = 3  # or a table not found, refused or lost
    FAULT = 70  # in the program itself; EX_SOFTWARE of sysexits.h
    READER_GONE = 141  # as a shell reports a program that SIGPIPE ended


class Failure(Error):
    """Ends a command with a status. The message gives the cause and the next step."""

    def __init__(self, message: str, status: ExitStatus = ExitStatus.USAGE) -> None:
        super().__init__(message)
        self.status = status


def status_of(error: Error) -> ExitStatus:
    if isinstance(error, Failure):
        return error.status
    if isinstance(error, UnsoundTranscript):
        return ExitStatus.CHEATING
    return ExitStatus.UNFINISHED if isinstance(error, NoGame) else ExitStatus.USAGE


def prepare_streams() -> None:
    """Open the null device for a closed stream, before some file of ours is given its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115, PTH123
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe or a file its old code page, which lacks most of the world's
            # names and every suit sign. Git Bash's window is such a pipe, and expects UTF-8.
            is_narrow = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_narrow else None, errors="backslashreplace")
    _allow_more_files()


def _allow_more_files() -> None:
    """Raise the limit on open files. macOS's 256 are too few for a laptop that lends seats."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        if 0 <= soft < wanted:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def is_reader_gone(error: BaseException) -> bool:
    """Whether a write failed because the pipe was closed, which Windows reports as EINVAL."""
    gone = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
    return isinstance(error, OSError) and error.errno in gone and not error.filename


def complain(text: object) -> None:
    try:
        print(text, file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr.fileno())


def give_up_output() -> None:
    """Drop what cannot be written, or Python would try again as it exits, with status 120."""
    try:
        sys.stdout.flush()
    except OSError:
        _discard(sys.stdout.fileno())


def _discard(descriptor: int) -> None:
    os.close(descriptor)
    null = os.open(os.devnull, os.O_WRONLY)
    if null != descriptor:
        os.dup2(null, descriptor)
        os.close(null)


class Stoppable(Protocol):
    """A party, a table or a server, as a signal sees it."""

    @property
    def result(self) -> object:
        """How it ended; None until then."""

    def leave(self) -> None:
        """Ask it to stop, and return at once."""

    def close(self) -> None:
        """Stop it, and return when the files are in order."""


@contextlib.contextmanager
def running(table: Stoppable) -> Iterator[None]:
    """Have signals ask `table` to leave, and close it when the block ends."""
    hung_up = False

    def close_and_exit() -> NoReturn:
        # The terminal is gone: there is no screen to restore, and one could wait on it for ever.
        table.close()
        os._exit(ExitStatus.UNFINISHED)

    def on_signal(number: int, frame: object) -> None:
        nonlocal hung_up
        if signal.Signals(number).name != "SIGHUP":
            if table.result is not None:  # only the last screen is left, waiting for a key
                raise KeyboardInterrupt
            table.leave()
        elif not hung_up:
            hung_up = True
            _thread.start_new_thread(close_and_exit, ())  # `threading` would take locks

    try:
        with contextlib.ExitStack() as stack:
            for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
                number = getattr(signal, name, None)
                if number and not (name == "SIGHUP" and signal.getsignal(number) is signal.SIG_IGN):
                    stack.callback(signal.signal, number, signal.signal(number, on_signal))
            stack.enter_context(_closing_with_the_window(table))
            stack.callback(table.close)
            yield
    finally:
        if hung_up:
            close_and_exit()


@contextlib.contextmanager
def _closing_with_the_window(table: Stoppable) -> Iterator[None]:
    """Close `table` if Windows closes our window.

    Windows has no hang-up. It calls a handler on a new thread, and ends us when that returns.
    """
    if sys.platform == "win32":
        import ctypes

        @ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)  # type: ignore[untyped-decorator]
        def on_event(event: int) -> bool:
            if event == _CTRL_CLOSE_EVENT:
                table.close()
            return False

        set_handler = ctypes.WinDLL("kernel32").SetConsoleCtrlHandler
        set_handler(on_event, True)
        try:
            yield
        finally:
            set_handler(on_event, False)
    else:
        yield
