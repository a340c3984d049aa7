"""A seat's journal: its secret and all that it has accepted, synced before it sends a signature.

The bytes are a magic string, a version, and then checksummed pages.
"""

import struct
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, cast

from p2p_hearts.errors import FileTrouble
from p2p_hearts.peer.effects import Restarted, Signed
from p2p_hearts.peer.messages import Tally
from p2p_hearts.runtime.disk import Disk
from p2p_hearts.system import cause_and_cure
from p2p_hearts.table.charter import Charter, read_signed
from p2p_hearts.table.transcript import MAX_RECORD_BYTES, MAX_TRANSCRIPT_BYTES, Kind, Record
from p2p_hearts.wire.codec import Bytes32, Limit, Malformed, decode_any, encode, is_newer_format

MAX_JOURNAL_BYTES = 2 * MAX_TRANSCRIPT_BYTES
MAGIC = b"p2p-hearts journal\n"
HEADER = MAGIC + (2).to_bytes(2, "big")
_HEADER_1 = MAGIC + (1).to_bytes(2, "big")  # the same pages, but for Tally
_MAX_PAGE_BYTES = MAX_RECORD_BYTES + 1024
_MARK = b"\xf0page"
_PREFIX = struct.Struct(">5sII")

_Text = Annotated[str, Limit(256)]


@dataclass(frozen=True)
class Sitting:
    """The first page. `secret` derives this machine's CURVE key, its bots' keys and its seeds."""

    secret: Bytes32
    machine: Bytes32
    code: _Text | None  # None for a game without a network
    bind: _Text | None
    port: Annotated[int, Limit(65535)] | None
    transcript: Annotated[bytes, Limit(4096)] | None  # the path of the extra copy

    def __repr__(self) -> str:
        return "Sitting(…)"


@dataclass(frozen=True)
class Seen:
    """Where a machine was last reached, for networks on which discovery does not work."""

    machine: Bytes32
    address: _Text


Page = Sitting | Seen | Record | Signed | Restarted | Tally


def write_page(page: Page) -> bytes:
    data = encode(page, among=Page)
    return _PREFIX.pack(_MARK, len(data), zlib.crc32(data)) + data


def read_pages(data: bytes) -> tuple[list[Page], int]:
    """The whole pages, and where they end. Only the very end may be torn."""
    if not data.startswith((HEADER, _HEADER_1)):
        raise Malformed("it is not a journal")
    pages, end = [], len(HEADER)
    while (page := _page_at(data, end)) is not None:
        pages.append(cast(Page, decode_any(Page, page, _MAX_PAGE_BYTES)))
        end += _PREFIX.size + len(page)
    later = end
    while (later := data.find(_MARK, later + 1)) >= 0:
        if _page_at(data, later) is not None:
            # Skipping the damage could mean signing a round twice.
            raise Malformed("it is damaged in the middle")
    return pages, end


def _page_at(data: bytes, start: int) -> bytes | None:
    if start + _PREFIX.size > len(data):
        return None
    mark, length, checksum = _PREFIX.unpack_from(data, start)
    if mark != _MARK or not 0 < length <= _MAX_PAGE_BYTES:
        return None
    page = data[start + _PREFIX.size : start + _PREFIX.size + length]
    return page if len(page) == length and zlib.crc32(page) == checksum else None


@dataclass(frozen=True)
class Unfinished:
    """What a journal holds. `charters` are those in force, or else the last that it signed."""

    path: Path
    sitting: Sitting
    pages: list[Page]
    name: str
    signed: Charter  # the last that it signed
    charters: tuple[Charter, ...]
    sound_bytes: int

    @property
    def games(self) -> tuple[str, ...]:
        """The ids of its charters in hex, the game's own first."""
        return tuple(charter.game.hex() for charter in self.charters)


class Journal:
    """A seat's private file, from which it resumes.

    No file exists until the first signature. `sound_bytes` is where an existing one ends.
    """

    def __init__(self, disk: Disk, path: Path, sound_bytes: int = 0) -> None:
        self._disk, self.path, self._size = disk, path, sound_bytes
        self._unwritten: list[Page] = []

    @property
    def exists(self) -> bool:
        return self._size > 0

    def note(self, pages: Iterable[Page]) -> None:
        self._unwritten += pages

    def sync(self) -> None:
        """Put what has been noted on the disk.

        Raises `FileTrouble`, and then nothing noted may be sent until a later try succeeds.
        """
        data = b"".join(map(write_page, self._unwritten))
        try:
            if self.exists:
                self._disk.write_from(self.path, self._size, data, sync=True)
            else:
                data = HEADER + data
                self._disk.replace(self.path, data, private=True)
        except OSError as error:
            text = f"Stopped, as the journal {self.path} cannot be written {cause_and_cure(error)}."
            raise FileTrouble(text) from error
        self._size, self._unwritten = self._size + len(data), []


def journal_paths(disk: Disk, folder: Path) -> list[tuple[Path, float]]:
    """List a folder's journals, with the time of each one's last change, the latest first."""
    journals = []
    for path, changed in disk.listing(folder, "*.journal"):
        if disk.size(path):
            journals.append((path, changed))
        else:
            disk.delete(path)  # a finished game's, which could only be wiped at the time
    return journals


class DamagedJournal(FileTrouble):
    """The journal was read, and reading it again would not help."""


def read_journal(disk: Disk, path: Path) -> Unfinished:
    """Read what an unfinished game's journal holds. Raises `FileTrouble`."""
    try:
        data = disk.read(path, MAX_JOURNAL_BYTES)
        if len(data) > MAX_JOURNAL_BYTES:
            raise Malformed("it is too large")
        if is_newer_format(data, HEADER):
            raise FileTrouble(f"The journal {path} is from a newer version; upgrade to resume it.")
        pages, end = read_pages(data)
        signed = [page for page in pages if isinstance(page, Signed)]
        if not signed or not isinstance(pages[0], Sitting):
            raise Malformed("it holds no game")
        last = Charter.read(signed[-1].charter)
        records = [page for page in pages if isinstance(page, Record)]
        charters = [read_signed(each.data) for each in records if each.kind is Kind.CHARTER]
    except OSError as error:
        cause = cause_and_cure(error, reading=True)
        raise FileTrouble(f"Cannot read the journal {path} {cause}.") from error
    except Malformed as error:
        raise DamagedJournal(
            f"The journal {path} cannot be used ({error}); you can still `join` the table again."
        ) from error
    return Unfinished(path, pages[0], pages, signed[-1].name, last, (*charters,) or (last,), end)
