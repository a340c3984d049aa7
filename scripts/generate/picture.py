"""Makes docs/table.png: plays the real program in an emulated terminal, and paints its screen.

    python scripts/generate/picture.py [FILE]

The deal is a real, random one, so the picture differs each time.
"""

import os
import re
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from paint import paint

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from tests.console.emulator import Emulator  # noqa: E402

SIZE = (132, 36)


def is_worth_showing(text: str) -> bool:
    """A few tricks in, with the queen taken, cards on the table and a suit to follow."""
    in_play = re.search(r"trick [4-9] .*hearts broken(?s:.*)Your turn\. Follow", text)
    return bool(
        in_play and re.search(r"\+[12][0-9]", text) and "─high─" in text and "─led─" in text
    )


def play_on(player: Emulator, others: list[Emulator]) -> None:
    """Until the screen is worth a picture."""
    while True:
        asked = player.until(
            lambda: (
                [other.read(0) for other in others]
                and re.search("Pick three|Your turn|next hand", player.text)
            )
        )[0]
        if is_worth_showing(player.text):
            return
        player.press(*["left", "enter"] * 3 * (asked == "Pick three"), "right", "left", "enter")
        player.read(0.5)


def main() -> None:
    target = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "docs" / "table.png"
    with tempfile.TemporaryDirectory() as home, ExitStack() as stack:
        os.environ["P2P_HEARTS_HOME"] = home
        Path(home, "settings.toml").write_text('pace = "instant"\n')
        host = ("host", "--name", "Ada", "--bots", "1", "--to", "200")
        player = stack.enter_context(Emulator(*host, size=SIZE))
        code = player.expect(r"join (\d+-\w+-\w+)")[1]
        others = [
            stack.enter_context(Emulator("join", code, "--auto", "--name", name))
            for name in ("Bo", "Cy")
        ]
        play_on(player, others)
        others[0].press("/that had to hurt", "enter")
        player.expect("that had to hurt")
        player.read(0.2)
        paint(player.screen).quantize(128).save(target, optimize=True)
    print(f"Wrote {target}")


if __name__ == "__main__":
    main()
