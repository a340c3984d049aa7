"""The main screens as text. After a deliberate change, run with UPDATE_SNAPSHOTS=1 and review."""

import os
from pathlib import Path

import pytest

from p2p_hearts.console.look import Look
from tests.console.scenes import SCENES

WINDOWS = {
    "80x24": ((80, 24), Look()),
    "60x16": ((60, 16), Look()),
    "140x40": ((140, 40), Look()),
    "ascii": ((80, 24), Look(ascii=True)),
}


@pytest.mark.parametrize("window", WINDOWS)
def test_the_screens_are_as_recorded(window, monkeypatch):
    monkeypatch.setattr(Look, "fitted", lambda look: look)
    drawn = "".join(
        f"=== {name}\n{scene(*WINDOWS[window]).canvas}\n" for name, scene in SCENES.items()
    )
    path = Path(__file__).with_name("snapshots") / f"{window}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(drawn, encoding="utf-8")
    assert drawn == path.read_text(encoding="utf-8")
    assert drawn.isascii() == (window == "ascii")
