"""Writes protocol/gallery afresh. The same code always makes the same bytes.

.venv/bin/python scripts/generate/gallery.py
"""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.table.gallery import FOLDER, exhibits


def main() -> None:
    made = {exhibit.file: exhibit for exhibit in exhibits()}
    FOLDER.mkdir(exist_ok=True)
    for old in FOLDER.glob("*.hearts"):
        old.unlink()
    for file, exhibit in made.items():
        (FOLDER / file).write_bytes(exhibit.data)
    lines = (f' "{file}": {json.dumps(exhibit.expected())}' for file, exhibit in made.items())
    (FOLDER / "verdicts.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(f"{len(made)} transcripts, {sum(len(each.data) for each in made.values()):,} bytes")


if __name__ == "__main__":
    main()
