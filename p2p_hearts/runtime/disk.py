"""The disk: files that appear whole, are private if they hold secrets, and survive a power cut."""

import contextlib
import glob
import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

_RETRY_AFTER_S = (0.01, 0.04, 0.15) if sys.platform == "win32" else ()


class Disk:
    """All that a running machine does with files. The simulator has a stand-in for it.

    Any method may raise `OSError`, but for `size`, `listing` and the deletions.
    """

    def read(self, path: Path, most: int) -> bytes:
        """At most one byte more than `most`, which shows that the file is too large."""
        with path.open("rb") as file:
            return file.read(min(most, os.fstat(file.fileno()).st_size) + 1)

    def size(self, path: Path) -> int | None:
        with contextlib.suppress(OSError):
            return path.stat().st_size
        return None

    def listing(self, folder: Path, pattern: str) -> list[tuple[Path, float]]:
        """The matching files and when each was changed, the latest first."""
        dated = []
        # Another process may be deleting a folder, at which `Path.glob` raises before Python 3.13.
        for name in glob.glob(pattern, root_dir=folder):  # noqa: PTH207
            with contextlib.suppress(OSError):
                dated.append((folder / name, (folder / name).stat().st_mtime))
        return sorted(dated, key=lambda each: (each[1], each[0]), reverse=True)

    def replace(self, path: Path, data: bytes, private: bool) -> None:
        path.parent.mkdir(mode=0o700 if private else 0o777, parents=True, exist_ok=True)
        if private:
            replace_privately(path, data)
            return
        if not path.is_symlink() and (path.is_file() or not path.exists()):
            # Unless the folder is not ours, or Windows has the file open elsewhere.
            with contextlib.suppress(PermissionError):
                _replace(path, data, 0o666)
                return
        path.write_bytes(data)

    def write_from(self, path: Path, offset: int, data: bytes, sync: bool) -> None:
        """Makes this the end of an existing file."""
        with path.open("r+b", buffering=0) as file:
            if file.seek(0, os.SEEK_END) != offset:
                file.truncate(file.seek(offset))
            _write(file, data, sync)

    def delete(self, path: Path, wipe: bool = False) -> None:
        """Delete a file if possible.

        Windows will not delete a file that is being read, so a secret is wiped first.
        """
        if wipe:
            with contextlib.suppress(OSError):
                os.truncate(path, 0)
        with contextlib.suppress(OSError):
            _patiently(path.unlink)

    def delete_folder(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)

    def lock(self, path: Path, wait_s: float = 0) -> Callable[[], None] | None:
        """What releases the lock; None if another has it. A crash releases it too."""
        from filelock import FileLock, Timeout

        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(path, timeout=wait_s, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            return None
        return lock.release


def replace_privately(path: Path, data: bytes) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    _replace(path, data, 0o600)  # on Windows the user's profile keeps others out


def _replace(path: Path, data: bytes, mode: int) -> None:
    # Other processes, and other seats in this one, may be writing the same file.
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}")
    try:
        with open(
            draft, "wb", buffering=0, opener=lambda p, flags: os.open(p, flags, mode)
        ) as file:
            _write(file, data, sync=True)
        _patiently(lambda: draft.replace(path))
    except OSError:
        with contextlib.suppress(OSError):
            _patiently(draft.unlink)
        raise
    with contextlib.suppress(OSError):  # Windows cannot open a folder, and has no need to
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _write(file: BinaryIO, data: bytes, sync: bool) -> None:
    """Write all the data. With `sync`, return only when it is on the disk."""
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]
    if sync:
        os.fsync(file.fileno())
        if sys.platform == "darwin":  # where fsync stops at the drive's cache
            import fcntl

            with contextlib.suppress(OSError):
                fcntl.fcntl(file.fileno(), fcntl.F_FULLFSYNC)


def _patiently(change: Callable[[], object]) -> object:
    """Make a change to a file, trying again for a while if it is refused.

    Windows refuses while any program has the file open, as a scanner or another seat may.
    """
    for pause_s in _RETRY_AFTER_S:
        with contextlib.suppress(PermissionError):
            return change()
        time.sleep(pause_s)
    return change()
