"""The user's folders: the lasting identity, settings, journals and transcripts."""

import contextlib
import getpass
import os
import secrets
from dataclasses import dataclass
from pathlib import Path

from p2p_hearts.errors import FileTrouble
from p2p_hearts.runtime.disk import Disk, replace_privately
from p2p_hearts.system import cause_and_cure
from p2p_hearts.wire.text import MAX_NAME_CHARS, clean

IDENTITY_MAGIC = b"p2p-hearts identity\n\x00\x01"
SECRET_BYTES = 32
_LOCK_WAIT_S = 10


@dataclass(frozen=True)
class Home:
    data: Path
    config: Path

    @classmethod
    def find(cls) -> "Home":
        if folder := os.environ.get("P2P_HEARTS_HOME"):
            return cls(Path(folder).absolute(), Path(folder).absolute())
        from platformdirs import PlatformDirs

        folders = PlatformDirs("p2p-hearts", appauthor=False)
        return cls(folders.user_data_path, folders.user_config_path)

    @property
    def settings(self) -> Path:
        return self.config / "settings.toml"

    @property
    def journals(self) -> Path:
        return self.data / "journals"

    @property
    def parties(self) -> Path:
        return self.data / "parties"

    @property
    def transcripts(self) -> Path:
        return self.data / "transcripts"

    @property
    def crash_log(self) -> Path:
        return self.data / "crash.log"

    def stored_transcripts(self) -> list[Path]:
        """The latest first."""
        return [path for path, _ in Disk().listing(self.transcripts, "*.hearts")]

    def has_clubs(self) -> bool:
        """Whether some party's folder has a club's record. It is asked without loading any."""
        return bool(Disk().listing(self.transcripts, "*/club*.record"))

    def identity(self) -> bytes:
        """The secret behind this user's lasting keys, one for each name. Made on first use."""
        from filelock import FileLock, Timeout

        path = self.data / "identity"
        try:
            self.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.data / "identity.lock", timeout=_LOCK_WAIT_S):
                if not path.exists():
                    replace_privately(path, IDENTITY_MAGIC + secrets.token_bytes(SECRET_BYTES))
            with path.open("rb") as file:
                stored = file.read(2 * len(IDENTITY_MAGIC) + SECRET_BYTES)
        except Timeout as error:
            raise FileTrouble(
                f"Another p2p-hearts has held {error.lock_file} for {_LOCK_WAIT_S} s; "
                "close it, or bring it back if it is suspended."
            ) from error
        except OSError as error:
            raise FileTrouble(
                f"Cannot keep your identity in {self.data} {cause_and_cure(error)}. "
                "P2P_HEARTS_HOME chooses the folder."
            ) from error
        secret = stored.removeprefix(IDENTITY_MAGIC)
        if not stored.startswith(IDENTITY_MAGIC) or len(secret) != SECRET_BYTES:
            raise FileTrouble(
                f"Your identity file {path} is damaged; restore it, or move it away for new keys."
            )
        return secret


def login_name() -> str:
    with contextlib.suppress(OSError, KeyError, ImportError):
        return clean(getpass.getuser(), MAX_NAME_CHARS) or "Player"
    return "Player"
