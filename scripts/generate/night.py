"""Remakes protocol/night/: a party's folder, and what a checker must find in it.

.venv/bin/python scripts/generate/night.py

Five people found a club with two rounds, the second a final. It is played on loopback with fresh
keys, so the bytes differ each time.
"""

import contextlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import p2p_hearts as hearts
from tests.review.night_checker import FOLDER


def play(homes: Path) -> Path:
    def seat(name: str) -> dict:
        return {"name": name, "home": homes / name, "bot": "normal", "bind": "127.0.0.1"}

    rules = ["seats=3", "hands=1", "passing=none"]
    with contextlib.ExitStack() as stack:
        ada = hearts.party(
            rounds=2, players=5, rules=rules, final=True, club="Fridays", **seat("Ada")
        )
        members = [stack.enter_context(ada)]
        for name in ("Bo", "Cy", "Zoë"):
            guest = hearts.enter(ada.code, at=f"127.0.0.1:{ada.port}", **seat(name))
            members.append(stack.enter_context(guest))
        ada.lend("Pat", bytes(32), {"bot": "normal"})
        for member in members:
            member.wait()
        return ada.folder


def main() -> None:
    with tempfile.TemporaryDirectory() as homes:
        played = play(Path(homes))
        shutil.rmtree(FOLDER, ignore_errors=True)
        shutil.copytree(played, FOLDER, ignore=shutil.ignore_patterns("club*"))
        found, season = (
            hearts.verify_night(FOLDER).as_json(),
            hearts.season(home=Path(homes, "Ada")),
        )
    fields = "key", "rank", "points", "wins"
    expected = {
        **{field: found[field] for field in ("verdict", "night", "result", "signers")},
        "standings": [{field: row[field] for field in fields} for row in found["standings"]],
        "club": season.club.hex(),
    }
    text = json.dumps(expected, indent=1, ensure_ascii=False)
    (FOLDER / "expected.json").write_text(f"{text}\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
