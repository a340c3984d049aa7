"""The invitation, the port and the guests, on disk, so that links outlive the lender's restart."""

import contextlib
import json
import secrets
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from p2p_hearts.crypto.hashing import digest
from p2p_hearts.errors import FileTrouble
from p2p_hearts.runtime.disk import replace_privately
from p2p_hearts.runtime.home import SECRET_BYTES, Home
from p2p_hearts.web.invitation import new_letters

KEPT_S = 24 * 3600  # since the lender last wrote it


@dataclass(frozen=True)
class Entry:
    """The browser holds `token`. `secret` gives the guest's keys, and never leaves this machine."""

    name: str
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    secret: str = field(default_factory=lambda: secrets.token_hex(SECRET_BYTES))


def register_path(home: Home, venue: str) -> Path:
    return home.data / "phones" / f"{venue}.json"


def guest_home(home: Home, secret: bytes) -> Path:
    """A folder of the guest's own, so that no name lets them sign as the lender."""
    return home.data / "phones" / digest("phone home", secret)[:8].hex()


class Register:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.invitation = new_letters()
        self.port: int | None = None
        self.entries: list[Entry] = []
        for old in path.parent.glob("*.json"):
            with contextlib.suppress(OSError):
                if time.time() - old.stat().st_mtime > KEPT_S:
                    old.unlink()
        try:
            kept = json.loads(path.read_bytes())
            self.invitation, self.port = str(kept["invitation"]), int(kept["port"])
            self.entries = [Entry(**each) for each in kept["guests"]]
        except FileNotFoundError:
            pass
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise FileTrouble(
                f"The list of phones in {path} cannot be read; move it away, and they scan again."
            ) from error

    def save(self) -> None:
        guests = [asdict(entry) for entry in self.entries]
        kept = {"version": 1, "invitation": self.invitation, "port": self.port, "guests": guests}
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_privately(self._path, json.dumps(kept).encode())
        except OSError as error:
            raise FileTrouble(
                f"The list of phones cannot be kept in {self._path.parent} ({error.strerror})."
            ) from error
