"""Fails unless every dependency has a wheel for Windows and macOS, so guests need no compiler."""

import sys
import tempfile
from pathlib import Path

from wheelhouse import PYTHONS, SYSTEMS, fetch_all

if __name__ == "__main__":
    systems = [name for name, system in SYSTEMS.items() if system.sys_platform != "linux"]
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if fetch_all(systems, (PYTHONS[0], PYTHONS[-1]), Path(scratch)) else 1)
