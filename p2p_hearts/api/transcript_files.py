"""Finding, reading and auditing the transcripts that a program names."""

import contextlib
import functools
import glob
import hashlib
import io
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeVar

from p2p_hearts import process_pool
from p2p_hearts.review import skim
from p2p_hearts.review.skim import Fork, find_forks
from p2p_hearts.runtime.workers import is_on_a_worker
from p2p_hearts.system import cause_and_cure
from p2p_hearts.table.audit import Audit, Verdict, audit
from p2p_hearts.table.transcript import MAX_TRANSCRIPT_BYTES, SUFFIX

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

T = TypeVar("T")
Watcher = Callable[[float], None]  # is told the fraction of the work that is done
_STEP_BYTES = 8192  # of progress; from Python 3.14 the default buffer holds a whole hand
_POOL_BYTES = 1 << 20  # less than this is checked before new processes would have paid off
_MOST_PROCESSES = 61  # Windows' limit


def unwatched(fraction: float) -> None:
    """The `Watcher` of work that nobody watches."""


@dataclass(frozen=True)
class Source:
    """A file to work on. Copies are equal, since every player of a game holds the same bytes."""

    identity: bytes | Path  # its digest; or the path, of what cannot be read twice or at all
    path: Path = field(compare=False)
    size: int = field(compare=False, default=0)

    @classmethod
    def at(cls, path: Path) -> "Source":
        with contextlib.suppress(OSError):
            if path.is_file() and (size := path.stat().st_size) <= MAX_TRANSCRIPT_BYTES:
                with path.open("rb") as file:
                    return cls(hashlib.file_digest(file, "sha256").digest(), path, size)
        return cls(path, path)

    @property
    def digest(self) -> bytes | None:
        return self.identity if isinstance(self.identity, bytes) else None


def expanded(path: Path) -> list[Path]:
    """The files that a wildcard matches, since Windows' shells leave that to the program."""
    if os.path.lexists(path) or not set("*?") & set(str(path)):
        return [path]
    # Brackets are ordinary characters in Windows' wildcards.
    matches = glob.glob(str(path).replace("[", "[[]"))  # noqa: PTH207 (it may be absolute)
    return sorted(map(Path, matches)) or [path]


def gather(named: Sequence[Path]) -> list[Path]:
    """The files named, and the transcripts anywhere inside the folders named."""
    paths = []
    for path in (match for each in named for match in expanded(each)):
        inside = []
        with contextlib.suppress(OSError):
            inside = sorted(each for each in path.rglob(f"*{SUFFIX}") if each.is_file())
        paths += inside or [path]
    return paths


def skimmed(path: Path, read: Callable[[BinaryIO], Iterator[T]]) -> Iterator[T]:
    """Yield what `read` finds in a file.

    Nothing from a file that cannot be read, or from a pipe, which can be read only once.
    """
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                yield from read(file)


def forks_among(sources: Sequence[Source]) -> dict[Source, list[Fork]]:
    games: dict[bytes, dict[str, Source]] = defaultdict(dict)
    for source in dict.fromkeys(sources):
        if first := next(skimmed(source.path, skim.charters), None):
            games[first.game][str(source.path)] = source
    forks: dict[Source, list[Fork]] = {}
    for files in games.values():
        if len(files) > 1:
            entries = ((name, skimmed(s.path, skim.signed_entries)) for name, s in files.items())
            forks |= {files[name]: found for name, found in find_forks(entries).items()}
    return forks


def work_on(
    sources: Iterable[Source],
    job: Callable[[Source, Watcher], T],
    watcher: Watcher = unwatched,
    processes: int = 1,
) -> dict[Source, T]:
    """Do a job once for each distinct file. With several processes, it must be picklable."""
    distinct = sorted(dict.fromkeys(sources), key=lambda source: -source.size)
    total, done = sum(source.size for source in distinct), 0
    results: dict[Source, T] = {}
    shared = [source for source in distinct if source.digest]
    if (count := min(processes, len(shared), _MOST_PROCESSES)) > 1 and total > _POOL_BYTES:
        with process_pool.pool(count) as pool:
            jobs = {pool.submit(job, source, unwatched): source for source in shared}
            for future in as_completed(jobs):
                results[jobs[future]] = future.result()
                done += jobs[future].size
                watcher(done / total)

    def show(source: Source, fraction: float) -> None:
        watcher((done + fraction * source.size) / (total or 1))

    for source in distinct:
        if source not in results:
            results[source] = job(source, functools.partial(show, source))
            done += source.size
    return results


def audit_source(source: Source, watcher: Watcher = unwatched) -> Audit:
    return audit_file(source.path, watcher)


def audit_file(path: Path, watcher: Watcher = unwatched) -> Audit:
    try:
        if path.is_dir():
            return Audit(Verdict.UNREADABLE, f"It is a folder; transcripts end in {SUFFIX}.")
        with (
            io.BufferedReader(_Watched(path, watcher), _STEP_BYTES) as file,
            ThreadPoolExecutor(os.cpu_count()) as pool,
        ):
            return audit(file, map if is_on_a_worker() else pool.map)
    except OSError as error:
        return Audit(
            Verdict.UNREADABLE, f"It cannot be read {cause_and_cure(error, reading=True)}."
        )


class _Watched(io.FileIO):
    """Tells how much of the file has been read."""

    def __init__(self, path: Path, show: Watcher) -> None:
        super().__init__(path)
        self._show = show
        self._size = os.fstat(self.fileno()).st_size

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        if self._size and self.seekable():
            self._show(self.tell() / self._size)
        return super().readinto(buffer)
