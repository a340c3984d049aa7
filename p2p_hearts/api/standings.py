"""Standings and the night's page, from files that this machine proves only once."""

import contextlib
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from p2p_hearts.api.checked import CheckedFiles, digest_of
from p2p_hearts.api.report import Places, paths_of
from p2p_hearts.api.stored import Folder, home_at
from p2p_hearts.api.transcript_files import (
    Source,
    Watcher,
    audit_file,
    gather,
    skimmed,
    unwatched,
    work_on,
)
from p2p_hearts.review import night_page as pages
from p2p_hearts.review import skim
from p2p_hearts.review.ranking import CheckedFile, Ranking, checked_file, rank_files
from p2p_hearts.review.results import ending_of
from p2p_hearts.table.audit import Audit, Auditor, Verdict
from p2p_hearts.table.transcript import read_header
from p2p_hearts.wire.plain import from_plain, to_plain

T = TypeVar("T")
_PROVING_SHARE = 0.9  # of the work for a page whose games are all new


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
    home: Folder = None,
    progress: Watcher = unwatched,
    processes: int = 1,
) -> bytes:
    """The standings as one web page, in UTF-8, with every game's replay. It asks for nothing."""
    memory = CheckedFiles(home_at(home))
    ranking, files = _ranked(
        places, solo, memory, lambda done: progress(done * _PROVING_SHARE), processes
    )
    shown = {game.ending: files[game.ending] for game in pages.games_of(ranking)}
    told = _Derived("told", pages.ToldGame, _told, memory).of(
        list(shown.values()),
        lambda done: progress(1 - (1 - done) * (1 - _PROVING_SHARE)),
        processes,
    )
    return pages.page(ranking, {ending: told[file] for ending, file in shown.items()}).encode()


def _ranked(
    places: Places | None, solo: bool, memory: CheckedFiles, progress: Watcher, processes: int
) -> tuple[Ranking, dict[bytes, Source]]:
    """The ranking, and a file of each ending."""
    paths = memory.home.stored_transcripts() if places is None else gather(paths_of(places))
    sources = [Source.at(path) for path in paths]
    checked = _Derived("summary", CheckedFile, _summary, memory).of(sources, progress, processes)
    ranking = rank_files(((str(source.path), checked[source]) for source in sources), solo)
    return ranking, {file.ending: source for source, file in checked.items() if file.result}


def _summary(found: Audit, path: Path) -> CheckedFile:
    return checked_file(found, ending_of(skimmed(path, skim.records)))


def _told(found: Audit, path: Path) -> pages.ToldGame:
    return pages.tell_game(found)


@dataclass(frozen=True)
class _Derived(Generic[T]):
    """Something that is made from a transcript's audit, and remembered by the file's digest."""

    kind: str
    shape: type[T]
    make: Callable[[Audit, Path], T]
    memory: CheckedFiles

    def of(self, sources: Sequence[Source], progress: Watcher, processes: int) -> dict[Source, T]:
        known: dict[Source, T] = {}
        for source in dict.fromkeys(sources):
            if source.digest and (plain := self.memory.recall(source.digest, self.kind)):
                with contextlib.suppress(TypeError, ValueError):
                    known[source] = from_plain(self.shape, plain)
        unknown = [source for source in sources if source not in known]
        return known | work_on(unknown, self._work_out, progress, processes)

    def _work_out(self, source: Source, watcher: Watcher) -> T:
        found = self._reread(source) or audit_file(source.path, watcher)
        made = self.make(found, source.path)
        # A game in play grows while it is read, and a failure to read may not happen again.
        is_lasting = found.verdict is not Verdict.UNREADABLE and Source.at(source.path) == source
        if source.digest and is_lasting:
            self.memory.remember(source.digest, self.kind, to_plain(made))
            if found.verdict is Verdict.FAIR and not self.memory.is_fair(source.digest):
                self.memory.remember_fair(source.digest)
        return made

    def _reread(self, source: Source) -> Audit | None:
        """The audit of a game that was proved fair before, without proving it again."""
        if source.digest and self.memory.is_fair(source.digest):
            with contextlib.suppress(OSError):
                if digest_of(data := source.path.read_bytes()) == source.digest:
                    stream = io.BytesIO(data)
                    auditor = Auditor(read_header(stream), trusting=True)
                    auditor.read(stream)
                    return auditor.found()
        return None
