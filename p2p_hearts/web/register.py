"""The invitation, the port and the guests, on disk, so that links outlive the lender's restart.

All of it is secret, and is deleted when the evening cannot be resumed, or else after a day.
"""

import contextlib
import json
import secrets
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import msgpack

from p2p_hearts.crypto.hashing import digest
from p2p_hearts.errors import FileTrouble
from p2p_hearts.runtime.disk import Disk
from p2p_hearts.runtime.home import SECRET_BYTES, Home
from p2p_hearts.wire.codec import Limit, Name, decode

VERSION = 2
KEPT_S = 24 * 3600  # since the lender last wrote it
MAX_RECORDS = 256
MAX_GAMES = 256  # of one guest
MAX_RETIRED = 64
_MAX_FILE_BYTES = 8 * 1024 * 1024
_INVITATION_CHARS = 16
_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # 5 bits each, and none looks like another
_DISK = Disk()
_DAMAGE = (ValueError, KeyError, TypeError, OverflowError, RecursionError)


def new_token() -> str:
    return secrets.token_urlsafe(24)


def _new_invitation() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(_INVITATION_CHARS))


@dataclass(eq=False)
class GuestRecord:
    """One person for the evening. Their browser holds `token`.

    `secret` and `key_name`, the name that they first gave, make their key. It stays the same
    whatever `name` becomes, and never leaves this machine.
    """

    key_name: Name
    name: Name
    token: Annotated[str, Limit(64, 16)] = field(default_factory=new_token, repr=False)
    secret: Annotated[bytes, Limit(SECRET_BYTES, SECRET_BYTES)] = field(
        default_factory=lambda: secrets.token_bytes(SECRET_BYTES), repr=False
    )
    has_left: bool = False
    games: Annotated[tuple[Annotated[str, Limit(255, 1)], ...], Limit(MAX_GAMES)] = ()
    """The names of their transcripts."""

    @property
    def check(self) -> str:
        """Shows a damaged secret, which would otherwise make another person in silence."""
        return digest("phones/check", self.secret, self.key_name.encode())[:4].hex()


_InvitationLetters = Annotated[str, Limit(_INVITATION_CHARS, _INVITATION_CHARS)]


@dataclass(frozen=True)
class _RegisterHead:
    version: Annotated[int, Limit(VERSION, 1)]
    invitation: _InvitationLetters
    port: Annotated[int, Limit(65535, 1)]
    retired: Annotated[tuple[_InvitationLetters, ...], Limit(MAX_RETIRED)]


def party_venue(place_id: str) -> str:
    """A venue's id. It is the same after `resume`, and differs for two terminals with one home."""
    return f"party-{place_id}"


def register_path(home: Home, venue: str) -> Path:
    return home.data / "phones" / f"{venue}.json"


def guest_home(home: Home, secret: bytes) -> Path:
    """A folder of the guest's own, so that no name lets them sign as the lender."""
    return home.data / "phones" / digest("phone home", secret)[:8].hex()


class Register:
    """Opens what it can of an earlier run's file. `troubles` names what it could not."""

    def __init__(self, home: Home, venue: str) -> None:
        self._home, self._path = home, register_path(home, venue)
        self.invitation = _new_invitation()
        self.retired: tuple[str, ...] = ()
        """Earlier invitations. They let nobody in, but the pages of seated guests hold them."""
        self.port: int | None = None
        self.records: list[GuestRecord] = []
        self.troubles: list[str] = []
        self._damaged: list[object] = []  # written back as they were, so that they can be mended
        try:
            self._read()
        except FileNotFoundError:
            pass
        except (OSError, *_DAMAGE):
            self._set_aside()

    def add(self, record: GuestRecord) -> None:
        """Add a guest and save the list. Raises `FileTrouble`, and the guest is then not added."""
        before, self.records = self.records, [*self.records, record]
        if len(self.records) > MAX_RECORDS:
            self.records.remove(next((each for each in before if each.has_left), before[0]))
        try:
            self.save()
        except FileTrouble:
            self.records = before
            raise

    def retire_invitation(self) -> None:
        """Make a new one. The earliest are kept, so that nobody can push a guest's off the list."""
        self.retired = (*self.retired[: MAX_RETIRED - 1], self.invitation)
        self.invitation = _new_invitation()

    def save(self) -> None:
        """Write the list to its file. Raises `FileTrouble`."""
        guests = [*map(_written, self.records), *self._damaged]
        head = {"version": VERSION, "invitation": self.invitation, "port": self.port}
        text = json.dumps(head | {"retired": self.retired, "guests": guests})
        try:
            _DISK.replace(self._path, text.encode(), private=True)
        except OSError as error:
            raise FileTrouble(
                f"The list of phones cannot be kept in {self._path.parent} ({error.strerror})."
            ) from error

    def forget(self) -> None:
        for record in self.records:
            _DISK.delete_folder(guest_home(self._home, record.secret))
        _DISK.delete(self._path, wipe=True)
        _DISK.delete(self._path.with_suffix(".damaged"), wipe=True)

    def _read(self) -> None:
        kept = json.loads(_DISK.read(self._path, _MAX_FILE_BYTES))
        fields = kept["version"], kept["invitation"], kept["port"], kept.get("retired", [])
        head = _checked(_RegisterHead, *fields)
        guests = list(kept["guests"])
        self.invitation, self.port, self.retired = head.invitation, head.port, head.retired
        for number, guest in enumerate(guests, 1):
            try:
                self.records.append(_record_of(guest))
            except _DAMAGE:
                self._damaged.append(guest)
                self.troubles.append(
                    f"Guest {number} in {self._path} is damaged, and must join as somebody new."
                )

    def _set_aside(self) -> None:
        aside = self._path.with_suffix(".damaged")
        try:
            self._path.replace(aside)
        except OSError as error:
            raise FileTrouble(
                f"The list of phones in {self._path} cannot be used ({error.strerror})."
            ) from error
        self.troubles.append(
            f"The list of phones in {self._path} is damaged, or from a newer version, and is now "
            f"{aside.name}. Guests must scan the new code."
        )


def forget_old_guests(home: Home, resumed: str = "") -> None:
    """Delete whatever nobody has written for a day, but the register of the `resumed` venue."""
    folder, spared = register_path(home, resumed).parent, register_path(home, resumed)
    for path in folder.glob("*"):
        with contextlib.suppress(OSError):
            written = max(each.stat().st_mtime for each in (path, *path.rglob("*")))
            if path == spared or time.time() - written < KEPT_S:
                continue
            if path.is_dir():
                _DISK.delete_folder(path)
            else:
                _DISK.delete(path, wipe=True)


def _written(record: GuestRecord) -> dict[str, object]:
    return {
        "name": record.key_name,
        "token": record.token,
        "secret": record.secret.hex(),
        "check": record.check,
        "called": record.name,
        "left": record.has_left,
        "games": record.games,
    }


def _record_of(guest: Any) -> GuestRecord:
    """Version 1 had only `name`, `token` and `secret`."""
    name, token, secret = guest["name"], guest["token"], bytes.fromhex(guest["secret"])
    later = guest.get("called", name), token, secret, guest.get("left", False)
    record: GuestRecord = _checked(GuestRecord, name, *later, guest.get("games", []))
    if guest.get("check", record.check) != record.check:
        raise ValueError("not the secret that was written")
    return record


def _checked(shape: type[Any], *values: object) -> Any:
    """The record with these fields, if they have the types and limits that it declares."""
    return decode(shape, msgpack.packb(values), _MAX_FILE_BYTES, verbatim=True)
