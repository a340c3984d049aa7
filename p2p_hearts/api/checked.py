"""What this machine has worked out about files, kept by their digests so that it is done once.

The folder can be deleted at any time. An entry that is damaged, or from another version of the
program, is as good as none.
"""

import contextlib
import gzip
import hashlib
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from p2p_hearts import __version__
from p2p_hearts.runtime.disk import replace_privately
from p2p_hearts.runtime.home import Home

_FAIR = "fair"


@dataclass(frozen=True)
class CheckedFiles:
    """An entry is any JSON value, under a file's SHA-256 and a word for its `kind`."""

    home: Home

    def recall(self, digest: bytes, kind: str) -> Any:
        """None, if there is no such entry."""
        with contextlib.suppress(OSError, EOFError, zlib.error, ValueError):
            version, value = json.loads(gzip.decompress(self._path(digest, kind).read_bytes()))
            if version == __version__:
                return value
        return None

    def remember(self, digest: bytes, kind: str, value: object) -> None:
        """A full or read-only disk costs only time, so it is no error."""
        path, data = self._path(digest, kind), json.dumps([__version__, value]).encode()
        with contextlib.suppress(OSError):
            self.home.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(mode=0o700, exist_ok=True)
            replace_privately(path, gzip.compress(data))

    def is_fair(self, digest: bytes) -> bool:
        """Whether this machine has checked all that transcript's proofs, and found no cheat."""
        return bool(self.recall(digest, _FAIR))

    def remember_fair(self, digest: bytes) -> None:
        self.remember(digest, _FAIR, True)

    def _path(self, digest: bytes, kind: str) -> Path:
        return self.home.data / "checked" / f"{digest.hex()}.{kind}"


def digest_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()
