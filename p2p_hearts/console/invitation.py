"""The address for phones, as text and as a QR code, on the full screen and in lines."""

import sys
from dataclasses import replace

from p2p_hearts.console.drawing.canvas import Box, Canvas
from p2p_hearts.console.drawing.panels import draw_lines, paragraphs
from p2p_hearts.console.look import Look
from p2p_hearts.console.plain.stdio import write
from p2p_hearts.present.invitation import Invitation, Modules

_BLACK_ON_WHITE = "\x1b[38;5;16;48;5;231m{}\x1b[0m"  # no theme changes these two of the 256
_MARGINS = (4, 3, 2, 1)  # the standard asks for four light modules around; cameras need fewer
_TEXT_COLUMNS = 24
_NO_CODE = "The QR code cannot be drawn here. A browser shows it if you add /tv to the address."


def draw_invitation(canvas: Canvas, box: Box, invitation: Invitation, look: Look) -> None:
    """The address takes the last line of `box`, and the code as much of the rest as it needs.

    If `box` is too short for both, the code takes the whole window, with the address beside it.
    """
    advice = invitation.advice
    if not look.ascii and box.height <= len(_rows(invitation.modules, _MARGINS[-1], look)):
        address, mark, letters = invitation.url.partition("#")
        box, advice = canvas.box, [address, mark + letters, advice[0], "Escape closes this."]
        canvas.fill(box, "page")
    else:
        canvas.fill(box, "page")
        canvas.centre(box, box.bottom - 1, invitation.url, "title")
        box = Box(box.x, box.y, box.width, box.height - 1)
    sizes = ([] if look.ascii else _rows(invitation.modules, each, look) for each in _MARGINS)
    fitting = (
        r for r in sizes if r and len(r) <= box.height and len(r[0]) < box.width - _TEXT_COLUMNS
    )
    rows = next(fitting, [])
    wide = len(rows[0]) if rows else 0
    whole = box.centred(wide + 42, len(rows) or 8)
    canvas.fill(Box(whole.x, whole.y, wide, whole.height), "card" if look.colour else "page")
    for y, row in enumerate(rows, whole.y):
        canvas.put(whole.x, y, row)
    beside = Box(whole.x + wide + 2, whole.y, whole.width - wide - 2, whole.height)
    lines = paragraphs(advice if rows else [_NO_CODE], beside.width)
    draw_lines(canvas, beside.centred(beside.width, len(lines)), lines)


def draw_trouble(canvas: Canvas, box: Box, text: str) -> None:
    inside = box.centred(56, 6)
    draw_lines(canvas, inside, paragraphs([text], inside.width, "alert"))


def print_invitation(invitation: Invitation, look: Look) -> None:
    write(look, *invitation.advice)
    if look.ascii:
        write(look, _NO_CODE)
    else:
        coloured = look.colour and sys.stdout.isatty()
        for row in _rows(invitation.modules, 2, replace(look, colour=coloured)):
            print(_BLACK_ON_WHITE.format(row) if coloured else row)
    write(look, invitation.url)


def _rows(modules: Modules, margin: int, look: Look) -> list[str]:
    """Two modules to a character. Its ink is dark, unless a dark terminal allows no colours."""
    inverted, size = not look.colour and look.background != "light", len(modules)

    def inked(x: int, y: int) -> bool:
        return (0 <= x < size and 0 <= y < size and modules[y][x]) != inverted

    span = range(-margin, size + margin)
    return ["".join(" ▀▄█"[inked(x, y) + 2 * inked(x, y + 1)] for x in span) for y in span[::2]]
