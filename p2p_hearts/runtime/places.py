"""The places that a user can come back to: finding them, taking one up, and forgetting them."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from p2p_hearts.errors import FileTrouble, NetworkError
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.peer import Peer
from p2p_hearts.runtime.disk import Disk
from p2p_hearts.runtime.home import Home
from p2p_hearts.runtime.journal import Seen, Sitting, Unfinished, journal_paths, read_journal
from p2p_hearts.runtime.setup import Setup
from p2p_hearts.runtime.store import lock
from p2p_hearts.table.keyring import curve_secret

if TYPE_CHECKING:
    from p2p_hearts.net.network import Network

_TIDY_WAIT_S = 10


@dataclass(frozen=True)
class StoredPlace:
    """A journal, or a party's private file. `ids` are in hex, the one to show first."""

    path: Path
    is_party: bool
    ids: tuple[str, ...]
    names: tuple[str, ...]  # the user's own there, and any from which their key is derived
    players: tuple[str, ...]
    last_played: float
    is_single_game: bool = True


def stored_places(disk: Disk, home: Home, troubles: list[FileTrouble]) -> list[StoredPlace]:
    """The latest first. What cannot be read is added to `troubles`."""
    places = []
    for path, changed in journal_paths(disk, home.journals):
        try:
            found = read_journal(disk, path)
        except FileTrouble as trouble:
            troubles.append(trouble)
        else:
            players = tuple(player.name for player in found.charters[-1].players)
            places.append(StoredPlace(path, False, found.games, (found.name,), players, changed))
    for path, changed in disk.listing(home.parties, "*/party"):
        try:
            places.append(_party_at(disk, path, changed))
        except FileTrouble as trouble:
            troubles.append(trouble)
    return sorted(places, key=lambda place: place.last_played, reverse=True)


def _party_at(disk: Disk, path: Path, changed: float) -> StoredPlace:
    from p2p_hearts.runtime.party_files import read_party

    saved, games = read_party(disk, path), list[str]()
    (name, *people), room = saved.names, saved.room
    for journal, written in journal_paths(disk, path.parent):
        with contextlib.suppress(FileTrouble):
            games += read_journal(disk, journal).games
            changed = max(changed, written)
    party, is_single = room.record.opener.party.hex(), room.agenda.is_single_game
    ids = (*games, party) if is_single else (party, *games)
    return StoredPlace(path, True, ids, (name, room.key_name), tuple(people), changed, is_single)


@contextlib.contextmanager
def turn_to_tidy(setup: Setup) -> Iterator[None]:
    """Processes that share a data folder delete places one at a time, if they can have the lock.

    Windows cannot delete a folder in which another of them is reading a file, or trying a lock.
    """
    release = None
    with contextlib.suppress(OSError):
        release = setup.platform.disk.lock(setup.home.data / "tidying.lock", _TIDY_WAIT_S)
    try:
        yield
    finally:
        if release:
            release()


def forget_game(setup: Setup, game: bytes) -> None:
    """Deletes what other sittings of a finished single game left, unless they are running."""
    disk = setup.platform.disk
    for place in stored_places(disk, setup.home, []):
        if place.is_single_game and game.hex() in place.ids:
            held = (
                place.path.with_name("lock") if place.is_party else place.path.with_suffix(".lock")
            )
            with contextlib.suppress(FileTrouble):
                release = lock(disk, held)
                disk.delete(place.path, wipe=True)
                release()
                disk.delete(held)
            if place.is_party and disk.size(place.path) is None:
                disk.delete_folder(place.path.parent)


def resumed_peer(machine: Machine, found: Unfinished) -> Peer:
    peer = Peer(machine)
    peer.resume(page for page in found.pages if not isinstance(page, Sitting | Seen))
    return peer


def extra_copy(setup: Setup, sitting: Sitting) -> Path | None:
    """Where `--transcript` now points, or else where it did, if that folder is still there."""
    extra = setup.transcript or Path(os.fsdecode(sitting.transcript or b""))
    return extra if extra.name and extra.parent.is_dir() else None


def same_network(setup: Setup, sitting: Sitting) -> "Network":
    """On the old port if it is free, since that is where the others will try first."""
    secret, bind = curve_secret(sitting.secret), setup.bind or sitting.bind
    if setup.port is None:
        with contextlib.suppress(NetworkError):
            return setup.platform.network(secret, bind, sitting.port)
    try:
        return setup.platform.network(secret, bind, setup.port)
    except NetworkError as error:
        if setup.bind or setup.port or not sitting.bind:
            raise
        raise NetworkError(
            f"The game was bound to {bind}, which cannot be used now; add --bind ADDRESS."
        ) from error
