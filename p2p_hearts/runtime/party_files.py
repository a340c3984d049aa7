"""A party on disk: the private file to resume from, in each format, and its folder of games."""

import contextlib
import hashlib
import io
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Annotated, Any

import msgpack

from p2p_hearts.errors import FileTrouble
from p2p_hearts.evening.agenda import MAX_PEOPLE, Agenda
from p2p_hearts.evening.board import Board
from p2p_hearts.evening.messages import KeptGame
from p2p_hearts.evening.party import PartyState
from p2p_hearts.evening.record import RECORD_FILE, NightRecord, folder_name, has_ended, write_night
from p2p_hearts.evening.room import RoomSnapshot
from p2p_hearts.evening.statements import MAX_LINE, Call, Listed, Opener, Statement
from p2p_hearts.review.results import GameResult, ending_of, file_name
from p2p_hearts.runtime.disk import Disk
from p2p_hearts.runtime.home import Home
from p2p_hearts.runtime.journal import Seen, Sitting, journal_paths
from p2p_hearts.runtime.store import Store, lock
from p2p_hearts.table.transcript import (
    MAX_TRANSCRIPT_BYTES,
    SUFFIX,
    CutShort,
    Record,
    Unreadable,
    read_records,
    transcript_of,
)
from p2p_hearts.wire.codec import (
    ADDED,
    Bytes32,
    Limit,
    Malformed,
    Name,
    decode,
    encode,
    is_newer_format,
)

PARTY_FILE = "party"
MAGIC = b"p2p-hearts party\n"
HEADER = MAGIC + (2).to_bytes(2, "big")
_HEADER_1 = MAGIC + (1).to_bytes(2, "big")
MAX_FILE_BYTES = 160 * 1024 * 1024


@dataclass(frozen=True)
class SavedParty:
    sitting: Sitting
    folder: Annotated[str, Limit(64)] | None  # among the user's transcripts; "" beside this file
    names: Annotated[tuple[Name, ...], Limit(MAX_PEOPLE + 1, 1)]  # ours, then those who were there
    addresses: Annotated[tuple[Seen, ...], Limit(32)]
    room: RoomSnapshot
    first_game: Bytes32 | None = field(default=None, metadata=ADDED)
    """The table of the game whose extra transcript has the very name that was asked for."""


class PartyFiles:
    """A party's private file and its folder of transcripts.

    Locked while it runs. The journals of the party's tables lie beside its private file.
    """

    def __init__(self, store: Store, home: Home, machine: bytes, folder: str | None) -> None:
        self._store, self._home = store, home
        self.private = home.parties / machine[:8].hex()
        self.folder_name = folder
        self.is_named_for_good = folder is not None
        self.endings: dict[str, bytes] = {}  # by file
        self.fair: tuple[
            bytes, ...
        ] = ()  # the SHA-256 of each game without a cheat; replaced whole
        self._sizes: dict[str, int] = {}
        self._recorded: tuple[object, ...] = ()
        self._release = lock(store.disk, self.private / "lock")

    @property
    def folder(self) -> Path:
        if not self.folder_name:
            return self.private / "games"
        return self._home.transcripts / Path(self.folder_name).name

    def name_folder(self, party: PartyState, today: date, lends: bool) -> None:
        """Give the party's folder its name.

        It has the same name on every machine. A single game needs none, until it has phones or
        more rounds; what it has kept by then is copied.
        """
        if self.is_named_for_good and (self.folder_name or party.games.is_reopening):
            return
        day = date.fromordinal(party.day) if party.day else today
        is_needed = lends or not party.agenda.is_single_game
        name = folder_name(day, party.id) if is_needed else ""
        if name == self.folder_name:
            return
        before, self.folder_name = self.folder, name
        for file in [*self.endings, RECORD_FILE] if self.folder != before else ():
            if data := self._store.read(before / file, MAX_TRANSCRIPT_BYTES):
                self._store.write(self.folder / file, data)

    def journal(self, seat: bytes) -> Path:
        return self.private / f"{seat[-8:].hex()}-{seat[:4].hex()}.journal"

    def journals(self) -> list[Path]:
        """The oldest first."""
        return [path for path, _ in reversed(journal_paths(self._store.disk, self.private))]

    def is_safe(self) -> bool:
        """Whether every game, and the file that lists them, is on the disk."""
        ours = self.folder, self.private
        return not any(path.parent in ours for path in self._store.unwritten())

    def save(self, saved: SavedParty) -> None:
        self._store.write(self.private / PARTY_FILE, write_party(saved), private=True)

    def write_record(self, party: PartyState) -> None:
        if not self.endings or party.games.is_reopening:
            return
        night = party.night
        state = (
            night.digest,
            night.signers,
            night.names,
            party.games.kept.digest,
            has_ended(party.board, night),
        )
        if state != self._recorded:
            self._recorded = state
            self._store.write(self.folder / RECORD_FILE, write_night(party.record()))

    def keep(self, result: GameResult, records: list[Record]) -> None:
        data, path = transcript_of(records), self.folder / result.file
        self.endings[result.file], self._sizes[result.file] = result.ending, len(data)
        if not result.cheats:
            self.fair = *self.fair, hashlib.sha256(data).digest()
        if self._store.read(path, MAX_TRANSCRIPT_BYTES) != data:
            self._store.write(path, data)

    def discard(self, result: GameResult) -> None:
        self._store.delete(self.folder / result.file, once=self.is_safe)

    def drop_journal(self, seat: bytes, once: Callable[[], bool]) -> None:
        self._store.delete(self.journal(seat), once=lambda: self.is_safe() and once())

    def read_game(self, result: GameResult) -> list[Record] | None:
        return self._read(result.file, result.ending)

    def holds_game(self, result: GameResult) -> bool:
        return self._store.size(self.folder / result.file) == self._sizes.get(result.file)

    def read_verified(self, file: str) -> list[Record] | None:
        """Read a game that this machine has verified, from any thread; None for any other."""
        return self._read(file, self.endings[file]) if file in self.endings else None

    def rename_games_of_format_1(self) -> None:
        """Give the transcripts of a format 1 party the names that are used now.

        Their names had only four bytes of the ending.
        """
        for path, _ in self._store.disk.listing(self.folder, f"round-*-{'?' * 8}{SUFFIX}"):
            name = re.fullmatch(r"round-(\d+)-table-(\d+)-[0-9a-f]{8}", path.stem)
            if name and (records := self._records(path.name)):
                new = file_name(int(name[1]), int(name[2]), ending_of(records))
                self._store.write(self.folder / new, transcript_of(records))
                self._store.delete(path, once=self.is_safe)

    def close(self, *, forget: bool) -> None:
        self._release()
        if forget:
            self._store.disk.delete_folder(self.private)

    def _read(self, file: str, ending: bytes) -> list[Record] | None:
        records = self._records(file)
        return records if records and ending_of(records) == ending else None

    def _records(self, file: str) -> list[Record] | None:
        data = self._store.read(self.folder / file, MAX_TRANSCRIPT_BYTES)
        try:
            return list(read_records(io.BytesIO(data or b"")))
        except (Malformed, Unreadable, CutShort):
            return None


def write_party(saved: SavedParty) -> bytes:
    return HEADER + encode(saved)


def read_party(disk: Disk, path: Path) -> SavedParty:
    """Read a party's private file, of any format. Raises `FileTrouble`."""
    try:
        data = disk.read(path, MAX_FILE_BYTES)
        header, body = data[: len(HEADER)], data[len(HEADER) :]
        if header == _HEADER_1:
            return _from_format_1(body)
        if header != HEADER:
            is_newer = is_newer_format(data, HEADER)
            raise Malformed("it is from a newer version" if is_newer else "it is not a party")
        return decode(SavedParty, body, MAX_FILE_BYTES)
    except (OSError, Malformed) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise damaged(path, cause) from error


def damaged(path: Path, cause: object) -> FileTrouble:
    return FileTrouble(
        f"The party in {path} cannot be used ({cause}); you can still `join` it again."
    )


def _from_format_1(body: bytes) -> SavedParty:
    """Read a party of format 1.

    Its calls and games stand as they are. Its badges only say who was there, and who opened.
    """
    try:
        sitting, folder, names, addresses, room = msgpack.unpackb(body)
        party, key_name, agenda, _, _, counting, batches, results, _ = room
        statements = [_as(Statement, each) for batch, _ in batches for each in batch]
        line = _line_of_format_1(statements)
        opener = next(o for each in line if (o := Opener(each.machine, each.key)).party == party)
        board = Board(opener)
        for statement in statements:
            with contextlib.suppress(Malformed):
                if isinstance(call := statement.read(party), Call) and call.id in counting:
                    board.pin(statement)
        games = [KeptGame(table, ending) for table, ending, *_ in results]
        day = re.search(r"\d{4}-\d\d-\d\d", folder)
        snapshot = RoomSnapshot(
            NightRecord.of(board, games),
            key_name,
            _as(Agenda, agenda),
            tuple(line[:MAX_LINE]),
            date.fromisoformat(day[0]).toordinal() if day else 0,
        )
        first = min(results, key=lambda each: each[2])[0] if results else None
        seen = tuple(_as(Seen, each) for each in addresses)
        saved = SavedParty(_as(Sitting, sitting), folder, tuple(names), seen, snapshot, first)
        return decode(SavedParty, encode(saved), MAX_FILE_BYTES)
    except (ValueError, TypeError, LookupError, AttributeError, StopIteration) as error:
        raise Malformed("it is damaged") from error


def _line_of_format_1(statements: list[Statement]) -> list[Listed]:
    """A badge was tag 0, and began with its machine, its name and its place in the arrivals."""
    badges: list[Any] = [(each.key, *msgpack.unpackb(each.body)) for each in statements]
    arrivals = sorted((f[2], f[0], key, f[1]) for key, tag, f in badges if tag == 0)
    return [Listed(machine, key, name) for _, machine, key, name in arrivals]


def _as(shape: Any, plain: object) -> Any:
    return decode(shape, msgpack.packb(plain), MAX_FILE_BYTES)
