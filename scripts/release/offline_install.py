"""Installs p2p-hearts from the wheels beside this file, with no Internet.

Everything goes into one folder, `p2p-hearts-app` in your home unless you name another.
"""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

OLDEST_PYTHON = (3, 11)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path.home() / "p2p-hearts-app")
    folder = parser.parse_args().folder.absolute()
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("p2p-hearts needs Python 3.11 or later. Run this again with a newer Python.")
    wheels = Path(__file__).resolve().parent / "wheels"
    try:
        pip, program = (
            max(wheels.glob(f"{name}-*.whl"), key=os.path.getmtime)
            for name in ("pip", "p2p_hearts")
        )
    except ValueError:
        sys.exit(f"The wheels are missing from {wheels}. Copy the whole folder, not this file.")
    try:
        if folder.exists() and any(folder.iterdir()) and not (folder / "pyvenv.cfg").exists():
            sys.exit(f"{folder} holds other files. Name a new folder: python install.py FOLDER")
        venv.create(folder, symlinks=os.name != "nt")
    except OSError as error:
        sys.exit(f"Cannot make {folder} ({error.strerror}). Name another: python install.py FOLDER")
    commands = folder / ("Scripts" if os.name == "nt" else "bin")
    install = [commands / "python", pip / "pip", "--isolated", "install", "--quiet", "--no-index"]
    if subprocess.run([*install, "--force-reinstall", "-f", wheels, program]).returncode:
        sys.exit("These wheels do not serve this system or this Python. Try another Python.")
    print(f"Installed. To play, run:\n{commands / 'p2p-hearts'}")


if __name__ == "__main__":
    main()
