"""Fitting the look to the terminal, and colours that can be read."""

import io
import sys

import pytest

from p2p_hearts.console.drawing.canvas import Canvas
from p2p_hearts.console.look import Look, style
from p2p_hearts.rules import Suit
from tests.console.scenes import reached


def luminance(colour):
    parts = [int(colour[n : n + 2], 16) / 255 for n in (1, 3, 5)]
    red, green, blue = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.fixture(scope="module")
def pairs_in_use():
    rows = []
    for player in reached().values():
        for size in ((80, 24), (140, 40)):
            player.draw(size)
            rows += player.canvas.rows
    return {(ink, ground) for row in rows for char, ink, ground in row if char.isalnum()}


@pytest.mark.parametrize("background", ["dark", "light"])
@pytest.mark.parametrize("four_colour", [False, True])
def test_all_text_has_the_contrast_that_wcag_asks(pairs_in_use, background, four_colour):
    for ink, ground in pairs_in_use:
        colours = style(Look(background=background, four_colour=four_colour), ink, ground)
        dark, light = sorted(luminance(word.removeprefix("bg:")) for word in colours.split()[:2])
        assert (light + 0.05) / (dark + 0.05) >= 4.5, (ink, ground)


@pytest.mark.parametrize(("four_colour", "colours"), [(False, 2), (True, 4)])
def test_the_deck_has_two_colours_or_four(four_colour, colours):
    look = Look(four_colour=four_colour)
    assert len({style(look, suit.word, "card") for suit in Suit}) == colours


@pytest.mark.parametrize(("encoding", "ascii"), [("utf-8", False), ("cp1252", True)])
def test_a_pipe_gets_lines_and_a_poor_encoding_gets_ascii(monkeypatch, encoding, ascii):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    assert (Look().fitted().plain, Look().fitted().ascii) == (True, ascii)


def test_a_terminal_that_says_it_is_light_gets_the_light_look(monkeypatch):
    monkeypatch.setenv("COLORFGBG", "0;15")
    assert Look().fitted().background == "light"
    assert Look(background="dark").fitted().background == "dark"


def test_half_of_a_wide_character_is_never_left_behind():
    canvas = Canvas(7, 1)
    canvas.put(0, 0, "王小明明")
    canvas.put(1, 0, "ab")
    assert [cell[0] for cell in canvas.rows[0]] == [" ", "a", "b", " ", "明", "", " "]
