"""The games in the user's folders, as rows for the start screen."""

import contextlib
import time
from pathlib import Path

from p2p_hearts.cli.transcripts import skimmed
from p2p_hearts.console.start.menu import Option
from p2p_hearts.review import skim
from p2p_hearts.runtime.home import FileTrouble, Home
from p2p_hearts.runtime.journal import journal_paths, read_journal

_LATEST = 20


def unfinished() -> list[Option]:
    """A value is the game's id, a space, and the name of the seat."""
    options = []
    for path in journal_paths(Home.find())[:_LATEST]:
        with contextlib.suppress(FileTrouble, OSError):
            found = read_journal(path)
            others = ", ".join(name for name in found.players if name != found.name)
            detail = f"{found.name} with {others}"
            options.append(Option(f"{found.games[0]} {found.name}", _when(path), detail))
    return options


def played() -> list[Option]:
    """A value is the transcript's path. Only its charter is read; `replay` checks the rest."""
    options = []
    for path in Home.find().stored_transcripts()[:_LATEST]:
        with contextlib.suppress(OSError):
            if charter := next(skimmed(path, skim.charters), None):
                names = ", ".join(player.name for player in charter.players)
                options.append(Option(str(path), _when(path), names))
    return options


def _when(path: Path) -> str:
    return time.strftime("%a %d %b %H:%M", time.localtime(path.stat().st_mtime))
