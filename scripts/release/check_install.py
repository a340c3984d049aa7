"""Installs the program outside the checkout, in each way that guests do, then plays and verifies.

The wheel comes from the working tree; the git URL gives the last commit.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from wheelhouse import ROOT, add_program, dependencies, pip

COMMANDS = "Scripts" if os.name == "nt" else "bin"


def run(place: Path, *argv: object) -> str:
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    env |= {"P2P_HEARTS_HOME": str(place / "home"), "P2P_HEARTS_BIND": "127.0.0.1"}
    words = [str(each) for each in argv]
    done = subprocess.run(words, cwd=place, env=env, stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode:
        sys.exit(f"Exit status {done.returncode} from: {' '.join(words)}")
    return done.stdout


def play_and_verify(way: str, place: Path, app: Path) -> None:
    """The expert and the replay page are here because they need the package's data files."""
    where = "import p2p_hearts; print(p2p_hearts.__file__)"
    if not Path(run(place, app / COMMANDS / "python", "-c", where).strip()).is_relative_to(app):
        sys.exit(f"{way}: the program does not run from where it was installed.")
    hearts, game = app / COMMANDS / "p2p-hearts", app / "game.hearts"
    options = ["--rule", "hands=1", "--level", "expert", "--think", "0.01", "--transcript", game]
    end = json.loads(run(place, hearts, "play", "--auto", "--json", *options).splitlines()[-1])
    report = json.loads(run(place, hearts, "verify", "--json", game))
    if (report["verdict"], report["totals"]) != ("fair", end["totals"]):
        sys.exit(f"{way}: the game ended as {end}, but verify says {report}.")
    run(place, hearts, "replay", game, "--html", app / "game.html")
    print(f"{way}: installed, played to {end['totals']}, verified.", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        place = Path(scratch).resolve()
        stick, from_wheel, from_git = place / "a stick", place / "from wheel", place / "from git"
        add_program(stick)
        pip("download", "--only-binary=:all:", "-d", stick / "wheels", *dependencies())
        run(place, sys.executable, stick / "install.py", from_wheel)
        play_and_verify("The wheel, offline", place, from_wheel)

        run(place, sys.executable, "-m", "venv", from_git)
        install = ["-m", "pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check"]
        run(place, from_git / COMMANDS / "python", *install, f"git+{ROOT.as_uri()}")
        play_and_verify("The git URL", place, from_git)


if __name__ == "__main__":
    main()
