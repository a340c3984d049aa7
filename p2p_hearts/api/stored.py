"""What a user's folders hold: their games, their settings and the name that they play under."""

import contextlib
import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from p2p_hearts.errors import BadArgument, FileTrouble
from p2p_hearts.runtime.disk import Disk
from p2p_hearts.runtime.home import Home, login_name
from p2p_hearts.runtime.settings import Settings, load_settings, save_settings
from p2p_hearts.wire.text import MAX_NAME_CHARS, clean

Folder = str | os.PathLike[str] | Home | None


@dataclass(frozen=True)
class Resumable:
    """A seat that `come_back(game, name=name)` returns to."""

    game: str
    name: str
    players: tuple[str, ...]
    last_played: datetime


def home_at(folder: Folder) -> Home:
    """The user's folders at that place; with None, those that the command line uses."""
    if folder is None or isinstance(folder, Home):
        return folder or Home.find()
    path = Path(folder).expanduser().absolute()
    return Home(path, path)


def transcripts(home: Folder = None) -> list[Path]:
    """The transcripts of this user's games, the latest first."""
    return home_at(home).stored_transcripts()


def unfinished(home: Folder = None) -> list[Resumable]:
    """The seats that have a readable journal, running or not, the latest first."""
    from p2p_hearts.runtime.places import stored_places

    return [
        Resumable(
            each.ids[0], each.names[0], each.players, datetime.fromtimestamp(each.last_played)
        )
        for each in stored_places(Disk(), home_at(home), [])
    ]


def settings() -> Settings:
    """Read the settings, or give the defaults if there are none. Raises `FileTrouble`."""
    return load_settings(Home.find().settings)


def change_settings(**changes: Any) -> None:
    """Save these values and keep the rest. Raises a `FileTrouble` that is also a `ValueError`."""
    save_settings(Home.find().settings, **changes)


def usual_name() -> str:
    """The name last chosen; the first time, the login name."""
    return settings().name or login_name()


def checked_name(typed: str) -> str:
    """The name as a table will show it. Raises `BadArgument` if it is empty or too long."""
    name = clean(typed, MAX_NAME_CHARS + 1)
    if not 0 < len(name) <= MAX_NAME_CHARS:
        raise BadArgument(f"A name has 1 to {MAX_NAME_CHARS} visible characters.")
    return name


def choose_name(typed: str | None) -> str:
    """Remember this name, cut to size, and return it. With none, return the usual one."""
    name = clean(typed or "", MAX_NAME_CHARS)
    if not name:
        return usual_name()
    with contextlib.suppress(FileTrouble):  # not being remembered is no reason not to play
        change_settings(name=name)
    return name
