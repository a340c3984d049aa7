"""Editing a line, and reading keys."""

import pytest
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from p2p_hearts.console.drawing.canvas import Canvas
from p2p_hearts.console.drawing.panels import LineEdit
from p2p_hearts.console.drawing.terminal import KeyReader


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        (["backspace", "space", "王"], "one tw 王_"),
        (["left", "left", "x"], "one tx│wo"),
        (["home", "delete", "end", "!"], "ne two!_"),
        (["c-w"], "one _"),
        (["left", "c-u"], "│o"),
        (["c-a", "right", "c-k", "f5", "card:QS"], "o_"),
        (["paste: and far too much"], "wo and far t_"),
        (["paste: and far too much", "home"], "│one two and…"),
    ],
)
def test_a_line_is_edited_as_in_a_shell(keys, shown):
    line, canvas = LineEdit(17), Canvas(13, 1)
    line.press("paste:one two")
    for key in keys:
        line.press(key)
    line.draw(canvas, canvas.box)
    assert str(canvas) == shown


def test_an_emoji_that_arrives_as_two_surrogates_is_one_key():
    reader = KeyReader()
    assert [reader.read(KeyPress(key)) for key in "\ud83d\ude00\ud83da"] == ["", "😀", "", "a"]
    assert reader.read(KeyPress(Keys.BracketedPaste, "\ud83d\ude00\r\n\x1b!")) == "paste:😀 !"
