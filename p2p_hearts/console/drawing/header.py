"""The bar at the top of every screen."""

from p2p_hearts.console.drawing.canvas import Box, Canvas, Span
from p2p_hearts.console.drawing.text import fit, width


def draw_header(canvas: Canvas, box: Box, left: list[str], right: list[Span]) -> None:
    """Of the parts on the left, the last give way to those on the right."""
    canvas.fill(box, "bar")
    end = box.right - 1 - sum(width(text) for text, _ in right)
    canvas.spans(end, box.y, right)
    x = canvas.put(box.x + 1, box.y, "" if canvas.ascii else "♥ ", "brand")
    canvas.put(x, box.y, fit(" · ".join(left), end - x - 1), "strong")
