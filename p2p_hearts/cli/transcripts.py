"""Finding, reading and auditing the transcripts that a command is given."""

import contextlib
import hashlib
import io
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeVar

from p2p_hearts.cli.progress import Progress
from p2p_hearts.cli.status import Failure, Status
from p2p_hearts.review import skim
from p2p_hearts.review.forks import Fork, find_forks
from p2p_hearts.review.verdict import reason
from p2p_hearts.runtime.home import Home
from p2p_hearts.table.audit import Audit, Verdict, audit
from p2p_hearts.table.transcript import MAX_TRANSCRIPT_BYTES, SUFFIX

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

T = TypeVar("T")

STATUSES = {
    Verdict.FAIR: Status.DONE,
    Verdict.CHEATING: Status.CHEATING,
    Verdict.ALTERED: Status.CHEATING,
    Verdict.UNREADABLE: Status.USAGE,
    Verdict.UNFINISHED: Status.UNFINISHED,
}


def stored() -> list[Path]:
    """This user's transcripts, the latest first."""
    paths = Home.find().stored_transcripts()
    if not paths:
        raise Failure("No game has been played here yet; name a transcript file.")
    return paths


def gather(named: Sequence[Path]) -> list[Path]:
    """The files named, and the transcripts anywhere inside the folders named."""
    paths = []
    for path in named:
        inside = []
        with contextlib.suppress(OSError):
            inside = sorted(each for each in path.rglob(f"*{SUFFIX}") if each.is_file())
        paths += inside or [path]
    return paths


def skimmed(path: Path, read: Callable[[BinaryIO], Iterator[T]]) -> Iterator[T]:
    """Nothing from a file that cannot be read, or from a pipe, which can be read only once."""
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                yield from read(file)


def forks_among(paths: Sequence[Path]) -> dict[str, list[Fork]]:
    games: dict[bytes, list[Path]] = defaultdict(list)
    for path in paths:
        if first := next(skimmed(path, skim.charters), None):
            games[first.game].append(path)
    forks: dict[str, list[Fork]] = {}
    for files in games.values():
        if len(files) > 1:
            forks |= find_forks((str(path), skimmed(path, skim.signed_entries)) for path in files)
    return forks


def audit_files(paths: Sequence[Path]) -> Iterator[tuple[Path, Audit]]:
    """Every player of a game holds the same bytes, which are checked once."""
    digests = [next(skimmed(path, _digest), None) if len(paths) > 1 else None for path in paths]
    copies_left, kept = Counter(filter(None, digests)), dict[bytes | None, Audit]()
    for number, (path, digest) in enumerate(zip(paths, digests, strict=True), start=1):
        label = f"Checking {number} of {len(paths)}" if len(paths) > 1 else "Checking"
        found = kept.pop(digest, None) or audit_file(path, label)
        if digest and copies_left[digest] > 1:
            copies_left[digest] -= 1
            kept[digest] = found
        yield path, found


def audit_file(path: Path, label: str = "Checking") -> Audit:
    try:
        if path.is_dir():
            return Audit(Verdict.UNREADABLE, f"It is a folder; transcripts end in {SUFFIX}.")
        with (
            Progress(label) as progress,
            io.BufferedReader(_Watched(path, progress)) as file,
            ThreadPoolExecutor(os.cpu_count()) as pool,
        ):
            return audit(file, pool.map)
    except OSError as error:
        return Audit(Verdict.UNREADABLE, f"It cannot be read ({error.strerror}); check the name.")


def complaint(path: Path, found: Audit) -> Failure:
    """Why the file is not that of a fair and complete game."""
    sentence = f"{path}: {found.verdict.value}. {reason(found)}"
    return Failure(
        "".join(c if c.isprintable() else " " for c in sentence), STATUSES[found.verdict]
    )


def _digest(file: BinaryIO) -> Iterator[bytes]:
    if os.fstat(file.fileno()).st_size <= MAX_TRANSCRIPT_BYTES:
        hashed = hashlib.sha256()
        while chunk := file.read(1 << 16):
            hashed.update(chunk)
        yield hashed.digest()


class _Watched(io.FileIO):
    """Moves the bar as the file is read."""

    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(path)
        self._progress = progress
        self._size = os.fstat(self.fileno()).st_size

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        if self._size and self.seekable():
            self._progress.show(self.tell() / self._size)
        return super().readinto(buffer)
