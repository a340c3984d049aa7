"""This user's clubs: listing them, a season, and nights brought on a stick."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path

from p2p_hearts.api.checked import CheckedFiles
from p2p_hearts.api.club_files import RECORDS, ClubFiles, StoredNight, stored_nights
from p2p_hearts.api.nights import read_record
from p2p_hearts.api.records import save_page
from p2p_hearts.api.report import FileName
from p2p_hearts.api.standings import summariser, told_games
from p2p_hearts.api.stored import Folder, home_at
from p2p_hearts.api.transcript_files import Source, Watcher, skimmed, unwatched
from p2p_hearts.club import output
from p2p_hearts.club.exchange import MAX_NIGHT_FILE_BYTES
from p2p_hearts.club.nights import ClubHistory, ClubNight, NightHeading
from p2p_hearts.club.people import ClubPeople
from p2p_hearts.club.season import Season, season_numbers, season_of
from p2p_hearts.errors import BadArgument, FileTrouble
from p2p_hearts.evening.agenda import MAX_CLUB_CHARS, ClubTag
from p2p_hearts.evening.checking import RecordedNight
from p2p_hearts.review import night_page, skim
from p2p_hearts.review.ranking import rank
from p2p_hearts.review.results import ending_of
from p2p_hearts.runtime.disk import Disk
from p2p_hearts.runtime.home import Home
from p2p_hearts.system import cause_and_cure
from p2p_hearts.wire.codec import Malformed
from p2p_hearts.wire.phrases import counted, listed, long_date
from p2p_hearts.wire.text import clean, folded

__all__ = [
    "Club",
    "Season",
    "add_nights",
    "clubs",
    "next_night",
    "output",
    "save_season_page",
    "season",
]
_ID_CHARS = 6


@dataclass(frozen=True)
class Club:
    """A club that this user holds nights of. `label` names it, even beside a namesake."""

    name: str
    label: str
    id: bytes
    season: int
    nights: int
    last_met: date
    rules: tuple[str, ...]  # those of its latest night


def clubs(home: Folder = None) -> list[Club]:
    """This user's clubs, the latest to meet first. No game is read, so it is quick."""
    return _clubs(stored_nights(home_at(home)))


def season(
    name: str | None = None,
    *,
    number: int | None = None,
    home: Folder = None,
    progress: Watcher = unwatched,
    processes: int = 1,
) -> Season:
    """A season of the club with that name; by default the latest, of the club that met last."""
    return _season(_loaded(home_at(home), name, progress, processes), number)


def save_season_page(
    out: FileName,
    name: str | None = None,
    *,
    number: int | None = None,
    home: Folder = None,
    progress: Watcher = unwatched,
    processes: int = 1,
) -> Path:
    """Write a season's page, and each night's page with its replays in a folder beside it.

    Returns that folder. Raises `FileTrouble`, and replaces only other pages.
    """
    out, memory = Path(out), CheckedFiles(home_at(home))
    files = _loaded(memory.home, name, unwatched, processes)
    shown, paths = _season(files, number), files.game_files()
    folder = out.parent / f"{out.stem}-nights"
    names = [f"{n:02}-{night.date}.html" for n, night in enumerate(shown.nights, start=1)]
    save_page(out, output.page(shown, [f"{folder.name}/{each}" for each in names]).encode())
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise FileTrouble(f"Cannot make {folder} {cause_and_cure(error)}.") from error
    top = output.way_back(shown, f"../{out.name}")
    for done, (night, file) in enumerate(zip(shown.nights, names, strict=True)):
        progress(done / len(names))
        ranking = replace(rank(night.results, {}), date=long_date(night.date))
        sources = {each.ending: _source(paths[each.ending], each.ending) for each in night.results}
        told = told_games(memory, ranking, sources, unwatched, processes)
        save_page(folder / file, night_page.page(ranking, told, top).encode())
    return folder


def add_nights(
    folder: FileName, *, home: Folder = None, progress: Watcher = unwatched, processes: int = 1
) -> list[str]:
    """Check the clubs' nights that are anywhere in this folder, and copy those that are new.

    Returns a sentence on each that this user lacked. Raises `FileTrouble`.
    """
    folders = home_at(home)
    brought = stored_nights(folders, Path(folder).rglob(RECORDS))
    if not brought:
        raise FileTrouble(
            f"{folder} holds no night of a club; name a party's folder, or one above."
        )
    held, said = stored_nights(folders), dict[bytes, str]()
    known = {each.heading.digest for each in held}
    new = {each.record.parent for each in brought if each.heading.digest not in known}
    games = [Source.at(path) for each in sorted(new) for path in sorted(each.glob("*.hearts"))]
    summariser(CheckedFiles(folders), games, progress, processes)  # all at once, under one bar
    for id in dict.fromkeys(each.heading.club for each in brought):
        files = ClubFiles(folders, id)
        files.load(held, processes=processes)
        theirs = [each for each in brought if each.heading.club == id]
        faults, before = _copy_all(files, theirs), {n.heading.party for n in files.history.nights}
        for night in (each.heading for each in theirs):
            when = f"{night.name}, {_when(night)}"
            if night.digest in files.history.backed and night.digest not in known:
                said[night.party] = f"{when}: added."
            elif night.party not in before:
                said[night.party] = f"{when}: not added. {faults.get(night.digest, _UNBACKED)}"
    return list(said.values())


def next_night(home: Home, name: str, new_season: bool) -> tuple[ClubTag, Club | None]:
    """The tag of that club's next night, or of its first; and the club, if there is one yet."""
    now = datetime.now()
    when = now.toordinal(), (now.hour * 60 + now.minute) * 60 + now.second
    if (found := _named(clubs(home), name)) is None:
        if new_season:
            raise BadArgument(
                f"You are in no club called {_checked(name)}, so it has no season yet."
            )
        return ClubTag(_checked(name), None, 1, *when), None
    season = found.season + 1 if new_season else found.season
    return ClubTag(found.name, found.id, season, *when), found


_UNBACKED = "No two of the club's members have signed it, as far as this machine knows them."


def _loaded(home: Home, name: str | None, progress: Watcher, processes: int) -> ClubFiles:
    """The files of the club with that name, or else of the one that met last."""
    stored = stored_nights(home)
    known = _clubs(stored)
    if not known:
        raise BadArgument("You are in no club yet; `p2p-hearts party --club NAME` founds one.")
    if (found := known[0] if name is None else _named(known, name)) is None:
        yours = listed([each.label for each in known])
        raise BadArgument(f"You are in no club called {_checked(name or '')}; you have {yours}.")
    files = ClubFiles(home, found.id)
    files.load(stored, progress, processes)
    return files


def _season(files: ClubFiles, number: int | None) -> Season:
    history, nights = files.history, files.history.nights
    if not nights:
        held = [each.heading for each in files.incomplete] + [n.heading for n in history.unbacked]
        return Season(history.club, held[0].name, 1, 1, (), (), _notes(files))
    if number is not None and number not in (numbers := set(season_numbers(nights))):
        raise BadArgument(f"{history.name} has had {counted(len(numbers), 'season')}.")
    return replace(season_of(nights, ClubPeople(nights), number), notes=_notes(files))


def _source(path: Path, ending: bytes) -> Source:
    """A game to be replayed. Its night is remembered as checked, so the file may since be lost."""
    if ending_of(skimmed(path, skim.records)) != ending:
        raise FileTrouble(f"{path} is missing or altered; copy it from another member's folder.")
    return Source.at(path)


def _clubs(stored: Sequence[StoredNight]) -> list[Club]:
    """One whose founding night has not arrived yet is listed too, so as not to be founded twice."""
    found = []
    for id in dict.fromkeys(each.heading.club for each in stored):
        history = ClubHistory(id, (ClubNight(each.heading, ()) for each in stored))
        nights = history.nights or [each for each in history.unbacked if not each.heading.founders]
        if nights:
            last, season = nights[-1].heading, max(season_numbers(nights))
            day = date.fromordinal(last.day)
            club = Club(history.name, history.name, id, season, len(nights), day, last.rule_words)
            found.append((last.order[1:], club))
    names = [folded(each.name) for _, each in found]
    return [
        replace(each, label=_long_label(each)) if names.count(folded(each.name)) > 1 else each
        for _, each in sorted(found, key=lambda pair: pair[0], reverse=True)
    ]


def _long_label(club: Club) -> str:
    return f"{club.name}#{club.id.hex()[:_ID_CHARS]}"


def _named(known: Sequence[Club], name: str) -> Club | None:
    wanted = folded(clean(name, MAX_CLUB_CHARS + 1 + _ID_CHARS))
    found = [each for each in known if wanted in (folded(each.name), folded(_long_label(each)))]
    if len(found) > 1:
        labels = " or ".join(f"{each.label} (met {long_date(each.last_met)})" for each in found)
        raise BadArgument(f"You are in {len(found)} clubs of that name; say {labels}.")
    return found[0] if found else None


def _checked(name: str) -> str:
    cleaned = clean(name, MAX_CLUB_CHARS + 1)
    if not 0 < len(cleaned) <= MAX_CLUB_CHARS or "#" in cleaned:
        raise BadArgument(f"A club's name has 1 to {MAX_CLUB_CHARS} characters, and no #.")
    return cleaned


def _when(night: NightHeading) -> str:
    return long_date(date.fromordinal(night.day))


def _notes(files: ClubFiles) -> tuple[str, ...]:
    counting = {night.heading.party for night in files.history.nights}
    notes = [
        f"The night of {_when(each.heading)} does not count yet: a game in "
        f"{each.record.parent.name} is missing or altered. The next night mends it."
        for each in files.incomplete
        if each.heading.party not in counting
    ]
    unbacked = files.history.unbacked
    notes += [f"The night of {_when(n.heading)} does not count. {_UNBACKED}" for n in unbacked]
    return tuple(dict.fromkeys(notes))


def _copy_all(files: ClubFiles, brought: Sequence[StoredNight]) -> dict[bytes, str]:
    """Copies each night once those that back it are in, and says why any of them could not be."""
    faults: dict[bytes, str] = {}
    waiting = list(brought)
    while due := [each for each in waiting if files.history.backing.backs(each.heading)]:
        waiting = [each for each in waiting if each not in due]
        for each in due:
            try:
                if each.heading.digest not in files.history.backed:
                    _copy(files, each.record)
            except Malformed:
                faults[each.heading.digest] = "A game of it is missing or altered."
            except OSError as error:
                raise FileTrouble(
                    f"Cannot copy {each.record.parent} {cause_and_cure(error)}."
                ) from error
    return faults


def _copy(files: ClubFiles, path: Path) -> None:
    record = read_record(path)
    night = RecordedNight(record)
    names = {game.ending: night.file_of(game.table, game.ending) for game in night.result.games}
    for ending in files.lacks(record):
        data = b""
        with (
            contextlib.suppress(FileNotFoundError),
            path.with_name(names[ending]).open("rb") as file,
        ):
            data = file.read(MAX_NIGHT_FILE_BYTES)
        files.add_game(record, ending, data)
        _write(files)
    files.to_prove.clear()  # with no table to wait for, `add_night` proves them in one go
    files.add_night(record)
    _write(files)


def _write(files: ClubFiles) -> None:
    """No machine is running that could try again, so a file that fails ends the command."""
    while files.to_write:
        path = next(iter(files.to_write))
        Disk().replace(path, files.to_write.pop(path), private=True)
