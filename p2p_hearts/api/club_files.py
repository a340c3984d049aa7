"""A club on this machine: the party folders in the user's transcripts whose records name it."""

import contextlib
import io
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from pathlib import Path

from p2p_hearts.api.checked import CheckedFiles, digest_of
from p2p_hearts.api.nights import check_files, read_record
from p2p_hearts.api.standings import SUMMARY, summariser
from p2p_hearts.api.transcript_files import Source, Watcher, unwatched
from p2p_hearts.club.nights import ClubHistory, ClubNight, NightHeading
from p2p_hearts.club.reading import heading_of, night_id
from p2p_hearts.evening.checking import RecordedNight
from p2p_hearts.evening.record import RECORD_FILE, folder_name, write_night
from p2p_hearts.review import skim
from p2p_hearts.review.ranking import CheckedFile, checked_file
from p2p_hearts.review.results import GameResult, ending_of
from p2p_hearts.runtime.home import Home
from p2p_hearts.table.audit import Auditor, Verdict
from p2p_hearts.table.keyring import lasting_signer
from p2p_hearts.table.transcript import Record, transcript_of
from p2p_hearts.wire.codec import Malformed

OWN_RECORD = "club.record"  # this machine's last record of a night that the club backs
RECORDS = "*.record"


@dataclass(frozen=True)
class StoredNight:
    record: Path
    heading: NightHeading


@dataclass(frozen=True)
class Examined:
    heading: NightHeading | None  # None for a record that is damaged, or is no club's


@dataclass(frozen=True)
class _Verified:
    results: tuple[GameResult, ...]


def stored_nights(home: Home, records: Iterable[Path] | None = None) -> list[StoredNight]:
    """Every club's nights, in order, as their records have them. No game is read."""
    memory, nights = CheckedFiles(home), []
    for path in home.transcripts.glob(f"*/{RECORDS}") if records is None else records:
        with contextlib.suppress(OSError):
            digest = digest_of(data := read_record(path))
            if (examined := memory.recall(digest, "heading", Examined)) is None:
                examined = Examined(None)
                with contextlib.suppress(Malformed):
                    examined = Examined(_heading(data))
                memory.remember(digest, "heading", examined)
            if examined.heading:
                nights.append(StoredNight(path, examined.heading))
    return sorted(nights, key=lambda each: (each.heading.order, each.record))


def club_key_names(home: Home, name: str) -> dict[bytes, str]:
    """By club, the earlier name from which this user's key there was derived, if not `name`."""
    nights = [each.heading for each in stored_nights(home)]
    if not nights:
        return {}
    identity = home.identity()
    names = {name, *(each for night in nights for each in night.key_names)}
    by_key = {lasting_signer(identity, each).key: each for each in names}
    used = [
        (n.club, by_key[each.key]) for n in nights for each in n.attendees if each.key in by_key
    ]
    return {club: key_name for club, key_name in used if (club, name) not in used}


class GameCheck:
    """The proving of one game, a record at a time. A fair game is remembered as such."""

    def __init__(self, memory: CheckedFiles, records: Sequence[Record], digest: bytes) -> None:
        self._memory, self._records, self._digest = memory, records, digest
        self._auditor, self._taken = Auditor(trusting=memory.is_fair(digest)), 0

    def advance(self) -> bool:
        """Checks the next record, and returns whether that was the last."""
        self._auditor.take(self._records[self._taken])
        self._taken += 1
        if self._taken < len(self._records):
            return False
        if (found := self._auditor.found()).verdict is Verdict.FAIR:
            summary = checked_file(found, ending_of(self._records))
            self._memory.remember_fair(self._digest)
            self._memory.remember(self._digest, SUMMARY, summary)
        return True


class ClubFiles:
    """One club's `NightStore`.

    It leaves what is slow to its owner, who empties `to_prove` and `to_write`, and says whether
    those files are still `being_written`.
    """

    def __init__(self, home: Home, club: bytes, but: bytes | None = None) -> None:
        self._home, self._memory, self._but = home, CheckedFiles(home), but
        self.to_prove: deque[GameCheck] = deque()
        self.to_write: dict[Path, bytes] = {}
        self.being_written = False
        self._tried: set[bytes] = set()  # the digests of the games that have been in `to_prove`
        self.history = ClubHistory(club, ())
        self.incomplete: list[StoredNight] = []  # backed, but with a game missing or altered
        self._nights: list[ClubNight] = []
        self._records: dict[NightHeading, Path] = {}  # of those nights

    @property
    def is_busy(self) -> bool:
        return bool(self.to_prove or self.to_write or self.being_written)

    def load(
        self,
        stored: Iterable[StoredNight],
        progress: Watcher = unwatched,
        processes: int = 1,
        check: bool = True,
    ) -> None:
        """Take the club's nights but that of the party `but`. Only those that it backs are checked,
        and without `check` none is: those that are not remembered are left out."""
        club = self.history.club
        ours = [s for s in stored if s.heading.club == club and s.heading.party != self._but]
        claimed = ClubHistory(club, (ClubNight(each.heading, ()) for each in ours))
        backed = {night.heading.digest for night in claimed.backed.values()}
        ours = [each for each in ours if each.heading.digest in backed]
        known = {key: self._recall(key) for key in {each.heading.digest for each in ours}}
        if check:
            new = [each for each in ours if known[each.heading.digest] is None]
            known |= self._verify(new, progress, processes)
        self._nights = []
        for each in ours:
            if (results := known[each.heading.digest]) is None:
                self.incomplete.append(each)
            else:
                self._nights.append(ClubNight(each.heading, results))
                self._records[each.heading] = each.record
        # The unbacked have not been read, so they stay out of the history that later nights join.
        self.history = ClubHistory(club, (*self._nights, *claimed.unbacked))

    def read(self, night: bytes, ending: bytes | None, offset: int, size: int) -> bytes | None:
        held = self.history.backed[night]
        path, results = self._records[held.heading], held.results
        name = next((r.file for r in results if r.ending == ending), None) if ending else path.name
        with contextlib.suppress(OSError):
            if name:
                with path.with_name(name).open("rb") as file:
                    file.seek(offset)
                    return file.read(size)
        return None

    def game_files(self) -> dict[bytes, Path]:
        """Where each game of the nights that count is kept, by its ending."""
        return {
            result.ending: self._records[night.heading].with_name(result.file)
            for night in self.history.backed.values()
            for result in night.results
        }

    def examine(self, record: bytes) -> NightHeading:
        if (heading := _heading(record)) is None:
            raise Malformed("it is no club's night")
        return heading

    def lacks(self, record: bytes) -> list[bytes]:
        lacking = []
        for ending, path in self._games(record).items():
            try:
                game = _game_in(path.read_bytes(), ending)
            except (OSError, Malformed):
                lacking.append(ending)
            else:
                self._prove(*game)
        return lacking

    def add_game(self, record: bytes, ending: bytes, data: bytes) -> None:
        self._prove(*_game_in(data, ending))
        self.to_write[self._games(record)[ending]] = data

    def add_night(self, record: bytes) -> None:
        night, heading = _parsed(record), self.examine(record)
        results = self._results(night, self._games(record).values())
        if results is None:
            raise Malformed("a night's games are not those that its calls seated")
        record = write_night(replace(night.record, games=night.result.games))
        path = self._folder(heading) / f"club-{heading.digest[:10].hex()}.record"
        self.to_write[path] = record
        own = stored_nights(self._home, [path.with_name(RECORD_FILE)])
        if not own or set(own[0].heading.endings) < set(heading.endings):
            self.to_write[path.with_name(RECORD_FILE)] = record
        self._memory.remember(heading.digest, "results", _Verified(results))
        self._records[heading] = path
        self._nights.append(ClubNight(heading, results))
        self.history = ClubHistory(self.history.club, self._nights)

    def mend(self) -> None:
        """One step in taking in the nights that `load` left out, and whose games are here."""
        if self.is_busy or not self.incomplete:
            return
        night = self.incomplete.pop(0)
        with contextlib.suppress(Malformed, FileNotFoundError):
            record = read_record(night.record)
            if night.heading.digest in self.history.backed or self.lacks(record):
                return
            if self.to_prove:
                self.incomplete.insert(0, night)
            else:
                self.add_night(record)

    def keep_tonight(self, folder: Path, night: ClubNight, record: bytes) -> None:
        """The room has verified its games. Its own record may yet gain a round that nobody ends."""
        self._memory.remember(night.heading.digest, "results", _Verified(night.results))
        self.to_write[folder / OWN_RECORD] = record

    def _prove(self, records: Sequence[Record], digest: bytes) -> None:
        if digest not in self._tried and not self._memory.recall(digest, SUMMARY, CheckedFile):
            self._tried.add(digest)
            self.to_prove.append(GameCheck(self._memory, records, digest))

    def _recall(self, key: bytes) -> tuple[GameResult, ...] | None:
        verified = self._memory.recall(key, "results", _Verified)
        return verified.results if verified else None

    def _verify(
        self, stored: Sequence[StoredNight], progress: Watcher, processes: int
    ) -> dict[bytes, tuple[GameResult, ...]]:
        folders = {each.record.parent for each in stored}
        games = {folder: sorted(folder.glob("*.hearts")) for folder in folders}
        sources = [Source.at(path) for paths in games.values() for path in paths]
        summariser(self._memory, sources, progress, processes)  # all at once, under one bar
        verified = {}
        for each in stored:
            with contextlib.suppress(OSError, Malformed):
                night = _parsed(read_record(each.record))
                results = self._results(night, games[each.record.parent])
                is_same = night_id(night.board, night.result) == each.heading.digest
                if results is not None and is_same:
                    verified[each.heading.digest] = results
                    self._memory.remember(each.heading.digest, "results", _Verified(results))
        return verified

    def _results(
        self, night: RecordedNight, paths: Iterable[Path]
    ) -> tuple[GameResult, ...] | None:
        """A night's results; None unless every game that counts is among these files."""
        files = {path.name: path for path in paths}
        summarise = summariser(self._memory, map(Source.at, files.values()), unwatched)
        results = check_files(night, files, summarise).standings.results
        return results if len(results) == len(night.result.games) else None

    def _folder(self, heading: NightHeading) -> Path:
        return self._home.transcripts / folder_name(date.fromordinal(heading.day), heading.party)

    def _games(self, record: bytes) -> dict[bytes, Path]:
        night, folder = _parsed(record), self._folder(self.examine(record))
        return {g.ending: folder / night.file_of(g.table, g.ending) for g in night.result.games}


@lru_cache(maxsize=2)
def _parsed(record: bytes) -> RecordedNight:
    return RecordedNight(record)


def _heading(record: bytes) -> NightHeading | None:
    night = _parsed(record)
    return heading_of(night.board, night.result)


def _game_in(data: bytes, ending: bytes) -> tuple[list[Record], bytes]:
    """Read a game's records and digest. Raises `Malformed` unless it has just that ending."""
    records = list(skim.records(io.BytesIO(data)))
    if not records or ending_of(records) != ending or transcript_of(records) != data:
        raise Malformed("it is not the game that the record names")
    return records, digest_of(data)
