"""Makes `.venv` and installs what is missing. Needs only the standard library."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)


def prepare(dev: bool) -> None:
    """Installs again only when pyproject.toml has changed or the checkout has moved."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("p2p-hearts needs Python 3.11 or newer; get it from python.org.")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = [VENV / "installed-dev", *([] if dev else [VENV / "installed"])]
    if PYTHON.exists() and any(each.exists() and each.read_text() == wanted for each in stamps):
        return
    print("Setting up .venv; this happens once.", file=sys.stderr)
    pip = [str(PYTHON), "-m", "pip", "--disable-pip-version-check", "--quiet"]
    if not PYTHON.exists() or subprocess.run([*pip, "--version"], capture_output=True).returncode:
        _run(
            [sys.executable, "-m", "venv", "--clear", str(VENV)],
            "Could not make .venv; on Debian or Ubuntu, install python3-venv first.",
        )
    _run(
        [*pip, "install", "--editable", f"{ROOT}[dev]" if dev else str(ROOT)],
        "Could not install the dependencies; with no Internet, see docs/installing.md.",
    )
    stamps[-1].write_text(wanted)


def _run(command: list[str], advice: str) -> None:
    if subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit(advice)
