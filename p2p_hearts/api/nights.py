"""Checking a party's folder against the night's record in it."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from p2p_hearts.api.report import FileName, Report, verify_all
from p2p_hearts.api.transcript_files import Watcher, expanded, gather, skimmed, unwatched
from p2p_hearts.evening.checking import NightGame, NightVerdict, RecordedNight
from p2p_hearts.evening.record import HEADER, MAX_NIGHT_BYTES, RECORD_FILE
from p2p_hearts.evening.statements import CalledTable
from p2p_hearts.review import skim
from p2p_hearts.review.ranking import CheckedFile, Ranking, checked_file, rank
from p2p_hearts.review.results import GameResult, ending_of
from p2p_hearts.system import cause_and_cure
from p2p_hearts.table.audit import Audit
from p2p_hearts.wire.codec import Malformed, is_newer_format

_FIRST_WITH_A_RECORD = 4  # the version of transcripts
# Given a file, and the charter at which its game was seated.
Summariser = Callable[[Path, int], CheckedFile]
Forked = Mapping[str, Collection[bytes]]  # by file, the keys that signed one move in two ways
_NONE: Forked = {}


@dataclass(frozen=True)
class NightReport:
    """What a party's folder proves. `path` is its record's, and `reports` are its transcripts'."""

    path: Path
    found: NightVerdict = field(repr=False)
    reports: tuple[Report, ...] = field(repr=False)

    @property
    def verdict(self) -> str:
        """One of fair, unfinished, cheating, altered and unreadable."""
        return self.found.verdict

    @property
    def reason(self) -> str:
        return self.found.reason

    @property
    def standings(self) -> Ranking:
        return self.found.standings

    @property
    def games(self) -> tuple[NightGame, ...]:
        return self.found.games

    @property
    def signed_by(self) -> tuple[str, ...]:
        return self.found.signed_by

    def as_json(self) -> dict[str, object]:
        """The record's line of `verify --json`."""
        return {"file": str(self.path), **self.found.as_json()}


def verify_night(
    folder: FileName, progress: Watcher = unwatched, *, processes: int = 1
) -> NightReport:
    """Check a party's record and all its games afresh. A fault is a verdict, not an exception."""
    paths = [path for path in gather([Path(folder)]) if path != Path(folder)]
    reports = verify_all(paths, progress, processes=processes)
    return night_report(Path(folder), list(reports))


def night_report(folder: Path, reports: Sequence[Report]) -> NightReport:
    """Check a party's folder as a whole, given the reports on its transcripts."""
    audits = {report.path: report.alone for report in reports}

    def summarise(path: Path, first_part: int) -> CheckedFile:
        return summary(audits[path], path, first_part)

    forked = {str(r.path.relative_to(folder)): r.audit.culprit_keys for r in reports if r.forks}
    found = check_night(folder / RECORD_FILE, audits, summarise, forked)
    return NightReport(folder / RECORD_FILE, found, tuple(reports))


def summary(found: Audit, path: Path, first_part: int = 0) -> CheckedFile:
    return checked_file(found, ending_of(skimmed(path, skim.records)), first_part)


def check_night(
    record: Path, paths: Iterable[Path], summarise: Summariser, forked: Forked = _NONE
) -> NightVerdict:
    """Check a night's record against the transcripts at `paths`, which are in its folder."""
    try:
        data = read_record(record)
    except FileNotFoundError:
        return _no_night("unfinished", "The night's record is missing, so games may be too.")
    except OSError as error:
        cause = cause_and_cure(error, reading=True)
        return _no_night("unreadable", f"The night's record cannot be read {cause}.")
    try:
        night = RecordedNight(data)
    except Malformed as error:
        if is_newer_format(data, HEADER):
            return _no_night(
                "unreadable", "The record is from a newer version; upgrade to read it."
            )
        return _no_night("altered", f"The night's record was changed or damaged: {error}.")
    return check_files(
        night, {str(p.relative_to(record.parent)): p for p in paths}, summarise, forked
    )


def check_files(
    night: RecordedNight, paths: Mapping[str, Path], summarise: Summariser, forked: Forked = _NONE
) -> NightVerdict:
    files = {name: summarise(path, 0) for name, path in paths.items()}

    def result_at(name: str, table: CalledTable) -> GameResult | None:
        place = table.place_among(list(skimmed(paths[name], skim.charters)))
        if place is None:
            return None
        result = (summarise(paths[name], place) if place else files[name]).result
        return table.own(result) if result else None

    return night.check(files, result_at, forked)


def read_record(path: Path) -> bytes:
    """Enough of the file to show if it is too long. Raises `OSError`."""
    with path.open("rb") as file:
        return file.read(len(HEADER) + MAX_NIGHT_BYTES + 1)


def sort_out(named: Sequence[Path]) -> tuple[dict[Path, list[Path]], list[Path]]:
    """The transcripts that these names stand for: by the folder of their night, and the rest.

    A night is taken whole only if its folder, one above it, or its record is named.
    """
    matches = [match for each in named for match in expanded(each)]
    places = [each.parent if each.name == RECORD_FILE else each for each in matches]
    nights: dict[Path, list[Path]] = defaultdict(list)
    loose = []
    for place in places:
        paths, folders = gather([place]), set()
        with contextlib.suppress(OSError):
            folders = {record.parent for record in place.rglob(RECORD_FILE)}
        folders |= {path.parent for path in paths if path != place and _is_a_partys(path)}
        nights.update({folder: [] for folder in sorted(folders)})
        for path in paths:
            if folder := next((each for each in path.parents if each in folders), None):
                nights[folder].append(path)
            elif path not in folders:
                loose.append(path)
    return dict(nights), loose


def _is_a_partys(path: Path) -> bool:
    """Whether a room that also wrote a record gave the file its name."""
    first = next(skimmed(path, skim.charters), None) if path.match("round-*-table-*") else None
    return bool(first and first.terms.occasion and first.terms.version >= _FIRST_WITH_A_RECORD)


def _no_night(verdict: str, reason: str) -> NightVerdict:
    return NightVerdict(verdict, reason, replace(rank([], {}), warning=reason))
