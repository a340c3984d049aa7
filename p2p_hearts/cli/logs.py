"""Where the log goes: all of it to `--log FILE`, and otherwise only a crash, to the data folder."""

import contextlib
import io
import logging
import os
import sys
import traceback
from collections.abc import Iterator
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from p2p_hearts import __version__
from p2p_hearts.api.stored import home_at
from p2p_hearts.cli.process import Failure
from p2p_hearts.system import cause_and_cure

_log = logging.getLogger("p2p_hearts")
_HEADING = "p2p-hearts log"
_LARGEST_CRASH_LOG_BYTES = 1024 * 1024


class _Discreet(logging.Formatter):
    """Tracebacks without the exceptions' messages, which could quote a card, a code or a key."""

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another handler may have left the full text there
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        lines, error, seen = list[str](), ei[1], set()
        while error and id(error) not in seen:
            seen.add(id(error))
            cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else ""
            frames = "".join(traceback.format_tb(error.__traceback__))
            lines.insert(0, f"Traceback (most recent call last):\n{frames}")
            lines[0] += f"{type(error).__name__} {cause}".strip()
            error = error.__cause__ or error.__context__
        return "\nwhich led to\n".join(lines)


class _LogFile(RotatingFileHandler):
    """The log at `path`. With None it is the crash log, which is made only for a crash."""

    def __init__(self, path: Path | None, command: str) -> None:
        python = f"Python {sys.version.split()[0]} on {sys.platform}"
        self._heading = f"{_HEADING}: {__version__}, {python}, command {command}\n"
        self.failed = False
        super().__init__(
            path or home_at(None).crash_log,
            maxBytes=0 if path else _LARGEST_CRASH_LOG_BYTES,
            backupCount=1,
            encoding="utf-8",
            errors="backslashreplace",
            delay=path is None,
        )
        self.setLevel(logging.DEBUG if path else logging.ERROR)
        self.setFormatter(_Discreet("%(asctime)s %(levelname)s %(name)s: %(message)s"))

    def _open(self) -> io.TextIOWrapper:
        if self.delay:
            Path(self.baseFilename).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        stream = super()._open()
        print(self._heading, end="", file=stream, flush=True)
        return stream

    def handleError(self, record: logging.LogRecord) -> None:
        """Show a crash that could not be written down."""
        if record.levelno >= logging.ERROR:
            self.failed = True
            print(self.format(record), file=sys.stderr)


@contextlib.contextmanager
def logging_to(path: Path | None, command: str) -> Iterator[None]:
    """Send the package's log to `path`, or with None only its crashes to the crash log."""
    file = _chosen_log(path, command) if path else _LogFile(None, command)
    level = _log.level
    loops = logging.getLogger("asyncio")  # which would otherwise print over the screen
    _log.addHandler(file)
    loops.addHandler(file)
    _log.setLevel(min(file.level, logging.WARNING))
    try:
        yield
    finally:
        _log.setLevel(level)
        _log.removeHandler(file)
        loops.removeHandler(file)
        with contextlib.suppress(OSError):
            file.close()


def where_the_traceback_is() -> str:
    """Say where to find the exception that was last logged."""
    files = (each for each in _log.handlers if isinstance(each, _LogFile) and not each.failed)
    path = next((each.baseFilename for each in files), None)
    return f"The traceback is {f'in {path}' if path else 'above'}; please report it."


def crashed(error: BaseException, what: str = "Stopped by a fault in p2p-hearts itself") -> str:
    """Log a fault, and return what to tell the user."""
    _log.error(what, exc_info=error)
    return f"{what} ({type(error).__name__}). {where_the_traceback_is()}"


def _chosen_log(path: Path, command: str) -> _LogFile:
    try:
        if path.is_file():
            with path.open("rb") as old:
                if not _HEADING.encode().startswith(old.read(len(_HEADING))):
                    raise Failure(f"{path} exists and is not a log; choose another name.")
        return _LogFile(path, command)
    except OSError as error:
        raise Failure(f"Cannot write the log to {path} {cause_and_cure(error)}.") from error
