"""Writes protocol/vectors.json. If that changes the file, the protocol needs a new version.

.venv/bin/python scripts/generate/vectors.py
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.crypto.vectors import FILE, as_json

if __name__ == "__main__":
    FILE.write_text(as_json(), encoding="utf-8", newline="\n")
