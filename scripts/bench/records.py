"""What it costs to check a night, to open a season, and to catch up on one while playing.

.venv/bin/python scripts/bench/records.py [verify] [season] [cards]
"""

import contextlib
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import p2p_hearts as hearts
from p2p_hearts.api import club_files
from p2p_hearts.api.checked import CheckedFiles, digest_of
from p2p_hearts.api.stored import home_at
from p2p_hearts.runtime.disk import Disk
from tests.club.nights import random_night
from tests.processes import PROGRAM, Player
from tests.review.nights import PEOPLE
from tests.table.driver import Table

RECORD_BYTES = 20_000  # about that of 24 people and five rounds


def timed(home: Path, *words: object) -> str:
    """A command's wall time, and its processor time with that of its workers."""
    env = os.environ | {"P2P_HEARTS_HOME": str(home), "PYTHONDONTWRITEBYTECODE": ""}
    env["PYTHONPYCACHEPREFIX"] = str(home / "compiled")  # as an installed copy is
    imports = "import p2p_hearts.api.club, p2p_hearts.cli.main, p2p_hearts.cli.transcripts, tqdm"
    subprocess.run([sys.executable, "-c", imports], env=env, check=True)
    before, began = os.times(), time.monotonic()
    subprocess.run([*PROGRAM, *map(str, words)], env=env, check=True, stdout=subprocess.DEVNULL)
    cpu_s = sum(os.times()[2:4]) - sum(before[2:4])
    return f"{time.monotonic() - began:.2f} s, {cpu_s:.2f} s of processor"


def verify(scratch: Path) -> None:
    """Folders of games of two hands at four seats."""
    for games in (8, 16):
        for salt in range(games):
            if not (path := scratch / f"{salt}.hearts").exists():
                path.write_bytes(Table("hands=2", salt=str(salt)).finish().transcript())
        print(f"verify, {games} games: {timed(scratch / 'home', 'verify', scratch)}")
    for state in ("new", "checked before"):
        print(f"standings, 16 games, {state}: {timed(scratch / 'home', 'standings', scratch)}")


def season(scratch: Path) -> None:
    """Made-up nights of 24 people and five rounds, stored as if they had been checked."""
    memory, chance = CheckedFiles(home_at(scratch)), random.Random(0)
    for number in range(1, 301):
        night, record = (
            random_night(number, list(PEOPLE), 5, chance),
            chance.randbytes(RECORD_BYTES),
        )
        memory.remember(digest_of(record), "heading", club_files.Examined(night.heading))
        files = club_files.ClubFiles(memory.home, night.heading.club)
        files.keep_tonight(memory.home.transcripts / str(number), night, record)
        for path, data in files.to_write.items():
            Disk().replace(path, data, private=True)
        if number in (30, 300):
            print(f"club, {number} nights: {timed(scratch, 'club')}")


@contextlib.contextmanager
def a_night(scratch: Path, guest: str, hands: int) -> Iterator[hearts.Party]:
    """Ada opens it in another process, and the guest plays it in this one."""
    rules = "--rule", f"hands={hands}", "--level", "easy", "--rounds", 1, "--players", 2
    ada = Player("party", "--club", "Bench", "--name", "Ada", *rules, home=scratch / "Ada")
    try:
        opened = ada.wait("party")
        at = f"127.0.0.1:{opened['port']}"
        with hearts.enter(
            opened["code"], at=at, name=guest, home=scratch / guest, bot="easy"
        ) as party:
            yield party
        ada.status()
    finally:
        ada.kill()


def cards(scratch: Path) -> None:
    """The time from one card to the next, as a guest sees it, when bots play at once."""
    with a_night(scratch, "Bo", hands=20) as party:
        party.wait()
    for guest, state in (("Bo", "with the season"), ("Cy", "catching up")):
        gaps, last = [], None
        with a_night(scratch, guest, hands=2) as party:
            for event in party:
                now, club = time.monotonic(), party.view.club
                is_fetching = bool(club and any("Fetching" in note for note in club.notes))
                if event.kind == "play" and last and is_fetching == (guest == "Cy"):
                    gaps.append(1000 * (now - last))
                last = now if event.kind == "play" else None
        slow = statistics.quantiles(gaps, n=20)[-1]
        print(
            f"{len(gaps)} cards {state}: median {statistics.median(gaps):.1f} ms, 95% {slow:.1f} ms"
        )


if __name__ == "__main__":
    os.environ["P2P_HEARTS_BIND"] = "127.0.0.1"
    for part in (verify, season, cards):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))
