"""What is made of checked transcripts: a report in words, an export, and pages on the disk."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path

from p2p_hearts.api.report import Report
from p2p_hearts.api.stored import usual_name
from p2p_hearts.api.transcript_files import skimmed
from p2p_hearts.errors import FileTrouble
from p2p_hearts.review import skim
from p2p_hearts.review.report import KnownPlayers, plain_report
from p2p_hearts.review.section import Section
from p2p_hearts.review.verdict import export
from p2p_hearts.runtime.home import Home
from p2p_hearts.table.charter import Player
from p2p_hearts.table.keyring import lasting_signer
from p2p_hearts.table.transcript import MAGIC
from p2p_hearts.wire.text import printable, without_number

__all__ = [
    "Section",
    "exported",
    "in_words",
    "known_players",
    "own_keys",
    "players_of",
    "save_page",
]


def in_words(checked: Report, known: KnownPlayers, details: bool = False) -> list[Section]:
    """What the file proves, for a person to read."""
    return plain_report(checked.audit, known, details)


def in_a_line(checked: Report) -> str:
    """The file's name, verdict and reason, safe to print."""
    return printable(f"{checked.path}: {checked.verdict}. {checked.reason}")


def exported(checked: Report) -> dict[str, object]:
    """The whole game, face up, as `export` prints it."""
    return export(checked.audit)


def save_page(out: Path, page: bytes) -> None:
    """Write a web page. Raises `FileTrouble`, and replaces only another page."""
    try:
        if out.is_file() and not _is_replaceable(out):
            raise FileTrouble(f"{out} exists and is not a web page; choose another name.")
        out.write_bytes(page)
    except OSError as error:
        raise FileTrouble(
            f"Cannot write {out} ({error.strerror}); choose another place."
        ) from error


def _is_replaceable(out: Path) -> bool:
    """A slip such as `--html game.hearts` must not cost the transcript."""
    with out.open("rb") as old:
        start = old.read(len(MAGIC))
    named_so = out.suffix.lower() in (".html", ".htm") and start != MAGIC
    return named_so or not start or start.lower().startswith(b"<!doctype html")


def players_of(path: Path) -> tuple[str, ...]:
    """The names at the start of a game, or none if it cannot be read. No move is checked."""
    charter = next(skimmed(path, skim.charters), None)
    return tuple(player.name for player in charter.players) if charter else ()


def own_keys() -> Callable[[Player], bool]:
    """A test for this user's own seats. No identity is made, and a damaged one is passed over."""
    home, identity, usual_names = Home.find(), None, set()
    with contextlib.suppress(FileTrouble, OSError):
        if (home.data / "identity").exists():
            identity = home.identity()
            usual_names.add(usual_name())
    if identity is None:
        return lambda player: False

    @functools.cache
    def own_key(name: str) -> bytes:
        return lasting_signer(identity, name).key

    def is_own(player: Player) -> bool:
        # A table calls its second Ada "Ada 2", but her key is still that of "Ada".
        names = {player.name, without_number(player.name), *usual_names}
        return player.key in map(own_key, names)

    return is_own


def known_players() -> KnownPlayers:
    """Whom this user has played with, from their stored transcripts."""
    paths = Home.find().stored_transcripts()
    return KnownPlayers((list(skimmed(path, skim.charters)) for path in paths), own_keys())
