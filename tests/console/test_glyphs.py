"""Signs of several code points keep their columns, whatever a terminal makes of them."""

import os

import pytest

from p2p_hearts.console.drawing.canvas import Canvas, fit, tail, to_ascii, width, wrap
from p2p_hearts.console.drawing.panels import LineEdit
from tests.console.emulator import Emulator

ARTIST = "👩\u200d🎨"


@pytest.mark.parametrize("sign", ["❤️", "🤷\u200d♀️", ARTIST, "1️⃣", "👍🏽", "🇳🇴", "王"])
def test_a_sign_is_two_columns_and_is_never_split(sign):
    canvas = Canvas(5, 1)
    assert canvas.put(0, 0, f"a{sign}b") == width(f"a{sign}b") == 4
    assert [cell[0] for cell in canvas.rows[0]] == ["a", sign, "", "b", " "]
    assert (fit(sign * 3, 4), tail(sign * 3, 3)) == (f"{sign}…", sign)
    assert wrap(sign * 3, 5) == (sign * 2, sign)
    assert len(to_ascii(sign)) == 2


def test_backspace_takes_back_a_whole_sign():
    line = LineEdit(20)
    line.press(f"paste:a{ARTIST}")
    line.press("backspace")
    assert line.text == "a"


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX terminal")
def test_a_terminal_that_joins_nothing_still_has_the_rest_of_the_row_in_place(home):
    """The emulator gives the thumb and its colour four columns, where the screen left two."""

    def columns_after(name):
        home.mkdir(exist_ok=True)
        (home / "settings.toml").write_text(f'name = "{name}!"', encoding="utf-8")
        with Emulator("party") as terminal:
            terminal.expect("help")
            assert name.encode() in terminal.raw
            rows = terminal.screen.buffer.values()
            return sorted(x for row in rows for x, cell in row.items() if cell.data == "!")

    assert columns_after("👍🏽") == columns_after("王") != []
