"""What this machine has worked out about files, kept by their digests so that it is done once.

The folder can be deleted at any time. An entry that is damaged, or from another version of the
program, is as good as none.
"""

import contextlib
import dataclasses
import functools
import gzip
import hashlib
import io
import json
import types
import typing
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from p2p_hearts import __version__
from p2p_hearts.api.transcript_files import Source, Watcher, audit_file, unwatched, work_on
from p2p_hearts.runtime.disk import replace_privately
from p2p_hearts.runtime.home import Home
from p2p_hearts.table.audit import Audit, Auditor, Verdict
from p2p_hearts.table.transcript import read_header

T = TypeVar("T")
_FAIR = "fair"


@dataclass(frozen=True)
class CheckedFiles:
    """An entry is a value of some `shape`, under a file's SHA-256 and a word for its `kind`."""

    home: Home

    def recall(self, digest: bytes, kind: str, shape: type[T]) -> T | None:
        with contextlib.suppress(OSError, EOFError, zlib.error, ValueError, TypeError):
            version, plain = json.loads(gzip.decompress(self._path(digest, kind).read_bytes()))
            if version == __version__:
                return _from_plain(shape, plain)
        return None

    def remember(self, digest: bytes, kind: str, value: object) -> None:
        """A full or read-only disk costs only time, so it is no error."""
        path, data = self._path(digest, kind), json.dumps([__version__, _to_plain(value)]).encode()
        with contextlib.suppress(OSError):
            self.home.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(mode=0o700, exist_ok=True)
            replace_privately(path, gzip.compress(data))

    def is_fair(self, digest: bytes) -> bool:
        return bool(self.recall(digest, _FAIR, bool))

    def remember_fair(self, digest: bytes) -> None:
        """Note that this machine has checked all that transcript's proofs, and found no cheat."""
        if not self.is_fair(digest):
            self.remember(digest, _FAIR, True)

    def derive(
        self,
        sources: Iterable[Source],
        kind: str,
        shape: type[T],
        make: Callable[[Audit, Path], T],
        progress: Watcher = unwatched,
        processes: int = 1,
        still_holds: Callable[[T], bool] = lambda value: True,
    ) -> dict[Source, T]:
        """What `make` gives for each transcript's audit, unless what is remembered still holds."""
        known, unknown = {}, []
        for source in dict.fromkeys(sources):
            value = self.recall(source.digest, kind, shape) if source.digest else None
            if value and still_holds(value):
                known[source] = value
            else:
                unknown.append(source)
        return known | work_on(unknown, partial(self._work_out, kind, make), progress, processes)

    def _work_out(
        self, kind: str, make: Callable[[Audit, Path], T], source: Source, watcher: Watcher
    ) -> T:
        found = self._reread(source) or audit_file(source.path, watcher)
        made = make(found, source.path)
        # A game in play grows while it is read, and a failure to read may not happen again.
        is_lasting = found.verdict is not Verdict.UNREADABLE and Source.at(source.path) == source
        if source.digest and is_lasting:
            self.remember(source.digest, kind, made)
            if found.verdict is Verdict.FAIR:
                self.remember_fair(source.digest)
        return made

    def _reread(self, source: Source) -> Audit | None:
        """The audit of a game that was proved fair before, without proving it again."""
        if source.digest and self.is_fair(source.digest):
            with contextlib.suppress(OSError):
                if digest_of(data := source.path.read_bytes()) == source.digest:
                    stream = io.BytesIO(data)
                    auditor = Auditor(read_header(stream), trusting=True)
                    auditor.read(stream)
                    if (found := auditor.found()).verdict is Verdict.FAIR:
                        return found
        return None

    def _path(self, digest: bytes, kind: str) -> Path:
        return self.home.data / "checked" / f"{digest.hex()}.{kind}"


def digest_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _to_plain(value: Any) -> Any:
    """A frozen dataclass as JSON values. No limit is checked: only this machine reads it."""
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, tuple | frozenset):
        return [_to_plain(item) for item in value]
    if dataclasses.is_dataclass(value):
        return [_to_plain(getattr(value, field.name)) for field in dataclasses.fields(value)]
    return value


def _from_plain(shape: type[T], plain: Any) -> T:
    """Read a value of that shape from plain data.

    Raises `ValueError` or `TypeError` if the value is not laid out as `shape` is.
    """
    return typing.cast(T, _reader(typing.cast(Any, shape))(plain))


@functools.cache
def _reader(shape: Any) -> Callable[[Any], Any]:
    origin, parts = typing.get_origin(shape), typing.get_args(shape)
    if origin in (tuple, frozenset):
        item = _reader(parts[0])
        return lambda plain: origin(map(item, plain))
    if origin in (typing.Union, types.UnionType):
        present = _reader(parts[0])
        return lambda plain: None if plain is None else present(plain)
    if isinstance(shape, type) and dataclasses.is_dataclass(shape):
        readers = [_reader(hint) for hint in typing.get_type_hints(shape).values()]
        return lambda plain: shape(*[read(p) for read, p in zip(readers, plain, strict=True)])
    return bytes.fromhex if shape is bytes else typing.cast(Callable[[Any], Any], shape)
