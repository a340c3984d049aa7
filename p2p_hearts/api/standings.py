"""Standings and the night's page, from files that this machine proves only once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from p2p_hearts.api.analysis import KeptCoach
from p2p_hearts.api.checked import CheckedFiles
from p2p_hearts.api.nights import Summariser, check_night, sort_out, summary
from p2p_hearts.api.report import Places, paths_of
from p2p_hearts.api.stored import Folder, home_at
from p2p_hearts.api.transcript_files import Source, Watcher, unwatched
from p2p_hearts.evening.checking import NightVerdict
from p2p_hearts.evening.record import RECORD_FILE
from p2p_hearts.levels import expert_knows
from p2p_hearts.review import night_page as pages
from p2p_hearts.review.ranking import CheckedFile, Ranking, rank, rank_files
from p2p_hearts.runtime.home import Home
from p2p_hearts.table.audit import Audit

SUMMARY = "summary"  # the kind under which a `CheckedFile` is remembered
_PROVING_SHARE = 0.9  # of the work for a page whose games are all new
_PROVING_SHARE_WITH_COACH = 0.05


def standings(
    places: Places | None = None,
    *,
    solo: bool = False,
    home: Folder = None,
    progress: Watcher = unwatched,
    processes: int = 1,
) -> Ranking:
    """Rank the players of these files, folders and wildcards; by default, of this user's games.

    With `solo`, games against bots count too. What has been checked is remembered in `home`.
    """
    return _ranked(places, solo, CheckedFiles(home_at(home)), progress, processes)[0]


def night_page(
    places: Places | None = None,
    *,
    solo: bool = False,
    coach: bool = False,
    home: Folder = None,
    progress: Watcher = unwatched,
    processes: int = 1,
) -> bytes:
    """The standings as one web page, in UTF-8, with every game's replay. It asks for nothing.

    The replays have the costs that are kept in `home`. With `coach`, the rest are worked out.
    """
    share = _PROVING_SHARE_WITH_COACH if coach else _PROVING_SHARE

    def proving(done: float) -> None:
        progress(done * share)

    def telling(done: float) -> None:
        progress(share + done * (1 - share))

    memory = CheckedFiles(home_at(home))
    ranking, files = _ranked(places, solo, memory, proving, processes)
    told = told_games(memory, ranking, files, telling, processes, coach)
    return pages.page(ranking, told).encode()


def told_games(
    memory: CheckedFiles,
    ranking: Ranking,
    files: Mapping[bytes, Source],
    progress: Watcher,
    processes: int,
    coach: bool = False,
) -> dict[bytes, pages.ToldGame]:
    """The replay of each game on a ranking's page. Like `files`, they are by ending."""
    shown = {game.ending: files[game.ending] for game in pages.games_of(ranking)}
    wanted = {None} if coach else {None, KeptCoach(memory.home).edition}
    make = partial(_told, memory.home, coach)
    told = memory.derive(
        shown.values(), "told", _Told, make, progress, processes, lambda old: old.edition in wanted
    )
    return {ending: told[file].game for ending, file in shown.items()}


def summariser(
    memory: CheckedFiles, sources: Iterable[Source], progress: Watcher, processes: int = 1
) -> Summariser:
    """Checks these files now, all together, and answers for them afterwards."""
    by_path = {source.path: source for source in sources}
    whole = memory.derive(by_path.values(), SUMMARY, CheckedFile, summary, progress, processes)

    def summarise(path: Path, first_part: int) -> CheckedFile:
        source, make = by_path[path], partial(summary, first_part=first_part)
        if not first_part:
            return whole[source]
        return memory.derive([source], f"{SUMMARY}-{first_part}", CheckedFile, make)[source]

    return summarise


def _ranked(
    places: Places | None, solo: bool, memory: CheckedFiles, progress: Watcher, processes: int
) -> tuple[Ranking, dict[bytes, Source]]:
    """The ranking, and a file of each ending."""
    named = memory.home.stored_transcripts() if places is None else paths_of(places)
    folders, loose = sort_out(named)
    sources = [Source.at(path) for paths in (*folders.values(), loose) for path in paths]
    summarise = summariser(memory, sources, progress, processes)
    nights: dict[Path, NightVerdict] = {}
    for folder, paths in folders.items():
        nights[folder] = check_night(folder / RECORD_FILE, paths, summarise)
        if not nights[folder].party:  # without a record, they are games like any others
            loose += paths
    parties = {night.party for night in nights.values() if night.party}
    files = {str(path): summarise(path, 0) for path in loose}
    others = rank_files(((n, file) for n, file in files.items() if file.party not in parties), solo)
    whole = ((summarise(source.path, 0), source) for source in sources)
    return _together(nights, others), {file.ending: each for file, each in whole if file.result}


def _together(nights: Mapping[Path, NightVerdict], others: Ranking) -> Ranking:
    """Of several machines' folders of one night, the one with the most games that count."""
    in_order = sorted(nights.items(), key=lambda each: _fullness(each[1]))
    fullest = {night.party or folder: (folder, night.standings) for folder, night in in_order}
    rankings = [others, *(ranking for _, ranking in fullest.values())]
    left_out = [
        replace(each, file=str(folder / each.file))
        for folder, ranking in fullest.values()
        for each in ranking.left_out
    ]
    results = [result for ranking in rankings for result in ranking.results]
    names = {player.key: player.name for ranking in rankings[1:] for player in ranking.players}
    is_one_night = len(fullest) == 1 and not others.games
    return replace(
        rank(results, names, [*left_out, *others.left_out]),
        date=rankings[-1].date if is_one_night else "",
        warning=" ".join(dict.fromkeys(each.warning for each in rankings if each.warning)),
    )


def _fullness(night: NightVerdict) -> tuple[int, int, bytes]:
    return night.standings.games, len(night.signed_by), night.digest


@dataclass(frozen=True)
class _Told:
    game: pages.ToldGame
    edition: int | None
    """That of the kept costs which it has; None if it has them all."""


def _told(home: Home, works_out: bool, found: Audit, path: Path) -> _Told:
    coach = KeptCoach(home)
    if works_out and expert_knows(found.parts[0].charter.rules):
        return _Told(pages.tell_game(found, coach.analyse), None)
    edition = coach.edition
    return _Told(pages.tell_game(found, coach.recall), edition)
