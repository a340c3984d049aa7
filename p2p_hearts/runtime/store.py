"""The one way in which a running machine keeps files: what cannot be written is tried again."""

import contextlib
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from p2p_hearts.errors import FileTrouble
from p2p_hearts.runtime.disk import Disk
from p2p_hearts.system import cause_and_cure
from p2p_hearts.table.transcript import (
    MAGIC,
    MAX_TRANSCRIPT_BYTES,
    SUFFIX,
    CutShort,
    Kind,
    Record,
    Unreadable,
    read_records,
    transcript_of,
    write_record,
)
from p2p_hearts.wire.codec import Malformed

RETRY_EVERY_S = 0.25
# How far a stored transcript may run ahead of the same game as it goes on: by entries that were
# not yet in the journal or, at a continued table, by fewer than it takes to end a game.
_AHEAD_OF_JOURNAL = 24
_AHEAD_OF_TABLE = 3


class AlreadyRunning(FileTrouble):
    """Another process has that seat."""


@dataclass(frozen=True)
class _Pending:
    """A transcript stays as its records, which the game holds anyway, so it is not held twice."""

    content: bytes | list[Record]
    private: bool = False
    growing: bool = False
    then: Callable[[], None] = lambda: None

    @property
    def data(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else transcript_of(self.content)


class Store:
    """Holds each file's newest content until it is on the disk. It belongs to the loop's thread."""

    def __init__(self, disk: Disk) -> None:
        self.disk = disk
        self.troubles: dict[Path, str] = {}  # why each file that has failed is not up to date
        self._pending: dict[Path, _Pending] = {}
        self._grown: dict[Path, tuple[list[Record], int]] = {}  # growing files: records and size
        self._doomed: dict[Path, Callable[[], bool]] = {}
        self._retry_at = 0.0

    def write(
        self,
        path: Path,
        data: bytes,
        *,
        private: bool = False,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """`then` is called once this content is on the disk."""
        self._pending[path] = _Pending(data, private, then=then)
        self._doomed.pop(path, None)

    def write_transcript(self, path: Path, records: list[Record], growing: bool) -> None:
        """While it is `growing`, the file is only added to where it can be, and is not synced."""
        self._pending[path] = _Pending(records, growing=growing)
        self._doomed.pop(path, None)

    def delete(self, path: Path, once: Callable[[], bool]) -> None:
        """Wipes and deletes the file as soon as what replaces it is safe."""
        self._pending.pop(path, None)
        self.troubles.pop(path, None)
        self._doomed[path] = once

    def is_written(self, paths: Iterable[Path]) -> bool:
        return not any(path in self._pending for path in paths)

    def unwritten(self) -> list[Path]:
        return list(self._pending)

    def read(self, path: Path, most: int) -> bytes | None:
        if pending := self._pending.get(path):
            return pending.data
        with contextlib.suppress(OSError):
            return self.disk.read(path, most)
        return None

    def size(self, path: Path) -> int | None:
        pending = self._pending.get(path)
        return len(pending.data) if pending else self.disk.size(path)

    def flush(self, now: float) -> list[str]:
        """Writes what is due, and returns the troubles that have just begun."""
        is_retry, news = now >= self._retry_at, []
        for path in [each for each in self._pending if is_retry or each not in self.troubles]:
            try:
                self._put(path, self._pending[path])
            except OSError as error:
                self._retry_at = now + RETRY_EVERY_S
                if path not in self.troubles:
                    news.append(complaint(path, error))
                self.troubles[path] = complaint(path, error)
            else:
                self.troubles.pop(path, None)
                self._pending.pop(path).then()
        for path in [path for path, is_safe in self._doomed.items() if is_safe()]:
            del self._doomed[path]
            self.disk.delete(path, wipe=True)
        return news

    def _put(self, path: Path, pending: _Pending) -> None:
        records = [] if isinstance(pending.content, bytes) else pending.content
        old, size = self._grown.pop(path, ([], 0))
        if old and records[: len(old)] == old and self.disk.size(path) == size:
            data = b"".join(map(write_record, records[len(old) :]))
            self.disk.write_from(path, size, data, sync=not pending.growing)
        else:
            size, data = 0, pending.data
            self.disk.replace(path, data, pending.private)
        if pending.growing:
            self._grown[path] = records, size + len(data)


def lock(disk: Disk, path: Path) -> Callable[[], None]:
    """Returns what releases it. Raises `AlreadyRunning`, or another `FileTrouble`."""
    try:
        release = disk.lock(path)
    except OSError as error:
        raise FileTrouble(f"Cannot use {path.parent} {cause_and_cure(error)}.") from error
    if release is None:
        raise AlreadyRunning("That seat is already running; go back to its window.")
    return release


def complaint(path: Path, error: OSError) -> str:
    return f"Cannot write to {path} {cause_and_cure(error)}."


def check_destination(path: Path) -> None:
    """Find out before the game that `--transcript` would fail, or destroy some other file."""
    existed = path.exists()
    try:
        with path.open("a+b") as file:
            file.seek(0)
            start = file.read(len(MAGIC))
        if not existed:
            path.unlink()
    except OSError as error:
        raise FileTrouble(complaint(path, error)) from error
    if not MAGIC.startswith(start):
        raise FileTrouble(f"{path} exists and is not a transcript; choose another name.")


class OwnTranscript:
    """A seat's transcript in the user's folder, and the `extra` copy that they may have asked for.

    The journal is what keeps a game safe, so a copy that cannot be written stops nothing.
    """

    def __init__(
        self, store: Store, folder: Path, extra: Path | None, resumed: bool, live: bool = True
    ) -> None:
        self._is_live = live  # else it is written only at the end
        self._store, self._folder, self._extra = store, folder, extra
        self._spare = _AHEAD_OF_JOURNAL if resumed else _AHEAD_OF_TABLE
        self._copies: list[Path] = []

    @property
    def path(self) -> Path | None:
        """A copy that is up to date, and the extra one if both are."""
        return next((each for each in self._copies if self._store.is_written([each])), None)

    @property
    def trouble(self) -> str:
        """Why a copy is not up to date; empty if all are."""
        return " ".join(filter(None, map(self._store.troubles.get, reversed(self._copies))))

    def write(self, records: list[Record], names: tuple[str, ...], final: bool) -> None:
        """Bring the transcript's files up to date.

        `names` are the usual name of the file, if it may have that, and then one of its own.
        """
        if not (final or self._is_live):
            return
        if not self._copies:
            self._copies = [*filter(None, [self._extra]), self._own_path(records, names)]
        for path in self._copies:
            self._store.write_transcript(path, records, growing=not final)

    def _own_path(self, records: list[Record], names: tuple[str, ...]) -> Path:
        """One file for each game and player, unless that would overwrite a different telling."""
        usual, apart = (self._folder / f"{name}{SUFFIX}" for name in (names[0], names[-1]))
        if self._store.size(apart) is not None:
            return apart
        if self._store.size(usual) is None:
            return usual
        stored = self._store.read(usual, MAX_TRANSCRIPT_BYTES)
        return apart if stored is None or _tells_more(stored, records, self._spare) else usual


def _tells_more(stored: bytes, records: list[Record], spare: int) -> bool:
    ours, extra = set(records), 0
    try:
        for record in read_records(io.BytesIO(stored)):
            extra += record not in ours
            if extra > spare or (record.kind is not Kind.ENTRY and record not in ours):
                return True
    except (Malformed, Unreadable):
        return True
    except CutShort:
        pass
    return False
