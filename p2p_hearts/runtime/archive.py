"""Keeping transcript files in step with the chain as the game goes."""

import os
from pathlib import Path

from p2p_hearts.peer.machine import Machine
from p2p_hearts.runtime.home import FileTrouble, Home
from p2p_hearts.table.transcript import (
    MAGIC,
    SUFFIX,
    CutShort,
    Kind,
    Record,
    Unreadable,
    read_records,
    write_record,
    write_transcript,
)
from p2p_hearts.wire.codec import Malformed

# How far a stored transcript may run ahead of the same game as it goes on: by entries that were
# not yet in the journal or, at a continued table, by fewer than it takes to end a game.
_AHEAD_OF_JOURNAL = 24
_AHEAD_OF_TABLE = 3


def check_destination(path: Path) -> None:
    """Find out before the game that `--transcript` would fail, or destroy some other file."""
    existed = path.exists()
    try:
        with path.open("a+b") as file:
            file.seek(0)
            start = file.read(len(MAGIC))
        if not existed:
            path.unlink()
    except OSError as error:
        raise FileTrouble(
            f"Cannot write the transcript to {path} ({error.strerror}); choose another place."
        ) from error
    if not MAGIC.startswith(start):
        raise FileTrouble(f"{path} exists and is not a transcript; choose another name.")


class Archive:
    def __init__(self, home: Home, extra: Path | None, resumed: bool) -> None:
        self._home, self._extra, self._resumed = home, extra, resumed
        self._paths: list[Path] = []
        self._written: list[Record] = []

    @property
    def path(self) -> Path | None:
        return self._paths[-1] if self._written else None

    def write(self, machine: Machine, *, final: bool = False) -> None:
        """Appends, unless a new charter or new evidence has changed the end of what is there."""
        records, old = machine.chain.records(), self._written
        if records == old and not final:
            return
        if not self._paths:
            self._paths = [self._own_path(machine, records), *filter(None, [self._extra])]
        appending = bool(old) and records[: len(old)] == old
        data = b"".join(map(write_record, records[len(old) :] if appending else records))
        for path in self._paths:
            if appending and path.exists():
                _write(path, "ab", data, final)
            else:
                _rewrite(path, write_transcript(machine.chain.version, records))
        self._written = records

    def _own_path(self, machine: Machine, records: list[Record]) -> Path:
        """One file for each game and player, unless that would overwrite a different telling."""
        folder, game = self._home.transcripts, machine.chain.logs[0].charter.game[:6].hex()
        folder.mkdir(parents=True, exist_ok=True)
        usual = folder / f"{game}-{machine.keys.signer.key[:2].hex()}{SUFFIX}"
        apart = folder / f"{game}-{machine.me[:4].hex()}{SUFFIX}"
        if machine.conduct.watching or apart.exists():
            return apart
        spare = _AHEAD_OF_JOURNAL if self._resumed else _AHEAD_OF_TABLE
        return apart if usual.exists() and _tells_more(usual, records, spare) else usual


def _tells_more(path: Path, records: list[Record], spare: int) -> bool:
    ours, extra = set(records), 0
    try:
        with path.open("rb") as file:
            for record in read_records(file):
                extra += record not in ours
                if extra > spare or (record.kind is not Kind.ENTRY and record not in ours):
                    return True
    except (Malformed, Unreadable):
        return True
    except CutShort:
        pass
    return False


def _rewrite(path: Path, data: bytes) -> None:
    """Beside the old file and then over it, so that a full disk loses nothing."""
    if path.is_file() and not path.is_symlink():
        draft = path.with_name(path.name + ".new")
        try:
            _write(draft, "wb", data, sync=True)
            draft.replace(path)
            return
        except PermissionError:  # the folder is not ours, or Windows has the file open elsewhere
            pass
        finally:
            draft.unlink(missing_ok=True)
    _write(path, "wb", data, sync=True)


def _write(path: Path, mode: str, data: bytes, sync: bool) -> None:
    with path.open(mode) as file:
        file.write(data)
        if sync and path.is_file():
            file.flush()
            os.fsync(file.fileno())
