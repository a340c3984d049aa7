"""The .exe that `scripts/release/bundle.py --windows` made, as after a double click."""

from tests.console.emulator import Emulator
from tests.windows.conftest import wine

MADE = wine.ROOT / "dist" / "p2p-hearts.exe"


def test_a_double_click_opens_the_start_screen(windows):
    with Emulator(program=windows.command(file=MADE)) as terminal:
        # Wine's console prints escape codes as text, so only parts of the screen can be read.
        terminal.expect("nobody to trust(?s:.*)─────╯")
        terminal.press("q")
        assert terminal.wait_for_exit() == 0


def test_an_error_stays_until_it_is_read_but_not_in_a_shell(windows):
    windows.home.mkdir()
    (windows.home / "settings.toml").write_text("pace = 7")
    with Emulator(program=windows.command(file=MADE)) as terminal:
        terminal.expect("pace cannot(?s:.*)Press Enter")
        assert terminal.process.poll() is None
        terminal.press("enter")
        assert terminal.wait_for_exit() == 2
    with Emulator(program=windows.command("/c", wine.windows_path(MADE), file="cmd")) as terminal:
        terminal.expect("pace cannot")
        assert terminal.wait_for_exit() == 2 and "Press Enter" not in terminal.text
