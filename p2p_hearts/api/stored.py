"""The games in a user's folders."""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from p2p_hearts.runtime.disk import Disk
from p2p_hearts.runtime.home import Home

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
